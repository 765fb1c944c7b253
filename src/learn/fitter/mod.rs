//! Gradient descent on the cross-entropy between a model's winning chances and the targets, and
//! between its policy and the best moves.

mod network;
mod tables;

use serde::{Deserialize, Serialize};

use super::{Layout, Margins, Model, MoveRows, chances};
use crate::game::Random;
use crate::platform::simd::{FloatTile, Floats, ShortTile, Simd, accelerated};
use network::{NetworkFitter, Scratch};
use tables::TableFitter;

/// The samples of one step of the network.
const BATCH: usize = 512;

/// A position, as ranges of the lists in `Samples`.
#[derive(Clone, Copy)]
pub struct Sample {
    pub stage: u8,
    pub target: f32,
    pub first_feature: u32,
    pub entries: u8,
    pub entries_each: u8,
    pub shared: u8,
    pub inputs: u16,
    pub first_move: u32,
    pub moves: u16,
    /// The best one's place among those.
    pub best: u16,
}

#[derive(Default)]
pub struct Samples {
    pub samples: Vec<Sample>,
    /// Of each sample the entries, the shared ones, and the indices of the input bits that are set.
    pub features: Vec<u32>,
    pub moves: Vec<MoveRows>,
}

impl Samples {
    #[inline(always)]
    fn features(&self, sample: &Sample) -> [&[u32]; 3] {
        let features = &self.features[sample.first_feature as usize..];
        let (entries, rest) = features.split_at(sample.entries.into());
        let (shared, rest) = rest.split_at(sample.shared.into());
        [entries, shared, &rest[..sample.inputs.into()]]
    }
}

/// The weights at full precision, in logits.
#[derive(Serialize, Deserialize)]
pub struct Fitter {
    tables: TableFitter,
    network: NetworkFitter,
}

impl Fitter {
    /// A network gets so many hidden `channels`, in whole blocks.
    pub fn new(layout: &Layout, channels: usize, random: &mut Random) -> Self {
        Self {
            tables: TableFitter::new(layout, random),
            network: NetworkFitter::new(layout, channels, random),
        }
    }

    pub fn adopting(model: &Model, layout: &Layout) -> Self {
        Self {
            tables: TableFitter::adopting(&model.tables, model.scale),
            network: NetworkFitter::adopting(&model.network, layout),
        }
    }

    pub fn fits(&self, layout: &Layout) -> bool {
        self.tables.fits(layout) && self.network.fits(layout)
    }

    /// `delegates` gives for each entry the one that holds its weights.
    pub fn model(&self, scale: f32, delegates: &[u32]) -> Model {
        Model {
            tables: self.tables.quantised(scale, delegates),
            network: self.network.quantised(),
            margins: Margins::default(),
            scale,
            cache: Default::default(),
        }
    }

    /// One pass over the samples, with steps of `pace` times the usual size.
    pub fn fit(&mut self, samples: &Samples, pace: f32) {
        let mut scratch = self.network.scratch();
        accelerated!(|simd| {
            for batch in samples.samples.chunks(BATCH) {
                for (index, sample) in batch.iter().enumerate() {
                    if let Some(next) = batch.get(index + 1) {
                        self.tables.prefetch(samples.features(next)[0]);
                    }
                    self.learn(simd, (samples, sample), pace, &mut scratch);
                }
                self.network.step(simd, &mut scratch, pace);
            }
        });
    }

    /// Moves the sample's entries, and adds to the network's gradients.
    #[inline(always)]
    fn learn(
        &mut self,
        simd: impl Simd,
        (samples, sample): (&Samples, &Sample),
        pace: f32,
        scratch: &mut Scratch,
    ) {
        let [entries, shared, inputs] = samples.features(sample);
        let stage = usize::from(sample.stage);
        let regions = entries.chunks(sample.entries_each.into());
        let sums = self.tables.sums(simd, regions.clone(), shared);
        let logit = self.tables.logit(simd, &sums, stage)
            + self.network.logit(simd, inputs, stage, scratch);
        let error = chances(logit) - sample.target;
        (self.tables).learn(simd, &sums, (regions, shared, stage), error * pace);
        let moves = &samples.moves[sample.first_move as usize..][..sample.moves.into()];
        let choice = (moves, usize::from(sample.best));
        (self.network).add_gradients(simd, (inputs, stage), error, choice, scratch);
    }
}

/// The activation of hidden sums, and its slope.
#[inline(always)]
fn activate(simd: impl Simd, sums: Floats) -> (Floats, Floats) {
    let zero = simd.splat(0.0);
    let one = simd.splat(1.0);
    let clipped = simd.min(simd.relu(sums), one);
    let slope = simd.if_greater(one, sums, simd.add(clipped, clipped), zero);
    (simd.mul(clipped, clipped), slope)
}

/// `one` is what stands for 1 in the result.
fn quantised(tile: &FloatTile, one: f32) -> ShortTile {
    // Several times as fast as `round`, which is a library call on the baseline CPU.
    ShortTile(
        tile.0
            .map(|value| (value * one + 0.5_f32.copysign(value)) as i16),
    )
}

fn at_full_precision(tile: &ShortTile, one: f32) -> FloatTile {
    FloatTile(tile.0.map(|value| f32::from(value) / one))
}
