//! Fitting the small network: its gradients, and an AdamW step for each batch.

use std::array::from_fn;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::tile::{dequantised, quantised, screlu};
use crate::game::Random;
use crate::learn::nnue::feature_set::FeatureSet;
use crate::learn::nnue::game::Target;
use crate::learn::nnue::network::{BLOCK, Block, HIDDEN_ONE, Layers, Network, OUTPUT_ONE};
use crate::learn::nnue::samples::Sample;
use crate::learn::training::{Adam, AdamSettings, Workspace};
use crate::platform::simd::{FloatTile, Floats, Simd};

const ADAM: AdamSettings = AdamSettings {
    rate: 0.0015,
    betas: [0.9, 0.998],
    debias: 1.0,
    epsilon: 0.01,
    weight_decay: 0.05,
    // Keeps the quantised sums far from overflow.
    largest_weight: 4.0,
};
/// The weight of the policy's loss beside the value's.
const POLICY_SHARE: f32 = 0.1;
/// Most moves have so little of the policy that they are not worth a gradient.
const SMALLEST_ERROR: f32 = 0.003;

type Row = [Block<FloatTile>];

#[derive(Serialize, Deserialize)]
pub struct NetworkFitter {
    pub weights: Layers<FloatTile>,
    pub adam: Adam,
}

/// What the backward pass needs to know of one sample.
pub struct Hidden {
    activations: Vec<Block<FloatTile>>,
    slopes: Vec<Block<FloatTile>>,
    pub logit: f32,
    /// The winning chances by the network and the tables together, minus the target.
    pub error: f32,
}

pub struct Scratch {
    gradients: Layers<FloatTile>,
    /// The loss's gradient with respect to each activation.
    errors: Vec<Block<FloatTile>>,
    shares: Vec<f32>,
}

impl Workspace for Scratch {
    fn absorb(&mut self, other: &mut Self) {
        for (sums, terms) in self.gradients.tiles().zip(other.gradients.tiles()) {
            let terms = std::mem::take(terms);
            *sums = from_fn(|lane| sums[lane] + terms[lane]);
        }
    }
}

impl<T> Layers<T> {
    /// Converts each tile, given the quantised form of 1 in its layer.
    fn converted<U>(&self, convert: impl Fn(&T, f32) -> U) -> Layers<U> {
        let list = |list: &[Block<T>], one: f32| {
            Vec::from_iter(
                list.iter()
                    .map(|block| block.each_ref().map(|tile| convert(tile, one))),
            )
        };
        Layers {
            blocks: self.blocks,
            inputs: list(&self.inputs, HIDDEN_ONE),
            outputs: list(&self.outputs, OUTPUT_ONE),
            policy: list(&self.policy, OUTPUT_ONE),
        }
    }
}

impl Layers<FloatTile> {
    fn count(&self) -> usize {
        BLOCK * (self.inputs.len() + self.outputs.len() + self.policy.len())
    }

    /// All weights, in the order of Adam's state.
    #[inline(always)]
    pub fn tiles(&mut self) -> impl Iterator<Item = &mut Floats> {
        let blocks = [&mut self.inputs, &mut self.outputs, &mut self.policy].into_iter();
        blocks
            .flat_map(|list| list.as_flattened_mut())
            .map(|tile| &mut tile.0)
    }
}

impl NetworkFitter {
    pub fn new(set: &FeatureSet, channels: usize, random: &mut Random) -> Self {
        let blocks = if set.input_words == 0 {
            0
        } else {
            channels / BLOCK
        };
        let mut inputs = vec![[FloatTile([0.3; _]); _]; blocks];
        inputs.resize_with(blocks * (1 + 64 * set.input_words), || {
            from_fn(|_| FloatTile(from_fn(|_| random.random_range(-0.02..0.02))))
        });
        // The stages start alike, with as many hidden units for the mover as against.
        let output = FloatTile(from_fn(|lane| [0.3, -0.3][lane % 2] / blocks as f32));
        let outputs = vec![[output; _]; blocks * set.stages];
        let policy = Vec::new();
        Self::starting_with(
            Layers {
                blocks,
                inputs,
                outputs,
                policy,
            },
            set,
        )
    }

    pub fn from_weights(network: &Network, set: &FeatureSet) -> Self {
        Self::starting_with(network.converted(dequantised), set)
    }

    fn starting_with(mut weights: Layers<FloatTile>, set: &FeatureSet) -> Self {
        (weights.policy).resize(weights.blocks * set.move_rows, Default::default());
        Self {
            adam: Adam::new(weights.count()),
            weights,
        }
    }

    pub fn fits(&self, set: &FeatureSet) -> bool {
        self.weights.fits(set)
            && self.weights.has_policy() == (set.move_rows > 0)
            && self.adam.fits(self.weights.count())
    }

    pub fn quantised(&self) -> Network {
        self.weights.converted(quantised)
    }

    pub fn hidden(&self) -> Hidden {
        Hidden {
            activations: vec![Block::default(); self.weights.blocks],
            slopes: vec![Block::default(); self.weights.blocks],
            logit: 0.0,
            error: 0.0,
        }
    }

    pub fn scratch(&self) -> Scratch {
        Scratch {
            gradients: self.weights.converted(|_, _| FloatTile::default()),
            errors: vec![Block::default(); self.weights.blocks],
            shares: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward(&self, simd: impl Simd, sample: &Sample<'_>, hidden: &mut Hidden) {
        let weights = &self.weights;
        for block in 0..weights.blocks {
            let mut sums = weights.inputs[block];
            for &input in sample.inputs {
                let row = &weights.inputs[weights.row(1 + input as usize).start + block];
                for (sum, weights) in sums.iter_mut().zip(row) {
                    sum.0 = simd.add(sum.0, weights.0);
                }
            }
            for (tile, sums) in sums.into_iter().enumerate() {
                let (activations, slopes) = screlu(simd, sums.0);
                hidden.activations[block][tile].0 = activations;
                hidden.slopes[block][tile].0 = slopes;
            }
        }
        let outputs = &weights.outputs[weights.row(sample.stage)];
        hidden.logit = dot(simd, &hidden.activations, outputs);
    }

    /// Adds the gradients of the sample's value and of its policy.
    #[inline(always)]
    pub fn backward(
        &self,
        simd: impl Simd,
        sample: &Sample<'_>,
        hidden: &Hidden,
        scratch: &mut Scratch,
    ) {
        let weights = &self.weights;
        let row = weights.row(sample.stage);
        scratch.errors.fill(Block::default());
        let output = (
            &weights.outputs[row.clone()],
            &mut scratch.gradients.outputs[row],
        );
        pass_back(
            simd,
            hidden.error,
            output,
            (&hidden.activations, &mut scratch.errors),
        );
        if !sample.target.moves.is_empty() {
            self.add_policy_gradients(simd, sample.target, hidden, scratch);
        }
        for block in 0..weights.blocks {
            let mut errors = scratch.errors[block];
            for (error, slope) in errors.iter_mut().zip(&hidden.slopes[block]) {
                error.0 = simd.mul(error.0, slope.0);
            }
            for row in sample
                .inputs
                .iter()
                .map(|&input| 1 + input as usize)
                .chain([0])
            {
                let gradients = &mut scratch.gradients.inputs[weights.row(row).start + block];
                for (gradient, error) in gradients.iter_mut().zip(&errors) {
                    gradient.0 = simd.add(gradient.0, error.0);
                }
            }
        }
    }

    #[inline(always)]
    fn add_policy_gradients(
        &self,
        simd: impl Simd,
        Target { moves, best, .. }: Target<'_>,
        hidden: &Hidden,
        scratch: &mut Scratch,
    ) {
        let weights = &self.weights;
        let shares = &mut scratch.shares;
        let kinds = moves.chunk_by(|one, other| one.kind == other.kind);
        let row = |row: u16| weights.row(row.into());
        shares.clear();
        for moves in kinds.clone() {
            let kind = dot(
                simd,
                &hidden.activations,
                &weights.policy[row(moves[0].kind)],
            );
            for rows in moves {
                shares
                    .push(kind + dot(simd, &hidden.activations, &weights.policy[row(rows.place)]));
            }
        }
        let highest = shares.iter().copied().fold(f32::MIN, f32::max);
        shares
            .iter_mut()
            .for_each(|logit| *logit = (*logit - highest).max(-30.0).exp());
        let total: f32 = shares.iter().sum();
        shares[best] -= total;
        let mut errors = shares.iter().map(|share| share / total);
        for moves in kinds {
            let mut of_kind = 0.0;
            // The kind's row comes after those of its moves, as its error is the sum of theirs.
            for index in 0..=moves.len() {
                let (row, error) = match moves.get(index) {
                    Some(rows) => (row(rows.place), errors.next().unwrap_or(0.0)),
                    None => (row(moves[0].kind), of_kind),
                };
                of_kind += error;
                if error.abs() >= SMALLEST_ERROR {
                    let output = (
                        &weights.policy[row.clone()],
                        &mut scratch.gradients.policy[row],
                    );
                    let layer = (&hidden.activations[..], &mut scratch.errors[..]);
                    pass_back(simd, error * POLICY_SHARE, output, layer);
                }
            }
        }
    }

    /// Takes a step at this share of the full learning `rate`, and leaves the gradients at zero.
    pub fn step(&mut self, scratch: &mut Scratch, rate: f32) {
        let rate = rate * ADAM.rate;
        let tiles = self.weights.tiles().zip(scratch.gradients.tiles());
        self.adam.step(&AdamSettings { rate, ..ADAM }, 0, tiles);
    }
}

#[inline(always)]
fn dot(simd: impl Simd, one: &Row, other: &Row) -> f32 {
    // A separate sum for each tile of a block lets the additions overlap.
    let mut sums: Block<_> = [simd.splat(0.0); _];
    for (one, other) in one.iter().zip(other) {
        for (sum, (one, other)) in sums.iter_mut().zip(one.iter().zip(other)) {
            *sum = simd.add(*sum, simd.mul(one.0, other.0));
        }
    }
    let [a, b, c, d] = sums;
    simd.total(simd.add(simd.add(a, b), simd.add(c, d)))
}

/// Adds an output's `error` to the gradients of its weights, and of the activations that they weigh.
#[inline(always)]
fn pass_back(
    simd: impl Simd,
    error: f32,
    (weights, d_weights): (&Row, &mut Row),
    (activations, d_activations): (&Row, &mut Row),
) {
    add_scaled(simd, d_activations, error, weights);
    add_scaled(simd, d_weights, error, activations);
}

#[inline(always)]
fn add_scaled(simd: impl Simd, sums: &mut Row, factor: f32, terms: &Row) {
    for (sum, term) in sums.as_flattened_mut().iter_mut().zip(terms.as_flattened()) {
        sum.0 = simd.add(sum.0, simd.scale(term.0, factor));
    }
}
