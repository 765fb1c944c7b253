//! Gradient descent on two cross-entropies: of the winning chances against their targets, and of
//! the policy against the best moves.

mod network;
mod tables;
mod tile;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::feature_set::{FeatureSet, logistic};
use super::margins::Margins;
use super::samples::Sample;
use super::weights::Nnue;
use crate::game::Random;
use crate::learn::training::accumulate;
use crate::platform::simd::accelerated;
pub use network::NetworkFitter;
use network::{Hidden, Scratch};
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

/// What a step needs besides the weights. It is kept from one step to the next.
#[derive(Default)]
pub struct Buffers {
    /// One for each sample.
    hidden: Vec<Hidden>,
    /// One for each thread.
    workspaces: Vec<Scratch>,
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

    /// Fits one batch, at this share of the full learning `rate`. All threads share the network's
    /// forward and backward passes. The tables move after each sample, so one thread fits them.
    pub fn step(&mut self, batch: &[Sample<'_>], rate: f32, buffers: &mut Buffers) {
        let Buffers { hidden, workspaces } = buffers;
        let Self { tables, network } = self;
        let has_network = network.weights.blocks > 0;
        hidden.resize_with(batch.len(), || network.hidden());
        if has_network {
            let pairs = batch.par_iter().zip(&mut *hidden).with_min_len(TASK);
            pairs.for_each(|(sample, hidden)| {
                accelerated!(|simd| network.forward(simd, sample, hidden))
            });
        }
        accelerated!(|simd| {
            for (index, (sample, hidden)) in batch.iter().zip(&mut *hidden).enumerate() {
                if let Some(next) = batch.get(index + 1) {
                    tables.prefetch(next.entries);
                }
                let sums = tables.sums(simd, sample);
                let logit = tables.logit(simd, &sums, sample.stage) + hidden.logit;
                hidden.error = logistic(logit) - sample.target.chances;
                tables.learn(simd, &sums, sample, hidden.error * rate);
            }
        });
        if has_network {
            let threads = rayon::current_num_threads().min(BATCH / TASK);
            workspaces.resize_with(threads, || network.scratch());
            let tasks = Vec::from_iter(batch.chunks(TASK).zip(hidden.chunks(TASK)));
            accumulate(workspaces, &tasks, &|scratch, &(samples, hidden)| {
                accelerated!(|simd| {
                    for (sample, hidden) in samples.iter().zip(hidden) {
                        network.backward(simd, sample, hidden, scratch);
                    }
                });
            });
            network.step(&mut workspaces[0], rate);
        }
    }
}
