//! The exact solver: MTD(f) over a null-window search.
//!
//! Values are solved scores for the side to move. Most positions are never searched, because
//! `bounds` decides them from their threats.

mod bounds;
mod defence;
mod lines;
mod ordering;
mod search;
mod table;
mod vector;

use anyhow::Result;

use super::rules::Connect4;
use crate::game::Move;
use crate::platform::bits::Word;
use crate::platform::simd::Portable;
use crate::search::{BusyNodes, Goal, Job, Solution, Solver, run_team};
use bounds::Node;
use lines::Lines;
use search::Search;
use table::BoundsTable;

pub struct ExactSolver {
    table: BoundsTable,
}

impl ExactSolver {
    pub fn new<W: Word>(game: &Connect4<W>, bytes: usize) -> Result<Self> {
        Ok(Self {
            table: BoundsTable::new(bytes, game.board.width * (game.board.height + 1))?,
        })
    }

    /// `Solver::solve`, for threads that share the table and work on different positions.
    pub fn prove<W: Word>(
        &self,
        game: &Connect4<W>,
        goal: Goal,
        job: &Job<'_>,
    ) -> Option<Solution> {
        if let Some(solution) = job.book.and_then(|book| game.best_by_book(book, job.moves)) {
            return Some(solution);
        }
        if W::BITS == 64
            && let Some(lines) = vector::VectorLines::new(&game.board)
        {
            return self.solve_with(lines, game, goal, job);
        }
        self.solve_with(Portable, game, goal, job)
    }

    fn solve_with<W: Word>(
        &self,
        lines: impl Lines<W>,
        game: &Connect4<W>,
        goal: Goal,
        job: &Job<'_>,
    ) -> Option<Solution> {
        let root = Node::of(game);
        let moves: Vec<W> = job
            .moves
            .iter()
            .map(|mv| game.landing(mv.0.into()))
            .collect();
        let known = job.book.and_then(|book| game.stored_score(book));
        let busy = BusyNodes::among(job.threads);
        let results = run_team(job.threads, job.budget, |_, budget| {
            Search::new(&game.board, lines, &self.table, busy.as_ref(), budget)
                .solve(root, &moves, goal, known, job)
        });
        let (value, cells) = results.into_iter().flatten().next()?;
        let column = |cell: W| Move((cell.lowest() / (game.board.height + 1)) as u16);
        let mut solution = game.solution(value, cells.into_iter().map(column).collect());
        solution.plies = solution.plies.filter(|_| goal == Goal::Score);
        Some(solution)
    }
}

impl<W: Word> Connect4<W> {
    /// The plies to the end. A score covers two distances, of which only one ends on the winner's move.
    fn plies_to_end(&self, value: i32) -> Option<u32> {
        let empty = (self.board.width * self.board.height - self.stones) as i32;
        let latest = empty + 2 - 2 * value.abs();
        (value != 0).then(|| (latest - i32::from((latest % 2 == 1) != (value > 0))).max(0) as u32)
    }

    pub(super) fn solution(&self, value: i32, moves: Vec<Move>) -> Solution {
        Solution {
            value: value.into(),
            plies: self.plies_to_end(value),
            moves,
        }
    }
}

impl<W: Word> Solver<Connect4<W>> for ExactSolver {
    /// Each empty cell multiplies a proof by about 1.55: the 42 of the usual board take millions of nodes.
    fn expected_nodes(&self, game: &Connect4<W>) -> f64 {
        let empty = game.board.width * game.board.height - game.stones;
        1.55_f64.powi(empty as i32) / 20.0
    }

    fn nodes_per_second(&self) -> f64 {
        3e6
    }

    fn solve(&mut self, game: &Connect4<W>, goal: Goal, job: &Job<'_>) -> Option<Solution> {
        self.prove(game, goal, job)
    }

    fn book_move(&self, game: &Connect4<W>, job: &Job<'_>) -> Option<Solution> {
        game.choice_by_book(job.book?, job.moves)
    }

    fn hardest(&self, game: &Connect4<W>, best: Move, job: &Job<'_>) -> Option<Solution> {
        defence::hardest(self, game, best, job)
    }

    fn forget(&mut self) {
        self.table.forget();
    }
}

#[cfg(test)]
mod tests;
