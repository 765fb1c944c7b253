//! What a kind of model provides to be trained.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::Checkpoint;
use super::loader::Loader;
use super::replay::StoredGame;
use super::schedule::Step;
use crate::learn::data::LabelledGame;
use crate::learn::learner::Learned;

/// The losses in the held-out games, once there are any.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Losses {
    pub loss: Option<f64>,
    /// The loss of the evaluation that the run started from.
    pub previous_loss: Option<f64>,
    #[serde(flatten)]
    pub accuracy: Option<Accuracy>,
}

/// How near a model comes to the labels, in terms that a player knows.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Accuracy {
    /// The share of positions in which the model and the labels prefer the same move.
    pub agreement: f32,
    /// The mean absolute error of the winning chances.
    pub value_error: f32,
    /// The mean absolute error of the lead, in points.
    pub lead_error: f32,
}

pub trait Model: Send {
    type Game: StoredGame;
    /// The weights at full precision, and the optimiser's state.
    type State: Serialize + DeserializeOwned;

    /// The positions of one step.
    const BATCH: usize;
    /// How often a position of self-play is fitted to, on average.
    const REPLAYS: u64;

    /// The rules that its files name in their heading.
    fn rules(&self) -> &str;

    /// Checks a game, and keeps what the model needs of it.
    fn prepare(&mut self, game: LabelledGame) -> Result<Self::Game>;

    /// Fits one batch, on the threads of the current pool.
    fn step(&mut self, loader: &Loader<Self::Game>, step: Step) -> Result<()>;

    fn losses(&self, loader: &Loader<Self::Game>) -> Result<Losses>;

    /// The weights for self-play. Until the model `is_ready`, it may give the previous ones.
    fn player(&self, is_ready: bool) -> Learned;

    fn write(&self, path: &Path) -> Result<()>;

    /// Writes the weights of a finished run, with anything that is worth measuring only once.
    fn write_final(&self, path: &Path, _: &Loader<Self::Game>, _elapsed: Duration) -> Result<()> {
        self.write(path)
    }

    fn state(&self) -> &Self::State;

    /// Takes up a checkpoint's state, if that and the checkpoint's `games` are valid.
    fn restore(&mut self, state: Self::State, games: &[&Self::Game]) -> Result<()>;

    /// Decodes a checkpoint, of this release or of an earlier one.
    fn decode(&self, bytes: &[u8]) -> Result<Checkpoint<Self::State, Self::Game>>;
}
