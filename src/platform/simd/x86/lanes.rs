//! Four bitboards in one AVX2 register. The operations are quick only inside `accelerated!`.

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::Avx2;

/// Runs AVX2 intrinsics that touch no memory.
macro_rules! avx2 {
    ($code:expr) => {
        // SAFETY: this is used only where `Lanes` exist, and making the first ones takes the proof
        // that the CPU has AVX2.
        unsafe { $code }
    };
}

#[derive(Clone, Copy)]
pub struct Lanes(__m256i);

macro_rules! operators {
    ($($name:ident $method:ident $intrinsic:ident,)+) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )+};
}

operators! {
    Add add _mm256_add_epi64,
    BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256,
    BitXor bitxor _mm256_xor_si256,
    Shl shl _mm256_sllv_epi64,
    Shr shr _mm256_srlv_epi64,
    Sub sub _mm256_sub_epi64,
}

impl Lanes {
    #[inline(always)]
    pub fn new(_proof: Avx2, words: [u64; 4]) -> Self {
        Self(bytemuck::cast(words))
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 4] {
        bytemuck::cast(self.0)
    }

    /// Whether any lane has a bit in common with that of `other`.
    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        avx2!(_mm256_testz_si256(self.0, other.0)) == 0
    }

    /// `word` in every lane. `self` serves only as the proof of AVX2.
    #[inline(always)]
    pub fn spread(self, word: u64) -> Self {
        Self(avx2!(_mm256_set1_epi64x(word as i64)))
    }

    #[inline(always)]
    pub fn union(self) -> u64 {
        avx2!({
            let high = _mm256_extracti128_si256::<1>(self.0);
            let pair = _mm_or_si128(_mm256_castsi256_si128(self.0), high);
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        })
    }

    /// Empties each lane in which `a` and `b` are equal.
    #[inline(always)]
    pub fn unless_equal(self, a: Self, b: Self) -> Self {
        self & !Self(avx2!(_mm256_cmpeq_epi64(a.0, b.0)))
    }
}
