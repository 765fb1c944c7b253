//! One game in play, for another program.

use std::fmt;
use std::time::Duration;

use super::{Error, ErrorKind, Game, added};
use crate::engine::Preferences;
use crate::game::{Outcome, Side};
use crate::search::{self, Goal, Limits};
use crate::{engine, games};

/// A game, a position in it, and the search. It shows as the board in text.
///
/// Specs, positions, moves and options are written as in the protocol. A call that fails changes
/// nothing.
pub struct Engine {
    engine: Box<dyn engine::Engine>,
    preferences: Preferences,
}

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// After this many plies, at most 120.
    Depth(u32),
    /// After this many nodes, or playouts in a Monte Carlo search.
    Nodes(u64),
    /// After this long.
    Time(Duration),
    /// Once the value is proven, which on a large board may be never.
    Solved,
}

/// A value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Score {
    /// In the game's own units, as the protocol's `score cp`.
    Estimate(i32),
    /// The game's solved score, as `anyply solve` prints it.
    Solved(f64),
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move to play and the expected replies; empty if there is no move to make.
    pub line: Vec<String>,
    /// That of the best move; none in a finished game, or if the search was too short.
    pub score: Option<Score>,
    /// The nodes or playouts searched.
    pub nodes: u64,
}

impl Engine {
    /// The start of the game that a spec such as `quoridor:size=7` names.
    pub fn open(spec: &str) -> Result<Self, Error> {
        let engine = spec.parse().and_then(|spec| games::open(&spec));
        engine
            .map(Self::new)
            .map_err(|cause| ErrorKind::Spec.because(cause))
    }

    /// The start of a game of your own.
    pub fn of<G: Game>() -> Self {
        Self::new(added::engine::<G>())
    }

    fn new(engine: Box<dyn engine::Engine>) -> Self {
        let preferences = Preferences::default();
        Self {
            engine,
            preferences,
        }
    }

    /// Sets any option of the protocol but `Game`, `UCI_Variant` and `Debug Log File`.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        (self.preferences.set(self.engine.as_mut(), name, value))
            .map_err(|cause| ErrorKind::Option.because(cause))
    }

    /// Sets up `startpos`, a move list, a fen, or what follows `position` in the protocol.
    pub fn set_position(&mut self, position: &str) -> Result<(), Error> {
        self.engine
            .read_position(position)
            .map_err(|cause| ErrorKind::Position.because(cause))
    }

    /// Plays one move.
    pub fn play(&mut self, name: &str) -> Result<(), Error> {
        self.engine
            .play(name)
            .map(drop)
            .map_err(|cause| ErrorKind::Move.because(cause))
    }

    /// Takes back the last move.
    pub fn undo(&mut self) -> Result<(), Error> {
        self.engine
            .undo()
            .map_err(|cause| ErrorKind::Move.because(cause))
    }

    /// The legal moves; none in a finished game.
    pub fn legal_moves(&self) -> Vec<String> {
        self.engine.legal_moves()
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Side {
        self.engine.side_to_move()
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.engine.outcome()
    }

    /// The position on one line.
    pub fn fen(&self) -> String {
        self.engine.fen()
    }

    /// Searches the position, and blocks until `limit`. It fails only for want of memory.
    pub fn search(&mut self, limit: Limit) -> Result<Analysis, Error> {
        let limits = match limit {
            Limit::Depth(plies) => Limits::depth(plies.min(search::MAX_DEPTH)),
            Limit::Nodes(nodes) => Limits::nodes(nodes),
            Limit::Time(time) => Limits {
                move_time: Some(time.min(search::MAX_TIME)),
                ..Limits::default()
            },
            Limit::Solved => Limits::solve(Goal::Score),
        };
        let verdict = (self.engine)
            .think(&limits, &self.preferences.engine)
            .map_err(|cause| ErrorKind::Resources.because(cause))?;
        let score = verdict.variations.first().map(|best| match best.score {
            search::Score::Proven { value, .. } => Score::Solved(value),
            other => Score::Estimate(other.rank()),
        });
        Ok(Analysis {
            line: verdict.choice,
            score,
            nodes: verdict.nodes,
        })
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.engine.diagram())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Engine")
            .field("fen", &self.fen())
            .finish_non_exhaustive()
    }
}
