//! The product of 16-bit matrices, in which a large network spends most of its time.

use super::dispatch::Portable;
use super::tiles::{Simd, TILE};

/// The most rows that are computed together. Their sums fill twelve of AVX2's sixteen registers.
pub const ROWS: usize = 6;
/// The tiles that AVX-512 computes together. With fewer, its multipliers would wait for loads.
pub const BAND: usize = 3;
/// The most tiles whose sums fit AVX-512's registers.
pub const WIDEST_BAND: usize = 4;

/// The weights of two inputs for a tile's columns, interleaved as `vpmaddwd` takes them.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Pairs(pub [[i16; 2]; TILE]);

// SAFETY: it is integers without padding.
unsafe impl bytemuck::Zeroable for Pairs {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Pairs {}

pub type Sums<const HEIGHT: usize = ROWS> = [[i32; TILE]; HEIGHT];

pub trait MatMul: Simd {
    /// Whether the registers hold the sums of `WIDEST_BAND` tiles.
    const TAKES_BANDS: bool = false;

    /// `HEIGHT` rows of `inputs`, end to end, times `TILES` tiles of `weights`. Sums wrap.
    /// `prefetch` may be called with the number of each pair of inputs, as that is multiplied.
    #[inline(always)]
    fn multiply<const HEIGHT: usize, const TILES: usize>(
        self,
        inputs: &[[i16; 2]],
        weights: &[Pairs],
        _prefetch: impl Fn(usize),
    ) -> [Sums<HEIGHT>; TILES] {
        let mut all = [[[0_i32; TILE]; HEIGHT]; TILES];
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
    fn peak_loop(self) -> Option<usize> {
        None
    }
}

impl MatMul for Portable {}

/// Runs `$body` for each number, unrolled at any level of optimisation, so that the sums stay in registers.
macro_rules! unrolled {
    ($name:ident in ROWS $body:block) => { unrolled!($name in [0 1 2 3 4 5] $body) };
    ($name:ident in BAND $body:block) => { unrolled!($name in [0 1 2] $body) };
    ($name:ident in WIDEST_BAND $body:block) => { unrolled!($name in [0 1 2 3] $body) };
    ($name:ident in [$($number:literal)+] $body:block) => { $({ let $name: usize = $number; $body })+ };
}
pub(crate) use unrolled;
