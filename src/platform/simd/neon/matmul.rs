//! The matrix product in NEON, which multiplies a vector of weights by one lane of the inputs.

use std::arch::aarch64::*;

use bytemuck::must_cast;

use super::Neon;
use crate::platform::simd::matmul::{MatMul, Pairs, Sums, in_groups};

impl MatMul for Neon {
    #[inline(always)]
    fn multiply<const HEIGHT: usize, const TILES: usize>(
        self,
        inputs: &[[i16; 2]],
        weights: &[Pairs],
        prefetch: impl Fn(usize),
    ) -> [Sums<HEIGHT>; TILES] {
        // The sums of all six rows would fit the registers, but the compiler then spills half of them.
        in_groups::<3, HEIGHT, TILES, [[int32x4_t; 2]; 2]>(
            inputs,
            weights,
            prefetch,
            #[inline(always)]
            |[low, high], pair, Pairs(weights)| {
                let halves = weights.as_chunks().0;
                self.add_pair(low, pair, &halves[0]);
                self.add_pair(high, pair, &halves[1]);
            },
        )
    }
}

impl Neon {
    /// Adds a `pair` of inputs times their `weights` to the sums of eight columns.
    #[inline(always)]
    fn add_pair(self, sums: &mut [int32x4_t; 2], pair: [i16; 2], weights: &[[i16; 2]; 8]) {
        // SAFETY: `self` exists only where the CPU has NEON, and the load reads exactly `weights`.
        unsafe {
            let int16x8x2_t(first, second) = vld2q_s16(weights.as_ptr().cast());
            let pair = vreinterpret_s16_u32(vset_lane_u32::<0>(must_cast(pair), vdup_n_u32(0)));
            sums[0] = vmlal_lane_s16::<0>(sums[0], vget_low_s16(first), pair);
            sums[1] = vmlal_high_lane_s16::<0>(sums[1], first, pair);
            sums[0] = vmlal_lane_s16::<1>(sums[0], vget_low_s16(second), pair);
            sums[1] = vmlal_high_lane_s16::<1>(sums[1], second, pair);
        }
    }
}
