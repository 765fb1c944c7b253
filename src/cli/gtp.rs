//! `anyply gtp`: the settings that the protocol has no commands for.

use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use super::effort::{Strength, fresh_seed};
use super::weights::Weights;
use crate::engine::Options;
use crate::game::Spec;
use crate::io::input::Lines;
use crate::io::output::say;
use crate::protocol::gtp::{self, Preferences};

#[derive(clap::Args)]
#[command(after_help = "The game is Go unless --game names another.")]
pub struct Arguments {
    /// The most milliseconds for a move [default: 2000, unless there is a clock or --nodes]
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
    /// The most nodes for a move; in Go these are playouts
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// The milliseconds that a move may lose on its way to the clock [default: 1000, and down to 100 on quick clocks]
    #[arg(long, value_name = "MS")]
    lag: Option<u32>,
    #[command(flatten)]
    strength: Strength,
    #[command(flatten)]
    weights: Weights,
    /// Resign a game of Go below this chance of winning; 0 for never
    #[arg(long, value_name = "PERCENT", default_value_t = 5, value_parser = value_parser!(u8).range(0..=50))]
    resign: u8,
    /// With --nodes and one thread, makes the games repeat [default: from the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let options = Options {
        seed: arguments.seed.unwrap_or_else(fresh_seed),
        ..arguments.strength.options()?
    };
    let preferences = Preferences {
        options,
        move_time: arguments
            .movetime
            .map(|ms| Duration::from_millis(ms.into())),
        nodes: arguments.nodes,
        lag: arguments.lag.map(|ms| Duration::from_millis(ms.into())),
        resign_percent: arguments.resign,
    };
    let game = game.cloned().unwrap_or_else(crate::games::go);
    arguments.weights.load(&game)?;
    gtp::serve(&game, preferences, Lines::open(None)?, Box::new(say))?;
    Ok(true)
}
