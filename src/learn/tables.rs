//! The quantised tables. An entry has a tile of weights, which costs no more to fetch than one weight.
//!
//! The tiles of a region add up to its hidden sums. Each stage weighs those sums, and also their
//! activations, so the entries of a region can judge each other.

use serde::{Deserialize, Serialize};

use super::model::OUTPUT_ONE;
use super::{Active, Layout};
use crate::platform::simd::{ShortTile, Shorts, Simd, TILE};

#[derive(Debug, Serialize, Deserialize)]
pub struct Tables {
    pub entries: Vec<ShortTile>,
    pub stages: Vec<Head<ShortTile>>,
}

/// A stage's output weights.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Head<T> {
    /// Quantised, they are in units of the score for a stored sum of 1, times `OUTPUT_ONE`.
    pub linear: T,
    pub activated: T,
}

impl Tables {
    pub fn fit(&self, layout: &Layout) -> bool {
        (self.entries.len(), self.stages.len()) == (layout.entries, layout.stages)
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

    /// What the sums give, in units of the score, and what their activations give, out of `RESULT_ONE`.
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
