//! The flag `--weights`.

use anyhow::Result;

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
        games::weights::choose(game, &self.evaluation())
    }
}
