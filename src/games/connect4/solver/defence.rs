//! When no move wins, picks the one that an imperfect opponent is most likely to answer badly.
//!
//! The opponent is modelled as preferring the replies that a shallow search prefers, and as more
//! likely to miss a forced result the further away it is. The solver gives each reply's true value.

use super::super::rules::Connect4;
use super::ExactSolver;
use crate::game::{Move, Rules};
use crate::platform::bits::Word;
use crate::search::{Goal, Job, PlainAlphaBeta, Player, Solution};

// These numbers are plain guesses at a human opponent, and were not tuned.

/// The depth of the search that decides which replies look good.
const SHALLOW_DEPTH: u32 = 6;
/// The softmax temperature: a reply that looks this much worse is e times less likely.
const TEMPERATURE: f64 = 8.0;
/// A result `HORIZON` plies away is missed half the time. The odds grow e-fold per `HORIZON_SCALE` plies.
const HORIZON: f64 = 14.0;
const HORIZON_SCALE: f64 = 3.0;
/// The worth of a draw and of a loss after a correct reply, as mistakes may still follow. A win is 1.
const DRAWN: f64 = 0.65;
const LOST: f64 = 0.5;
/// The plies needed to recover from a lost position.
const COMEBACK: f64 = 8.0;
/// Replies are not solved once their weight is below this share of the total so far.
const NEGLIGIBLE: f64 = 0.05;

/// The chance that a forced result so many `plies` away is missed.
fn miss_chance(plies: f64) -> f64 {
    1.0 / (1.0 + libm::exp((HORIZON - plies) / HORIZON_SCALE))
}

struct Defence<'a> {
    solver: &'a ExactSolver,
    job: &'a Job<'a>,
}

/// The best of `job.moves` by its prospects, among those with the outcome of `best`. If the budget
/// runs out, the best so far.
pub fn hardest<W: Word>(
    solver: &ExactSolver,
    game: &Connect4<W>,
    best: Move,
    job: &Job<'_>,
) -> Option<Solution> {
    let defence = Defence { solver, job };
    let is_drawn = defence.score(&game.after(best), Goal::Outcome)? == 0;
    let mut moves = Vec::from_iter(game.centre_first(job.moves).into_iter().enumerate());
    moves.sort_by_cached_key(|&(_, mv)| i32::from(mv != best));
    // Moves are compared by their prospects, then by their score, then by nearness to the centre.
    let mut choice: Option<((f64, i32, i32), Move)> = None;
    for (place, mv) in moves {
        let next = game.after(mv);
        let goal = if is_drawn { Goal::Outcome } else { Goal::Score };
        let Some(theirs) = defence.score(&next, goal) else {
            break;
        };
        // An opponent who sees the win outright makes no mistake.
        let most = (next.plies_to_end(theirs)).map_or(1.0, |plies| miss_chance(plies.into()));
        if (is_drawn && theirs > 0) || choice.is_some_and(|((top, ..), _)| most < top) {
            continue;
        }
        let Some(prospects) = defence.prospects(&next) else {
            break;
        };
        let merit = (most * prospects, -theirs, -(place as i32));
        if choice.is_none_or(|(top, _)| merit > top) {
            choice = Some((merit, mv));
        }
    }
    choice.map(|((_, score, _), mv)| game.solution(score, vec![mv]))
}

impl Defence<'_> {
    /// With `Goal::Outcome`, only the sign counts.
    fn score<W: Word>(&self, game: &Connect4<W>, goal: Goal) -> Option<i32> {
        let stored = self.job.book.and_then(|book| game.stored_score(book));
        stored.or(game.end_score()).or_else(|| {
            let job = Job {
                moves: &game.legal_moves(),
                ..*self.job
            };
            Some(self.solver.prove(game, goal, &job)?.value as i32)
        })
    }

    /// The replies in an unfinished `game`, likeliest first, each with its weight.
    fn replies<W: Word>(&self, game: &Connect4<W>) -> Option<Vec<(Move, f64)>> {
        let moves = game.centre_first(&game.legal_moves());
        let job = Job {
            moves: &moves,
            lines: moves.len(),
            depth: Some(SHALLOW_DEPTH),
            // The search must not stop early just to save the clock.
            budget: self.job.budget.portion(1.0),
            listener: &|_| {},
            ..*self.job
        };
        let lines = PlainAlphaBeta::new(SHALLOW_DEPTH, Connect4::classic_value).search(game, &job);
        let top = (lines.first().filter(|_| !job.budget.is_spent()))?
            .score
            .rank();
        let weight = |rank: i32| libm::exp(f64::from(rank - top) / TEMPERATURE);
        let weighted = lines
            .iter()
            .map(|line| (line.moves[0], weight(line.score.rank())));
        Some(weighted.collect())
    }

    /// What the side that has just moved may expect of `game`, from 0 for a loss to 1 for a win.
    fn prospects<W: Word>(&self, game: &Connect4<W>) -> Option<f64> {
        if game.outcome().is_some() {
            return Some(DRAWN);
        }
        let mut sum = 0.0;
        let mut total = 0.0;
        for (reply, weight) in self.replies(game)? {
            if weight < NEGLIGIBLE * total {
                break;
            }
            let next = game.after(reply);
            let score = self.score(&next, Goal::Score)?;
            let plies = f64::from(next.plies_to_end(score).unwrap_or(0));
            let (weight, worth) = match score {
                1.. => (weight * miss_chance(plies + 1.0), 1.0),
                0 => (weight, DRAWN),
                _ => (weight, LOST * miss_chance(plies - COMEBACK)),
            };
            (sum, total) = (sum + weight * worth, total + weight);
        }
        Some(sum / total)
    }
}
