//! Training the tables and the small network.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};

use super::feature_set::{FeatureSet, logistic};
use super::fitter::{Buffers, Fitter};
use super::game::{Episode, NnueGame};
use super::margins::Margins;
use super::samples::{Augmentation, ShuffledSamples};
use super::upgrade;
use super::weights::Nnue;
use crate::game::Random;
use crate::learn::data::LabelledGame;
use crate::learn::learner::{Encoder, Learned, Opener};
use crate::learn::training::{Checkpoint, Loader, Losses, Model, Step};
use crate::search::AlphaBeta;

/// The loss is measured in about so many held-out games, the latest of each source.
const HELD_OUT_GAMES: usize = 400;
/// Measuring the margins of ProbCut may add one part in this many to the run's time.
const MARGIN_TIME: u32 = 20;
const MARGIN_POSITIONS: usize = 4000;
const MARGIN_SEARCH_BYTES: usize = 2 << 20;

pub struct NnueModel {
    game: Box<dyn NnueGame>,
    set: FeatureSet,
    augmentation: Augmentation,
    fitter: Fitter,
    previous: Option<Arc<Nnue>>,
    open: Opener,
    /// The last spec that was found to have this game's rules and start.
    checked_spec: Option<String>,
    samples: ShuffledSamples,
    buffers: Buffers,
}

impl NnueModel {
    /// Starts from the `previous` weights, or else from random ones with so many hidden `channels`.
    pub fn new(
        game: Box<dyn NnueGame>,
        previous: Option<Arc<Nnue>>,
        channels: usize,
        seed: u64,
        open: Opener,
    ) -> Self {
        let set = game.feature_set();
        Self {
            fitter: match &previous {
                Some(nnue) => Fitter::from_weights(nnue, &set),
                None => Fitter::new(&set, channels, &mut Random::seed_from_u64(seed)),
            },
            augmentation: Augmentation::new(&set, game.symmetries()),
            game,
            set,
            previous,
            open,
            checked_spec: None,
            samples: ShuffledSamples::default(),
            buffers: Buffers::default(),
        }
    }

    fn quantised(&self) -> Nnue {
        (self.fitter).quantised(self.set.scale, &self.augmentation.canonical)
    }

    /// The mean squared error of the winning chances that these weights predict.
    fn loss(&self, nnue: Option<Arc<Nnue>>, loader: &Loader<Episode>) -> Option<f64> {
        let game = self.game.with_nnue(nnue);
        let mut total = 0.0;
        let mut count = 0.0;
        for episode in held_out(loader) {
            game.replay_values(episode, &mut |value, target| {
                total += f64::from(logistic(value as f32 / self.set.scale) - target).powi(2);
                count += 1.0;
            });
        }
        (count > 0.0).then(|| total / count)
    }

    /// Measures the errors of shallow searches, in as many held-out positions as there is time for.
    fn margins(&self, loader: &Loader<Episode>, time: Duration) -> Result<Margins> {
        let deadline = Instant::now() + time;
        let game = self.game.with_nnue(Some(Arc::new(self.quantised())));
        let mut search = AlphaBeta::new(MARGIN_SEARCH_BYTES)?;
        let mut random = Random::seed_from_u64(0);
        let episodes = held_out(loader).filter(|episode| !episode.moves.is_empty());
        let episodes = episodes.cycle().take(MARGIN_POSITIONS);
        let measurements = (episodes.take_while(|_| Instant::now() < deadline)).map(|episode| {
            let ply = random.random_range(0..episode.moves.len());
            game.measure(&episode.moves[..ply], &mut search)
        });
        Ok(Margins::fitted(&Vec::from_iter(measurements)))
    }
}

fn held_out(loader: &Loader<Episode>) -> impl Iterator<Item = &Episode> + Clone {
    let each = HELD_OUT_GAMES.div_ceil(loader.buffers().len().max(1));
    (loader.buffers()).flat_map(move |buffer| buffer.held_out.iter().rev().take(each))
}

impl Model for NnueModel {
    type Game = Episode;
    type State = Fitter;

    const BATCH: usize = super::fitter::BATCH;
    const REPLAYS: u64 = 8;

    fn rules(&self) -> &str {
        &self.set.rules
    }

    fn prepare(&mut self, game: LabelledGame) -> Result<Episode> {
        let spec = &game.spec;
        if self.checked_spec.as_ref() != Some(spec) {
            ensure!(
                matches!((self.open)(spec)?, Some(Encoder::Nnue(other))
                    if other.feature_set().rules == self.set.rules
                        && other.start_fen() == self.game.start_fen()),
                "it is a game of {spec}; give that as --game"
            );
            self.checked_spec = Some(spec.clone());
        }
        Ok(Episode::of(&self.game.numbered(game)?, &self.set))
    }

    fn step(&mut self, loader: &Loader<Episode>, mut step: Step) -> Result<()> {
        if self.samples.left() < Self::BATCH {
            (self.samples).refill(&*self.game, &self.augmentation, loader, &mut step.random);
        }
        let batch = self.samples.take(Self::BATCH);
        self.fitter.step(&batch, step.rate, &mut self.buffers);
        Ok(())
    }

    fn losses(&self, loader: &Loader<Episode>) -> Result<Losses> {
        Ok(Losses {
            loss: self.loss(Some(Arc::new(self.quantised())), loader),
            previous_loss: self.loss(self.previous.clone(), loader),
            accuracy: None,
        })
    }

    fn player(&self, is_ready: bool) -> Learned {
        match is_ready {
            true => Learned::Nnue(Arc::new(self.quantised())),
            false => self.previous.clone().map_or(Learned::None, Learned::Nnue),
        }
    }

    fn write(&self, path: &Path) -> Result<()> {
        self.quantised().write(path, &self.set)
    }

    fn write_final(&self, path: &Path, loader: &Loader<Episode>, elapsed: Duration) -> Result<()> {
        let mut nnue = self.quantised();
        if self.set.by_points {
            nnue.margins = self.margins(loader, elapsed / MARGIN_TIME)?;
        }
        nnue.write(path, &self.set)
    }

    fn state(&self) -> &Fitter {
        &self.fitter
    }

    fn restore(&mut self, fitter: Fitter, games: &[&Episode]) -> Result<()> {
        ensure!(
            fitter.fits(&self.set) && games.iter().all(|game| self.game.is_legal(&game.moves)),
            "it is from a run with another start position"
        );
        self.fitter = fitter;
        Ok(())
    }

    fn decode(&self, bytes: &[u8]) -> Result<Checkpoint<Fitter, Episode>> {
        upgrade::checkpoint(bytes, &self.set, &self.game.feature_set_v1())
    }
}
