//! The answer to a position's problem of life and death.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::{Answer, Arguments};
use crate::engine::{Engine, GoBoard, Options};
use crate::io::input::items;
use crate::search::Signals;

/// The board, if the game and the flags suit a problem of life and death.
pub fn check<'a>(engine: &'a dyn Engine, arguments: &Arguments) -> Result<&'a dyn GoBoard> {
    let board = engine
        .go_board()
        .context("--life and --region need a game of Go")?;
    ensure!(
        !(arguments.check || arguments.all_moves || arguments.weak),
        "--check, --all-moves and --weak are about scores, and do not go with life and death"
    );
    ensure!(
        (arguments.region.as_deref()).is_none_or(|region| items(region).next().is_some()),
        "--region needs at least one point"
    );
    Ok(board)
}

pub fn solve(engine: &dyn Engine, arguments: &Arguments, options: &Options) -> Result<Answer> {
    let board = check(engine, arguments)?;
    let region = items(arguments.region.as_deref().unwrap_or_default());
    let region = Vec::from_iter(region.map(str::to_owned));
    let started = Instant::now();
    let answer = board.solve_problem(&region, &arguments.limits(), options, &Signals::default())?;
    let mut json = serde_json::to_value(&answer)?;
    json["seconds"] = started.elapsed().as_secs_f64().into();
    let mut text = format!(
        "{} {} {} for {} {}",
        answer.best,
        json["result"].as_str().unwrap_or_default(),
        if answer.proven { "proven" } else { "unproven" },
        answer.owner,
        answer.group.join(","),
    );
    if !answer.wall.is_empty() {
        text += &format!(" if {} live", answer.wall.join(","));
    }
    Ok(Answer {
        text,
        json,
        fault: None,
    })
}
