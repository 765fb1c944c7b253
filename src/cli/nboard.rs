//! `anyply nboard`: the settings that the protocol has no commands for.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use super::effort::fresh_seed;
use super::resources;
use crate::engine::Options;
use crate::game::Spec;
use crate::games;
use crate::io::input::Lines;
use crate::io::output::say;
use crate::protocol::nboard;

#[derive(clap::Args)]
pub struct Arguments {
    /// Threads for the search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = resources::threads())]
    threads: usize,
    /// Memory for the search
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = resources::mebibytes())]
    hash: usize,
    /// The strength of its moves, from 0 to 20
    #[arg(long, value_name = "LEVEL", default_value_t = 20, value_parser = value_parser!(u32).range(0..=20))]
    skill: u32,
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
        skill: arguments.skill,
        own_book: !arguments.no_book,
        seed: arguments.seed.unwrap_or_else(fresh_seed),
        ..resources::options(arguments.threads, arguments.hash)?
    };
    if let Some(path) = &arguments.book {
        options.load_book(games::open(&game)?.abilities(), path)?;
    }
    nboard::serve(&game, options, Lines::open(None)?, Box::new(say))?;
    Ok(true)
}
