//! The players that look at most one move ahead.

use super::{Job, Line, Player, Score, score, sort_lines};
use crate::game::{Heuristics, Move};

pub struct RandomMover;

impl<G> Player<G> for RandomMover {
    fn search(&mut self, _game: &G, job: &Job<'_>) -> Vec<Line> {
        let line = |mv: Move| Line {
            score: Score::Estimate(0),
            moves: vec![mv],
        };
        job.conclude(
            1,
            job.shuffled_moves()
                .into_iter()
                .take(job.lines)
                .map(line)
                .collect(),
        )
    }
}

/// Plays the move with the largest immediate gain, breaking ties at random.
pub struct Greedy;

impl<G: Heuristics> Player<G> for Greedy {
    fn search(&mut self, game: &G, job: &Job<'_>) -> Vec<Line> {
        let mut game = game.clone();
        let mut meter = job.budget.meter(16);
        let mut lines = Vec::new();
        for mv in job
            .shuffled_moves()
            .into_iter()
            .take_while(|_| meter.tick().is_some())
        {
            let undo = game.make(mv);
            let value = match game.outcome() {
                Some(outcome) => -score::of_outcome(&game, outcome, 1),
                None => score::of_estimate(game.greed()),
            };
            game.undo(mv, undo);
            lines.push(Line {
                score: Score::from_search(&game, value, false, 1),
                moves: vec![mv],
            });
        }
        meter.share();
        sort_lines(&mut lines);
        job.conclude(1, lines)
    }
}
