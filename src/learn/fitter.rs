//! Gradient descent on the cross-entropy between a model's winning chances and the targets.
//!
//! Tables take a plain step for each sample, so that an entry which is seldom seen stays near zero.
//! The network takes an Adam step for each batch.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::episode::chances;
use super::network::{
    BIAS_ROW, FIRST_INPUT_ROW, HIDDEN_ONE, Network, OUTPUT_ONE, WIDTH, row_count,
};
use super::{Layout, Model, STAGES};
use crate::game::Random;
use crate::platform::cpu::accelerated;

/// Beside a network, tables are small and each entry is seen often, so they take a quarter of this.
const TABLE_RATE: f32 = 0.04;
/// The share of a stage's step that the next stage takes too, and so on outwards.
const STAGE_SHARING: f32 = 0.85;
const NETWORK_RATE: f32 = 0.001;
const WEIGHT_DECAY: f32 = 0.15;
const BATCH: usize = 256;
/// Keeps the quantised sums far from overflow.
const LARGEST_WEIGHT: f32 = 4.0;

/// A position, as ranges of the lists in `Samples`.
#[derive(Clone, Copy)]
pub struct Sample {
    pub stage: u8,
    pub target: f32,
    pub start: u32,
    pub entries: u16,
    pub inputs: u16,
}

#[derive(Default)]
pub struct Samples {
    pub samples: Vec<Sample>,
    /// Of each sample the entries, and then the indices of the input bits that are set.
    pub features: Vec<u32>,
}

/// The weights at full precision, in logits.
#[derive(Serialize, Deserialize)]
pub struct Fitter {
    tables: Vec<[f32; STAGES]>,
    /// Laid out as in `Network`, as are the running means of their gradients and of those squared.
    rows: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Fitter {
    pub fn new(layout: &Layout, random: &mut Random) -> Self {
        let weights = WIDTH * row_count(layout.input_words);
        let initial = |index: usize| match index / WIDTH {
            // The stages start alike, with as many hidden units for the mover as against.
            ..BIAS_ROW => {
                if index.is_multiple_of(2) {
                    0.3
                } else {
                    -0.3
                }
            }
            BIAS_ROW => 0.3,
            _ => random.random_range(-0.02..0.02),
        };
        Self {
            tables: vec![[0.0; STAGES]; layout.entries],
            rows: (0..weights).map(initial).collect(),
            means: vec![0.0; weights],
            squares: vec![0.0; weights],
        }
    }

    pub fn fits(&self, layout: &Layout) -> bool {
        let weights = WIDTH * row_count(layout.input_words);
        self.tables.len() == layout.entries
            && [&self.rows, &self.means, &self.squares]
                .iter()
                .all(|list| list.len() == weights)
    }

    /// Takes over the weights of a model of the same layout.
    pub fn adopt(&mut self, model: &Model) {
        let entries = self.tables.len();
        for (index, &weight) in model.tables.iter().enumerate() {
            self.tables[index % entries][index / entries] = f32::from(weight) / model.scale;
        }
        for (index, &weight) in model.network.0.iter().enumerate() {
            self.rows[index] = f32::from(weight) / quantised_one(index);
        }
    }

    /// `delegates` gives for each entry the one that holds its weight.
    pub fn model(&self, scale: f32, delegates: &[u32]) -> Model {
        let table = |stage: usize| {
            let weight = move |&entry: &u32| rounded(self.tables[entry as usize][stage] * scale);
            delegates.iter().map(weight)
        };
        let weight = |(index, weight): (usize, &f32)| rounded(weight * quantised_one(index));
        Model {
            tables: (0..STAGES).flat_map(table).collect(),
            network: Network(self.rows.iter().enumerate().map(weight).collect()),
            scale,
        }
    }

    /// One pass over the samples, with steps of `pace` times the usual size.
    pub fn fit(&mut self, samples: &Samples, pace: f32) {
        let mut gradients = vec![0.0; self.rows.len()];
        let table_rate = pace
            * if self.rows.is_empty() {
                TABLE_RATE
            } else {
                TABLE_RATE / 4.0
            };
        let sharing: [[f32; STAGES]; STAGES] = std::array::from_fn(|from| {
            std::array::from_fn(|to| STAGE_SHARING.powi(from.abs_diff(to) as i32))
        });
        accelerated(
            #[inline(always)]
            || {
                for batch in samples.samples.chunks(BATCH) {
                    for sample in batch {
                        let steps =
                            sharing[usize::from(sample.stage)].map(|share| share * table_rate);
                        self.learn(sample, &samples.features, steps, &mut gradients);
                    }
                    self.step(&mut gradients, pace * NETWORK_RATE);
                }
            },
        );
    }

    /// Moves the sample's entries, and adds to the network's gradients.
    #[inline(always)]
    fn learn(
        &mut self,
        sample: &Sample,
        features: &[u32],
        steps: [f32; STAGES],
        gradients: &mut [f32],
    ) {
        let (entries, rest) = features[sample.start as usize..].split_at(sample.entries.into());
        let (inputs, stage) = (&rest[..sample.inputs.into()], usize::from(sample.stage));
        let rows = self.rows.as_chunks::<WIDTH>().0;
        let mut logit = 0.0;
        for &entry in entries {
            logit += self.tables[entry as usize][stage];
        }
        let mut hidden = [0.0; WIDTH];
        if !rows.is_empty() {
            hidden = rows[BIAS_ROW];
            for &input in inputs {
                add(&mut hidden, &rows[FIRST_INPUT_ROW + input as usize], 1.0);
            }
            for (unit, weight) in hidden.iter_mut().zip(rows[stage]) {
                *unit = unit.clamp(0.0, 1.0);
                logit += *unit * *unit * weight;
            }
        }
        let error = chances(logit) - sample.target;
        for &entry in entries {
            add(&mut self.tables[entry as usize], &steps, -error);
        }
        if rows.is_empty() {
            return;
        }
        let gradients = gradients.as_chunks_mut::<WIDTH>().0;
        let mut slopes = [0.0; WIDTH];
        for unit in 0..WIDTH {
            gradients[stage][unit] += error * hidden[unit] * hidden[unit];
            let slope = if hidden[unit] < 1.0 {
                2.0 * hidden[unit]
            } else {
                0.0
            };
            slopes[unit] = error * rows[stage][unit] * slope;
        }
        add(&mut gradients[BIAS_ROW], &slopes, 1.0);
        for &input in inputs {
            add(
                &mut gradients[FIRST_INPUT_ROW + input as usize],
                &slopes,
                1.0,
            );
        }
    }

    /// Adam with weight decay. It leaves the gradients at zero.
    #[inline(always)]
    fn step(&mut self, gradients: &mut [f32], rate: f32) {
        // Running means that decayed for ever would become subnormal numbers, which are slow.
        const TINY: f32 = 1e-12;
        const EPSILON: f32 = 0.01;
        let decay = 1.0 - rate * WEIGHT_DECAY;
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, gradient), (mean, square)) in self.rows.iter_mut().zip(gradients).zip(moments)
        {
            let gradient = std::mem::take(gradient) + TINY;
            *mean += 0.1 * (gradient - *mean);
            *square += 0.002 * (gradient * gradient - *square);
            let moved = *weight * decay - rate * *mean / (square.sqrt() + EPSILON);
            *weight = moved.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
        }
    }
}

/// What stands for 1 at this place in a `Network`.
fn quantised_one(index: usize) -> f32 {
    if index / WIDTH < BIAS_ROW {
        OUTPUT_ONE
    } else {
        HIDDEN_ONE
    }
}

/// Several times as fast as `round`, which is a buffer call on the baseline CPU.
fn rounded(value: f32) -> i16 {
    (value + 0.5_f32.copysign(value)) as i16
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], values: &[f32; N], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * factor;
    }
}
