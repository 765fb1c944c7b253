//! The exact solver. Retrograde analysis settles any position with few walls to come, draws
//! included; alpha-beta goes first, since it proves a near win whatever the walls.

mod cache;
mod layer;
mod retrograde;

use anyhow::Result;

use super::board::{Board, Squares};
use super::rules::Quoridor;
use crate::search::{AlphaBeta, Bounds, Goal, Job, Player, Solution, Solver};
use cache::Cache;
use retrograde::Retrograde;

/// Alpha-beta may use this share of the nodes that retrograde analysis is expected to need.
const SEARCH_SHARE: f64 = 0.05;
const FIRST_SEARCH_NODES: u64 = 5000;

pub struct ExactSolver<W> {
    board: Board<W>,
    cache: Cache<W>,
    searching: AlphaBeta,
}

impl<W: Squares> ExactSolver<W> {
    pub fn new(board: Board<W>, bytes: usize) -> Result<Self> {
        Ok(Self {
            board,
            cache: Cache::new(board, bytes / 8 * 7)?,
            searching: AlphaBeta::new(bytes / 8)?,
        })
    }

    /// Runs alpha-beta on doubling budgets, as it would not stop at the first proof by itself.
    fn prove_by_search(&mut self, game: &Quoridor<W>, job: &Job<'_>) -> Option<Solution> {
        let allowed = self.expected_nodes(game) * SEARCH_SHARE;
        let mut nodes = FIRST_SEARCH_NODES;
        while 2.0 * nodes as f64 <= allowed && !job.budget.is_spent() {
            let budget = job.budget.with_nodes(nodes);
            if let Some(solution) = self.searching.prove(game, &Job { budget, ..*job }) {
                return Some(solution);
            }
            if !budget.is_spent() {
                break;
            }
            nodes = nodes.saturating_mul(2);
        }
        None
    }
}

impl<W: Squares> Solver<Quoridor<W>> for ExactSolver<W> {
    /// The number of wall layouts still possible, times the rounds per layer (about one per square).
    fn expected_nodes(&self, game: &Quoridor<W>) -> f64 {
        let [white, black] = game.position.in_hand.map(u32::from);
        let mut slots = f64::from(self.board.free_slots(&game.position.walls).count());
        let mut layouts = 1.0;
        let mut layers = 1.0;
        for walls in 1..=white + black {
            layouts *= slots.max(0.0) / f64::from(walls);
            let ways_to_share = walls.min(white) + walls.min(black) + 1 - walls;
            layers += layouts * f64::from(ways_to_share);
            // A wall takes its own slot, the one across it, and one or two in line.
            slots -= 3.0;
        }
        layers * f64::from(self.board.squares.count())
    }

    /// A round handles a row of bits for each square, and a thread about 20 million rows a second.
    fn nodes_per_second(&self) -> f64 {
        2e7 / f64::from(self.board.squares.count())
    }

    fn solve(&mut self, game: &Quoridor<W>, _goal: Goal, job: &Job<'_>) -> Option<Solution> {
        job.narrow(Bounds::within(1.0));
        self.prove_by_search(game, job).or_else(|| {
            let mut retrograde = Retrograde {
                board: self.board,
                cache: &mut self.cache,
                meter: job.budget.meter(32),
            };
            retrograde.solve(game, job.moves)
        })
    }

    fn forget(&mut self) {
        self.cache.forget();
        Player::<Quoridor<W>>::forget(&mut self.searching);
    }
}
