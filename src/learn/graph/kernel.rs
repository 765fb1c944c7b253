//! The product of 16-bit matrices, where an evaluation spends most of its time.

use crate::learn::simd::{Simd, TILE};
use crate::platform::cpu::{Avx2, Portable};

/// The rows that are computed together. Their sums fill twelve of AVX2's sixteen registers.
pub const ROWS: usize = 6;

/// The weights of two inputs for a tile's columns, interleaved as `vpmaddwd` takes them.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Pairs(pub [[i16; 2]; TILE]);

pub type Sums = [[i32; TILE]; ROWS];

pub trait Kernel: Simd {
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

/// Twelve registers of sums.
#[cfg(target_arch = "x86_64")]
type Registers = [[std::arch::x86_64::__m256i; 2]; ROWS];

/// Runs `$body` for each row, unrolled at any level of optimisation, so that the sums stay in registers.
macro_rules! each_row {
    (|$row:ident| $body:block) => { each_row!($row $body 0 1 2 3 4 5) };
    ($row:ident $body:block $($number:literal)+) => { $({ let $row: usize = $number; $body })+ };
}
pub(super) use each_row;

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn multiply_with_avx2(inputs: &[[i16; 2]], weights: &[Pairs]) -> Sums {
    use std::arch::x86_64::{
        __m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
    };
    let length = weights.len();
    let mut rows = [inputs; ROWS];
    each_row!(|row| { rows[row] = &inputs[row * length..][..length] });
    let mut all: Registers = [[_mm256_setzero_si256(); 2]; ROWS];
    for (index, Pairs(weights)) in (0..length).zip(weights) {
        let [low, high]: [__m256i; 2] = bytemuck::must_cast(*weights);
        each_row!(|row| {
            let pair = _mm256_set1_epi32(bytemuck::must_cast(rows[row][index]));
            all[row][0] = _mm256_add_epi32(all[row][0], _mm256_madd_epi16(pair, low));
            all[row][1] = _mm256_add_epi32(all[row][1], _mm256_madd_epi16(pair, high));
        });
    }
    bytemuck::must_cast(all)
}

/// Runs the kernel's two instructions on registers alone, and tells how many multiply-adds they did.
pub fn peak_multiply_adds() -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn spin() -> usize {
        use std::arch::x86_64::{_mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32};
        use std::hint::black_box;
        const ROUNDS: usize = 100_000;
        let weights = black_box(_mm256_set1_epi32(3));
        let mut all: Registers = black_box([[weights; 2]; ROWS]);
        for _ in 0..ROUNDS {
            each_row!(|row| {
                let [low, high] = all[row];
                all[row][0] = _mm256_add_epi32(low, _mm256_madd_epi16(low, weights));
                all[row][1] = _mm256_add_epi32(high, _mm256_madd_epi16(high, weights));
            });
        }
        black_box(all);
        ROUNDS * ROWS * 2 * TILE
    }
    #[cfg(target_arch = "x86_64")]
    // SAFETY: an `Avx2` exists only where the CPU has it.
    return Avx2::detect().map(|_| unsafe { spin() });
    #[cfg(not(target_arch = "x86_64"))]
    None
}
