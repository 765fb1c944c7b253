//! The network's guess at whose each point will be in the end.

use std::sync::atomic::AtomicU64;

use super::board::Board;
use super::graph::{NOWHERE, Point};
use super::rules::{Go, RuleSet};
use crate::game::{Rules, Side};
use crate::search::mcts::Evaluator;
use crate::search::{Budget, Job, Player, Signals};

/// The total number of points that a survey evaluates, which takes a few hundredths of a second.
const SURVEY_POINTS: usize = 20_000;
/// A chain looks dead if its points are the opponent's by more than this.
const LOST: f32 = 0.2;

/// For each point, from 1 if it is sure to be Black's to −1 if White's.
pub struct Ownership(Vec<f32>);

impl Ownership {
    /// Averages `judge` over both sides to move, with passes cleared as if play went on.
    fn mean(mut game: Go, mut judge: impl FnMut(&Go) -> Vec<f32>) -> Self {
        game.moves.clear();
        let [one, other] = Side::BOTH.map(|side| {
            game.give_turn(side);
            game.passes = 0;
            judge(&game)
        });
        let means = one
            .iter()
            .zip(other)
            .map(|(one, other)| (one + other) / 2.0);
        Self(std::iter::once(0.0).chain(means).collect())
    }

    /// The built-in network's estimate, without a search. Game results can depend on it, so it uses
    /// only the stones: not the komi, the rules or `EvalFile`.
    pub fn of_stones(board: &Board) -> Self {
        let mut game = Go::new(board.graph.clone(), RuleSet::PLAIN);
        game.board.copy_from(board);
        game.board.ko = NOWHERE;
        game.stones_key = board.key();
        Self::mean(game, Go::first_impression)
    }

    /// The opinion of the game's network over a short search. KataGo's needs none.
    pub fn survey(game: &Go) -> Self {
        if game.katago().is_some() {
            return Self::mean(game.hurried(None), Go::first_impression);
        }
        let Ok(mut search) = game.network_search(0) else {
            return Self::of_stones(&game.board);
        };
        Self::mean(game.hurried(None), |game| {
            let signals = Signals::default();
            let nodes = AtomicU64::new(0);
            let visits = SURVEY_POINTS / 2 / game.graph().size().max(50);
            let budget = Budget::new(&signals, &nodes).with_nodes(visits as u64);
            search.search(game, &Job::plain(&game.legal_moves(), budget));
            search.evaluator.ownership()
        })
    }

    pub fn of(&self, point: Point) -> f32 {
        self.0[usize::from(point)]
    }

    /// How much of a chain stays its owner's, from 1 for all to −1 for none.
    pub fn share_kept(&self, board: &Board, head: Point) -> f32 {
        board.share_kept(head, &self.0)
    }

    /// The heads of the chains that look dead.
    pub fn dead_chains(&self, board: &Board) -> Vec<Point> {
        let looks_dead = |&head: &Point| self.share_kept(board, head) < -LOST;
        board.chains().filter(looks_dead).collect()
    }
}

impl From<Ownership> for Vec<f32> {
    fn from(ownership: Ownership) -> Self {
        ownership.0
    }
}
