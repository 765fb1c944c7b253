//! The product of 16-bit matrices, in which a large network spends most of its time.

use bytemuck::{Pod, Zeroable, must_cast};
use wide::{i16x32, i32x16};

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
unsafe impl Zeroable for Pairs {}
// SAFETY: as above.
unsafe impl Pod for Pairs {}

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
        prefetch: impl Fn(usize),
    ) -> [Sums<HEIGHT>; TILES] {
        // The sums of two rows fill half of the sixteen registers of SSE2, or of WebAssembly on x86.
        in_groups::<2, HEIGHT, TILES, i32x16>(
            inputs,
            weights,
            prefetch,
            #[inline(always)]
            |sums, pair, &weights| {
                let weights: i16x32 = must_cast(weights);
                *sums += weights.dot(must_cast(i32x16::splat(must_cast(pair))));
            },
        )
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

/// `MatMul::multiply` where the registers hold the sums of only a `GROUP` of two or three rows, in one tile.
/// `add` adds a pair of inputs times their weights to the `Registers` of a row.
#[inline(always)]
pub(super) fn in_groups<
    const GROUP: usize,
    const HEIGHT: usize,
    const TILES: usize,
    Registers: Pod,
>(
    inputs: &[[i16; 2]],
    weights: &[Pairs],
    prefetch: impl Fn(usize),
    add: impl Fn(&mut Registers, [i16; 2], &Pairs),
) -> [Sums<HEIGHT>; TILES] {
    let length = weights.len() / TILES;
    let mut rows = [inputs; HEIGHT];
    unrolled!(row in ROWS {
        if row < HEIGHT { rows[row] = &inputs[row * length..][..length] }
    });
    let mut all = [[[0; TILE]; HEIGHT]; TILES];
    for (tile, output) in all.iter_mut().enumerate() {
        let weights = &weights[tile * length..][..length];
        let mut sums = [Registers::zeroed(); HEIGHT];
        unrolled!(group in [0 1 2] {
            if group * GROUP < HEIGHT {
                for index in 0..length {
                    if group == 0 { prefetch(index) }
                    unrolled!(member in [0 1 2] {
                        let row = group * GROUP + member;
                        if member < GROUP && row < HEIGHT {
                            add(&mut sums[row], rows[row][index], &weights[index]);
                        }
                    });
                }
            }
        });
        *output = must_cast(sums);
    }
    all
}
