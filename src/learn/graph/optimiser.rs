//! Steps of the weights: Muon (Jordan and others, 2024) for the blocks' matrices, and AdamW
//! (Loshchilov and Hutter, 2019) for the rest.

use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::weights::{Layer, Weights};

const MOMENTUM: f32 = 0.92;
const SQUARES_MOMENTUM: f32 = 0.99;
const DECAY: f32 = 0.02;
/// The root mean square of AdamW's steps, which Muon's are given too, so that one rate serves both
/// (Liu and others, 2025).
const STEP_SIZE: f32 = 0.2;
/// The steps over which the rate rises at first.
const WARM_UP: f32 = 100.0;

#[derive(Serialize, Deserialize)]
pub struct Optimiser {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: u64,
}

impl Optimiser {
    pub fn new(weights: &Weights) -> Self {
        Self {
            means: vec![0.0; weights.values.len()],
            squares: vec![0.0; weights.values.len()],
            steps: 0,
        }
    }

    pub fn suits(&self, weights: &Weights) -> bool {
        [&self.means, &self.squares].map(Vec::len) == [weights.values.len(); 2]
    }

    pub fn step(&mut self, weights: &mut Weights, gradient: &[f32], rate: f32) {
        self.steps += 1;
        let steps = self.steps as f32;
        let rate = rate * (steps / WARM_UP).min(1.0);
        let unbias = 1.0 - SQUARES_MOMENTUM.powf(steps);
        let mut update = Vec::with_capacity(gradient.len());
        for ((mean, square), &slope) in self.means.iter_mut().zip(&mut self.squares).zip(gradient) {
            // The floor keeps unused weights' averages from becoming denormal, which is slow.
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + 1e-20;
            *square = SQUARES_MOMENTUM * *square + (1.0 - SQUARES_MOMENTUM) * slope * slope + 1e-20;
            update.push(*mean / ((*square / unbias).sqrt() + 1e-8));
        }
        for block in weights.shape.layout().blocks {
            let group = block.pooling.map(|pooling| pooling.group);
            for layer in [block.local, block.exit].into_iter().chain(group) {
                let slopes = self.means[layer.range()]
                    .iter()
                    .zip(&gradient[layer.range()]);
                let nesterov =
                    slopes.map(|(mean, slope)| MOMENTUM * mean + (1.0 - MOMENTUM) * slope);
                update[layer.range()].copy_from_slice(&orthogonalised(nesterov.collect(), layer));
            }
        }
        for (weight, update) in weights.values.iter_mut().zip(update) {
            *weight -= rate * (update + DECAY * *weight);
        }
    }
}

/// Brings all singular values near 1 by Muon's five Newton-Schulz iterations, and scales the result.
/// The layer has no more rows than columns.
fn orthogonalised(mut values: Vec<f32>, Layer { rows, columns, .. }: Layer) -> Vec<f32> {
    const QUINTIC: [f32; 3] = [3.4445, -4.775, 2.0315];
    let norm = values.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12;
    values.iter_mut().for_each(|value| *value /= norm);
    for _ in 0..5 {
        let matrix = Matrix::new(&values, columns);
        let gram = matrix.product(matrix.transposed());
        let mut factor = Matrix::new(&gram, rows).product(Matrix::new(&gram, rows));
        for (index, (factor, gram)) in factor.iter_mut().zip(&gram).enumerate() {
            let identity = f32::from(index % (rows + 1) == 0);
            *factor = QUINTIC[0] * identity + QUINTIC[1] * gram + QUINTIC[2] * *factor;
        }
        values = Matrix::new(&factor, rows).product(matrix);
    }
    let scale = STEP_SIZE * (columns as f32).sqrt();
    values.iter().map(|value| value * scale).collect()
}
