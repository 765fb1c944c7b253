//! The network as the search runs it: 16-bit weights and activations, and a residual stream in
//! floating point. A position's points are the batch, and go through a block six at a time.

use super::kernel::{Kernel, Pairs, ROWS, Sums};
use super::matrix::{Floats, TILE, add_scaled, lanes, norm_factor, zeroed};
use super::topology::{RELATIONS, Topology, scale};
use super::weights::{Entrance, Layer, Layout};
use super::{Observation, Outputs, Weights};
use crate::platform::cpu::{Avx2, Portable};

/// An activation of 1 is stored as this.
const ONE: f32 = 256.0;
/// An entrance's activations stop here, just short of 16, so that a sum of 16 fits 16 bits.
const MOST_ACTIVE: f32 = 4095.0;
/// A layer's largest weight is stored as this.
const LARGEST_WEIGHT: f32 = 2047.0;

type Shorts = [i16; TILE];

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
            Pairs(lanes!(
                |lane| [row, row + 1].map(|row| weight(row, column + lane))
            ))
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

/// Rounds a value from 0 to `most` after clamping it, without the checks of `as`.
#[inline(always)]
fn quantised(value: f32, most: f32) -> i16 {
    // Adding 2²³ pushes the fraction out of the mantissa.
    (clamped(value, most) + 8_388_608.0).to_bits() as i16
}

/// Written so that each bound is one instruction.
#[inline(always)]
fn clamped(value: f32, most: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < most { value } else { most }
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
            || self.embed(seen, scratch),
        );
        for (block, layers) in self.layout.blocks.iter().zip(&self.blocks) {
            kernel.call(
                #[inline(always)]
                || self.enter(block.entrance, seen, scratch),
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
                self.enter(self.layout.head, seen, scratch);
                self.read_out(kernel, seen.features.len(), scratch);
            },
        );
    }

    #[inline(always)]
    fn tiles(&self) -> usize {
        self.weights.shape.channels / TILE
    }

    #[inline(always)]
    fn embed(&self, seen: &Observation, scratch: &mut Scratch) {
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
                let mut sums = *total;
                for &feature in features {
                    let embedding = &embeddings[usize::from(feature) * tiles + tile];
                    sums = lanes!(|lane| sums[lane] + embedding[lane]);
                }
                *total = sums;
            }
        }
    }

    /// Fills `active`, `group_sums` and `context`, all in units of `ONE`.
    #[inline(always)]
    fn enter(&self, entrance: Entrance, seen: &Observation, scratch: &mut Scratch) {
        let (tiles, bias) = (self.tiles(), entrance.bias.tiles(&self.weights.values));
        let groups = seen.group_sizes.len();
        zeroed(
            &mut scratch.group_sums,
            groups.next_multiple_of(ROWS) * tiles,
        );
        let rows = (scratch.stream.chunks_exact(tiles)).zip(scratch.active.chunks_exact_mut(tiles));
        for ((row, active), &group) in rows.zip(&seen.groups) {
            let factor = norm_factor(row);
            let sums = &mut scratch.group_sums[usize::from(group) * tiles..][..tiles];
            for (((row, bias), active), sums) in row.iter().zip(bias).zip(active).zip(sums) {
                let values: Floats =
                    lanes!(|lane| clamped((row[lane] * factor + bias[lane]) * ONE, MOST_ACTIVE));
                *sums = lanes!(|lane| sums[lane] + values[lane]);
                *active = lanes!(|lane| (values[lane] + 8_388_608.0).to_bits() as i16);
            }
        }

        zeroed(&mut scratch.pooled, 2 * tiles);
        let (mean, most) = scratch.pooled.split_at_mut(tiles);
        for sums in scratch.group_sums.chunks_exact(tiles) {
            add_scaled(mean, 1.0 / seen.groups.len() as f32, sums);
        }
        for (tile, most) in most.iter_mut().enumerate() {
            let mut highest: Shorts = [0; TILE];
            for row in scratch.active.chunks_exact(tiles) {
                let row = &row[tile];
                highest = lanes!(|lane| highest[lane].max(row[lane]));
            }
            *most = lanes!(|lane| highest[lane].into());
        }
        zeroed(&mut scratch.context, tiles);
        let weights = entrance.context.tiles(&self.weights.values);
        let (pooled, globals) = weights.split_at(2 * tiles * TILE * tiles);
        for (tile, context) in scratch.context.iter_mut().enumerate() {
            let mut sums = *context;
            for (input, row) in
                (scratch.pooled.as_flattened().iter()).zip(pooled.chunks_exact(tiles))
            {
                let row = &row[tile];
                sums = lanes!(|lane| sums[lane] + input * row[lane]);
            }
            *context = sums;
        }
        for (input, row) in seen.globals.iter().zip(globals.chunks_exact(tiles)) {
            add_scaled(&mut scratch.context, input * ONE, row);
        }
    }

    /// A group's layer runs once for the group, not for each of its points.
    #[inline(always)]
    fn hear_groups(
        &self,
        kernel: impl Kernel,
        layer: &Packed,
        seen: &Observation,
        scratch: &mut Scratch,
    ) {
        let tiles = self.tiles();
        zeroed(&mut scratch.from_groups, scratch.group_sums.len());
        let batches = (scratch.group_sums.chunks_exact(ROWS * tiles))
            .zip(scratch.from_groups.chunks_exact_mut(ROWS * tiles));
        for ((sums, outputs), sizes) in batches.zip(seen.group_sizes.chunks(ROWS)) {
            let rows = (sums.chunks_exact(tiles)).zip(scratch.hidden.chunks_exact_mut(tiles));
            for ((sums, inputs), &size) in rows.zip(sizes) {
                let scale = scale(size.into());
                for (sums, inputs) in sums.iter().zip(inputs) {
                    *inputs = lanes!(|lane| quantised(sums[lane] * scale, i16::MAX.into()));
                }
            }
            for (tile, context) in scratch.context.iter().enumerate() {
                for (row, sums) in layer
                    .multiply(kernel, &scratch.hidden, tile)
                    .iter()
                    .enumerate()
                {
                    outputs[row * tiles + tile] =
                        lanes!(|lane| sums[lane] as f32 * layer.scale + context[lane]);
                }
            }
        }
    }

    #[inline(always)]
    fn update_points(
        &self,
        kernel: impl Kernel,
        [local, _, exit]: &[Packed; 3],
        topology: &Topology,
        seen: &Observation,
        scratch: &mut Scratch,
    ) {
        let tiles = self.tiles();
        let batches = (scratch.stream.chunks_exact_mut(ROWS * tiles)).zip(seen.groups.chunks(ROWS));
        for (batch, (stream, groups)) in batches.enumerate() {
            gather(
                topology,
                batch * ROWS,
                tiles,
                &scratch.active,
                &mut scratch.gathered,
            );
            for tile in 0..tiles {
                let sums = local.multiply(kernel, &scratch.gathered, tile);
                for (row, (sums, &group)) in sums.iter().zip(groups).enumerate() {
                    let bias = &scratch.from_groups[usize::from(group) * tiles + tile];
                    scratch.hidden[row * tiles + tile] = lanes!(|lane| {
                        quantised(
                            sums[lane] as f32 * local.scale + bias[lane],
                            i16::MAX.into(),
                        )
                    });
                }
            }
            let scale = exit.scale / ONE;
            for tile in 0..tiles {
                for (row, sums) in exit
                    .multiply(kernel, &scratch.hidden, tile)
                    .iter()
                    .enumerate()
                {
                    let values = &mut stream[row * tiles + tile];
                    *values = lanes!(|lane| values[lane] + sums[lane] as f32 * scale);
                }
            }
        }
    }

    #[inline(always)]
    fn read_out(&self, kernel: impl Kernel, points: usize, scratch: &mut Scratch) {
        let (outputs, scale) = (&mut scratch.outputs, self.points.scale / ONE);
        outputs.points.clear();
        for batch in scratch.active.chunks_exact(ROWS * self.tiles()) {
            let sums = self.points.multiply(kernel, batch, 0);
            (outputs.points)
                .extend(sums.map(|sums| [0, 1, 2, 3].map(|at| sums[at] as f32 * scale)));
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

/// Fills a row of `gathered` for each point from `first` on: its own activations, and the sums of
/// those that it hears.
#[inline(always)]
fn gather(
    topology: &Topology,
    first: usize,
    tiles: usize,
    active: &[Shorts],
    gathered: &mut [Shorts],
) {
    let rows = gathered.chunks_exact_mut((1 + RELATIONS) * tiles);
    for ((point, row), relations) in (first..).zip(rows).zip(&topology.heard[first..]) {
        for tile in 0..tiles {
            row[tile] = active[point * tiles + tile];
            for (relation, &heard) in (1..).zip(relations) {
                let mut sums = [0_u16; TILE];
                for quad in topology.quads(heard) {
                    for &from in quad {
                        let terms = &active[usize::from(from) * tiles + tile];
                        sums = lanes!(|lane| sums[lane].wrapping_add(terms[lane] as u16));
                    }
                }
                let scale = u32::from(heard.fixed_scale);
                row[relation * tiles + tile] =
                    lanes!(|lane| ((u32::from(sums[lane]) * scale) >> 16) as i16);
            }
        }
    }
}
