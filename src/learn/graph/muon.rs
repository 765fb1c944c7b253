//! The graph network's optimiser step: Muon (Jordan and others, 2024) for the matrices of the
//! blocks, and AdamW for all other weights. Muon keeps its momentum in Adam's running means.

use rayon::prelude::*;

use super::matrix::Matrix;
use super::weights::{Layer, Weights};
use crate::learn::training::{Adam, AdamSettings};

const MOMENTUM: f32 = 0.92;
const SQUARES_MOMENTUM: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.02;
/// The root mean square of AdamW's steps. Muon's are scaled to it, so that one learning rate
/// serves both (Liu and others, 2025).
const STEP_SIZE: f32 = 0.2;
/// The learning rate rises from zero over so many steps.
const WARM_UP: f32 = 100.0;

/// Takes the step with this `number`, counted from 1, and leaves the `gradient` at zero.
pub fn step(adam: &mut Adam, weights: &mut Weights, gradient: &mut [f32], number: u64, rate: f32) {
    let rate = rate * (number as f32 / WARM_UP).min(1.0);
    let mut matrices = Vec::new();
    for block in weights.shape.layers().blocks {
        matrices.extend(block.pooling.map(|pooling| pooling.group));
        matrices.extend([block.local, block.exit]);
    }
    let nesterov = |layer: &Layer| {
        let means = adam.means[layer.range()].iter_mut();
        Vec::from_iter(
            means
                .zip(&mut gradient[layer.range()])
                .map(|(mean, slope)| {
                    // The tiny term keeps an unused weight's mean from becoming subnormal, which is slow.
                    let term = (1.0 - MOMENTUM) * std::mem::take(slope) + 1e-20;
                    *mean = MOMENTUM * *mean + term;
                    MOMENTUM * *mean + term
                }),
        )
    };
    let mut updates = Vec::from_iter(matrices.iter().map(nesterov));
    (updates.par_iter_mut().zip(&matrices))
        .for_each(|(update, &layer)| orthogonalise(update, layer));
    for (layer, update) in matrices.iter().zip(updates) {
        for (weight, update) in weights.values[layer.range()].iter_mut().zip(update) {
            *weight -= rate * (update + WEIGHT_DECAY * *weight);
        }
    }

    let settings = AdamSettings {
        rate,
        betas: [MOMENTUM, SQUARES_MOMENTUM],
        debias: 1.0 / (1.0 - SQUARES_MOMENTUM.powf(number as f32)),
        epsilon: 1e-8,
        weight_decay: WEIGHT_DECAY,
        largest_weight: f32::MAX,
    };
    // AdamW's weights lie in the gaps between the matrices.
    let starts = std::iter::once(0).chain(matrices.iter().map(|layer| layer.range().end));
    let ends = matrices.iter().map(|layer| layer.range().start);
    for (start, end) in starts.zip(ends.chain([gradient.len()])) {
        let tiles = weights.values[start..end].as_chunks_mut().0.iter_mut();
        adam.step(
            &settings,
            start,
            tiles.zip(gradient[start..end].as_chunks_mut().0),
        );
    }
}

/// Brings all singular values near 1 by five Newton-Schulz iterations, and scales the result.
/// The layer must have no more rows than columns.
fn orthogonalise(values: &mut Vec<f32>, Layer { rows, columns, .. }: Layer) {
    const QUINTIC: [f32; 3] = [3.4445, -4.775, 2.0315];
    let norm = values.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12;
    values.iter_mut().for_each(|value| *value /= norm);
    for _ in 0..5 {
        let matrix = Matrix::new(values, columns);
        let gram = matrix.product(matrix.transposed());
        let mut factor = Matrix::new(&gram, rows).product(Matrix::new(&gram, rows));
        for (index, (factor, gram)) in factor.iter_mut().zip(&gram).enumerate() {
            let identity = f32::from(index % (rows + 1) == 0);
            *factor = QUINTIC[0] * identity + QUINTIC[1] * gram + QUINTIC[2] * *factor;
        }
        *values = Matrix::new(&factor, rows).product(matrix);
    }
    let scale = STEP_SIZE * (columns as f32).sqrt();
    values.iter_mut().for_each(|value| *value *= scale);
}
