//! Products of matrices in 16 bits.
//!
//! Each row of inputs and each column of weights is scaled to the same Euclidean length. That keeps
//! every value within 16 bits, and by the Cauchy-Schwarz inequality no sum can overflow 32.

use std::ops::Range;

use anyhow::Result;

use super::tensor::Tensor;
use crate::platform::memory::{Pages, pages, prefetch};
use crate::platform::simd::{
    FloatTile, Floats, MatMul, Pairs, ROWS, Shorts, Simd, TILE, WIDEST_BAND, accelerated, unrolled,
};

/// The length of a quantised row or column. Its square is under half of what 32 bits hold.
const LENGTH: f32 = 32_000.0;
/// Keeps a row of zeros from being divided by zero.
const TINY: f32 = 1e-30;
/// The rows are taken five or six at a time, which suits the 25 Winograd tiles of 19x19.
const FEWER_ROWS: usize = ROWS - 1;

/// Inputs in 16 bits.
#[derive(Default)]
pub struct Rows {
    tiles: usize,
    values: Vec<Shorts>,
    /// What 1 stands for in each row.
    scales: Vec<f32>,
    /// Whether any row was too large even for floats.
    pub has_overflowed: bool,
}

impl Rows {
    /// The values are left as they happen to be.
    pub fn reshape(&mut self, rows: usize, tiles: usize) {
        self.tiles = tiles;
        // A product may read a few rows past the last.
        let rows = rows + FEWER_ROWS;
        if self.values.len() < rows * tiles {
            self.values.resize(rows * tiles, [0; TILE]);
        }
        if self.scales.len() < rows {
            self.scales.resize(rows, 0.0);
        }
    }

    /// Sets a row to `factor` × `values`.
    #[inline(always)]
    pub fn set(&mut self, simd: impl Simd, row: usize, values: &[FloatTile], factor: f32) {
        let length = (simd.dot(values, values) + TINY).sqrt();
        self.has_overflowed |= !length.is_finite();
        self.scales[row] = length * (factor / LENGTH);
        let stretch = simd.splat(LENGTH / length);
        let shorts = &mut self.values[row * self.tiles..][..values.len()];
        for (shorts, values) in shorts.iter_mut().zip(values) {
            *shorts = simd.shorts(simd.mul(values.0, stretch));
        }
    }
}

/// Up to `WIDEST_BAND` tiles of columns of weights, in 16 bits.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    /// One tile after another.
    pub pairs: &'a [Pairs],
    /// What 1 stands for in each column.
    pub scales: &'a [FloatTile],
}

/// Where a product goes.
pub struct Target<'a> {
    /// From the first tile of the first row on.
    pub tiles: &'a mut [FloatTile],
    /// The tiles from one row to the next.
    pub stride: usize,
    /// Whether the product is added to what is there.
    pub adds: bool,
}

/// Splits so many tiles into panels of nearly equal width.
pub fn bands(tiles: usize) -> impl Iterator<Item = Range<usize>> {
    let width = tiles.div_ceil(tiles.div_ceil(WIDEST_BAND));
    (0..tiles)
        .step_by(width)
        .map(move |first| first..tiles.min(first + width))
}

/// Quantises one tile of columns into `pairs`, and gives its scales. Zeros follow the `rows`.
#[inline(always)]
pub fn pack(
    simd: impl Simd,
    rows: usize,
    row: impl Fn(usize) -> Floats,
    pairs: &mut [Pairs],
) -> FloatTile {
    let mut squares = simd.splat(TINY);
    for number in 0..rows {
        let values = row(number);
        squares = simd.add(squares, simd.mul(values, values));
    }
    let lengths = simd.sqrt(squares);
    let stretch = simd.div(simd.splat(LENGTH), lengths);
    for (number, pair) in pairs.iter_mut().enumerate() {
        let mut both = [simd.splat(0.0); 2];
        unrolled!(half in [0 1] {
            if 2 * number + half < rows {
                both[half] = simd.mul(row(2 * number + half), stretch);
            }
        });
        pair.0 = simd.paired_shorts(both[0], both[1]);
    }
    FloatTile(simd.scale(lengths, 1.0 / LENGTH))
}

impl Panel<'_> {
    /// Multiplies some `rows` of `inputs` by these weights.
    pub fn multiply<K: MatMul>(
        self,
        simd: K,
        inputs: &Rows,
        rows: Range<usize>,
        target: Target<'_>,
    ) {
        match self.scales.len() {
            4 if K::TAKES_BANDS => accelerated!(simd, move || self
                .by_blocks::<4>(simd, inputs, rows, target)),
            3 if K::TAKES_BANDS => accelerated!(simd, move || self
                .by_blocks::<3>(simd, inputs, rows, target)),
            2 if K::TAKES_BANDS => accelerated!(simd, move || self
                .by_blocks::<2>(simd, inputs, rows, target)),
            tiles => {
                for (tile, pairs) in self
                    .pairs
                    .chunks_exact(self.pairs.len() / tiles)
                    .enumerate()
                {
                    let panel = Panel {
                        pairs,
                        scales: &self.scales[tile..=tile],
                    };
                    let rows = rows.clone();
                    let target = Target {
                        tiles: &mut target.tiles[tile..],
                        ..target
                    };
                    accelerated!(simd, move || panel
                        .by_blocks::<1>(simd, inputs, rows, target));
                }
            }
        }
    }

    #[inline(always)]
    fn by_blocks<const TILES: usize>(
        self,
        simd: impl MatMul,
        inputs: &Rows,
        mut rows: Range<usize>,
        mut target: Target<'_>,
    ) {
        // A large network streams from memory, so each block fetches a part of the next panel.
        let mut ahead = self.pairs.as_ptr_range().end;
        let mut blocks = rows.len().div_ceil(ROWS);
        let mut fetched = 0;
        while blocks > 0 {
            let height = match rows.len() > FEWER_ROWS * blocks {
                true => self.block::<ROWS, TILES>(simd, inputs, &rows, &mut target, ahead),
                false => self.block::<FEWER_ROWS, TILES>(simd, inputs, &rows, &mut target, ahead),
            };
            let done = (height * target.stride).min(target.tiles.len());
            target.tiles = &mut std::mem::take(&mut target.tiles)[done..];
            rows.start += height;
            blocks -= 1;
            fetched += 1;
            if fetched < TILES {
                ahead = ahead.wrapping_add(self.pairs.len() / TILES);
            }
        }
    }

    /// Multiplies the first `HEIGHT` of the `rows`, and gives that number.
    #[inline(always)]
    fn block<const HEIGHT: usize, const TILES: usize>(
        self,
        simd: impl MatMul,
        inputs: &Rows,
        rows: &Range<usize>,
        target: &mut Target<'_>,
        ahead: *const Pairs,
    ) -> usize {
        let values = inputs.values[rows.start * inputs.tiles..].as_flattened();
        let fetch = |pair: usize| prefetch(ahead.wrapping_add(pair));
        let sums = simd.multiply::<HEIGHT, TILES>(values.as_chunks().0, self.pairs, fetch);
        let scales = &self.scales[..TILES];
        unrolled!(row in ROWS {
            if row < HEIGHT && row < rows.len() {
                let scale = simd.splat(inputs.scales[rows.start + row]);
                let out = &mut target.tiles[row * target.stride..][..TILES];
                unrolled!(tile in WIDEST_BAND {
                    if tile < TILES {
                        let product = simd.mul(simd.floats(sums[tile][row]), simd.mul(scale, scales[tile].0));
                        out[tile].0 = if target.adds { simd.add(out[tile].0, product) } else { product };
                    }
                });
            }
        });
        HEIGHT
    }
}

/// The weights of a layer: one matrix, or one for each place of a Winograd tile. They lie in the
/// order of their use: band by band, and in a band place by place.
pub struct Packed {
    pub tiles: usize,
    places: usize,
    /// The pairs of one tile.
    length: usize,
    pairs: Pages,
    scales: Vec<FloatTile>,
}

impl Packed {
    pub fn zeroed(places: usize, inputs: usize, tiles: usize) -> Result<Self> {
        let length = inputs.next_multiple_of(TILE) / 2;
        Ok(Self {
            tiles,
            places,
            length,
            pairs: pages(places * tiles * length * size_of::<Pairs>())?,
            scales: vec![FloatTile::default(); places * tiles],
        })
    }

    pub fn of(weights: &Tensor) -> Result<Self> {
        let mut packed = Self::zeroed(1, weights.rows, weights.tiles)?;
        accelerated!(widest, |simd| for band in bands(weights.tiles) {
            for tile in band.clone() {
                packed.set(simd, (&band, 0, tile), weights.rows, |row| {
                    weights.row(row)[tile].0
                });
            }
        });
        Ok(packed)
    }

    #[inline(always)]
    fn first_tile(&self, band: &Range<usize>, place: usize) -> usize {
        band.start * self.places + place * band.len()
    }

    #[inline(always)]
    pub fn set(
        &mut self,
        simd: impl Simd,
        (band, place, tile): (&Range<usize>, usize, usize),
        rows: usize,
        row: impl Fn(usize) -> Floats,
    ) {
        let number = self.first_tile(band, place) + tile - band.start;
        let pairs = &mut bytemuck::cast_slice_mut(&mut self.pairs)[number * self.length..];
        self.scales[number] = pack(simd, rows, row, &mut pairs[..self.length]);
    }

    pub fn panel(&self, band: &Range<usize>, place: usize) -> Panel<'_> {
        let first = self.first_tile(band, place);
        let pairs: &[Pairs] = bytemuck::cast_slice(&self.pairs);
        Panel {
            pairs: &pairs[first * self.length..][..band.len() * self.length],
            scales: &self.scales[first..][..band.len()],
        }
    }
}
