//! The quantised pattern tables. An entry has a tile of weights, which costs no more to fetch than one weight.
//!
//! The tiles of a region add up to its hidden sums. Each stage weighs those sums, and also their
//! SCReLU, which lets the entries of a region interact.

use serde::{Deserialize, Serialize};

use super::feature_set::{Active, FeatureSet};
use super::network::OUTPUT_ONE;
use crate::platform::simd::{ShortTile, Shorts, Simd, TILE};

#[derive(Debug, Serialize, Deserialize)]
pub struct Tables {
    pub entries: Vec<ShortTile>,
    pub stages: Vec<Head<ShortTile>>,
}

/// A stage's output weights.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Head<T> {
    /// When quantised, a stored sum times its weight, divided by `OUTPUT_ONE`, is a score.
    pub linear: T,
    pub activated: T,
}

impl Tables {
    pub fn fit(&self, set: &FeatureSet) -> bool {
        (self.entries.len(), self.stages.len()) == (set.entries, set.stages)
    }

    #[inline(always)]
    fn sum(&self, simd: impl Simd, entries: &[u32]) -> Shorts {
        let mut sums = [0; TILE];
        let (fours, rest) = entries.as_chunks();
        let tile = |entry: u32| self.entries[entry as usize].0;
        for &[a, b, c, d] in fours {
            let pairs = (
                simd.add_shorts(tile(a), tile(b)),
                simd.add_shorts(tile(c), tile(d)),
            );
            sums = simd.add_shorts(sums, simd.add_shorts(pairs.0, pairs.1));
        }
        for &entry in rest {
            sums = simd.add_shorts(sums, tile(entry));
        }
        sums
    }

    /// The linear output as a score, and the activations' output as a logit times `RESULT_ONE`.
    #[inline(always)]
    pub fn outputs(&self, simd: impl Simd, active: Active<'_>) -> (i32, i32) {
        let head = &self.stages[active.stage];
        let shared = self.sum(simd, active.shared);
        let mut linear = simd.add_products([0; _], shared, head.linear.0);
        let mut activated = [0; _];
        let mut entries = active.entries;
        while let Some((region, rest)) = entries.split_at_checked(active.entries_each) {
            let sums = self.sum(simd, region);
            linear = simd.add_products(linear, sums, head.linear.0);
            let activations = simd.clipped_squares(simd.add_shorts(sums, shared));
            activated = simd.add_products(activated, activations, head.activated.0);
            entries = rest;
        }
        (
            simd.total_products(linear) / OUTPUT_ONE as i32,
            simd.total_products(activated),
        )
    }
}
