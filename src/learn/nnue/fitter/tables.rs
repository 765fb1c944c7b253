//! Fitting the pattern tables, by plain SGD after each sample. Adam would give a rare entry steps as
//! large as a common one's, where it should stay near zero, and would triple the memory.

use std::array::from_fn;

use arrayvec::ArrayVec;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::tile::{dequantised, quantised, screlu};
use crate::game::Random;
use crate::learn::nnue::feature_set::FeatureSet;
use crate::learn::nnue::network::{HIDDEN_ONE, OUTPUT_ONE};
use crate::learn::nnue::samples::Sample;
use crate::learn::nnue::tables::{Head, Tables};
use crate::platform::memory::prefetch;
use crate::platform::simd::{FloatTile, Floats, Simd};

const ENTRY_RATE: f32 = 0.02;
/// Scales the rate of a shared entry, which is seen more often and moves all regions.
const SHARED_SHARE: f32 = 0.25;
const HEAD_RATE: f32 = 0.001;
const MOST_REGIONS: usize = 6;

#[derive(Serialize, Deserialize)]
pub struct TableFitter {
    entries: Vec<FloatTile>,
    stages: Vec<Head<FloatTile>>,
}

pub struct Sums {
    shared: Floats,
    /// Each region's sums, with the shared sums added.
    regions: ArrayVec<Floats, MOST_REGIONS>,
}

/// The quantised form of a linear weight of 1.
fn linear_one(scale: f32) -> f32 {
    scale / HIDDEN_ONE * OUTPUT_ONE
}

impl TableFitter {
    pub fn new(set: &FeatureSet, random: &mut Random) -> Self {
        // The stages start alike, with as many hidden units for the mover as against.
        let activated = FloatTile(from_fn(|lane| {
            [1.0, -1.0][lane % 2] * random.random_range(0.2..0.5)
        }));
        let linear = FloatTile::default();
        let mut entry = |_| FloatTile(from_fn(|_| random.random_range(-0.01..0.012)));
        Self {
            entries: (0..set.entries).map(&mut entry).collect(),
            stages: vec![Head { linear, activated }; set.stages],
        }
    }

    pub fn from_weights(tables: &Tables, scale: f32) -> Self {
        let entry = |tile| dequantised(tile, HIDDEN_ONE);
        let head = |head: &Head<_>| Head {
            linear: dequantised(&head.linear, linear_one(scale)),
            activated: dequantised(&head.activated, OUTPUT_ONE),
        };
        Self {
            entries: tables.entries.iter().map(entry).collect(),
            stages: tables.stages.iter().map(head).collect(),
        }
    }

    pub fn fits(&self, set: &FeatureSet) -> bool {
        (self.entries.len(), self.stages.len()) == (set.entries, set.stages)
    }

    pub fn quantised(&self, scale: f32, canonical: &[u32]) -> Tables {
        let entry = |&fitted: &u32| quantised(&self.entries[fitted as usize], HIDDEN_ONE);
        let head = |head: &Head<_>| Head {
            linear: quantised(&head.linear, linear_one(scale)),
            activated: quantised(&head.activated, OUTPUT_ONE),
        };
        Tables {
            entries: canonical.iter().map(entry).collect(),
            stages: self.stages.iter().map(head).collect(),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, entries: &[u32]) {
        for &entry in entries {
            prefetch(&self.entries[entry as usize]);
        }
    }

    #[inline(always)]
    fn sum(&self, simd: impl Simd, mut sums: Floats, entries: &[u32]) -> Floats {
        for &entry in entries {
            sums = simd.add(sums, self.entries[entry as usize].0);
        }
        sums
    }

    #[inline(always)]
    fn shift(&mut self, simd: impl Simd, entries: &[u32], step: Floats) {
        for &entry in entries {
            let weights = &mut self.entries[entry as usize].0;
            *weights = simd.add(*weights, step);
        }
    }

    #[inline(always)]
    pub fn sums(&self, simd: impl Simd, sample: &Sample<'_>) -> Sums {
        let mut sums = Sums {
            shared: self.sum(simd, simd.splat(0.0), sample.shared),
            regions: ArrayVec::new(),
        };
        for entries in sample.entries.chunks(sample.entries_each) {
            sums.regions.push(self.sum(simd, sums.shared, entries));
        }
        sums
    }

    #[inline(always)]
    pub fn logit(&self, simd: impl Simd, sums: &Sums, stage: usize) -> f32 {
        let head = &self.stages[stage];
        let totals = sums.totals(simd);
        simd.dot(
            &[head.linear.0, head.activated.0],
            &[totals.linear, totals.activated],
        )
    }

    /// Takes a step against an `error` of the logit.
    #[inline(always)]
    pub fn learn(&mut self, simd: impl Simd, sums: &Sums, sample: &Sample<'_>, error: f32) {
        let Sample { stage, shared, .. } = *sample;
        let regions = sample.entries.chunks(sample.entries_each);
        let head = self.stages[stage];
        let step = -error * ENTRY_RATE;
        let mut shared_slopes = head.linear.0;
        for (entries, &sums) in regions.zip(&sums.regions) {
            let slopes = simd.mul(screlu(simd, sums).1, head.activated.0);
            shared_slopes = simd.add(shared_slopes, slopes);
            self.shift(
                simd,
                entries,
                simd.scale(simd.add(slopes, head.linear.0), step),
            );
        }
        self.shift(simd, shared, simd.scale(shared_slopes, step * SHARED_SHARE));
        let totals = sums.totals(simd);
        let step = -error * HEAD_RATE;
        self.stages[stage] = Head {
            linear: FloatTile(simd.add(head.linear.0, simd.scale(totals.linear, step))),
            activated: FloatTile(simd.add(head.activated.0, simd.scale(totals.activated, step))),
        };
    }
}

impl Sums {
    /// What a head's weights are multiplied by. The shared sums count once.
    #[inline(always)]
    fn totals(&self, simd: impl Simd) -> Head<Floats> {
        let mut linear = simd.scale(self.shared, 1.0 - self.regions.len() as f32);
        let mut activated = simd.splat(0.0);
        for &sums in &self.regions {
            linear = simd.add(linear, sums);
            activated = simd.add(activated, screlu(simd, sums).0);
        }
        Head { linear, activated }
    }
}
