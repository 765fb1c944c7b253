//! Operations on one tile that the tables and the network share.

use crate::platform::simd::{FloatTile, Floats, ShortTile, Simd};

/// The SCReLU of hidden sums, and its derivative.
#[inline(always)]
pub fn screlu(simd: impl Simd, sums: Floats) -> (Floats, Floats) {
    let zero = simd.splat(0.0);
    let one = simd.splat(1.0);
    let clipped = simd.min(simd.relu(sums), one);
    let slope = simd.if_greater(one, sums, simd.add(clipped, clipped), zero);
    (simd.mul(clipped, clipped), slope)
}

/// Rounds to fixed point, in which a weight of 1 becomes `one`.
pub fn quantised(tile: &FloatTile, one: f32) -> ShortTile {
    // Several times as fast as `round`, which is a library call on the baseline CPU.
    ShortTile(
        tile.0
            .map(|value| (value * one + 0.5_f32.copysign(value)) as i16),
    )
}

pub fn dequantised(tile: &ShortTile, one: f32) -> FloatTile {
    FloatTile(tile.0.map(|value| f32::from(value) / one))
}
