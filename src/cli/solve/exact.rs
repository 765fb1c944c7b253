//! The exact score of a position, or a guess at its best move where a limit comes first.

use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};

use super::{Answer, Arguments};
use crate::engine::{Engine, Options, Verdict};
use crate::io::output::json_number;
use crate::protocol::uci::score_text;
use crate::search::{Goal, Limits, Score};

/// The share of a limit that is kept for the guess.
const GUESS_SHARE: f64 = 0.15;
/// The most memory for the guess, whose table is new for each position.
const GUESS_MIB: usize = 8;

#[derive(Default)]
struct Solved {
    /// `None` if it is unproven.
    score: Option<f64>,
    /// The moves that have a proven score, best first.
    moves: Vec<(String, f64)>,
    /// The best move of an unproven position, with the mover's expected result from 0 to 1.
    guess: Option<(String, Option<f64>)>,
    nodes: u64,
}

/// Opens another engine with the same position. A guess in the solver's own would drop its table.
type Twin<'a> = &'a dyn Fn() -> Result<Box<dyn Engine>>;

pub struct ExactSolver<'a> {
    arguments: &'a Arguments,
    options: &'a Options,
}

impl<'a> ExactSolver<'a> {
    pub fn new(arguments: &'a Arguments, options: &'a Options) -> Self {
        Self { arguments, options }
    }

    pub fn solve(
        &self,
        engine: &mut dyn Engine,
        expected: Option<f64>,
        twin: Twin<'_>,
    ) -> Result<Answer> {
        let started = Instant::now();
        let mut solved = self.prove(engine)?;
        let listed = match self.arguments.all_moves {
            true => engine.legal_moves(),
            false => Vec::new(),
        };
        ensure!(
            self.arguments.limits() != Limits::default()
                || (solved.score.is_some() && solved.moves.len() >= listed.len()),
            "no proof was found within the limits of depth and memory"
        );
        if solved.score.is_none() && !engine.is_over() {
            self.guess(twin()?.as_mut(), &mut solved)?;
        }
        let (text, mut json) = self.describe(&solved, &listed);
        json["seconds"] = started.elapsed().as_secs_f64().into();
        let expected = expected
            .filter(|_| self.arguments.check)
            .map(|score| self.as_asked(score));
        // Scores with a fraction come rounded in problem files.
        let is_missed = |expected: &f64| {
            solved
                .score
                .is_none_or(|score| (expected - score).abs() > 1e-4)
        };
        let fault = expected.filter(is_missed).map(|expected| {
            let found = solved.score.map_or("unproven".to_owned(), score_text);
            anyhow!(
                "the score is {found}, but {} was expected",
                score_text(expected)
            )
        });
        Ok(Answer { text, json, fault })
    }

    fn as_asked(&self, score: f64) -> f64 {
        if self.arguments.weak && score != 0.0 {
            score.signum()
        } else {
            score
        }
    }

    fn share_of_limits(&self, share: f64) -> Limits {
        let whole = self.arguments.limits();
        Limits {
            move_time: whole.move_time.map(|time| time.mul_f64(share)),
            nodes: whole
                .nodes
                .map(|nodes| (nodes as f64 * share).ceil() as u64),
            ..whole
        }
    }

    fn prove(&self, engine: &mut dyn Engine) -> Result<Solved> {
        let Self { arguments, options } = *self;
        // At the edge of a book a score is known, while a best move would take a search.
        let books = engine
            .books()
            .filter(|_| !arguments.json && !arguments.all_moves);
        let book = options.book(books)?;
        if let Some(score) = books.and_then(|books| books.solved_books()?.book_score(book?)) {
            return Ok(Solved {
                score: Some(self.as_asked(score)),
                ..Solved::default()
            });
        }
        let limits = Limits {
            solve: Some(if arguments.weak {
                Goal::Outcome
            } else {
                Goal::Score
            }),
            ..self.share_of_limits(1.0 - GUESS_SHARE)
        };
        let verdict = engine.think(&limits, options)?;
        let moves = self.proven_moves(&verdict);
        let score = moves
            .first()
            .map(|&(_, score)| score)
            .or(engine.final_score());
        Ok(Solved {
            score: score.map(|score| self.as_asked(score)),
            moves,
            guess: None,
            nodes: verdict.nodes,
        })
    }

    /// The moves with their scores. There are none if any is an estimate, which might turn out best.
    fn proven_moves(&self, verdict: &Verdict) -> Vec<(String, f64)> {
        let proven = |score| match score {
            Score::Proven { value, .. } => Some(self.as_asked(value)),
            Score::Decided(value) if self.arguments.weak => Some(f64::from(value.signum())),
            _ => None,
        };
        let lines = verdict.variations.iter();
        let moves = lines.map(|line| Some((line.moves[0].clone(), proven(line.score)?)));
        moves.collect::<Option<_>>().unwrap_or_default()
    }

    fn guess(&self, engine: &mut dyn Engine, solved: &mut Solved) -> Result<()> {
        let options = Options {
            multi_pv: 1,
            hash_mib: self.options.hash_mib.min(GUESS_MIB),
            ..self.options.clone()
        };
        let verdict = engine.think(&self.share_of_limits(GUESS_SHARE), &options)?;
        let chances =
            (verdict.variations.first()).map(|line| line.score.chances(engine.score_scale()));
        solved.guess = verdict
            .choice
            .into_iter()
            .next()
            .map(|best| (best, chances));
        solved.nodes += verdict.nodes;
        Ok(())
    }

    /// `listed` are the moves to give a score for.
    fn describe(&self, solved: &Solved, listed: &[String]) -> (String, Value) {
        let proven = solved
            .moves
            .iter()
            .map(|(name, score)| (name, Some(*score)));
        let is_open = |name: &&String| solved.moves.iter().all(|(known, _)| known != *name);
        let open = listed.iter().filter(is_open).map(|name| (name, None));
        let moves = Vec::from_iter(proven.chain(open).take(listed.len()));
        let guessed = solved.guess.as_ref().map(|(best, _)| best);

        let mut words = vec![solved.score.map_or("unproven".to_owned(), score_text)];
        words.extend(guessed.cloned());
        let shown = |score: Option<f64>| score.map_or("?".to_owned(), score_text);
        words.extend(
            moves
                .iter()
                .map(|&(name, score)| format!("{name}:{}", shown(score))),
        );

        let mut object = json!({
            "score": solved.score.map(json_number),
            "proven": solved.score.is_some(),
            "best": solved.moves.first().map(|(name, _)| name).or(guessed),
            "nodes": solved.nodes,
        });
        if let Some((_, chances)) = solved.guess {
            object["chances"] = chances.into();
        }
        if self.arguments.all_moves {
            let entry = |(name, score): (&String, Option<f64>)| json!({ "move": name, "score": score.map(json_number) });
            object["moves"] = moves.into_iter().map(entry).collect();
        }
        (words.join(" "), object)
    }
}
