//! The exact solver: null-window searches that close in on the score.
//!
//! Values are solved scores for the side to move. Most positions are never searched, because
//! `bounds` decides them from their threats.

mod bounds;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod lines;
mod ordering;
mod search;
mod table;
mod teamwork;

use anyhow::Result;

use super::rules::Connect4;
use crate::bits::Word;
use crate::cpu::Portable;
use crate::game::Move;
use crate::search::{Goal, Job, Solution, Solver, run_team};
use bounds::Node;
use lines::Lines;
use search::Search;
use table::Table;
use teamwork::Claims;

pub struct ExactSolver {
    table: Table,
}

impl ExactSolver {
    pub fn new<W: Word>(game: &Connect4<W>, bytes: usize) -> Result<Self> {
        Ok(Self {
            table: Table::new(bytes, game.board.width * (game.board.height + 1))?,
        })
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
        let claims = (job.threads > 1).then(Claims::default);
        let results = run_team(job.threads, job.budget, |_, budget| {
            Search::new(&game.board, lines, &self.table, claims.as_ref(), budget)
                .solve(root, &moves, goal)
        });
        let (value, cells) = results.into_iter().flatten().next()?;
        let column = |cell: W| Move((cell.lowest() / (game.board.height + 1)) as u16);
        Some(Solution {
            value: value.into(),
            plies: plies_to_end(game, value).filter(|_| goal == Goal::Score),
            moves: cells.into_iter().map(column).collect(),
        })
    }
}

/// A score stands for two neighbouring distances, of which only one ends on the winner's move.
fn plies_to_end<W: Word>(game: &Connect4<W>, value: i32) -> Option<u32> {
    let empty = (game.board.width * game.board.height - game.stones) as i32;
    let latest = empty + 2 - 2 * value.abs();
    (value != 0).then(|| (latest - i32::from((latest % 2 == 1) != (value > 0))) as u32)
}

impl<W: Word> Solver<Connect4<W>> for ExactSolver {
    fn expected_nodes(&self, game: &Connect4<W>) -> f64 {
        let empty = game.board.width * game.board.height - game.stones;
        1.55_f64.powi(empty as i32) / 20.0
    }

    fn nodes_per_second(&self) -> f64 {
        3e6
    }

    fn solve(&mut self, game: &Connect4<W>, goal: Goal, job: &Job<'_>) -> Option<Solution> {
        #[cfg(target_arch = "x86_64")]
        if W::BITS == 64
            && let Some(lanes) = lanes::Lanes::new(&game.board)
        {
            return self.solve_with(lanes, game, goal, job);
        }
        self.solve_with(Portable, game, goal, job)
    }

    fn forget(&mut self) {
        self.table.forget();
    }
}

#[cfg(test)]
mod tests;
