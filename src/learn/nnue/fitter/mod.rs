//! Gradient descent on two cross-entropies: of the winning chances against their targets, and of
//! the policy against the best moves.

mod network;
mod tables;
mod tile;

use serde::{Deserialize, Serialize};

use super::feature_set::{FeatureSet, logistic};
use super::margins::Margins;
use super::samples::Sample;
use super::weights::Nnue;
use crate::game::Random;
use crate::learn::training::accumulate;
use crate::platform::simd::accelerated;
pub use network::{NetworkFitter, Scratch};
pub use tables::TableFitter;

pub const BATCH: usize = 512;
/// The samples that a thread takes at a time.
const TASK: usize = 32;

/// The weights at full precision, in logits.
#[derive(Serialize, Deserialize)]
pub struct Fitter {
    pub(super) tables: TableFitter,
    pub(super) network: NetworkFitter,
}

impl Fitter {
    /// A network gets so many hidden `channels`, in whole blocks.
    pub fn new(set: &FeatureSet, channels: usize, random: &mut Random) -> Self {
        Self {
            tables: TableFitter::new(set, random),
            network: NetworkFitter::new(set, channels, random),
        }
    }

    pub fn from_weights(nnue: &Nnue, set: &FeatureSet) -> Self {
        Self {
            tables: TableFitter::from_weights(&nnue.tables, nnue.scale),
            network: NetworkFitter::from_weights(&nnue.network, set),
        }
    }

    pub fn fits(&self, set: &FeatureSet) -> bool {
        self.tables.fits(set) && self.network.fits(set)
    }

    /// `canonical` gives for each entry the one that holds its weights.
    pub fn quantised(&self, scale: f32, canonical: &[u32]) -> Nnue {
        Nnue {
            tables: self.tables.quantised(scale, canonical),
            network: self.network.quantised(),
            margins: Margins::default(),
            scale,
            cache: Default::default(),
        }
    }

    /// Fits one batch, at this share of the full learning `rate`. The tables move after each sample,
    /// so one thread fits them.
    pub fn step(&mut self, batch: &[Sample<'_>], rate: f32, workspaces: &mut Vec<Scratch>) {
        let network_logits = self.step_network(batch, rate, workspaces);
        accelerated!(|simd| {
            for (index, (sample, network_logit)) in batch.iter().zip(network_logits).enumerate() {
                if let Some(next) = batch.get(index + 1) {
                    self.tables.prefetch(next.entries);
                }
                let sums = self.tables.sums(simd, sample);
                let logit = self.tables.logit(simd, &sums, sample.stage) + network_logit;
                let error = logistic(logit) - sample.target.chances;
                self.tables.learn(simd, &sums, sample, error * rate);
            }
        });
    }

    /// Moves the network, using all threads, and gives the logit that it had for each sample.
    fn step_network(
        &mut self,
        batch: &[Sample<'_>],
        rate: f32,
        workspaces: &mut Vec<Scratch>,
    ) -> [f32; BATCH] {
        let mut logits = [0.0; BATCH];
        if self.network.weights.blocks == 0 {
            return logits;
        }
        let threads = rayon::current_num_threads().min(BATCH / TASK);
        workspaces.resize_with(threads, || self.network.scratch());
        let firsts = Vec::from_iter((0..batch.len()).step_by(TASK));
        accumulate(workspaces, &firsts, &|scratch, &first| {
            accelerated!(|simd| {
                for (index, sample) in batch.iter().enumerate().skip(first).take(TASK) {
                    let own = self.network.logit(simd, sample, scratch);
                    let sums = self.tables.sums(simd, sample);
                    let logit = self.tables.logit(simd, &sums, sample.stage) + own;
                    let error = logistic(logit) - sample.target.chances;
                    self.network.add_gradients(simd, sample, error, scratch);
                    scratch.logits.push((index, own));
                }
            });
        });
        self.network.step(&mut workspaces[0], rate);
        for (index, logit) in workspaces[0].logits.drain(..) {
            logits[index] = logit;
        }
        logits
    }
}
