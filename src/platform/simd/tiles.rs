//! Arithmetic on tiles of 16 channels. Every back end gives the same bits as these portable forms.
//!
//! They use the crate `wide`, whose vectors become SSE2, NEON or WebAssembly's SIMD, whichever the
//! whole build may assume. Loops this short would be vectorised only at the highest level of optimisation.

use std::borrow::Borrow;

use bytemuck::must_cast;
use serde::{Deserialize, Serialize};
use wide::{f32x4, f32x16, i16x8, i16x16, i32x8, i32x16, u16x16};

use super::dispatch::{Isa, Portable};

/// The channels that are computed together.
pub const TILE: usize = 16;

/// Keeps RMSNorm from dividing by zero.
const EPSILON: f32 = 1e-4;
/// Adding this, 1.5 × 2^23, rounds a small number to a whole one, and leaves that in the lowest bits.
const ROUNDER: f32 = 12_582_912.0;

pub type Floats = [f32; TILE];
pub type Shorts = [i16; TILE];
/// Partial sums of products. Only their total is the same in every back end.
pub type Products = [i32; TILE / 2];

/// A tile in a list, placed so that it lies in one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(32))]
pub struct ShortTile(pub Shorts);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(align(64))]
pub struct FloatTile(pub Floats);

impl Borrow<Floats> for FloatTile {
    #[inline(always)]
    fn borrow(&self) -> &Floats {
        &self.0
    }
}

pub trait Simd: Isa {
    #[inline(always)]
    fn add(self, one: Floats, other: Floats) -> Floats {
        (f32x16::from(one) + f32x16::from(other)).to_array()
    }

    #[inline(always)]
    fn sub(self, one: Floats, other: Floats) -> Floats {
        (f32x16::from(one) - f32x16::from(other)).to_array()
    }

    #[inline(always)]
    fn mul(self, one: Floats, other: Floats) -> Floats {
        (f32x16::from(one) * f32x16::from(other)).to_array()
    }

    #[inline(always)]
    fn div(self, one: Floats, other: Floats) -> Floats {
        (f32x16::from(one) / f32x16::from(other)).to_array()
    }

    #[inline(always)]
    fn sqrt(self, values: Floats) -> Floats {
        f32x16::from(values).sqrt().to_array()
    }

    /// `then` where `one` is greater than `other`, and elsewhere `otherwise`.
    #[inline(always)]
    fn if_greater(self, one: Floats, other: Floats, then: Floats, otherwise: Floats) -> Floats {
        let is_greater = f32x16::from(one).simd_gt(f32x16::from(other));
        (is_greater.select(f32x16::from(then), f32x16::from(otherwise))).to_array()
    }

    #[inline(always)]
    fn max(self, one: Floats, other: Floats) -> Floats {
        self.if_greater(one, other, one, other)
    }

    #[inline(always)]
    fn min(self, one: Floats, other: Floats) -> Floats {
        self.if_greater(other, one, one, other)
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Floats {
        f32x16::splat(value).to_array()
    }

    /// Adds the lanes up by halving.
    #[inline(always)]
    fn total(self, values: Floats) -> f32 {
        let [a, b, c, d]: [f32x4; 4] = must_cast(values);
        let [a, b, c, d] = ((a + c) + (b + d)).to_array();
        (a + c) + (b + d)
    }

    /// The largest lane.
    #[inline(always)]
    fn largest(self, values: Floats) -> f32 {
        f32x16::from(values).fast_reduce_max()
    }

    /// Moves each number's lowest bits into its exponent.
    #[inline(always)]
    fn shift_to_exponent(self, values: Floats) -> Floats {
        must_cast(f32x16::from(values).to_bits() << 23)
    }

    /// Two to the power of each value, within 4 millionths. No value may be over 127.
    #[inline(always)]
    fn exp2(self, values: Floats) -> Floats {
        // With the bias of an exponent, the whole part is ready for `shift_to_exponent`.
        let rounder = self.splat(ROUNDER + 127.0);
        let values = self.max(values, self.splat(-60.0));
        let rounded = self.add(values, rounder);
        let fraction = self.sub(values, self.sub(rounded, rounder));
        // A polynomial that interpolates at Chebyshev's nodes, by Horner's rule.
        let mut power = self.add(self.scale(fraction, 0.009_666), self.splat(0.055_922));
        power = self.add(self.mul(power, fraction), self.splat(0.240_223));
        power = self.add(self.mul(power, fraction), self.splat(0.693_121));
        power = self.add(self.mul(power, fraction), self.splat(1.0));
        self.mul(power, self.shift_to_exponent(rounded))
    }

    #[inline(always)]
    fn floats(self, values: [i32; TILE]) -> Floats {
        i32x16::from(values).round_float().to_array()
    }

    /// Rounds values that fit 32 bits, and saturates them to 16.
    #[inline(always)]
    fn shorts(self, values: Floats) -> Shorts {
        // WebAssembly's own conversion to integers takes many instructions on x86.
        let rounder = f32x16::splat(ROUNDER);
        let rounded = f32x16::from(values).fast_max(f32x16::splat(i16::MIN.into())) + rounder;
        let [low, high]: [i32x8; 2] = must_cast(rounded.to_bits() - rounder.to_bits());
        must_cast([
            i16x8::from_i32x8_saturate(low),
            i16x8::from_i32x8_saturate(high),
        ])
    }

    /// Rounds values that fit 16 bits, and pairs them up lane by lane.
    #[inline(always)]
    fn paired_shorts(self, one: Floats, other: Floats) -> [[i16; 2]; TILE] {
        let one = i16x16::from(self.shorts(one));
        let other = i16x16::from(self.shorts(other));
        must_cast([one.interleave_low(other), one.interleave_high(other)])
    }

    #[inline(always)]
    fn add_shorts(self, one: Shorts, other: Shorts) -> Shorts {
        (i16x16::from(one) + i16x16::from(other)).to_array()
    }

    #[inline(always)]
    fn sub_shorts(self, one: Shorts, other: Shorts) -> Shorts {
        (i16x16::from(one) - i16x16::from(other)).to_array()
    }

    #[inline(always)]
    fn add_saturating(self, one: Shorts, other: Shorts) -> Shorts {
        (i16x16::from(one).saturating_add(i16x16::from(other))).to_array()
    }

    #[inline(always)]
    fn relu_shorts(self, values: Shorts) -> Shorts {
        i16x16::from(values).max(i16x16::ZERO).to_array()
    }

    /// Takes the short values as unsigned.
    #[inline(always)]
    fn add_unsigned(self, sums: [i32; TILE], values: Shorts) -> [i32; TILE] {
        // `wide` would widen them one at a time. With each value twice, the byte order does not matter.
        let values = i16x16::from(values);
        let twice: i32x16 = must_cast([
            values.interleave_low(values),
            values.interleave_high(values),
        ]);
        (i32x16::from(sums) + (twice & i32x16::splat(0xffff))).to_array()
    }

    /// The SCReLU activation: clamps each value to 0..=255, squares it, and divides by 16.
    #[inline(always)]
    fn clipped_squares(self, values: Shorts) -> Shorts {
        let clipped: u16x16 =
            must_cast(i16x16::from(self.relu_shorts(values)).min(i16x16::splat(255)));
        must_cast((clipped * clipped) >> 4)
    }

    #[inline(always)]
    fn add_products(self, sums: Products, one: Shorts, other: Shorts) -> Products {
        (i32x8::from(sums) + i16x16::from(one).dot(i16x16::from(other))).to_array()
    }

    #[inline(always)]
    fn total_products(self, sums: Products) -> i32 {
        i32x8::from(sums).reduce_add()
    }

    /// Multiplies by `factor`, which is positive and in Q15 fixed point, and rounds.
    #[inline(always)]
    fn scale_shorts(self, values: Shorts, factor: i16) -> Shorts {
        (i16x16::from(values).mul_scale_round(i16x16::splat(factor))).to_array()
    }

    #[inline(always)]
    fn scale(self, values: Floats, factor: f32) -> Floats {
        self.mul(values, self.splat(factor))
    }

    #[inline(always)]
    fn relu(self, values: Floats) -> Floats {
        self.max(values, self.splat(0.0))
    }

    /// Adds `factor` × `terms` to `sums`.
    #[inline(always)]
    fn add_scaled(self, sums: &mut [Floats], factor: f32, terms: &[Floats]) {
        for (sums, &terms) in sums.iter_mut().zip(terms) {
            *sums = self.add(*sums, self.scale(terms, factor));
        }
    }

    #[inline(always)]
    fn dot<T: Borrow<Floats>>(self, one: &[T], other: &[T]) -> f32 {
        let mut sums = self.splat(0.0);
        for (one, other) in one.iter().zip(other) {
            sums = self.add(sums, self.mul(*one.borrow(), *other.borrow()));
        }
        self.total(sums)
    }

    /// For each of up to `TILE` rows, the factor that gives it a root mean square of 1: RMSNorm
    /// (Zhang and Sennrich, 2019). One vector division and square root serve all the rows.
    #[inline(always)]
    fn norm_factors(self, rows: &[impl Borrow<Floats>], tiles: usize) -> Floats {
        let mut squares = [0.0; TILE];
        for (square, row) in squares.iter_mut().zip(rows.chunks_exact(tiles)) {
            *square = self.dot(row, row);
        }
        let channels = self.splat((tiles * TILE) as f32);
        self.sqrt(self.div(channels, self.add(squares, self.splat(EPSILON))))
    }
}

impl Simd for Portable {}

/// Makes `buffer` so many tiles of zeros.
pub fn zeroed<T: Copy + Default>(buffer: &mut Vec<[T; TILE]>, tiles: usize) {
    buffer.clear();
    buffer.resize(tiles, [T::default(); TILE]);
}
