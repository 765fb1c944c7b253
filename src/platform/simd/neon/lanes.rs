//! Four bitboards in two NEON registers.

use std::arch::aarch64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use bytemuck::must_cast;

use super::Neon;

/// Runs NEON intrinsics that touch no memory.
macro_rules! neon {
    ($code:expr) => {
        // SAFETY: this is used only where `Lanes` exist, and making the first ones takes the proof
        // that the CPU has NEON.
        unsafe { $code }
    };
}

#[derive(Clone, Copy)]
pub struct Lanes([uint64x2_t; 2]);

macro_rules! operators {
    ($($name:ident $method:ident |$one:ident, $other:ident| $code:expr,)+) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.combine(other, |$one, $other| neon!($code))
            }
        }
    )+};
}

operators! {
    Add add |a, b| vaddq_u64(a, b),
    BitAnd bitand |a, b| vandq_u64(a, b),
    BitOr bitor |a, b| vorrq_u64(a, b),
    BitXor bitxor |a, b| veorq_u64(a, b),
    Shl shl |a, count| vshlq_u64(a, must_cast(count)),
    Shr shr |a, count| vshlq_u64(a, vnegq_s64(must_cast(count))),
    Sub sub |a, b| vsubq_u64(a, b),
}

impl Lanes {
    #[inline(always)]
    fn combine(self, other: Self, with: impl Fn(uint64x2_t, uint64x2_t) -> uint64x2_t) -> Self {
        Self([with(self.0[0], other.0[0]), with(self.0[1], other.0[1])])
    }

    #[inline(always)]
    pub fn new(_proof: Neon, words: [u64; 4]) -> Self {
        Self(must_cast(words))
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 4] {
        must_cast(self.0)
    }

    /// Whether any lane has a bit in common with that of `other`.
    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self & other).union() != 0
    }

    /// `word` in every lane. `self` serves only as the proof of NEON.
    #[inline(always)]
    pub fn spread(self, word: u64) -> Self {
        Self([neon!(vdupq_n_u64(word)); 2])
    }

    #[inline(always)]
    pub fn union(self) -> u64 {
        neon!({
            let pair = vorrq_u64(self.0[0], self.0[1]);
            vgetq_lane_u64::<0>(pair) | vgetq_lane_u64::<1>(pair)
        })
    }

    /// Empties each lane in which `a` and `b` are equal.
    #[inline(always)]
    pub fn unless_equal(self, a: Self, b: Self) -> Self {
        self & !a.combine(b, |a, b| neon!(vceqq_u64(a, b)))
    }
}
