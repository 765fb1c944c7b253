//! One game in play: a position, and a search that reports events. It prints nothing.
//!
//! [`Engine`] is the only dynamic line in the program. Strings cross it; below it a game and its
//! search are compiled together.

mod game_engine;
mod options;
mod players;
mod position;
mod scene;
mod skill;

use std::time::Duration;

use anyhow::Result;

pub use game_engine::GameEngine;
pub use options::{MAX_HASH_MIB, MAX_THREADS, Options, Strategy, check_hash};
pub use players::Players;
pub use position::{MAX_GAME_PLIES, Position, split_position};

use crate::game::{Ink, Outcome, Side, Term};
use crate::learn::{Evaluation, Learner};
use crate::scene::{Scene, Viewpoint};
use crate::search::{Books, Bounds, Limits, Score, Signals, Trace};

/// Opening an engine is cheap: its tables are allocated by the first search.
pub trait Engine: Send {
    /// Sets up `fen`, or the start, and plays the list of `moves`. On an error nothing changes.
    fn set_position(&mut self, fen: Option<&str>, moves: &str) -> Result<()>;

    /// Tells a fen from a move list, where either may stand.
    fn looks_like_fen(&self, text: &str) -> bool;

    /// Splits a line of the game's own problem files into the position and its solved score.
    fn split_expected<'a>(&self, line: &'a str) -> Option<(&'a str, f64)>;

    /// The moves in one word of a move list.
    #[cfg(feature = "gui")]
    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str>;

    /// Plays exactly one move of the side to move, and gives the name that this game prints for it.
    fn play(&mut self, name: &str) -> Result<String>;

    fn undo(&mut self) -> Result<()>;

    /// The moves played since the start or the fen, forced passes included.
    fn history(&self) -> Vec<String>;

    fn legal_moves(&self) -> Vec<String>;

    fn side_to_move(&self) -> Side;

    fn outcome(&self) -> Option<Outcome>;

    /// The solved score of a finished game, for the side to move.
    fn final_score(&self) -> Option<f64>;

    fn fen(&self) -> String;

    fn key(&self) -> u64;

    fn diagram(&self) -> String;

    /// The game's own part of `scene`.
    fn own_scene(&self, viewpoint: &Viewpoint) -> Result<Scene>;

    /// The ink of `letter` on a line of the diagram, counted from 0.
    fn ink(&self, line: usize, letter: char) -> Ink;

    /// What the first and the second player are called.
    fn side_names(&self) -> [&'static str; 2];

    /// The `cp` lead that means about 73% winning chances: one unit of the logistic curve.
    fn score_scale(&self) -> f64;

    /// The static evaluation of an unfinished game, and the terms that add up to it.
    fn evaluate(&mut self) -> (i32, Vec<Term>);

    /// The reply to a protocol command of this game's own, if `name` is one.
    fn command(&self, name: &str, argument: &str) -> Option<Result<String>>;

    /// Counts the move sequences of `depth` plies, reporting each first move's share.
    /// `None` if it was stopped.
    fn perft(
        &mut self,
        depth: u32,
        signals: &Signals,
        report: &mut dyn FnMut(&str, u64),
    ) -> Option<u64>;

    /// Searches until a limit, a proof or a stop signal. It does not wait for `stop` or `ponderhit`.
    fn search(
        &mut self,
        limits: &Limits,
        options: &Options,
        signals: &Signals,
        listener: Listener<'_>,
    ) -> Result<Verdict>;

    /// Returns to the start position, forgets the tables and restarts the random generator.
    fn new_game(&mut self);

    /// Changes the position outside the rules. It becomes a start: `history` and `undo` begin anew.
    /// On an error nothing changes.
    fn edit(&mut self, _edit: Edit<'_>) -> Result<()> {
        anyhow::bail!("this game's positions cannot be edited")
    }

    /// The game at its start, if its evaluation can be trained.
    fn learner(&mut self) -> Option<&mut dyn Learner> {
        None
    }

    /// On an error nothing changes.
    fn set_evaluation(&mut self, evaluation: &Evaluation) -> Result<()> {
        refuse_weights(evaluation)
    }

    /// What reads and builds this game's opening books, if it has any.
    fn books(&self) -> Option<&dyn Books> {
        None
    }

    /// The playouts that each move had when the last search ended, if its player counts them.
    fn visits(&self) -> Vec<(String, u64)> {
        Vec::new()
    }
}

fn refuse_weights(evaluation: &Evaluation) -> Result<()> {
    anyhow::ensure!(
        !matches!(evaluation, Evaluation::File(_)),
        "this game takes no weights; Connect Four, Quoridor and Reversi do"
    );
    Ok(())
}

/// What game records and board editors do beyond legal moves.
#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    /// Gives a side the turn, even in a finished game.
    Turn(Side),
    /// Plays a move for either side that any common rule set allows.
    Play(Side, &'a str),
    /// Puts a side's piece on each named point, or clears it.
    Pieces(&'a [(String, Option<Side>)]),
}

impl dyn Engine + '_ {
    /// The words that follow the name in the reply to `command`.
    pub fn ask(&self, name: &str, argument: &str) -> Option<Result<Vec<String>>> {
        let words = |reply: String| {
            reply
                .split_whitespace()
                .skip(1)
                .map(str::to_owned)
                .collect()
        };
        Some(self.command(name, argument)?.map(words))
    }

    /// Sets up a position as people list them: `startpos`, a move list or a fen, or what follows
    /// `position` in the protocol.
    pub fn read_position(&mut self, text: &str) -> Result<()> {
        let (fen, moves) = split_position(text, |head| self.looks_like_fen(head));
        self.set_position(fen.as_deref(), &moves)
    }
}

pub type Listener<'a> = &'a (dyn Fn(Event<'_>) + Sync);

pub enum Event<'a> {
    Info(&'a Info),
    /// A proof is under way.
    Proving {
        nodes: u64,
        elapsed: Duration,
        /// Of the solved score.
        bounds: Option<Bounds<f64>>,
    },
    /// A step of a traced search, after the moves given.
    Trace(&'a [String], Trace),
}

/// The state of a search.
#[derive(Clone, Debug)]
pub struct Info {
    pub depth: u32,
    pub selective_depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    pub table_permille: u32,
    /// The number of players, who move in turn.
    pub plies_per_move: u32,
    pub variations: Vec<Variation>,
}

/// A move with its expected continuation; `moves` is never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    pub score: Score,
    pub moves: Vec<String>,
}

/// The result of a search.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// The move to play and the expected replies; empty in a finished game.
    pub choice: Vec<String>,
    /// The moves that got a score, best first.
    pub variations: Vec<Variation>,
    pub nodes: u64,
}
