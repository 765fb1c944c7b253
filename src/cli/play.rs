//! `anyply play`: a game in the terminal.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::ArgPredicate;
use clap::error::ErrorKind;
use clap::value_parser;

use super::effort::{Effort, fresh_seed};
use super::{resources, shorthand};
use crate::arena::storing::records::load_collection;
use crate::engine::{Options, split_position};
use crate::game::Spec;
use crate::games;
use crate::io::output::say;
use crate::record::RecordedGame;
use crate::search::{Overtime, TimeControl};
use crate::terminal::{self, Clocks, Player, Session, Timing};

const USUAL_MS: u32 = 1000;

#[derive(clap::Args)]
#[command(
    after_help = "A PLAYER is human, or a strategy with an optional level from 0 to 20, as in \
    auto:5. The strategies are auto, alphabeta, mcts, hybrid, classic, greedy and random. A search \
    takes up to 1000 ms unless a limit or a clock is given."
)]
pub struct Arguments {
    /// A game such as othello, or a record to go on from: PGN-style text, SGF, GGF, WTHOR or results
    #[arg(value_name = "GAME|RECORD")]
    record: Option<PathBuf>,
    /// Who moves first
    #[arg(long, value_name = "PLAYER", default_value = "human")]
    first: Player,
    /// Who moves second; auto is the strongest, and the default with --depth
    #[arg(
        long,
        value_name = "PLAYER",
        default_value = "auto:5",
        default_value_if("depth", ArgPredicate::IsPresent, "auto")
    )]
    second: Player,
    /// The level of every engine that plays, from 0 to 20
    #[arg(long, visible_alias = "level", value_name = "LEVEL", value_parser = value_parser!(u32).range(0..=20))]
    skill: Option<u32>,
    /// Each side's time, and the seconds that a move adds, as in 5+3
    #[arg(long, value_name = "MINUTES[+SECONDS]", value_parser = terminal::parse_main_time)]
    clock: Option<TimeControl>,
    /// Japanese overtime, as in 3x30
    #[arg(long, value_name = "[PERIODSx]SECONDS", value_parser = terminal::parse_byo_yomi)]
    byoyomi: Option<Overtime>,
    /// Where to begin: a move list or a fen
    #[arg(long, value_name = "POSITION")]
    position: Option<String>,
    /// Which game of the record's file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "record")]
    number: usize,
    /// Starts the engine's random generator [default: from the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Threads for the search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = resources::threads())]
    threads: usize,
    #[command(flatten)]
    effort: Effort,
}

impl Arguments {
    fn seats(&self) -> [Player; 2] {
        [self.first, self.second].map(|player| match (player, self.skill) {
            (Player::Engine(strategy, _), Some(level)) => Player::Engine(strategy, level),
            _ => player,
        })
    }

    fn timing(&self) -> Timing {
        let has_clock = self.clock.is_some() || self.byoyomi.is_some();
        let control = TimeControl {
            overtime: self.byoyomi,
            ..self.clock.unwrap_or_default()
        };
        // A depth sets the opponent's strength, and should not spoil the hints.
        let mut hints = self.effort.limits(None);
        hints.depth = None;
        if hints.nodes.is_none() {
            (hints.move_time).get_or_insert(Duration::from_millis(USUAL_MS.into()));
        }
        Timing {
            hints,
            moves: self.effort.limits((!has_clock).then_some(USUAL_MS)),
            clocks: has_clock.then(|| Clocks::new(control)),
        }
    }
}

pub fn run(given: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let named = match &arguments.record {
        Some(word) => shorthand::game_in(word, given)?,
        None => None,
    };
    let path = arguments.record.as_ref().filter(|_| named.is_none());
    let game = &named.or(given.cloned()).unwrap_or_else(games::usual);
    let (record, opened) = if let Some(path) = path {
        if arguments.position.is_some() {
            let conflict = "a record cannot be used with '--position <POSITION>'\n";
            clap::Error::raw(ErrorKind::ArgumentConflict, conflict).exit();
        }
        let opened = (load_collection(path, game)?.open(arguments.number, game))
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
        ..arguments.effort.options(&record.spec, arguments.threads)?
    };
    let seats = arguments.seats();
    let timing = arguments.timing();
    Session::new(
        load_collection,
        game,
        record,
        opened,
        seats,
        timing,
        options,
    )?
    .run()?;
    Ok(true)
}
