//! The product of 16-bit matrices, where an evaluation spends most of its time.

use crate::learn::simd::{Simd, TILE};
use crate::platform::cpu::Portable;

/// The rows that are computed together. Their sums fill twelve of AVX2's sixteen registers.
pub const ROWS: usize = 6;

/// The weights of two inputs for a tile's columns, interleaved as `vpmaddwd` takes them.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Pairs(pub [[i16; 2]; TILE]);

pub type Sums = [[i32; TILE]; ROWS];

pub trait Kernel: Simd {
    /// `ROWS` rows of `inputs`, end to end, times one tile of `weights`. Sums wrap.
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

    /// Runs the kernel's two instructions on registers alone, and tells how many multiply-adds they did.
    fn spin(self) -> Option<usize> {
        None
    }
}

impl Kernel for Portable {}

#[cfg(not(target_arch = "x86_64"))]
impl Kernel for crate::platform::cpu::Avx2 {}

/// Runs `$work` with `$kernel` as the widest that the CPU has.
macro_rules! with_kernel {
    (|$kernel:ident| $work:expr) => {
        'widest: {
            #[cfg(target_arch = "x86_64")]
            if let Some($kernel) = $crate::platform::cpu::Avx512::detect() {
                break 'widest $work;
            }
            if let Some($kernel) = $crate::platform::cpu::Avx2::detect() {
                break 'widest $work;
            }
            let $kernel = $crate::platform::cpu::Portable;
            $work
        }
    };
}
pub(super) use with_kernel;

/// Runs `$body` for each row, unrolled at any level of optimisation, so that the sums stay in registers.
macro_rules! each_row {
    (|$row:ident| $body:block) => { each_row!($row $body 0 1 2 3 4 5) };
    ($row:ident $body:block $($number:literal)+) => { $({ let $row: usize = $number; $body })+ };
}
pub(super) use each_row;

/// The kernel of an instruction set, in which a tile's sums fill the registers numbered `$part`.
#[cfg(target_arch = "x86_64")]
macro_rules! x86_kernel {
    ($isa:ident, $feature:literal, $register:ident[$($part:literal),+], $splat:ident, $add:ident, $madd:ident) => {
        impl Kernel for crate::platform::cpu::$isa {
            #[inline(always)]
            fn multiply(self, inputs: &[[i16; 2]], weights: &[Pairs]) -> Sums {
                use std::arch::x86_64::{$add, $madd, $register, $splat};
                type Tile = [$register; [$($part),+].len()];
                #[target_feature(enable = $feature)]
                #[inline]
                fn multiply(inputs: &[[i16; 2]], weights: &[Pairs]) -> Sums {
                    let length = weights.len();
                    let mut rows = [inputs; ROWS];
                    each_row!(|row| { rows[row] = &inputs[row * length..][..length] });
                    let mut all: [Tile; ROWS] = [[$splat(0); _]; ROWS];
                    for (index, Pairs(weights)) in (0..length).zip(weights) {
                        let weights: Tile = bytemuck::must_cast(*weights);
                        each_row!(|row| {
                            let pair = $splat(bytemuck::must_cast(rows[row][index]));
                            $(all[row][$part] = $add(all[row][$part], $madd(pair, weights[$part]));)+
                        });
                    }
                    bytemuck::must_cast(all)
                }
                // SAFETY: `self` exists only where the CPU has the feature.
                unsafe { multiply(inputs, weights) }
            }

            fn spin(self) -> Option<usize> {
                use std::arch::x86_64::{$add, $madd, $register, $splat};
                use std::hint::black_box;
                const ROUNDS: usize = 100_000;
                #[target_feature(enable = $feature)]
                fn spin() {
                    let weights = black_box($splat(3));
                    let mut all = black_box([[weights; 2]; ROWS]);
                    for _ in 0..ROUNDS {
                        each_row!(|row| {
                            let [one, other] = all[row];
                            all[row] = [$add(one, $madd(one, weights)), $add(other, $madd(other, weights))];
                        });
                    }
                    black_box(all);
                }
                // SAFETY: `self` exists only where the CPU has the feature.
                unsafe { spin() };
                Some(ROUNDS * ROWS * 2 * size_of::<$register>() / size_of::<i16>())
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
x86_kernel! { Avx2, "avx2", __m256i[0, 1], _mm256_set1_epi32, _mm256_add_epi32, _mm256_madd_epi16 }
#[cfg(target_arch = "x86_64")]
x86_kernel! { Avx512, "avx512bw", __m512i[0], _mm512_set1_epi32, _mm512_add_epi32, _mm512_madd_epi16 }
