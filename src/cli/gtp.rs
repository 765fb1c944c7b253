//! `anyply gtp`: the settings that the protocol has no commands for.

use anyhow::Result;
use clap::value_parser;

use super::effort::{Strength, fresh_seed};
use super::katago::KataGoFlags;
use super::weights::Weights;
use crate::engine::Options;
use crate::game::Spec;
use crate::games;
use crate::io::input::Lines;
use crate::io::output::{complain, say};
use crate::protocol::gtp::{self, Preferences};
use crate::protocol::katago::{Config, Protocol};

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
    /// Resign a game of Go below this chance of winning; 0 for never [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u8).range(0..=50))]
    resign: Option<u8>,
    /// With --nodes and one thread, makes the games repeat [default: from the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The reply to the command name [default: anyply; with --model or --config, KataGo-compatible anyply]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The reply to the command version
    #[arg(long, value_name = "TEXT", default_value = env!("CARGO_PKG_VERSION"))]
    override_version: String,
    #[command(flatten)]
    katago: KataGoFlags,
}

impl Arguments {
    /// KataGo's settings, and over them our own flags.
    fn config(&self) -> Result<Config> {
        let mut config = self.katago.config(Protocol::Gtp)?;
        for (key, ms) in [("maxTime", self.movetime), ("lagBuffer", self.lag)] {
            if let Some(ms) = ms {
                config.set(key, &(f64::from(ms) / 1000.0).to_string())?;
            }
        }
        if let Some(nodes) = self.nodes {
            config.set("maxVisits", "")?;
            config.set("maxPlayouts", &nodes.to_string())?;
        }
        if let Some(percent) = self.resign {
            config.set("allowResignation", "")?;
            config.set(
                "resignThreshold",
                &(f64::from(percent) / 50.0 - 1.0).to_string(),
            )?;
        }
        Ok(config)
    }
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let config = arguments.config()?;
    let mut game = game.cloned().unwrap_or_else(games::go);
    if games::is_go(&game) {
        let note;
        (game, note) = config.game(&game)?;
        note.inspect(|note| complain(&format!("warning: {note}")));
    }
    let threads = config.threads("numSearchThreads");
    let options = Options {
        seed: arguments.seed.unwrap_or_else(fresh_seed),
        ..arguments.strength.options(threads, config.hash_mib())?
    };
    arguments.katago.weights(&arguments.weights).load(&game)?;
    let stands_in = arguments.katago.are_used();
    // Lizzie asks for scores and owners only if the name begins with KataGo.
    let name = if stands_in {
        "KataGo-compatible anyply"
    } else {
        "anyply"
    };
    let preferences = Preferences {
        options,
        config,
        name: arguments.name.as_deref().unwrap_or(name).to_owned(),
        version: arguments.override_version.clone(),
    };
    if stands_in {
        // Some GUIs wait for these words.
        complain("GTP ready, beginning main protocol loop");
    }
    gtp::serve(&game, preferences, Lines::open(None)?, Box::new(say))?;
    Ok(true)
}
