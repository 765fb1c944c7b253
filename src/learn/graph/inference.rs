//! The network as the search runs it: 16-bit weights and activations, and a residual stream in
//! floating point. A position's points are the batch, and go through a block six at a time.

use super::kernel::{Kernel, Pairs, ROWS, Sums};
use super::topology::{RELATIONS, Topology, scale};
use super::weights::{Entrance, Layer, Layout};
use super::{Observation, Outputs, Weights};
use crate::learn::simd::{Floats, Shorts, Simd, TILE, zeroed};
use crate::platform::cpu::{Avx2, Portable};

/// An activation of 1 is stored as this.
const ONE: f32 = 256.0;
/// An entrance's activations stop here, just short of 16, so that a sum of 16 fits 16 bits.
const MOST_ACTIVE: f32 = 4095.0;
/// A layer's largest weight is stored as this.
const LARGEST_WEIGHT: f32 = 2047.0;

/// A layer in 16 bits.
struct Packed {
    /// Tile after tile of columns.
    pairs: Vec<Pairs>,
    /// The pairs of one tile.
    length: usize,
    /// What turns a sum back into the units of the inputs.
    scale: f32,
}

impl Packed {
    fn new(layer: Layer, weights: &Weights) -> Self {
        let values = &weights.values[layer.range()];
        let scale = values
            .iter()
            .fold(1e-6, |most, value| value.abs().max(most))
            / LARGEST_WEIGHT;
        let weight = |row: usize, column: usize| match column < layer.columns {
            true => (values[row * layer.columns + column] / scale).round() as i16,
            false => 0,
        };
        let length = layer.rows / 2;
        let pairs = |index: usize| {
            let (row, column) = (index % length * 2, index / length * TILE);
            Pairs(std::array::from_fn(|lane| {
                [row, row + 1].map(|row| weight(row, column + lane))
            }))
        };
        Self {
            pairs: (0..layer.columns.div_ceil(TILE) * length)
                .map(pairs)
                .collect(),
            length,
            scale,
        }
    }

    #[inline(always)]
    fn multiply(&self, kernel: impl Kernel, inputs: &[Shorts], tile: usize) -> Sums {
        let weights = &self.pairs[tile * self.length..][..self.length];
        kernel.multiply(inputs.as_flattened().as_chunks().0, weights)
    }
}

pub struct Network {
    weights: Weights,
    layout: Layout,
    /// Each block's local, group and exit layers.
    blocks: Vec<[Packed; 3]>,
    points: Packed,
}

/// One thread's buffers, and the outputs of its last evaluation. Rows are padded to `ROWS`.
#[derive(Clone, Default)]
pub struct Scratch {
    pub outputs: Outputs,
    stream: Vec<Floats>,
    factors: Vec<f32>,
    /// After the last point's row come rows of zeros.
    active: Vec<Shorts>,
    group_sums: Vec<Floats>,
    pooled: Vec<Floats>,
    context: Vec<Floats>,
    /// What each group adds to its points' hidden sums, with the context.
    from_groups: Vec<Floats>,
    gathered: Vec<Shorts>,
    hidden: Vec<Shorts>,
}

/// A ReLU that also stops at `most`.
#[inline(always)]
fn clamped(simd: impl Simd, values: Floats, most: f32) -> Floats {
    simd.min(simd.relu(values), simd.splat(most))
}

#[inline(always)]
fn quantised(simd: impl Simd, values: Floats) -> Shorts {
    simd.shorts(clamped(simd, values, i16::MAX.into()))
}

impl Network {
    pub fn new(weights: Weights) -> Self {
        let (layout, packed) = (weights.shape.layout(), |layer| Packed::new(layer, &weights));
        Self {
            blocks: (layout.blocks.iter())
                .map(|block| [block.local, block.group, block.exit].map(packed))
                .collect(),
            points: packed(layout.points),
            layout,
            weights,
        }
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The multiply-adds of the 16-bit layers in one evaluation, without any padding.
    pub fn multiply_adds(&self, seen: &Observation) -> usize {
        let (block, points) = (self.layout.blocks[0], seen.features.len());
        let each_block = points * (block.local.range().len() + block.exit.range().len())
            + seen.group_sizes.len() * block.group.range().len();
        self.blocks.len() * each_block + points * self.layout.points.range().len()
    }

    /// Fills `scratch.outputs`.
    pub fn evaluate(&self, topology: &Topology, seen: &Observation, scratch: &mut Scratch) {
        match Avx2::detect() {
            Some(kernel) => self.evaluate_with(kernel, topology, seen, scratch),
            None => self.evaluate_with(Portable, topology, seen, scratch),
        }
    }

    pub(super) fn evaluate_with(
        &self,
        kernel: impl Kernel,
        topology: &Topology,
        seen: &Observation,
        scratch: &mut Scratch,
    ) {
        kernel.call(
            #[inline(always)]
            || self.embed(kernel, seen, scratch),
        );
        for (block, layers) in self.layout.blocks.iter().zip(&self.blocks) {
            kernel.call(
                #[inline(always)]
                || self.enter(kernel, block.entrance, seen, scratch),
            );
            kernel.call(
                #[inline(always)]
                || self.hear_groups(kernel, &layers[1], seen, scratch),
            );
            kernel.call(
                #[inline(always)]
                || self.update_points(kernel, layers, topology, seen, scratch),
            );
        }
        kernel.call(
            #[inline(always)]
            || {
                self.enter(kernel, self.layout.head, seen, scratch);
                self.read_out(kernel, seen.features.len(), scratch);
            },
        );
    }

    #[inline(always)]
    fn tiles(&self) -> usize {
        self.weights.shape.channels / TILE
    }

    #[inline(always)]
    fn embed(&self, simd: impl Simd, seen: &Observation, scratch: &mut Scratch) {
        let (tiles, embeddings) = (
            self.tiles(),
            self.layout.embeddings.tiles(&self.weights.values),
        );
        let rows = seen.features.len().next_multiple_of(ROWS);
        zeroed(&mut scratch.stream, rows * tiles);
        zeroed(&mut scratch.active, (rows + 1) * tiles);
        zeroed(&mut scratch.gathered, ROWS * (1 + RELATIONS) * tiles);
        zeroed(&mut scratch.hidden, ROWS * tiles);
        for (row, features) in scratch.stream.chunks_exact_mut(tiles).zip(&seen.features) {
            for (tile, total) in row.iter_mut().enumerate() {
                let mut sums = simd.splat(0.0);
                for &feature in features {
                    sums = simd.add(sums, embeddings[usize::from(feature) * tiles + tile]);
                }
                *total = sums;
            }
        }
    }

    /// Fills `active`, `group_sums` and `context`, all in units of `ONE`.
    #[inline(always)]
    fn enter(
        &self,
        simd: impl Simd,
        entrance: Entrance,
        seen: &Observation,
        scratch: &mut Scratch,
    ) {
        let (tiles, points) = (self.tiles(), seen.groups.len());
        zeroed(
            &mut scratch.group_sums,
            seen.group_sizes.len().next_multiple_of(ROWS) * tiles,
        );
        zeroed(&mut scratch.pooled, 2 * tiles);
        scratch.factors.clear();
        for row in scratch.stream.chunks_exact(tiles).take(points) {
            scratch.factors.push(simd.norm_factor(row) * ONE);
        }
        let (stream, active) = (&scratch.stream[..], &mut scratch.active[..]);
        let group_sums = &mut scratch.group_sums[..];
        for (tile, &bias) in entrance.bias.tiles(&self.weights.values).iter().enumerate() {
            let (bias, mut sum, mut most) =
                (simd.scale(bias, ONE), simd.splat(0.0), simd.splat(0.0));
            for (point, (&factor, &group)) in scratch.factors.iter().zip(&seen.groups).enumerate() {
                let normed = simd.scale(stream[point * tiles + tile], factor);
                let values = clamped(simd, simd.add(normed, bias), MOST_ACTIVE);
                active[point * tiles + tile] = simd.shorts(values);
                let sums = &mut group_sums[usize::from(group) * tiles + tile];
                *sums = simd.add(*sums, values);
                (sum, most) = (simd.add(sum, values), simd.max(most, values));
            }
            scratch.pooled[tile] = simd.scale(sum, 1.0 / points as f32);
            scratch.pooled[tiles + tile] = most;
        }

        zeroed(&mut scratch.context, tiles);
        let weights = entrance.context.tiles(&self.weights.values);
        let (pooled, globals) = weights.split_at(2 * tiles * TILE * tiles);
        for (tile, context) in scratch.context.iter_mut().enumerate() {
            let mut sums = simd.splat(0.0);
            for (index, &input) in scratch.pooled.as_flattened().iter().enumerate() {
                sums = simd.add(sums, simd.scale(pooled[index * tiles + tile], input));
            }
            *context = sums;
        }
        for (input, row) in seen.globals.iter().zip(globals.chunks_exact(tiles)) {
            simd.add_scaled(&mut scratch.context, input * ONE, row);
        }
    }

    /// A group's layer runs once for the group, not for each of its points.
    #[inline(always)]
    fn hear_groups(
        &self,
        simd: impl Kernel,
        layer: &Packed,
        seen: &Observation,
        scratch: &mut Scratch,
    ) {
        let tiles = self.tiles();
        scratch
            .from_groups
            .resize(scratch.group_sums.len(), [0.0; TILE]);
        let batches = (scratch.group_sums.chunks_exact(ROWS * tiles))
            .zip(scratch.from_groups.chunks_exact_mut(ROWS * tiles));
        for ((sums, outputs), sizes) in batches.zip(seen.group_sizes.chunks(ROWS)) {
            for (row, &size) in sizes.iter().enumerate() {
                let scale = scale(size.into());
                for tile in 0..tiles {
                    let at = row * tiles + tile;
                    scratch.hidden[at] = quantised(simd, simd.scale(sums[at], scale));
                }
            }
            for (tile, &context) in scratch.context.iter().enumerate() {
                for (row, &sums) in layer
                    .multiply(simd, &scratch.hidden, tile)
                    .iter()
                    .enumerate()
                {
                    outputs[row * tiles + tile] =
                        simd.add(simd.scale(simd.floats(sums), layer.scale), context);
                }
            }
        }
    }

    #[inline(always)]
    fn update_points(
        &self,
        simd: impl Kernel,
        [local, _, exit]: &[Packed; 3],
        topology: &Topology,
        seen: &Observation,
        scratch: &mut Scratch,
    ) {
        let (tiles, exit_scale) = (self.tiles(), exit.scale / ONE);
        let (gathered, hidden) = (&mut scratch.gathered[..], &mut scratch.hidden[..]);
        let (active, from_groups) = (&scratch.active[..], &scratch.from_groups[..]);
        let batches = (scratch.stream.chunks_exact_mut(ROWS * tiles)).zip(seen.groups.chunks(ROWS));
        for (batch, (stream, groups)) in batches.enumerate() {
            for row in 0..groups.len() {
                let gathered =
                    &mut gathered[row * (1 + RELATIONS) * tiles..][..(1 + RELATIONS) * tiles];
                gather(simd, topology, batch * ROWS + row, active, gathered);
            }
            for tile in 0..tiles {
                let sums = local.multiply(simd, gathered, tile);
                for (row, (&sums, &group)) in sums.iter().zip(groups).enumerate() {
                    let bias = from_groups[usize::from(group) * tiles + tile];
                    let values = simd.add(simd.scale(simd.floats(sums), local.scale), bias);
                    hidden[row * tiles + tile] = quantised(simd, values);
                }
            }
            for tile in 0..tiles {
                for (row, &sums) in exit.multiply(simd, hidden, tile).iter().enumerate() {
                    let values = &mut stream[row * tiles + tile];
                    *values = simd.add(*values, simd.scale(simd.floats(sums), exit_scale));
                }
            }
        }
    }

    #[inline(always)]
    fn read_out(&self, simd: impl Kernel, points: usize, scratch: &mut Scratch) {
        let (outputs, scale) = (&mut scratch.outputs, self.points.scale / ONE);
        outputs.points.clear();
        for batch in scratch.active.chunks_exact(ROWS * self.tiles()) {
            for &sums in &self.points.multiply(simd, batch, 0) {
                let [policy, owner, correction, doubt, ..] = simd.scale(simd.floats(sums), scale);
                outputs.points.push([policy, owner, correction, doubt]);
            }
        }
        outputs.points.truncate(points);
        let rows = self.weights.values[self.layout.board.range()]
            .as_chunks::<2>()
            .0;
        let inputs = scratch.context.as_flattened().iter().zip(rows);
        outputs.board = inputs.fold([0.0; 2], |sums, (input, row)| {
            [0, 1].map(|at| sums[at] + input.max(0.0) / ONE * row[at])
        });
    }
}

/// Fills a point's `row`: its own activations, and the sums of those that it hears.
#[inline(always)]
fn gather(
    simd: impl Simd,
    topology: &Topology,
    point: usize,
    active: &[Shorts],
    row: &mut [Shorts],
) {
    let tiles = row.len() / (1 + RELATIONS);
    for tile in 0..tiles {
        row[tile] = active[point * tiles + tile];
    }
    for (relation, &heard) in topology.heard[point].iter().enumerate() {
        let quads = topology.quads(heard);
        for tile in 0..tiles {
            let (mut sums, of) = ([0; TILE], |from: u16| {
                active[usize::from(from) * tiles + tile]
            });
            for &[a, b, c, d] in quads {
                let four =
                    simd.add_shorts(simd.add_shorts(of(a), of(b)), simd.add_shorts(of(c), of(d)));
                sums = simd.add_shorts(sums, four);
            }
            row[(relation + 1) * tiles + tile] = simd.scale_shorts(sums, heard.fixed_scale);
        }
    }
}
