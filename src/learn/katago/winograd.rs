//! 3x3 convolutions by Winograd's F(4x4, 3x3) (Lavin and Gray, "Fast algorithms for convolutional
//! neural networks", 2016), which needs a quarter of the multiplications.
//!
//! A patch of 6x6 inputs is transformed to 36 places, each place is multiplied by its own matrix, and
//! the results are transformed to 4x4 outputs. The transforms evaluate polynomials at 0, ±1/√2, ±√2 and
//! infinity, which magnifies the errors of rounding less than the usual ±1 and ±2 do.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};
use std::ops::Range;

use anyhow::Result;

use super::pass::Pass;
use super::product::{Packed, Rows, Target, bands};
use super::tensor::Tensor;
use crate::platform::simd::{FloatTile, Floats, MatMul, Simd, accelerated, unrolled};

/// The side of a patch of outputs, and of one of inputs.
const STEP: usize = 4;
const SIDE: usize = 6;
const PLACES: usize = SIDE * SIDE;

#[inline(always)]
fn transform_weights(simd: impl Simd, [first, middle, last]: [Floats; 3]) -> [Floats; SIDE] {
    let inner = simd.scale(simd.add(first, simd.scale(last, 0.5)), -2.0 / 3.0);
    let inner_odd = simd.scale(middle, FRAC_1_SQRT_2 * -2.0 / 3.0);
    let outer = simd.scale(simd.add(first, simd.scale(last, 2.0)), 1.0 / 6.0);
    let outer_odd = simd.scale(middle, SQRT_2 / 6.0);
    [
        first,
        simd.add(inner, inner_odd),
        simd.sub(inner, inner_odd),
        simd.add(outer, outer_odd),
        simd.sub(outer, outer_odd),
        last,
    ]
}

#[inline(always)]
fn transform_inputs(simd: impl Simd, [a, b, c, d, e, f]: [Floats; SIDE]) -> [Floats; SIDE] {
    let inner = simd.sub(e, simd.add(c, c));
    let inner_odd = simd.scale(simd.sub(d, simd.add(b, b)), FRAC_1_SQRT_2);
    let outer = simd.sub(e, simd.scale(c, 0.5));
    let outer_odd = simd.scale(simd.sub(d, simd.scale(b, 0.5)), SQRT_2);
    [
        simd.sub(simd.add(a, e), simd.scale(c, 2.5)),
        simd.add(inner, inner_odd),
        simd.sub(inner, inner_odd),
        simd.add(outer, outer_odd),
        simd.sub(outer, outer_odd),
        simd.sub(simd.add(b, f), simd.scale(d, 2.5)),
    ]
}

#[inline(always)]
fn transform_products(simd: impl Simd, [a, b, c, d, e, f]: [Floats; SIDE]) -> [Floats; STEP] {
    let inner = simd.add(b, c);
    let inner_odd = simd.scale(simd.sub(b, c), FRAC_1_SQRT_2);
    let outer = simd.add(d, e);
    let outer_odd = simd.scale(simd.sub(d, e), SQRT_2);
    [
        simd.add(simd.add(a, inner), outer),
        simd.add(inner_odd, outer_odd),
        simd.add(simd.scale(inner, 0.5), simd.scale(outer, 2.0)),
        simd.add(
            simd.add(f, simd.scale(inner_odd, 0.5)),
            simd.scale(outer_odd, 2.0),
        ),
    ]
}

/// `weights` has the rows of each of the nine offsets in turn.
pub fn pack(weights: &Tensor) -> Result<Packed> {
    let inputs = weights.rows / 9;
    let mut packed = Packed::zeroed(PLACES, inputs, weights.tiles)?;
    let mut places = Tensor::new(inputs, PLACES + 1);
    accelerated!(widest, |simd| for band in bands(weights.tiles) {
        for tile in band.clone() {
            for (input, places) in places.rows_mut().enumerate() {
                let at = |offset: usize| weights.row(offset * inputs + input)[tile].0;
                let mut columns = [[simd.splat(0.0); SIDE]; 3];
                unrolled!(x in [0 1 2] {
                    columns[x] = transform_weights(simd, [at(x), at(3 + x), at(6 + x)]);
                });
                for (y, places) in places.chunks_exact_mut(SIDE).enumerate() {
                    let row =
                        transform_weights(simd, [columns[0][y], columns[1][y], columns[2][y]]);
                    unrolled!(x in [0 1 2 3 4 5] { places[x].0 = row[x] });
                }
            }
            for place in 0..PLACES {
                packed.set(simd, (&band, place, tile), inputs, |row| {
                    places.row(row)[place].0
                });
            }
        }
    });
    Ok(packed)
}

/// How the boards of a batch are cut into patches.
#[derive(Clone, Copy)]
struct Patches {
    width: usize,
    height: usize,
    count: usize,
}

/// The patches of one board.
pub fn patches(width: usize, height: usize) -> usize {
    width.div_ceil(STEP) * height.div_ceil(STEP)
}

impl Patches {
    /// The first row of a patch's board, and the x and y of its top left output.
    #[inline(always)]
    fn corner(self, patch: usize) -> (usize, usize, usize) {
        let across = self.width.div_ceil(STEP);
        let on_board = patches(self.width, self.height);
        let first = patch / on_board * self.width * self.height;
        (
            first,
            patch % across * STEP,
            patch % on_board / across * STEP,
        )
    }

    /// Fills `rows` with the transformed patches, place by place. `work` has a row for each place, and one more.
    #[inline(always)]
    fn gather(self, simd: impl Simd, inputs: &Tensor, work: &mut Tensor, rows: &mut Rows) {
        let tiles = inputs.tiles;
        let (places, zeros) = work.all_mut().split_at_mut(PLACES * tiles);
        zeros.fill(FloatTile::default());
        for patch in 0..self.count {
            let (first, left, top) = self.corner(patch);
            // First each column is transformed, and then each row, in place.
            for x in 0..SIDE {
                let column = (left + x).wrapping_sub(1);
                let mut sources = [&zeros[..tiles]; SIDE];
                unrolled!(y in [0 1 2 3 4 5] {
                    let row = (top + y).wrapping_sub(1);
                    let is_inside = column < self.width && row < self.height;
                    sources[y] = if is_inside { inputs.row(first + row * self.width + column) } else { zeros };
                    sources[y] = &sources[y][..tiles];
                });
                for tile in 0..tiles {
                    let mut values = [simd.splat(0.0); SIDE];
                    unrolled!(y in [0 1 2 3 4 5] { values[y] = sources[y][tile].0 });
                    let values = transform_inputs(simd, values);
                    unrolled!(y in [0 1 2 3 4 5] { places[(y * SIDE + x) * tiles + tile].0 = values[y] });
                }
            }
            for (y, places) in places.chunks_exact_mut(SIDE * tiles).enumerate() {
                for tile in 0..tiles {
                    let mut values = [simd.splat(0.0); SIDE];
                    unrolled!(x in [0 1 2 3 4 5] { values[x] = places[x * tiles + tile].0 });
                    let values = transform_inputs(simd, values);
                    unrolled!(x in [0 1 2 3 4 5] { places[x * tiles + tile].0 = values[x] });
                }
                for (x, values) in places.chunks_exact(tiles).enumerate() {
                    rows.set(simd, (y * SIDE + x) * self.count + patch, values, 1.0);
                }
            }
        }
    }

    /// Transforms the `products` of a band, which have a row for each patch, into its `outputs`.
    #[inline(always)]
    fn scatter(
        self,
        simd: impl Simd,
        products: &Tensor,
        band: Range<usize>,
        outputs: &mut Tensor,
        adds: bool,
    ) {
        for patch in 0..self.count {
            let (first, left, top) = self.corner(patch);
            let products = products.row(patch);
            for (offset, tile) in band.clone().enumerate() {
                let mut columns = [[simd.splat(0.0); STEP]; SIDE];
                unrolled!(x in [0 1 2 3 4 5] {
                    let mut values = [simd.splat(0.0); SIDE];
                    unrolled!(y in [0 1 2 3 4 5] { values[y] = products[(y * SIDE + x) * band.len() + offset].0 });
                    columns[x] = transform_products(simd, values);
                });
                unrolled!(y in [0 1 2 3] {
                    if top + y < self.height {
                        let mut values = [simd.splat(0.0); SIDE];
                        unrolled!(x in [0 1 2 3 4 5] { values[x] = columns[x][y] });
                        let values = transform_products(simd, values);
                        let point = first + (top + y) * self.width + left;
                        unrolled!(x in [0 1 2 3] {
                            if left + x < self.width {
                                let output = &mut outputs.row_mut(point + x)[tile].0;
                                *output = if adds { simd.add(*output, values[x]) } else { values[x] };
                            }
                        });
                    }
                });
            }
        }
    }
}

/// Writes the convolution of `inputs` to `outputs`, or `adds` it.
pub fn convolve<K: MatMul>(
    pass: &mut Pass<'_, K>,
    weights: &Packed,
    inputs: &Tensor,
    outputs: &mut Tensor,
    adds: bool,
) {
    let simd = pass.simd;
    let count = pass.boards * patches(pass.width, pass.height);
    let patches = Patches {
        width: pass.width,
        height: pass.height,
        count,
    };
    let mut work = pass.take(PLACES + 1, inputs.tiles);
    let rows = &mut pass.scratch.rows;
    rows.reshape(PLACES * count, inputs.tiles);
    accelerated!(simd, || patches.gather(simd, inputs, &mut work, rows));
    // One band at a time, so that its products are still in the cache when they are transformed.
    for band in bands(weights.tiles) {
        // An odd stride spreads the rows over the cache's sets.
        let stride = PLACES * band.len() + 1;
        work.reshape(count, stride);
        for place in 0..PLACES {
            let target = Target {
                tiles: &mut work.all_mut()[place * band.len()..],
                stride,
                adds: false,
            };
            let panel = weights.panel(&band, place);
            panel.multiply(simd, rows, place * count..(place + 1) * count, target);
        }
        accelerated!(simd, || patches.scatter(simd, &work, band, outputs, adds));
    }
    pass.give_back(work);
}
