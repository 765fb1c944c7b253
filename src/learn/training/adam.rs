//! The optimiser: AdamW (Loshchilov and Hutter, 2019).

use serde::{Deserialize, Serialize};

use crate::platform::simd::{Floats, Simd, TILE, accelerated};

/// Added to every gradient. Without it the running means of an unused weight would decay into
/// subnormal numbers, which are slow.
const TINY: f32 = 1e-16;

pub struct AdamSettings {
    pub rate: f32,
    /// β₁ and β₂: the share of each running mean that a step keeps.
    pub betas: [f32; 2],
    /// The factor that corrects the mean squares for having started at zero; 1 for no correction.
    pub debias: f32,
    pub epsilon: f32,
    pub weight_decay: f32,
    /// Weights are clipped to this magnitude.
    pub largest_weight: f32,
}

/// For each weight, the running means of its gradient and of that gradient squared.
#[derive(Serialize, Deserialize)]
pub struct Adam {
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
}

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self {
            means: vec![0.0; weights],
            squares: vec![0.0; weights],
        }
    }

    pub fn fits(&self, weights: usize) -> bool {
        self.means.len() == weights && self.squares.len() == weights
    }

    /// Moves each tile of weights against its tile of the gradient, and sets that to zero.
    /// `first` is the index of the first of these weights among all of the model's.
    pub fn step<'a>(
        &mut self,
        settings: &AdamSettings,
        first: usize,
        tiles: impl Iterator<Item = (&'a mut Floats, &'a mut Floats)>,
    ) {
        let means = self.means[first..].as_chunks_mut::<TILE>().0;
        let squares = self.squares[first..].as_chunks_mut::<TILE>().0;
        let [beta1, beta2] = settings.betas;
        let kept = 1.0 - settings.rate * settings.weight_decay;
        accelerated!(|simd| {
            for ((weight, gradient), (mean, square)) in tiles.zip(means.iter_mut().zip(squares)) {
                let slope = simd.add(std::mem::take(gradient), simd.splat(TINY));
                let squared = simd.mul(slope, slope);
                *mean = simd.add(simd.scale(*mean, beta1), simd.scale(slope, 1.0 - beta1));
                *square = simd.add(simd.scale(*square, beta2), simd.scale(squared, 1.0 - beta2));
                let root = simd.sqrt(simd.scale(*square, settings.debias));
                let step = simd.div(*mean, simd.add(root, simd.splat(settings.epsilon)));
                let moved = simd.add(simd.scale(*weight, kept), simd.scale(step, -settings.rate));
                let floored = simd.max(moved, simd.splat(-settings.largest_weight));
                *weight = simd.min(floored, simd.splat(settings.largest_weight));
            }
        });
    }
}
