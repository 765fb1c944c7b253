//! The network takes an Adam step for each batch.

use std::array::from_fn;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{activate, at_full_precision, quantised};
use crate::game::Random;
use crate::learn::model::{HIDDEN_ONE, OUTPUT_ONE};
use crate::learn::network::{BLOCK, Block, Layers, Network};
use crate::learn::{Layout, MoveRows};
use crate::platform::simd::{FloatTile, Simd};

const RATE: f32 = 0.0015;
const WEIGHT_DECAY: f32 = 0.05;
/// The weight of the policy's loss beside the value's.
const POLICY_SHARE: f32 = 0.1;
/// Most moves have so little of the policy that they are not worth a gradient.
const SMALLEST_ERROR: f32 = 0.003;
/// Keeps the quantised sums far from overflow.
const LARGEST_WEIGHT: f32 = 4.0;

type Row = [Block<FloatTile>];

#[derive(Serialize, Deserialize)]
pub struct NetworkFitter {
    weights: Layers<FloatTile>,
    /// The running means of their gradients, and of those squared.
    means: Layers<FloatTile>,
    squares: Layers<FloatTile>,
}

pub struct Scratch {
    gradients: Layers<FloatTile>,
    activations: Vec<Block<FloatTile>>,
    slopes: Vec<Block<FloatTile>>,
    /// The loss's gradient by each activation.
    errors: Vec<Block<FloatTile>>,
    shares: Vec<f32>,
}

impl<T> Layers<T> {
    /// Converts each tile, given what stands for 1 in its layer.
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

    fn zeros(&self) -> Layers<FloatTile> {
        self.converted(|_, _| FloatTile::default())
    }

    #[inline(always)]
    fn lists(&mut self) -> [&mut [T]; 3] {
        [
            self.inputs.as_flattened_mut(),
            self.outputs.as_flattened_mut(),
            self.policy.as_flattened_mut(),
        ]
    }
}

impl NetworkFitter {
    pub fn new(layout: &Layout, channels: usize, random: &mut Random) -> Self {
        let blocks = if layout.input_words == 0 {
            0
        } else {
            channels / BLOCK
        };
        let mut inputs = vec![[FloatTile([0.3; _]); _]; blocks];
        inputs.resize_with(blocks * (1 + 64 * layout.input_words), || {
            from_fn(|_| FloatTile(from_fn(|_| random.random_range(-0.02..0.02))))
        });
        // The stages start alike, with as many hidden units for the mover as against.
        let output = FloatTile(from_fn(|lane| [0.3, -0.3][lane % 2] / blocks as f32));
        let outputs = vec![[output; _]; blocks * layout.stages];
        let policy = Vec::new();
        Self::starting_with(
            Layers {
                blocks,
                inputs,
                outputs,
                policy,
            },
            layout,
        )
    }

    pub fn adopting(network: &Network, layout: &Layout) -> Self {
        Self::starting_with(network.converted(at_full_precision), layout)
    }

    fn starting_with(mut weights: Layers<FloatTile>, layout: &Layout) -> Self {
        (weights.policy).resize(weights.blocks * layout.move_rows, Default::default());
        Self {
            means: weights.zeros(),
            squares: weights.zeros(),
            weights,
        }
    }

    pub fn fits(&self, layout: &Layout) -> bool {
        [&self.weights, &self.means, &self.squares]
            .iter()
            .all(|layers| {
                layers.fits(layout)
                    && layers.blocks == self.weights.blocks
                    && layers.has_policy() == (layout.move_rows > 0)
            })
    }

    pub fn quantised(&self) -> Network {
        self.weights.converted(quantised)
    }

    pub fn scratch(&self) -> Scratch {
        let row = vec![Block::default(); self.weights.blocks];
        Scratch {
            gradients: self.weights.zeros(),
            activations: row.clone(),
            slopes: row.clone(),
            errors: row,
            shares: Vec::new(),
        }
    }

    /// Leaves the hidden layer in `scratch`.
    #[inline(always)]
    pub fn logit(
        &self,
        simd: impl Simd,
        inputs: &[u32],
        stage: usize,
        scratch: &mut Scratch,
    ) -> f32 {
        let weights = &self.weights;
        for block in 0..weights.blocks {
            let mut sums = weights.inputs[block];
            for &input in inputs {
                let row = &weights.inputs[weights.row(1 + input as usize).start + block];
                for (sum, weights) in sums.iter_mut().zip(row) {
                    sum.0 = simd.add(sum.0, weights.0);
                }
            }
            for (tile, sums) in sums.into_iter().enumerate() {
                let (activations, slopes) = activate(simd, sums.0);
                scratch.activations[block][tile].0 = activations;
                scratch.slopes[block][tile].0 = slopes;
            }
        }
        dot(
            simd,
            &scratch.activations,
            &weights.outputs[weights.row(stage)],
        )
    }

    /// For the sample that `logit` saw last: its `error`, and its moves with the place of the best.
    #[inline(always)]
    pub fn add_gradients(
        &self,
        simd: impl Simd,
        (inputs, stage): (&[u32], usize),
        error: f32,
        (moves, best): (&[MoveRows], usize),
        scratch: &mut Scratch,
    ) {
        let weights = &self.weights;
        let row = self.weights.row(stage);
        scratch.errors.fill(Block::default());
        let output = (
            &weights.outputs[row.clone()],
            &mut scratch.gradients.outputs[row],
        );
        pass_back(
            simd,
            error,
            output,
            (&scratch.activations, &mut scratch.errors),
        );
        if !moves.is_empty() {
            self.add_policy_gradients(simd, moves, best, scratch);
        }
        for block in 0..weights.blocks {
            let mut errors = scratch.errors[block];
            for (error, slope) in errors.iter_mut().zip(&scratch.slopes[block]) {
                error.0 = simd.mul(error.0, slope.0);
            }
            for row in inputs.iter().map(|&input| 1 + input as usize).chain([0]) {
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
        moves: &[MoveRows],
        best: usize,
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
                &scratch.activations,
                &weights.policy[row(moves[0].kind)],
            );
            for rows in moves {
                shares
                    .push(kind + dot(simd, &scratch.activations, &weights.policy[row(rows.place)]));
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
                    let hidden = (&scratch.activations[..], &mut scratch.errors[..]);
                    pass_back(simd, error * POLICY_SHARE, output, hidden);
                }
            }
        }
    }

    /// Adam with weight decay. It leaves the gradients at zero.
    #[inline(always)]
    pub fn step(&mut self, simd: impl Simd, scratch: &mut Scratch, pace: f32) {
        // Running means that decayed for ever would become subnormal numbers, which are slow.
        const TINY: f32 = 1e-12;
        const EPSILON: f32 = 0.01;
        let rate = pace * RATE;
        let moments = self.means.lists().into_iter().zip(self.squares.lists());
        let lists = self
            .weights
            .lists()
            .into_iter()
            .zip(scratch.gradients.lists());
        for ((weights, gradients), (means, squares)) in lists.zip(moments) {
            let moments = means.iter_mut().zip(squares);
            for ((weight, gradient), (mean, square)) in
                weights.iter_mut().zip(gradients).zip(moments)
            {
                let gradient = simd.add(std::mem::take(gradient).0, simd.splat(TINY));
                mean.0 = simd.add(simd.scale(mean.0, 0.9), simd.scale(gradient, 0.1));
                square.0 = simd.add(
                    simd.scale(square.0, 0.998),
                    simd.scale(simd.mul(gradient, gradient), 0.002),
                );
                let step = simd.div(mean.0, simd.add(simd.sqrt(square.0), simd.splat(EPSILON)));
                let moved = simd.add(
                    simd.scale(weight.0, 1.0 - rate * WEIGHT_DECAY),
                    simd.scale(step, -rate),
                );
                weight.0 = simd.min(
                    simd.max(moved, simd.splat(-LARGEST_WEIGHT)),
                    simd.splat(LARGEST_WEIGHT),
                );
            }
        }
    }
}

#[inline(always)]
fn dot(simd: impl Simd, one: &Row, other: &Row) -> f32 {
    // Sums of their own for the tiles of a block do not wait for each other.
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
