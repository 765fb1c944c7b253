//! Alpha-beta as a textbook has it: fixed depth, no table, no ordering.

use super::score::{self, INFINITE};
use super::{Job, Line, MAX_DEPTH, Meter, Player, Progress, Score, Step, Trace};
use crate::game::{Move, Rules};

pub struct PlainAlphaBeta<G> {
    /// The depth when the job names none.
    pub depth: u32,
    pub evaluate: fn(&G) -> i32,
}

impl<G: Rules> Player<G> for PlainAlphaBeta<G> {
    fn search(&mut self, game: &G, job: &Job<'_>) -> Vec<Line> {
        let mut walk = Walk {
            game: game.clone(),
            evaluate: self.evaluate,
            job,
            meter: job.budget.meter(64),
            moves: Vec::new(),
            path: Vec::new(),
            tracing: false,
        };
        let mut lines = Vec::new();
        // The shallower searches are there only to have a move when time runs out.
        for depth in 1..=job.depth.unwrap_or(self.depth).min(MAX_DEPTH) {
            let Some(deeper) = walk.root(depth) else {
                break;
            };
            walk.meter.share();
            lines = job.conclude(depth, deeper);
            if lines.iter().all(|line| line.score.is_proven()) || job.budget.is_past_target(0.5) {
                break;
            }
        }
        lines
    }
}

struct Walk<'a, G> {
    game: G,
    evaluate: fn(&G) -> i32,
    job: &'a Job<'a>,
    meter: Meter<'a>,
    /// The moves of every node on the path, end to end.
    moves: Vec<Move>,
    path: Vec<Move>,
    tracing: bool,
}

impl<G: Rules> Walk<'_, G> {
    fn root(&mut self, depth: u32) -> Option<Vec<Line>> {
        self.tracing = self.job.traces(depth);
        let mut ranked: Vec<(i32, Move)> = Vec::new();
        for &mv in self.job.moves {
            let alpha = ranked
                .get(self.job.lines - 1)
                .map_or(-INFINITE, |&(value, _)| value);
            ranked.push((self.after(mv, depth, alpha, INFINITE)?, mv));
            ranked.sort_by_key(|&(value, _)| -value);
        }
        let line = |(value, mv): (i32, Move)| Line {
            score: Score::from_search(&self.game, value, false, depth),
            moves: vec![mv],
        };
        Some(ranked.into_iter().map(line).collect())
    }

    fn after(&mut self, mv: Move, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        let undo = self.game.make(mv);
        self.path.push(mv);
        let value = self.node(depth - 1, -beta, -alpha);
        self.path.pop();
        self.game.undo(mv, undo);
        Some(-value?)
    }

    fn node(&mut self, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        self.meter.tick()?;
        let leaf = match self.game.outcome() {
            Some(outcome) => Some(score::of_outcome(&self.game, outcome, self.path.len())),
            None => (depth == 0).then(|| score::of_estimate((self.evaluate)(&self.game))),
        };
        if let Some(value) = leaf {
            self.trace(Trace {
                step: Step::Leaf,
                value,
                alpha,
                beta,
            });
            return leaf;
        }
        let first = self.moves.len();
        self.game.for_each_move(|mv| self.moves.push(mv));
        let mut value = -INFINITE;
        for index in first..self.moves.len() {
            value = value.max(self.after(self.moves[index], depth, alpha.max(value), beta)?);
            if value >= beta {
                self.trace(Trace {
                    step: Step::Cutoff,
                    value,
                    alpha,
                    beta,
                });
                break;
            }
        }
        self.moves.truncate(first);
        Some(value)
    }

    fn trace(&self, trace: Trace) {
        if self.tracing {
            (self.job.listener)(Progress::Trace(&self.path, trace));
        }
    }
}
