//! Alpha-beta as a textbook has it: fixed depth, and at small depths no table and no ordering.

mod memo;

use anyhow::Result;

use super::score::{self, INFINITE};
use super::{Job, Line, MAX_DEPTH, Meter, Player, Progress, Score, Step, Trace, sort_moves};
use crate::game::{Heuristics, Move};
use memo::{Memo, Note};

/// Deeper iterations than this take the memo's help.
const UNAIDED_DEPTH: u32 = 6;

pub struct PlainAlphaBeta<G> {
    /// The depth when the job names none.
    depth: u32,
    evaluate: fn(&G) -> i32,
    memo: Option<Memo>,
}

impl<G> PlainAlphaBeta<G> {
    pub fn new(depth: u32, evaluate: fn(&G) -> i32) -> Self {
        Self {
            depth,
            evaluate,
            memo: None,
        }
    }

    /// The same moves and values, found much sooner where the search is deep.
    pub fn with_memo(self, bytes: usize) -> Result<Self> {
        Ok(Self {
            memo: Some(Memo::new(bytes)?),
            ..self
        })
    }
}

impl<G: Heuristics> Player<G> for PlainAlphaBeta<G> {
    fn search(&mut self, game: &G, job: &Job<'_>) -> Vec<Line> {
        self.memo.iter_mut().for_each(Memo::begin_search);
        let mut walk = Walk {
            memo: None,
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
            walk.memo = self.memo.as_ref().filter(|_| depth > UNAIDED_DEPTH);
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
    memo: Option<&'a Memo>,
    meter: Meter<'a>,
    /// The moves of every node on the path, end to end, each with its priority.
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
            self.trace(Trace {
                step: Step::Leaf,
                value,
                alpha,
                beta,
            });
            return leaf;
        }
        let first = self.moves.len();
        let Some(memo) = self.memo else {
            self.game.for_each_move(|mv| self.moves.push((mv, 0)));
            return Some(self.best_move(first, depth, alpha, beta)?.1);
        };

        let (key, ply) = (self.game.key(), self.path.len());
        let note = (depth > 1).then(|| memo.get(key, ply)).flatten();
        match note.filter(|note| note.depth == depth) {
            Some(note) if note.lower >= beta || note.lower == note.upper => {
                return Some(note.lower);
            }
            Some(note) if note.upper <= alpha => return Some(note.upper),
            _ => {}
        }
        self.game.hinted_moves(depth as i32, |mv, hint| {
            let was_best = note.is_some_and(|note| note.best == mv);
            self.moves
                .push((mv, if was_best { i32::MAX } else { hint }));
        });
        sort_moves(&mut self.moves[first..]);
        let (best, value) = self.best_move(first, depth, alpha, beta)?;
        if depth > 1 {
            let note = Note {
                depth,
                best: note
                    .filter(|_| value <= alpha)
                    .map_or(best, |note| note.best),
                lower: if value > alpha { value } else { -INFINITE },
                upper: if value < beta { value } else { INFINITE },
            };
            memo.put(key, ply, note);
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
        let (mut best, mut value) = (Move::default(), -INFINITE);
        for index in first..self.moves.len() {
            let (mv, _) = self.moves[index];
            let result = self.after(mv, depth, alpha.max(value), beta)?;
            if result > value {
                (best, value) = (mv, result);
            }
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
        Some((best, value))
    }

    fn trace(&self, trace: Trace) {
        if self.tracing {
            (self.job.listener)(Progress::Trace(&self.path, trace));
        }
    }
}
