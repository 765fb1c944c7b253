//! The lines that answer a query. Their fields are in alphabetical order, as some clients expect.

use serde::Serialize;
use serde_json::json;

use super::fields::Remark;
use super::queue::Task;
use crate::engine::RawOutputs;
use crate::protocol::katago::{Figures, MoveFigures, Perspective, Worth};

/// For a line that is not a request.
pub fn general_error(text: &str) -> String {
    json!({ "error": text }).to_string()
}

pub fn error(id: &str, remark: &Remark) -> String {
    json!({ "error": remark.text, "field": remark.field, "id": id }).to_string()
}

pub fn warning(id: &str, remark: &Remark) -> String {
    json!({ "field": remark.field, "id": id, "warning": remark.text }).to_string()
}

pub fn no_results(task: &Task) -> String {
    let (id, turn) = (&task.query.id, task.turn);
    json!({ "id": id, "isDuringSearch": false, "noResults": true, "turnNumber": turn }).to_string()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RootInfo {
    current_player: &'static str,
    raw_lead: f32,
    raw_no_result_prob: f32,
    raw_score_selfplay: f32,
    raw_score_selfplay_stdev: f32,
    raw_winrate: f32,
    #[serde(flatten)]
    worth: Worth,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Results<'a> {
    id: &'a str,
    is_during_search: bool,
    move_infos: Vec<&'a MoveFigures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ownership: Option<&'a [f32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<Vec<f32>>,
    root_info: RootInfo,
    turn_number: usize,
}

/// What the reports on one position have in common.
pub struct Subject<'a> {
    pub task: &'a Task,
    pub view: Perspective,
    pub raw: RawOutputs,
}

impl Subject<'_> {
    pub fn results(&self, figures: &Figures, is_during_search: bool) -> String {
        let Self { task, view, raw } = self;
        let policy = raw.policy.iter().map(|prior| prior.unwrap_or(-1.0));
        let results = Results {
            id: &task.query.id,
            is_during_search,
            move_infos: figures
                .moves
                .iter()
                .filter(|mv| mv.worth.visits > 0)
                .collect(),
            ownership: task.query.wants_ownership.then_some(&figures.ownership),
            policy: (task.query.wants_policy).then(|| policy.chain([raw.pass]).collect()),
            root_info: RootInfo {
                current_player: ["B", "W"][view.mover.index()],
                raw_lead: view.signed(raw.lead),
                raw_no_result_prob: raw.no_result,
                raw_score_selfplay: view.signed(raw.score_mean),
                raw_score_selfplay_stdev: raw.score_deviation,
                raw_winrate: view.chances(raw.win + raw.no_result / 2.0),
                worth: figures.root,
            },
            turn_number: task.turn,
        };
        serde_json::to_string(&results).unwrap_or_else(|error| general_error(&error.to_string()))
    }
}
