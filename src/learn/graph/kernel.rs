//! The product of 16-bit matrices, where an evaluation spends most of its time.

use super::matrix::TILE;
use crate::platform::cpu::{Avx2, Isa, Portable};

/// The rows that are computed together. Their sums fill twelve of AVX2's sixteen registers.
pub const ROWS: usize = 6;

/// The weights of two inputs for a tile's columns, interleaved as `vpmaddwd` takes them.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Pairs(pub [[i16; 2]; TILE]);

pub type Sums = [[i32; TILE]; ROWS];

pub trait Kernel: Isa {
    /// `ROWS` rows of `inputs`, end to end, times one tile of `weights`. Sums wrap.
    fn multiply(self, inputs: &[[i16; 2]], weights: &[Pairs]) -> Sums;
}

impl Kernel for Portable {
    #[inline(always)]
    fn multiply(self, inputs: &[[i16; 2]], weights: &[Pairs]) -> Sums {
        let mut all = [[0_i32; TILE]; ROWS];
        for (sums, row) in all.iter_mut().zip(inputs.chunks_exact(weights.len())) {
            for (pair, Pairs(weights)) in row.iter().zip(weights) {
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    let [one, other] =
                        [0, 1].map(|at| i32::from(pair[at]) * i32::from(weights[at]));
                    *sum = sum.wrapping_add(one.wrapping_add(other));
                }
            }
        }
        all
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn multiply(self, inputs: &[[i16; 2]], weights: &[Pairs]) -> Sums {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: an `Avx2` exists only where the CPU has it.
        return unsafe { multiply_with_avx2(inputs, weights) };
        #[cfg(not(target_arch = "x86_64"))]
        Portable.multiply(inputs, weights)
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn multiply_with_avx2(inputs: &[[i16; 2]], weights: &[Pairs]) -> Sums {
    use std::arch::x86_64::{
        __m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
    };
    let length = weights.len();
    let mut rows = [&inputs[..length]; ROWS];
    for (number, row) in rows.iter_mut().enumerate() {
        *row = &inputs[number * length..][..length];
    }
    let mut all = [[_mm256_setzero_si256(); 2]; ROWS];
    for (index, Pairs(weights)) in weights.iter().enumerate() {
        let [low, high]: [__m256i; 2] = bytemuck::cast(*weights);
        for (sums, row) in all.iter_mut().zip(rows) {
            let pair = _mm256_set1_epi32(bytemuck::cast(row[index]));
            sums[0] = _mm256_add_epi32(sums[0], _mm256_madd_epi16(pair, low));
            sums[1] = _mm256_add_epi32(sums[1], _mm256_madd_epi16(pair, high));
        }
    }
    bytemuck::cast(all)
}

/// Runs the kernel's two instructions on registers alone, and tells how many multiply-adds they did.
pub fn peak_multiply_adds() -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn spin() -> usize {
        use std::arch::x86_64::{_mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32};
        use std::hint::black_box;
        const ROUNDS: usize = 100_000;
        let (weights, mut all) =
            black_box((_mm256_set1_epi32(3), [_mm256_set1_epi32(1); 2 * ROWS]));
        for _ in 0..ROUNDS {
            for sums in &mut all {
                *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(*sums, weights));
            }
        }
        ROUNDS * black_box(all).len() * TILE
    }
    #[cfg(target_arch = "x86_64")]
    // SAFETY: an `Avx2` exists only where the CPU has it.
    return Avx2::detect().map(|_| unsafe { spin() });
    #[cfg(not(target_arch = "x86_64"))]
    None
}
