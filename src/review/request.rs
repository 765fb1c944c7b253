//! A review of one move as the page asks for it, in JSON.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Judgement, Reviewer};
use crate::game::Spec;
use crate::record::RecordedGame;
use crate::search::{Limits, MAX_DEPTH, Signals};

#[derive(Deserialize)]
struct Request {
    spec: String,
    start: Option<String>,
    /// The last one is judged.
    moves: Vec<String>,
    movetime: Option<u32>,
    nodes: Option<u64>,
    depth: Option<u32>,
}

/// Gives the `judgement` or an `error`, with the `id` of the request. `admit` may refuse its game.
pub fn answer(
    reviewer: &Reviewer,
    message: &str,
    admit: fn(&Spec) -> Result<()>,
    signals: &Signals,
) -> Value {
    let judge = |request: Value| -> Result<Judgement> {
        let request: Request = serde_json::from_value(request)?;
        let game = RecordedGame::new(request.spec.parse()?, request.start, request.moves);
        admit(&game.spec)?;
        let limits = Limits {
            move_time: request.movetime.map(|ms| Duration::from_millis(ms.into())),
            nodes: request.nodes,
            depth: request.depth.map(|depth| depth.min(MAX_DEPTH)),
            ..Limits::default()
        };
        let last = game.moves.len().saturating_sub(1);
        Ok(reviewer.judge(&game, last, &limits, signals)?.judgement())
    };
    let request = serde_json::from_str::<Value>(message);
    let id = request.as_ref().ok().map(|request| request["id"].clone());
    match request.map_err(Into::into).and_then(judge) {
        Ok(judgement) => json!({ "id": id, "judgement": judgement }),
        Err(error) => json!({ "id": id, "error": format!("{error:#}") }),
    }
}
