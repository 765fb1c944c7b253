//! The commands that only a game with the right ability answers.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::reply::rate;
use crate::engine::{Abilities, GoBoard, MazeGenerator};
use crate::game::{Side, lead_text};
use crate::io::input::quoted;
use crate::platform::time::Instant;
use crate::search::Signals;

/// Those of all games. What follows one of them is its argument, even a point called `go`.
pub const NAMES: [&str; 11] = [
    "generate",
    "features",
    "neighbours",
    "neighbors",
    "grid",
    "ownership",
    "stones",
    "status",
    "score",
    "stars",
    "handicap",
];

const MAZE_SIDES: std::ops::RangeInclusive<usize> = 5..=201;

/// The reply, if this game knows the command.
pub fn answer(game: &dyn Abilities, name: &str, argument: &str) -> Option<Result<String>> {
    let words = match name {
        "generate" => return Some(generate(game.maze_generator()?, argument)),
        "features" => Ok(game
            .evaluation_inputs()?
            .iter()
            .map(f64::to_string)
            .collect()),
        _ => go_command(game.go_board()?, name, argument).transpose()?,
    };
    Some(words.map(|words| format!("{name} {}", words.join(" "))))
}

fn go_command(board: &dyn GoBoard, name: &str, argument: &str) -> Result<Option<Vec<String>>> {
    Ok(Some(match name {
        "neighbours" | "neighbors" => board.neighbours(argument)?,
        "grid" => {
            let (width, height) = board.dimensions().context("the board is no grid")?;
            vec![format!("{width} {height}")]
        }
        "ownership" => (board.ownership().iter())
            .map(|(point, owner)| format!("{point} {owner:.2}"))
            .collect(),
        "stones" => board.stones(match argument.to_ascii_lowercase().as_str() {
            "black" => Side::First,
            "white" => Side::Second,
            _ => bail!("expected black or white, not {}", quoted(argument)),
        }),
        "status" => board.stones_with_status(argument.parse()?),
        "score" => vec![lead_text(board.final_count().lead)],
        "stars" => board.fixed_handicap(count(argument, board.size())?)?,
        "handicap" => board.free_handicap(count(argument, board.size())?)?,
        _ => return Ok(None),
    }))
}

fn count(argument: &str, most: usize) -> Result<usize> {
    let count = argument.parse().ok().filter(|n| (1..=most).contains(n));
    let shown = quoted(argument);
    count.with_context(|| format!("expected a number from 1 to {most}, not {shown}"))
}

pub fn playouts(
    board: &dyn GoBoard,
    argument: &str,
    time: Option<Duration>,
    signals: &Signals,
) -> Result<String> {
    let started = Instant::now();
    let is_stopped = || signals.is_stopped() || time.is_some_and(|time| started.elapsed() >= time);
    let played = board.playouts(count(argument, u32::MAX as usize)?, &is_stopped);
    let speed = rate(played.count as u64, started.elapsed());
    Ok(format!(
        "playouts {} blackwins {} moves {} pps {speed}",
        played.count, played.black_wins, played.moves
    ))
}

fn generate(generator: MazeGenerator, argument: &str) -> Result<String> {
    let words = argument.split_once(char::is_whitespace);
    let numbers = words.and_then(|(side, seed)| side.parse().ok().zip(seed.trim().parse().ok()));
    let Some((side, seed)) = numbers.filter(|(side, _)| MAZE_SIDES.contains(side)) else {
        let (smallest, largest) = MAZE_SIDES.into_inner();
        bail!(
            "generate cannot take {}; expected a size from {smallest} to {largest} and a seed",
            quoted(argument)
        );
    };
    generator(side, seed)
}
