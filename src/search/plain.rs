//! Textbook alpha-beta: fixed depth and, at small depths, no table and no move ordering.

use anyhow::Result;

use super::entry::Entry;
use super::score::{self, INFINITE};
use super::{Job, Line, MAX_DEPTH, Meter, Player, Score, Step, sort_moves};
use crate::game::{Heuristics, Move, mix};
use crate::platform::table::SharedTable;

/// Deeper iterations than this use the table, if there is one.
const MAX_DEPTH_WITHOUT_TABLE: u32 = 6;

pub struct PlainAlphaBeta<G> {
    /// The depth when the job names none.
    depth: u32,
    evaluate: fn(&G) -> i32,
    table: Option<SharedTable>,
}

impl<G> PlainAlphaBeta<G> {
    pub fn new(depth: u32, evaluate: fn(&G) -> i32) -> Self {
        Self {
            depth,
            evaluate,
            table: None,
        }
    }

    /// Adds a transposition table, which speeds up deep searches without changing their results. A
    /// position's value must not depend on the moves that led to it.
    pub fn with_table(self, bytes: usize) -> Result<Self> {
        Ok(Self {
            table: Some(SharedTable::new(bytes)?),
            ..self
        })
    }
}

impl<G: Heuristics> Player<G> for PlainAlphaBeta<G> {
    fn search(&mut self, game: &G, job: &Job<'_>) -> Vec<Line> {
        if let Some(table) = &mut self.table {
            table.forget();
            table.advance();
        }
        let mut walk = Walk {
            table: None,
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
            walk.table = self
                .table
                .as_ref()
                .filter(|_| depth > MAX_DEPTH_WITHOUT_TABLE);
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
    table: Option<&'a SharedTable>,
    meter: Meter<'a>,
    /// A stack of the move lists of all nodes on the current path, with each move's priority.
    moves: Vec<(Move, i32)>,
    path: Vec<Move>,
    tracing: bool,
}

impl<G: Heuristics> Walk<'_, G> {
    fn root(&mut self, depth: u32) -> Option<Vec<Line>> {
        self.tracing = self.job.traces(depth);
        let mut ranked: Vec<(Move, i32)> = Vec::new();
        for &mv in self.job.moves {
            let alpha = ranked
                .get(self.job.lines - 1)
                .map_or(-INFINITE, |&(_, value)| value);
            ranked.push((mv, self.after(mv, depth, alpha, INFINITE)?));
            sort_moves(&mut ranked);
        }
        let line = |(mv, value): (Move, i32)| Line {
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
            self.trace(Step::Leaf, value, alpha, beta);
            return leaf;
        }
        let first = self.moves.len();
        let Some(table) = self.table else {
            self.game.for_each_move(|mv| self.moves.push((mv, 0)));
            return Some(self.best_move(first, depth, alpha, beta)?.1);
        };

        // Reuse only bounds from the same ply and depth, so that the table changes no value.
        let key = self.game.key() ^ mix(self.path.len() as u64);
        let stored = (depth > 1).then(|| Entry::probe(table, key)).flatten();
        if let Some(entry) = stored.filter(|entry| entry.depth == depth as i32)
            && (entry.is_lower || entry.value <= alpha)
            && (entry.is_upper || entry.value >= beta)
        {
            return Some(entry.value);
        }
        let table_move = stored.map(|entry| entry.mv);
        self.game.hinted_moves(depth as i32, |mv, hint| {
            let priority = if table_move == Some(mv) {
                i32::MAX
            } else {
                hint
            };
            self.moves.push((mv, priority));
        });
        sort_moves(&mut self.moves[first..]);
        let (best, value) = self.best_move(first, depth, alpha, beta)?;
        if depth > 1 {
            let entry = Entry {
                mv: table_move.filter(|_| value <= alpha).unwrap_or(best),
                value,
                depth: depth as i32,
                is_lower: value > alpha,
                is_upper: value < beta,
                ..Entry::default()
            };
            entry.store(table, key);
        }
        Some(value)
    }

    /// Tries the moves from `first` on, and takes them off the list.
    fn best_move(
        &mut self,
        first: usize,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Option<(Move, i32)> {
        let mut best = Move::default();
        let mut value = -INFINITE;
        for index in first..self.moves.len() {
            let (mv, _) = self.moves[index];
            let result = self.after(mv, depth, alpha.max(value), beta)?;
            if result > value {
                (best, value) = (mv, result);
            }
            if value >= beta {
                self.trace(Step::Cutoff, value, alpha, beta);
                break;
            }
        }
        self.moves.truncate(first);
        Some((best, value))
    }

    fn trace(&self, step: Step, value: i32, alpha: i32, beta: i32) {
        if self.tracing {
            self.job.trace(&self.path, step, value, [alpha, beta]);
        }
    }
}
