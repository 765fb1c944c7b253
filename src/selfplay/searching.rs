//! Labels from anyply's own search.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::games::{Labeller, settings};
use crate::engine::{Engine, Event, Options, Variation};
use crate::game::Spec;
use crate::learn::data::Labels;
use crate::learn::nnue::POINT;
use crate::learn::{Evaluation, Learned};
use crate::search::{Goal, Limits, MAX_DEPTH, Score, Signals};

/// An iteration is cut off at this many times the nodes of a move. One that first sees a loss can
/// take thousands of times as many as the one before, as it prunes nothing.
const OVERRUN: u64 = 8;
/// Enough for the first iteration, on any board.
const FEWEST_NODES: u64 = 600;
/// An exact label may take this many times the nodes of a move. A solver's nodes are much cheaper.
const PROOF_NODES: u64 = 50;

pub struct OwnSearch {
    nodes: u64,
    evaluation: Evaluation,
    /// The weights that `evaluation` means, for each set of rules that has been played.
    loaded: HashMap<Option<String>, Learned>,
    options: Options,
}

impl OwnSearch {
    pub fn new(nodes: u64, evaluation: Evaluation) -> Self {
        Self {
            nodes,
            evaluation,
            loaded: HashMap::new(),
            options: Options {
                hash_mib: 1,
                own_book: false,
                ..Options::default()
            },
        }
    }

    /// Plays with these weights under these `rules`, in place of the evaluation.
    pub fn with_weights(mut self, rules: Option<String>, learned: Learned) -> Self {
        self.loaded.insert(rules, learned);
        self
    }
}

impl Labeller for OwnSearch {
    fn new_game(&mut self, _spec: &Spec, engine: &mut dyn Engine, seed: u64) -> Result<()> {
        self.options.seed = seed;
        let rules = engine.learner().and_then(|game| game.rules());
        if !self.loaded.contains_key(&rules) {
            self.loaded
                .insert(rules.clone(), engine.load(&self.evaluation)?);
        }
        engine.set_learned(&self.loaded[&rules]);
        Ok(())
    }

    fn label(&mut self, engine: &mut dyn Engine) -> Result<Labels> {
        let seed = self.options.seed ^ engine.key();
        if let Some(game) = engine.learner()
            && let Some(labels) = game.search_labels(self.nodes, seed)?
        {
            return Ok(labels);
        }
        // Giving a depth keeps the solver from being used. The listener stops the search between
        // iterations, since the work of one that is cut off is lost.
        let limits = Limits {
            depth: Some(MAX_DEPTH),
            nodes: Some(self.nodes.saturating_mul(OVERRUN).max(FEWEST_NODES)),
            ..Limits::default()
        };
        let signals = Signals::default();
        let listener = |event: Event<'_>| {
            if matches!(event, Event::Info(info) if info.nodes >= self.nodes) {
                signals.stop();
            }
        };
        let verdict = engine.search(&limits, &self.options, &signals, &listener)?;
        let best = verdict
            .variations
            .first()
            .context("the search found no move")?;
        Ok(of_line(best, engine))
    }

    /// Solves the positions from the end backwards, until one is too much work.
    fn revise(&mut self, engine: &mut dyn Engine, plies: &mut [(String, Labels)]) -> Result<()> {
        if engine.margin().is_none() || !settings(engine).solves_endings {
            return Ok(());
        }
        let limits = Limits {
            solve: Some(Goal::Score),
            nodes: Some(self.nodes.saturating_mul(PROOF_NODES)),
            ..Limits::default()
        };
        for (_, labels) in plies.iter_mut().rev() {
            engine.undo()?;
            let verdict = engine.think(&limits, &self.options)?;
            match verdict.variations.first() {
                Some(best) => *labels = of_line(best, engine),
                None => break,
            }
            // The next proof would take about twice as many.
            if Some(2 * verdict.nodes) > limits.nodes {
                break;
            }
        }
        Ok(())
    }

    /// A teacher's network, without a search, judges better than its own loose play would show.
    fn lambda(&self) -> f32 {
        let is_raw =
            self.nodes == 1 && self.loaded.values().any(|learned| learned.name().is_some());
        if is_raw { 0.0 } else { 0.85 }
    }
}

fn of_line(line: &Variation, engine: &dyn Engine) -> Labels {
    of_score(line.moves[0].clone(), line.score, engine.score_scale())
}

/// The labels of a search that only names its best move.
pub fn of_score(best: String, score: Score, scale: f64) -> Labels {
    let cp = (score.margin()).map_or(score.rank() as f32, |points| POINT * points as f32);
    Labels {
        policy: vec![(best, 1.0)],
        value: score.chances(scale) as f32,
        score: cp,
        ownership: Vec::new(),
    }
}
