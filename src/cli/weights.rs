//! The flag `--weights`.

use anyhow::{Context, Result};

use crate::game::Spec;
use crate::games;
use crate::learn::Evaluation;

#[derive(clap::Args)]
pub struct Weights {
    /// Evaluate with this file of weights, or with none for the hand-written evaluation
    #[arg(long, value_name = "FILE")]
    pub weights: Option<String>,
}

impl Weights {
    pub fn evaluation(&self) -> Evaluation {
        self.weights.as_deref().unwrap_or_default().into()
    }

    /// Has every engine use the weights from now on. They must fit `game`.
    pub fn load(&self, game: &Spec) -> Result<()> {
        match self.evaluation() {
            Evaluation::BuiltIn => Ok(()),
            chosen => games::weights::choose(games::open(game)?.as_mut(), &chosen),
        }
    }

    /// The same for a command with many games. The weights must fit `first`, or one of the boards
    /// that the picker offers.
    pub fn load_for_any(&self, first: Option<&Spec>) -> Result<()> {
        let Err(error) = self.load(&first.cloned().unwrap_or_else(games::go)) else {
            return Ok(());
        };
        let mut presets = games::all().flat_map(|entry| entry.presets);
        let mut tried = Vec::new();
        let fits = presets.any(|(_, spec)| {
            let mut attempt = || {
                let spec = spec.parse().ok()?;
                let rules = games::open(&spec).ok()?.learner()?.rules();
                (!tried.contains(&rules)).then(|| tried.push(rules))?;
                self.load(&spec).ok()
            };
            attempt().is_some()
        });
        match fits {
            true => Ok(()),
            false => Err(error).context("the weights fit no usual board; for another, add --game"),
        }
    }
}
