//! KataGo's commands for its settings and for the outputs of its network.

use anyhow::{Context, Result, ensure};

use super::request::Request;
use super::{Session, colour_named};
use crate::engine::RawOutputs;
use crate::game::{Kind, Side};
use crate::io::input::quoted;
use crate::protocol::katago::Perspective;

const SYMMETRIES: u8 = 8;

fn unknown(name: &str) -> String {
    format!(
        "unknown parameter {}; kata-list-params lists them",
        quoted(name)
    )
}

pub fn list_params(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    Ok(Vec::from_iter(session.preferences.config.live_names()).join(" "))
}

pub fn get_param(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let name = request.word("a parameter")?;
    Ok(match name {
        "numSearchThreads" => session.preferences.options.threads.to_string(),
        _ => (session.preferences.config.get(name))
            .with_context(|| unknown(name))?
            .to_owned(),
    })
}

pub fn set_param(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let name = request.word("a parameter")?;
    let value = request.word("a value")?;
    ensure!(request.rest.is_empty(), "syntax error: expected one value");
    let preferences = &mut session.preferences;
    ensure!(preferences.config.change(name, value)?, unknown(name));
    if name.starts_with("numSearchThreads") {
        preferences.options.threads = preferences.config.threads("numSearchThreads");
    }
    Ok(String::new())
}

/// `[COLOUR] SYMMETRY [OPTIMISM]`
pub fn raw_nn(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    const EXPECTED: &str = "a symmetry from 0 to 7, or all";
    let game = &mut session.game;
    game.go_board()?;
    let mut word = request.word(EXPECTED)?;
    let colour = colour_named(word).ok();
    if colour.is_some() {
        word = request.word(EXPECTED)?;
    }
    let symmetries = match word.parse() {
        Ok(symmetry @ 0..SYMMETRIES) => symmetry..symmetry + 1,
        _ => {
            let is_all = word.eq_ignore_ascii_case("all");
            ensure!(
                is_all,
                "syntax error: expected {EXPECTED}, not {}",
                quoted(word)
            );
            0..SYMMETRIES
        }
    };
    if !request.rest.is_empty() {
        Kind::Number(0.0, 1.0).check("the optimism", request.rest)?;
    }
    let optimism = request.rest.parse().unwrap_or(0.0);
    let mover = colour.unwrap_or(game.engine.side_to_move());
    game.give_turn(mover)?;
    let board = game.go_board()?;
    let width = board.dimensions().map_or(board.size(), |(width, _)| width);
    let view = Perspective {
        mover,
        viewer: Side::Second,
    };
    let text = symmetries.map(|symmetry| {
        raw_text(
            symmetry,
            &board.raw_outputs(symmetry, optimism),
            view,
            width,
        )
    });
    let text = text.collect();
    game.restore().and(Ok(text))
}

fn raw_text(symmetry: u8, raw: &RawOutputs, view: Perspective, width: usize) -> String {
    let rows =
        |cells: Vec<String>| String::from_iter(cells.chunks(width).map(|row| row.join(" ") + "\n"));
    let prior = |prior: &Option<f32>| prior.map_or("NAN".to_owned(), |prior| format!("{prior:.6}"));
    let owner = |&owner: &f32| format!("{:.6}", view.signed(owner));
    let (win, loss) = match view.mover == view.viewer {
        true => (raw.win, raw.loss),
        false => (raw.loss, raw.win),
    };
    format!(
        "symmetry {symmetry}\nwhiteWin {win:.6}\nwhiteLoss {loss:.6}\nnoResult {:.6}\n\
         whiteLead {:.3}\nwhiteScoreSelfplay {:.3}\nwhiteScoreSelfplaySq {:.3}\n\
         policy\n{}policyPass {:.6}\nwhiteOwnership\n{}",
        raw.no_result,
        view.signed(raw.lead),
        view.signed(raw.score_mean),
        raw.score_mean.powi(2) + raw.score_deviation.powi(2),
        rows(raw.policy.iter().map(prior).collect()),
        raw.pass,
        rows(raw.ownership.iter().map(owner).collect()),
    )
}
