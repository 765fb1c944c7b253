//! Iterative-deepening principal-variation search. Threads share the table, and their claims.

mod node;
mod ordering;
mod root;
mod table;

use anyhow::Result;

use super::{Claims, Job, Line, Player, Report, Score, Solution, run_team};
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
    /// The `Repetition::drawn_key` at the root, under which the table was filled.
    drawn_key: u64,
}

impl AlphaBeta {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            table: Table::new(bytes)?,
            playouts: false,
            depth_reached: 0,
            drawn_key: 0,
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

    /// A proof, if a search of the job's budget finds one. Nothing is reported.
    pub fn prove<G: Heuristics>(&mut self, game: &G, job: &Job<'_>) -> Option<Solution> {
        let silent = Job {
            depth: None,
            listener: &|_| {},
            ..*job
        };
        let Line { score, moves } = self.search(game, &silent).pop()?;
        let Score::Proven { value, plies } = score else {
            return None;
        };
        Some(Solution {
            value,
            plies,
            moves,
        })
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
        // A stored win may lead through a position that now draws, or a draw rest on one that does not.
        let drawn_key = game.repetition().drawn_key;
        if std::mem::replace(&mut self.drawn_key, drawn_key) != drawn_key {
            self.table.forget();
        }
        self.table.begin_search();
        self.search_beyond(game, job, 0)
    }

    fn forget(&mut self) {
        self.table.forget();
    }
}
