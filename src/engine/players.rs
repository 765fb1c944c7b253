//! Which player each strategy means in a game.

use anyhow::Result;

use super::{Purpose, Strategy};
use crate::game::{Heuristics, Move, Notation, Stop};
use crate::learn::Learner;
use crate::search::mcts::{MonteCarlo, Playouts, Uct};
use crate::search::{AlphaBeta, Auto, Goal, Greedy, Player, RandomMover, Solver, Solving};

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// A move to play.
    Play,
    /// The worth of moves, for an analysis.
    Weigh,
    /// A value by the rules alone.
    Prove,
}

/// What a game has settled about a position before it is searched.
pub struct Root<G> {
    /// A copy to search in place of the game.
    pub game: Option<G>,
    /// A move to leave out, unless it is the only one.
    pub avoid: Option<Move>,
    /// The move to play, whatever the search finds.
    pub choice: Option<Move>,
}

impl<G> Default for Root<G> {
    fn default() -> Self {
        Self {
            game: None,
            avoid: None,
            choice: None,
        }
    }
}

/// The players that a game brings itself. Each may use `bytes` of memory.
pub trait Players: Heuristics + Notation {
    /// How many nodes of alpha-beta one node of `strongest` counts as, at a skill level.
    const NODE_COST: f64 = 1.0;

    /// The skill level from which no move is a slip, which is a move chosen at random.
    const NO_SLIPS_FROM: u32 = 12;

    /// Whether `strongest` has a plan of its own for a game that it reports as `Decided` and lost.
    const PLAYS_FOR_MISTAKES: bool = false;

    /// In a race to a goal, what each of the legal `moves` is good for.
    fn purposes(&self, _moves: &[Move]) -> Vec<Purpose> {
        Vec::new()
    }

    /// Does the work that is too costly for any position but the root of a search.
    fn root(&self, _intent: Intent, _stop: Stop<'_>) -> Root<Self> {
        Root::default()
    }

    /// The game's simple textbook player.
    fn classic(&self, bytes: usize) -> Result<Box<dyn Player<Self>>>;

    /// An exact solver. Without one, alpha-beta deepens until it has a proof.
    fn solver(&self, _bytes: usize) -> Result<Option<Box<dyn Solver<Self>>>> {
        Ok(None)
    }

    /// The game itself, if its evaluation can be trained.
    fn learner(&mut self) -> Option<&mut dyn Learner> {
        None
    }

    /// The player behind `auto`.
    fn strongest(&self, bytes: usize) -> Result<Box<dyn Player<Self>>> {
        Ok(match self.solver(bytes / 4 * 3)? {
            Some(solver) => Box::new(Auto::new(AlphaBeta::new(bytes / 4)?, solver)),
            None => Box::new(AlphaBeta::new(bytes)?),
        })
    }
}

/// What a player is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Play(Strategy),
    Solve(Goal),
}

impl Role {
    pub fn player<G: Players>(self, game: &G, bytes: usize) -> Result<Box<dyn Player<G>>> {
        Ok(match self {
            Self::Play(Strategy::Auto) => game.strongest(bytes)?,
            Self::Play(Strategy::AlphaBeta) => Box::new(AlphaBeta::new(bytes)?),
            Self::Play(Strategy::MonteCarlo) => Box::new(MonteCarlo::new(Uct, Playouts, bytes)?),
            Self::Play(Strategy::Hybrid) => Box::new(AlphaBeta::new(bytes)?.with_playouts()),
            Self::Play(Strategy::Classic) => game.classic(bytes)?,
            Self::Play(Strategy::Greedy) => Box::new(Greedy),
            Self::Play(Strategy::Random) => Box::new(RandomMover),
            Self::Solve(goal) => match game.solver(bytes)? {
                Some(solver) => Box::new(Solving { solver, goal }),
                None => Box::new(AlphaBeta::new(bytes)?),
            },
        })
    }
}
