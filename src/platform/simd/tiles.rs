//! Arithmetic on tiles of 16 channels. Every back end gives the same bits as these portable forms.

use std::array::from_fn;
use std::borrow::Borrow;

use serde::{Deserialize, Serialize};

use super::dispatch::{Isa, Portable};

/// The channels that are computed together.
pub const TILE: usize = 16;

/// Keeps RMSNorm from dividing by zero.
const EPSILON: f32 = 1e-4;

pub type Floats = [f32; TILE];
pub type Shorts = [i16; TILE];
/// Sums of products, a pair of channels in each.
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
        from_fn(|lane| one[lane] + other[lane])
    }

    #[inline(always)]
    fn sub(self, one: Floats, other: Floats) -> Floats {
        from_fn(|lane| one[lane] - other[lane])
    }

    #[inline(always)]
    fn mul(self, one: Floats, other: Floats) -> Floats {
        from_fn(|lane| one[lane] * other[lane])
    }

    #[inline(always)]
    fn div(self, one: Floats, other: Floats) -> Floats {
        from_fn(|lane| one[lane] / other[lane])
    }

    #[inline(always)]
    fn sqrt(self, values: Floats) -> Floats {
        from_fn(|lane| values[lane].sqrt())
    }

    /// `then` where `one` is greater than `other`, and elsewhere `otherwise`.
    #[inline(always)]
    fn if_greater(self, one: Floats, other: Floats, then: Floats, otherwise: Floats) -> Floats {
        from_fn(|lane| {
            if one[lane] > other[lane] {
                then[lane]
            } else {
                otherwise[lane]
            }
        })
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
        [value; TILE]
    }

    /// Adds the lanes up by halving.
    #[inline(always)]
    fn total(self, values: Floats) -> f32 {
        let [a, b, c, d] =
            from_fn(|at| (values[at] + values[at + 8]) + (values[at + 4] + values[at + 12]));
        (a + c) + (b + d)
    }

    /// The largest lane.
    #[inline(always)]
    fn largest(self, values: Floats) -> f32 {
        values.into_iter().fold(f32::MIN, f32::max)
    }

    /// Moves each number's lowest bits into its exponent.
    #[inline(always)]
    fn shift_to_exponent(self, values: Floats) -> Floats {
        from_fn(|lane| f32::from_bits(values[lane].to_bits() << 23))
    }

    /// Two to the power of each value, within 4 millionths. No value may be over 127.
    #[inline(always)]
    fn exp2(self, values: Floats) -> Floats {
        // Adding this rounds to a whole number, and leaves its biased exponent in the lowest bits.
        let rounder = self.splat(12_582_912.0 + 127.0);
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
        from_fn(|lane| values[lane] as f32)
    }

    /// Rounds values that fit 32 bits, and saturates them to 16.
    #[inline(always)]
    fn shorts(self, values: Floats) -> Shorts {
        from_fn(|lane| values[lane].round_ties_even() as i16)
    }

    /// Rounds values that fit 16 bits, and pairs them up lane by lane.
    #[inline(always)]
    fn paired_shorts(self, one: Floats, other: Floats) -> [[i16; 2]; TILE] {
        let [one, other] = [self.shorts(one), self.shorts(other)];
        from_fn(|lane| [one[lane], other[lane]])
    }

    #[inline(always)]
    fn add_shorts(self, one: Shorts, other: Shorts) -> Shorts {
        from_fn(|lane| one[lane].wrapping_add(other[lane]))
    }

    #[inline(always)]
    fn sub_shorts(self, one: Shorts, other: Shorts) -> Shorts {
        from_fn(|lane| one[lane].wrapping_sub(other[lane]))
    }

    #[inline(always)]
    fn add_saturating(self, one: Shorts, other: Shorts) -> Shorts {
        from_fn(|lane| one[lane].saturating_add(other[lane]))
    }

    #[inline(always)]
    fn relu_shorts(self, values: Shorts) -> Shorts {
        from_fn(|lane| values[lane].max(0))
    }

    /// Takes the short values as unsigned.
    #[inline(always)]
    fn add_unsigned(self, sums: [i32; TILE], values: Shorts) -> [i32; TILE] {
        from_fn(|lane| sums[lane].wrapping_add(values[lane].cast_unsigned().into()))
    }

    /// The SCReLU activation: clamps each value to 0..=255, squares it, and divides by 16.
    #[inline(always)]
    fn clipped_squares(self, values: Shorts) -> Shorts {
        from_fn(|lane| (i32::from(values[lane].clamp(0, 255)).pow(2) >> 4) as i16)
    }

    #[inline(always)]
    fn add_products(self, sums: Products, one: Shorts, other: Shorts) -> Products {
        let product = |lane: usize| i32::from(one[lane]) * i32::from(other[lane]);
        from_fn(|pair| {
            (sums[pair].wrapping_add(product(2 * pair))).wrapping_add(product(2 * pair + 1))
        })
    }

    #[inline(always)]
    fn total_products(self, sums: Products) -> i32 {
        sums.into_iter().fold(0, i32::wrapping_add)
    }

    /// Multiplies by `factor`, which is in Q15 fixed point, and rounds.
    #[inline(always)]
    fn scale_shorts(self, values: Shorts, factor: i16) -> Shorts {
        from_fn(|lane| ((i32::from(values[lane]) * i32::from(factor) + (1 << 14)) >> 15) as i16)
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
