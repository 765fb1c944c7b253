//! The product of 16-bit matrices, where an evaluation spends most of its time.

use crate::learn::simd::{Simd, TILE};
use crate::platform::cpu::Portable;

/// The rows that are computed together. Their sums fill twelve of AVX2's sixteen registers.
pub const ROWS: usize = 6;
/// The tiles that AVX-512 computes together. With fewer, its multipliers would wait for loads.
pub const BAND: usize = 3;

/// The weights of two inputs for a tile's columns, interleaved as `vpmaddwd` takes them.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Pairs(pub [[i16; 2]; TILE]);

pub type Sums = [[i32; TILE]; ROWS];

pub trait Kernel: Simd {
    /// Whether the registers hold the sums of `BAND` tiles.
    const TAKES_BANDS: bool = false;

    /// `ROWS` rows of `inputs`, end to end, times `TILES` tiles of `weights`. Sums wrap.
    #[inline(always)]
    fn multiply<const TILES: usize>(self, inputs: &[[i16; 2]], weights: &[Pairs]) -> [Sums; TILES] {
        let mut all = [[[0_i32; TILE]; ROWS]; TILES];
        let length = weights.len() / TILES;
        for (tile, weights) in all.iter_mut().zip(weights.chunks_exact(length)) {
            for (sums, row) in tile.iter_mut().zip(inputs.chunks_exact(length)) {
                for (pair, Pairs(weights)) in row.iter().zip(weights) {
                    for (sum, weights) in sums.iter_mut().zip(weights) {
                        let [one, other] =
                            [0, 1].map(|at| i32::from(pair[at]) * i32::from(weights[at]));
                        *sum = sum.wrapping_add(one.wrapping_add(other));
                    }
                }
            }
        }
        all
    }

    /// Runs the kernel's instructions on registers alone, and tells how many multiply-adds they did.
    fn spin(self) -> Option<usize> {
        None
    }
}

impl Kernel for Portable {}

#[cfg(not(target_arch = "x86_64"))]
impl Kernel for crate::platform::cpu::Avx2 {}

/// Runs `$work` with `$kernel` as the fastest that the CPU has.
macro_rules! with_kernel {
    (|$kernel:ident| $work:expr) => {
        'fastest: {
            #[cfg(target_arch = "x86_64")]
            if let Some($kernel) = $crate::platform::cpu::Vnni::detect() {
                break 'fastest $work;
            }
            #[cfg(target_arch = "x86_64")]
            if let Some($kernel) = $crate::platform::cpu::Avx512::detect() {
                break 'fastest $work;
            }
            if let Some($kernel) = $crate::platform::cpu::Avx2::detect() {
                break 'fastest $work;
            }
            let $kernel = $crate::platform::cpu::Portable;
            $work
        }
    };
}
pub(super) use with_kernel;

/// Runs `$body` for each number, unrolled at any level of optimisation, so that the sums stay in registers.
macro_rules! unrolled {
    ($name:ident in ROWS $body:block) => { unrolled!($name in [0 1 2 3 4 5] $body) };
    ($name:ident in BAND $body:block) => { unrolled!($name in [0 1 2] $body) };
    ($name:ident in [$($number:literal)+] $body:block) => { $({ let $name: usize = $number; $body })+ };
}
pub(super) use unrolled;

/// The kernel of an instruction set, in which a tile's sums fill the registers numbered `$part`.
#[cfg(target_arch = "x86_64")]
macro_rules! x86_kernel {
    (
        $isa:ident, $feature:literal, $register:ident[$($part:literal)+], $splat:ident,
        |$sums:ident, $one:ident, $other:ident| $add_products:expr
    ) => {
        impl Kernel for crate::platform::cpu::$isa {
            const TAKES_BANDS: bool = [$($part),+].len() == 1;

            #[inline(always)]
            fn multiply<const TILES: usize>(self, inputs: &[[i16; 2]], weights: &[Pairs]) -> [Sums; TILES] {
                use std::arch::x86_64::*;
                type Tile = [$register; [$($part),+].len()];
                let length = weights.len() / TILES;
                let mut rows = [inputs; ROWS];
                let mut tiles = [weights; TILES];
                unrolled!(row in ROWS { rows[row] = &inputs[row * length..][..length] });
                unrolled!(tile in BAND {
                    if tile < TILES { tiles[tile] = &weights[tile * length..][..length] }
                });
                let mut all: [[Tile; ROWS]; TILES] = bytemuck::Zeroable::zeroed();
                for index in 0..length {
                    unrolled!(row in ROWS {
                        unrolled!(tile in BAND {
                            if tile < TILES {
                                let weights: Tile = bytemuck::must_cast(tiles[tile][index].0);
                                // SAFETY: `self` exists only where the CPU has the feature.
                                $(all[tile][row][$part] = unsafe {
                                    let $one = $splat(bytemuck::must_cast(rows[row][index]));
                                    let $sums = all[tile][row][$part];
                                    let $other = weights[$part];
                                    $add_products
                                };)+
                            }
                        });
                    });
                }
                bytemuck::must_cast(all)
            }

            fn spin(self) -> Option<usize> {
                use std::arch::x86_64::*;
                use std::hint::black_box;
                const ROUNDS: usize = 100_000;
                #[target_feature(enable = $feature)]
                fn spin() {
                    let $other = black_box($splat(3));
                    let mut all = black_box([[$other; 2]; ROWS]);
                    for _ in 0..ROUNDS {
                        unrolled!(row in ROWS {
                            unrolled!(half in [0 1] {
                                let [$sums, $one] = [all[row][half]; 2];
                                all[row][half] = $add_products;
                            });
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
x86_kernel! {
    Avx2, "avx2", __m256i[0 1], _mm256_set1_epi32,
    |sums, one, other| _mm256_add_epi32(sums, _mm256_madd_epi16(one, other))
}
#[cfg(target_arch = "x86_64")]
x86_kernel! {
    Avx512, "avx512bw", __m512i[0], _mm512_set1_epi32,
    |sums, one, other| _mm512_add_epi32(sums, _mm512_madd_epi16(one, other))
}
#[cfg(target_arch = "x86_64")]
x86_kernel! {
    Vnni, "avx512vnni", __m512i[0], _mm512_set1_epi32,
    |sums, one, other| _mm512_dpwssd_epi32(sums, one, other)
}
