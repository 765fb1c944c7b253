//! Iterative-deepening principal-variation search. Threads share the table, and their claims.

mod node;
mod ordering;
mod root;
mod table;

use anyhow::Result;

use super::{Claims, Job, Line, Player, Report, run_team};
use crate::game::Heuristics;
use node::Searcher;
use root::Iteration;
use table::Table;

pub const MAX_DEPTH: u32 = 120;

pub struct AlphaBeta {
    table: Table,
    /// Whether leaves are judged by playouts, not by the evaluation.
    playouts: bool,
    depth_reached: u32,
}

impl AlphaBeta {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            table: Table::new(bytes)?,
            playouts: false,
            depth_reached: 0,
        })
    }

    pub fn with_playouts(self) -> Self {
        Self {
            playouts: true,
            ..self
        }
    }

    /// The last whole iteration of the last search.
    pub(super) fn depth_reached(&self) -> u32 {
        self.depth_reached
    }

    /// Searches as `Player::search` does, but takes up the iterations after depth `done`.
    pub(super) fn search_beyond<G: Heuristics>(
        &mut self,
        game: &G,
        job: &Job<'_>,
        done: u32,
    ) -> Vec<Line> {
        let report = |iteration: &Iteration| {
            job.report(Report {
                depth: iteration.depth,
                selective_depth: iteration.selective_depth,
                table_permille: self.table.permille_used(),
                lines: &iteration.lines,
            });
        };
        let claims = Claims::among(job.threads);
        let results = run_team(job.threads, job.budget, |number, budget| {
            let seed = job.seed.wrapping_add(number as u64);
            let job = Job {
                budget,
                seed,
                trace: job.trace && number == 0,
                ..*job
            };
            let mut searcher = Searcher::new(game, &self.table, &job, self.playouts);
            searcher.claims = claims.as_ref();
            searcher.deepen(done + 1, |iteration| {
                if number == 0 {
                    report(iteration);
                }
            })
        });
        let merit = |(number, result): &(usize, Iteration)| {
            (result.is_proven(), result.depth, *number == 0)
        };
        let Some((number, best)) = results.into_iter().enumerate().max_by_key(merit) else {
            return Vec::new();
        };
        if number != 0 || best.interrupted {
            report(&best);
        }
        self.depth_reached = best.depth;
        best.lines
    }
}

impl<G: Heuristics> Player<G> for AlphaBeta {
    fn search(&mut self, game: &G, job: &Job<'_>) -> Vec<Line> {
        self.table.begin_search();
        self.search_beyond(game, job, 0)
    }

    fn forget(&mut self) {
        self.table.forget();
    }
}
