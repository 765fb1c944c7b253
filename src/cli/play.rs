//! `anyply play`: a game in the terminal.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::effort::{Effort, fresh_seed};
use crate::arena::load_collection;
use crate::engine::{Options, split_position};
use crate::game::Spec;
use crate::games;
use crate::io::output::say;
use crate::record::RecordedGame;
use crate::terminal::{Player, Session};

#[derive(clap::Args)]
#[command(
    after_help = "A PLAYER is human, or a strategy with an optional level from 0 to 20, as in \
    auto:5. The strategies are auto, alphabeta, mcts, hybrid, classic, greedy and random. A search \
    takes up to 1000 ms unless a limit is given."
)]
pub struct Arguments {
    /// A record to go on from: PGN-style text, SGF, GGF, WTHOR or results
    record: Option<PathBuf>,
    /// Who moves first
    #[arg(long, value_name = "PLAYER", default_value = "human")]
    first: Player,
    /// Who moves second; auto is the strongest
    #[arg(long, value_name = "PLAYER", default_value = "auto:5")]
    second: Player,
    /// Where to begin: a move list or a fen
    #[arg(long, value_name = "POSITION", conflicts_with = "record")]
    position: Option<String>,
    /// Which game of the record's file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "record")]
    number: usize,
    /// Starts the engine's random generator [default: from the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    effort: Effort,
}

pub fn run(game: &Spec, arguments: &Arguments) -> Result<bool> {
    let (record, opened) = if let Some(path) = &arguments.record {
        let opened = (load_collection(path)?.open(arguments.number, game))
            .with_context(|| path.display().to_string())?;
        opened.remarks().iter().for_each(|remark| say(remark));
        (opened.game.clone(), Some(opened))
    } else {
        let mut engine = games::open(game)?;
        let position = arguments.position.as_deref().unwrap_or("startpos");
        let (fen, moves) = split_position(position, |text| engine.looks_like_fen(text));
        engine.set_position(fen.as_deref(), &moves)?;
        (
            RecordedGame::of(game, fen.as_deref(), engine.as_ref()),
            None,
        )
    };
    let options = Options {
        seed: arguments.seed.unwrap_or_else(fresh_seed),
        ..arguments.effort.options(&record.spec)?
    };
    let seats = [arguments.first, arguments.second];
    Session::new(
        game,
        record,
        opened,
        seats,
        arguments.effort.limits(1000),
        options,
    )?
    .run()?;
    Ok(true)
}
