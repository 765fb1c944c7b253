//! `anyply nboard`: the settings that the protocol has no commands for.

use std::path::PathBuf;

use anyhow::Result;

use super::effort::{Strength, fresh_seed};
use super::weights::Weights;
use crate::engine::Options;
use crate::game::Spec;
use crate::games;
use crate::io::input::Lines;
use crate::io::output::say;
use crate::protocol::nboard;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    strength: Strength,
    #[command(flatten)]
    weights: Weights,
    /// Use no opening book
    #[arg(long)]
    no_book: bool,
    /// Use this book, which `anyply book` built, in place of the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    book: Option<PathBuf>,
    /// Decides among nearly equal book moves [default: from the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let game = game.cloned().unwrap_or(Spec::named("othello"));
    let mut options = Options {
        own_book: !arguments.no_book,
        seed: arguments.seed.unwrap_or_else(fresh_seed),
        ..arguments.strength.options(1, None)?
    };
    if let Some(path) = &arguments.book {
        options.load_book(games::open(&game)?.abilities(), path)?;
    }
    arguments.weights.load(&game)?;
    nboard::serve(&game, options, Lines::open(None)?, Box::new(say))?;
    Ok(true)
}
