//! A training run as the command sees it, whatever the model.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::graph::Accuracy;
use crate::io::provenance::{Digest, Provenance};

pub struct Plan {
    /// All of the run, with the time before a checkpoint.
    pub time: Duration,
    pub threads: usize,
    /// The effort for a move of self-play.
    pub nodes: u64,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Status {
    pub seconds: f64,
    pub games: u64,
    pub positions: u64,
    /// In the held-out games, once there are any.
    pub loss: Option<f64>,
    pub previous_loss: Option<f64>,
    #[serde(flatten)]
    pub accuracy: Option<Accuracy>,
}

pub trait Run {
    /// Adds a file of `selfplay` to what is fitted to. Checkpoints keep only the digest of its games.
    fn add_file(&mut self, path: &Path) -> Result<Digest>;

    /// Gives what the checkpoint says that its run depends on.
    fn resume(&mut self, checkpoint: &Path) -> Result<Provenance>;

    fn save(&self, checkpoint: &Path, provenance: &Provenance) -> Result<()>;

    fn write_model(&self, path: &Path) -> Result<()>;

    /// Writes the model of a run whose time is up, with all that is worth measuring only once.
    fn write_last_model(&self, path: &Path) -> Result<()> {
        self.write_model(path)
    }

    fn elapsed(&self) -> Duration;

    fn status(&mut self) -> Status;

    /// Trains for a few seconds of the plan.
    fn round(&mut self, plan: &Plan) -> Result<()>;
}
