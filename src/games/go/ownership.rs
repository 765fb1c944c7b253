//! Whose each point is likely to be in the end, and so which stones are dead.

use std::sync::atomic::AtomicU64;

use super::board::Board;
use super::graph::Point;
use super::rules::Go;
pub use crate::engine::StoneStatus as Status;
use crate::game::{Rules, Side};
use crate::learn::graph::Judge;
use crate::search::mcts::Evaluator;
use crate::search::{Budget, Job, Player, Signals};

/// A survey evaluates about so many points in all, which takes a few hundredths of a second.
const SURVEY_POINTS: usize = 20_000;
/// A chain is dead if its points are the opponent's by more than this.
const LOST: f32 = 0.2;
/// A liberty that is owned less than this may be a seki's.
const NEUTRAL: f32 = 0.6;

/// For each point from the first on, from 1 if it is sure to be Black's to −1 if White's.
pub struct Ownership(Vec<f32>);

impl Ownership {
    /// The mean of what `judge` says with either side to move. Passes are forgotten, so that stones
    /// are judged as if play went on.
    fn mean(mut game: Go, mut judge: impl FnMut(&Go) -> Vec<f32>) -> Self {
        game.moves.clear();
        let [one, other] = Side::BOTH.map(|side| {
            game.give_turn(side);
            game.passes = 0;
            judge(&game)
        });
        Self(
            (one.iter()
                .zip(other)
                .map(|(one, other)| (one + other) / 2.0))
            .collect(),
        )
    }

    /// The built-in network's opinion, without a search. Results rest on it, so `EvalFile` has no say.
    pub fn glance(game: &Go) -> Self {
        let (judge, game) = (Judge::BuiltIn, game.clone());
        Self::mean(Go { judge, ..game }, Go::first_impression)
    }

    /// The network's opinion over a short search. Where the rules take a glance, it is that.
    pub fn survey(game: &Go) -> Self {
        let is_ruled = game.counts_territory() && game.passes >= 2;
        let Some(mut search) = game.network_search(0).ok().filter(|_| !is_ruled) else {
            return Self::glance(game);
        };
        Self::mean(game.clone(), |game| {
            let (signals, nodes) = (Signals::default(), AtomicU64::new(0));
            let visits = SURVEY_POINTS / 2 / game.graph().size().max(50);
            let budget = Budget::new(&signals, &nodes).with_nodes(visits as u64);
            search.search(game, &Job::plain(&game.legal_moves(), budget));
            search.evaluator.ownership()
        })
    }

    pub fn of(&self, point: Point) -> f32 {
        (point.checked_sub(1)).map_or(0.0, |index| self.0[usize::from(index)])
    }

    pub fn status(&self, board: &Board, stone: Point) -> Status {
        let held: f32 = board.chain(stone).map(|at| self.of(at)).sum();
        if held * (board.stone(stone).sign() as f32) < -LOST * board.chain_size(stone) as f32 {
            Status::Dead
        } else if board.shares_liberty(stone, |at| self.of(at).abs() < NEUTRAL) {
            Status::Seki
        } else {
            Status::Alive
        }
    }

    /// Their heads.
    pub fn dead_chains(&self, board: &Board) -> Vec<Point> {
        (board
            .chains()
            .filter(|&head| self.status(board, head) == Status::Dead))
        .collect()
    }
}
