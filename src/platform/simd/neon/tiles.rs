//! The arithmetic that takes fewer instructions in NEON than in its portable form.

use std::arch::aarch64::*;

use bytemuck::must_cast;

use super::Neon;
use crate::platform::simd::tiles::{Floats, Products, Shorts, Simd};

impl Simd for Neon {
    #[inline(always)]
    fn shorts(self, values: Floats) -> Shorts {
        // SAFETY: `self` exists only where the CPU has NEON.
        let narrow = |four| unsafe { vqmovn_s32(vcvtnq_s32_f32(four)) };
        // SAFETY: as above.
        let join = |low, high| unsafe { vcombine_s16(narrow(low), narrow(high)) };
        let [a, b, c, d]: [float32x4_t; 4] = must_cast(values);
        must_cast([join(a, b), join(c, d)])
    }

    #[inline(always)]
    fn add_products(self, sums: Products, one: Shorts, other: Shorts) -> Products {
        let sums: [int32x4_t; 2] = must_cast(sums);
        let one: [int16x8_t; 2] = must_cast(one);
        let other: [int16x8_t; 2] = must_cast(other);
        // SAFETY: `self` exists only where the CPU has NEON.
        let half = |at: usize| unsafe {
            let low = vmlal_s16(sums[at], vget_low_s16(one[at]), vget_low_s16(other[at]));
            vmlal_high_s16(low, one[at], other[at])
        };
        must_cast([half(0), half(1)])
    }
}
