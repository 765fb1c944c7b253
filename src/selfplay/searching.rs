//! Labels from anyply's own search.

use anyhow::{Context, Result};

use super::Labeller;
use crate::engine::{Engine, Options};
use crate::game::Spec;
use crate::learn::data::Labels;
use crate::learn::graph::Judge;
use crate::learn::{Evaluation, POINT};
use crate::search::{Limits, MAX_DEPTH, Score};

pub struct OwnSearch {
    nodes: u64,
    evaluation: Evaluation,
    /// Takes the place of the evaluation, in a game that has a network.
    judge: Option<Judge>,
    options: Options,
}

impl OwnSearch {
    pub fn new(nodes: u64, evaluation: Evaluation) -> Self {
        Self {
            nodes,
            evaluation,
            judge: None,
            options: Options {
                hash_mib: 2,
                ..Options::default()
            },
        }
    }

    pub fn with_judge(self, judge: Judge) -> Self {
        Self {
            judge: Some(judge),
            ..self
        }
    }
}

impl Labeller for OwnSearch {
    fn new_game(&mut self, _spec: &Spec, engine: &mut dyn Engine, seed: u64) -> Result<()> {
        self.options.seed = seed;
        match (self.judge.clone(), engine.graph_game()) {
            (Some(judge), Some(game)) => game.set_judge(judge),
            _ => engine.set_evaluation(&self.evaluation)?,
        }
        Ok(())
    }

    fn label(&mut self, engine: &mut dyn Engine) -> Result<Labels> {
        let seed = self.options.seed ^ engine.key();
        if let Some(game) = engine.graph_game() {
            return game.labels(self.nodes as u32, seed);
        }
        // A depth keeps the solver and the book out. The first iteration is always allowed to end.
        let search = |engine: &mut dyn Engine, depth, nodes| {
            let limits = Limits {
                depth: Some(depth),
                nodes,
                ..Limits::default()
            };
            let verdict = engine.think(&limits, &self.options)?;
            anyhow::Ok(verdict.variations.into_iter().next())
        };
        let best = match search(engine, MAX_DEPTH, Some(self.nodes))? {
            Some(best) => best,
            None => search(engine, 1, None)?.context("the search found no move")?,
        };
        Ok(of_score(
            best.moves[0].clone(),
            best.score,
            engine.score_scale(),
        ))
    }

    fn hindsight(&self) -> f32 {
        0.85
    }
}

/// The labels of a search that only names its best move.
pub fn of_score(best: String, score: Score, scale: f64) -> Labels {
    let cp = match score {
        Score::Proven { value, plies: None } => f64::from(POINT) * value,
        _ => score.rank().into(),
    };
    Labels {
        policy: vec![(best, 1.0)],
        value: score.chances(scale) as f32,
        score: cp as f32,
        ownership: Vec::new(),
    }
}
