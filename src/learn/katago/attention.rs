//! Attention between all points (Vaswani and others, 2017), where several heads may share their keys
//! and values, with rotary position embeddings (RoPE; Su and others, 2021) in two dimensions.

use std::f32::consts::LOG2_E;

use anyhow::{Result, ensure};

use super::file::File;
use super::layers::{Layer, Matrix};
use super::network::LONGEST_SIDE;
use super::norm::Norm;
use super::pass::{Pass, Scratch};
use super::product::{Panel, Rows, Target, bands, pack};
use super::tensor::{Places, Tensor, padded_groups};
use crate::platform::simd::{FloatTile, MatMul, Pairs, ROWS, Simd, TILE, accelerated};

const MOST_HEADS: usize = 256;
/// The queries that are answered together. Their scores stay in the first-level cache.
const QUERIES: usize = 2 * ROWS;

pub struct Attention {
    /// Gives all queries, then all keys, and then all values. In a query or a key the even channels
    /// come first and the odd ones second, so that RoPE turns whole tiles.
    projection: Layer,
    heads: usize,
    key_heads: usize,
    key_tiles: usize,
    value_tiles: usize,
    /// Turns a query times a key into an exponent of 2.
    sharpness: f32,
    /// For each head of keys, axis and coordinate: the cosines and then the sines of its angles.
    turns: Option<Tensor>,
}

/// The places of the channels of so many heads, the even ones of each before its odd ones.
fn evens_first(heads: usize, channels: usize) -> Places {
    let half = channels.div_ceil(2).next_multiple_of(TILE);
    let place = |at: usize| {
        let channel = at % half * 2 + at / half % 2;
        (channel < channels).then_some(at / (2 * half) * channels + channel)
    };
    (0..heads * 2 * half).map(place).collect()
}

/// For each head and each pair of channels, the angle of a step along x and along y.
fn read_frequencies(
    file: &mut File<'_>,
    heads: usize,
    pairs: usize,
    are_learned: bool,
) -> Result<Vec<[f32; 2]>> {
    file.name()?;
    if are_learned {
        file.number("the number of heads", heads..=heads)?;
        file.expect_channels(pairs)?;
        file.number("the number of axes", 2..=2)?;
        return Ok(file.floats(heads * pairs * 2)?.as_chunks().0.to_vec());
    }
    let base = file.positive()?;
    let frequency = |pair: usize| libm::powf(base, -2.0 * pair as f32 / pairs as f32);
    let of_pair = |pair: usize| match pair.checked_sub(pairs / 2) {
        Some(pair) => [frequency(pair), 0.0],
        None => [0.0, frequency(pair)],
    };
    Ok((0..heads * pairs).map(|at| of_pair(at % pairs)).collect())
}

fn turns(frequencies: &[[f32; 2]], pairs: usize) -> Tensor {
    let mut values = Vec::new();
    for head in frequencies.chunks_exact(pairs) {
        for (axis, steps) in (0..2 * LONGEST_SIDE).map(|at| (at / LONGEST_SIDE, at % LONGEST_SIDE))
        {
            for function in [libm::cosf, libm::sinf] {
                values.extend(head.iter().map(|pair| function(pair[axis] * steps as f32)));
            }
        }
    }
    Tensor::of(&values, 2 * pairs).with_columns(&padded_groups(2, pairs))
}

impl Attention {
    /// Gives the block's norm and its last layer too.
    pub fn read(file: &mut File<'_>, channels: usize) -> Result<(Norm, Self, Layer)> {
        let heads = file.number("the number of heads", 1..=MOST_HEADS)?;
        let key_heads = file.number("the number of heads of keys", 1..=heads)?;
        ensure!(
            heads % key_heads == 0,
            "the heads cannot share the keys evenly"
        );
        let key_channels = file.channels()?;
        let value_channels = file.channels()?;
        let has_rope = file.flag()?;
        let is_learned = file.flag()?;
        ensure!(
            !has_rope || key_channels % 2 == 0,
            "RoPE needs pairs of channels"
        );
        let norm = Norm::read_for_transformer(file, channels)?;
        let mut projection = |outputs: usize, places: fn(usize, usize) -> Places, heads: usize| {
            let matrix = Matrix::read(file, channels, Some(heads * outputs))?;
            anyhow::Ok(matrix.weights.with_columns(&places(heads, outputs)))
        };
        let queries = projection(key_channels, evens_first, heads)?;
        let keys = projection(key_channels, evens_first, key_heads)?;
        let values = projection(value_channels, padded_groups, key_heads)?;
        let exit = Matrix::read(file, heads * value_channels, Some(channels))?.weights;
        let exit = Layer::dense(&exit.with_rows(&padded_groups(heads, value_channels)))?;
        let pairs = key_channels / 2;
        let frequencies = has_rope.then(|| read_frequencies(file, key_heads, pairs, is_learned));
        let attention = Self {
            projection: Layer::dense(&queries.beside(&keys).beside(&values))?,
            heads,
            key_heads,
            key_tiles: keys.tiles / key_heads,
            value_tiles: values.tiles / key_heads,
            sharpness: LOG2_E / (key_channels as f32).sqrt(),
            turns: (frequencies.transpose()?).map(|frequencies| turns(&frequencies, pairs)),
        };
        Ok((norm, attention, exit))
    }

    pub fn apply<K: MatMul>(&self, pass: &mut Pass<'_, K>, norm: &Norm, trunk: &Tensor) -> Tensor {
        let simd = pass.simd;
        let points = pass.points();
        let mut projected = self.projection.apply(pass, Some(norm), trunk);
        if let Some(turns) = &self.turns {
            let size = (pass.width, pass.height);
            accelerated!(simd, || self.rotate(simd, turns, size, &mut projected));
        }
        let mut answers = pass.take(trunk.rows, self.heads * self.value_tiles);
        let mut work = pass.take(0, 0);
        let group = self.heads / self.key_heads;
        for first in (0..trunk.rows).step_by(points) {
            let board = Board {
                projected: &projected,
                first,
                points,
            };
            for head in 0..self.heads {
                if head % group == 0 {
                    accelerated!(simd, || self.pack_head(
                        simd,
                        board,
                        head / group,
                        &mut work,
                        pass.scratch
                    ));
                }
                self.answer(simd, board, head, &mut work, pass.scratch, &mut answers);
            }
        }
        pass.give_back(work);
        pass.give_back(projected);
        answers
    }

    /// Turns each pair of channels of the queries and the keys by an angle that depends on the point.
    #[inline(always)]
    fn rotate(
        &self,
        simd: impl Simd,
        turns: &Tensor,
        (width, height): (usize, usize),
        projected: &mut Tensor,
    ) {
        let half = self.key_tiles / 2;
        let group = self.heads / self.key_heads;
        for (point, row) in projected.rows_mut().enumerate() {
            let (queries, keys) = row.split_at_mut(self.heads * self.key_tiles);
            let queries = queries.chunks_exact_mut(group * self.key_tiles);
            for (head, (queries, key)) in queries
                .zip(keys.chunks_exact_mut(self.key_tiles))
                .enumerate()
            {
                let along_x = turns.row(2 * head * LONGEST_SIDE + point % width);
                let along_y = turns.row((2 * head + 1) * LONGEST_SIDE + point / width % height);
                for tile in 0..half {
                    let turn = [along_x[tile], along_x[half + tile]];
                    let turn = rotated(simd, turn, [along_y[tile], along_y[half + tile]]);
                    for head in queries.chunks_exact_mut(self.key_tiles).chain([&mut *key]) {
                        [head[tile], head[half + tile]] =
                            rotated(simd, [head[tile], head[half + tile]], turn);
                    }
                }
            }
        }
    }

    /// Quantises a head's keys, with a column for each point, and then its values, with a row for each.
    #[inline(always)]
    fn pack_head(
        &self,
        simd: impl Simd,
        board: Board<'_>,
        head: usize,
        work: &mut Tensor,
        scratch: &mut Scratch,
    ) {
        let key_channels = self.key_tiles * TILE;
        let point_tiles = board.points.div_ceil(TILE);
        let key_pairs = point_tiles * key_channels / 2;
        let value_length = point_tiles * TILE / 2;
        (scratch.pairs).resize(
            key_pairs + self.value_tiles * value_length,
            Pairs([[0; 2]; TILE]),
        );
        let (keys, values) = scratch.pairs.split_at_mut(key_pairs);
        scratch.scales.clear();

        work.reshape(key_channels, 1);
        let transposed = work.all_mut();
        let first_tile = (self.heads + head) * self.key_tiles;
        for (tile, pairs) in keys.chunks_exact_mut(key_channels / 2).enumerate() {
            for lane in 0..TILE {
                // The last key is repeated to fill its tile, which leaves the highest score as it is.
                let key = &board.row((tile * TILE + lane).min(board.points - 1))[first_tile..];
                for (rows, key) in transposed.as_chunks_mut::<TILE>().0.iter_mut().zip(key) {
                    for (row, &value) in rows.iter_mut().zip(&key.0) {
                        row.0[lane] = value;
                    }
                }
            }
            (scratch.scales).push(pack(simd, key_channels, |row| transposed[row].0, pairs));
        }
        let first_tile = (self.heads + self.key_heads) * self.key_tiles + head * self.value_tiles;
        for (tile, pairs) in (first_tile..).zip(values.chunks_exact_mut(value_length)) {
            (scratch.scales).push(pack(
                simd,
                board.points,
                |point| board.row(point)[tile].0,
                pairs,
            ));
        }
    }

    /// Writes a head's answers, from the keys and values that `pack_head` left in `scratch`.
    fn answer<K: MatMul>(
        &self,
        simd: K,
        board: Board<'_>,
        head: usize,
        scores: &mut Tensor,
        scratch: &mut Scratch,
        answers: &mut Tensor,
    ) {
        let point_tiles = board.points.div_ceil(TILE);
        let (keys, values) = scratch
            .pairs
            .split_at(point_tiles * self.key_tiles * TILE / 2);
        let (key_scales, value_scales) = scratch.scales.split_at(point_tiles);
        let rows = &mut scratch.rows;
        for first in (0..board.points).step_by(QUERIES) {
            let count = QUERIES.min(board.points - first);
            rows.reshape(count, self.key_tiles);
            accelerated!(simd, || for row in 0..count {
                let query = &board.row(first + row)[head * self.key_tiles..][..self.key_tiles];
                rows.set(simd, row, query, self.sharpness);
            });
            scores.reshape(count, point_tiles);
            multiply(
                simd,
                (keys, key_scales),
                (rows, count),
                scores.all_mut(),
                point_tiles,
            );
            rows.reshape(count, point_tiles);
            accelerated!(simd, || softmax(simd, board.points, scores, rows));
            let stride = answers.tiles;
            let start = (board.first + first) * stride + head * self.value_tiles;
            multiply(
                simd,
                (values, value_scales),
                (rows, count),
                &mut answers.all_mut()[start..],
                stride,
            );
        }
    }
}

/// One board's part of the projections.
#[derive(Clone, Copy)]
struct Board<'a> {
    projected: &'a Tensor,
    first: usize,
    points: usize,
}

impl<'a> Board<'a> {
    #[inline(always)]
    fn row(self, point: usize) -> &'a [FloatTile] {
        self.projected.row(self.first + point)
    }
}

/// The product of two complex numbers.
#[inline(always)]
fn rotated(simd: impl Simd, [x, y]: [FloatTile; 2], [cos, sin]: [FloatTile; 2]) -> [FloatTile; 2] {
    [
        FloatTile(simd.sub(simd.mul(x.0, cos.0), simd.mul(y.0, sin.0))),
        FloatTile(simd.add(simd.mul(x.0, sin.0), simd.mul(y.0, cos.0))),
    ]
}

fn multiply(
    simd: impl MatMul,
    (pairs, scales): (&[Pairs], &[FloatTile]),
    (rows, count): (&Rows, usize),
    outputs: &mut [FloatTile],
    stride: usize,
) {
    let length = pairs.len() / scales.len();
    for band in bands(scales.len()) {
        let target = Target {
            tiles: &mut outputs[band.start..],
            stride,
            adds: false,
        };
        let panel = Panel {
            pairs: &pairs[band.start * length..band.end * length],
            scales: &scales[band],
        };
        panel.multiply(simd, rows, 0..count, target);
    }
}

/// Turns each row of `scores`, which are exponents of 2, into the points' shares of the attention.
#[inline(always)]
fn softmax(simd: impl Simd, points: usize, scores: &mut Tensor, shares: &mut Rows) {
    let last = scores.tiles - 1;
    let is_point = std::array::from_fn(|lane| f32::from(last * TILE + lane < points));
    for (number, row) in scores.rows_mut().enumerate() {
        let mut tops = row[0].0;
        for tile in &*row {
            tops = simd.max(tops, tile.0);
        }
        let top = simd.splat(simd.largest(tops));
        row[last].0 = simd.mul(simd.exp2(simd.sub(row[last].0, top)), is_point);
        let mut sums = row[last].0;
        for tile in &mut row[..last] {
            tile.0 = simd.exp2(simd.sub(tile.0, top));
            sums = simd.add(sums, tile.0);
        }
        shares.set(simd, number, row, 1.0 / simd.total(sums));
    }
}
