//! The network as the search runs it: 16-bit weights and activations, and a residual stream in
//! floating point. A position's points are the batch, and go through a block six at a time.

use super::signals::{Observation, Outputs};
use super::topology::{Topology, Views, group_scale};
use super::weights::{Block, Layer, Layers, PROJECTIONS, Weights};
use crate::platform::simd::{
    BAND, FloatTile, Floats, MatMul, Pairs, ROWS, ShortTile, Shorts, Simd, Sums, TILE, accelerated,
    unrolled, zeroed,
};

/// An activation of 1 is stored as this.
const ONE: f32 = 256.0;
/// A layer's largest weight is stored as this.
const LARGEST_WEIGHT: f32 = 2047.0;

type Band = [ShortTile; BAND];

/// A layer in 16 bits.
struct Packed {
    /// The weights of two rows at a time, for one tile of columns after another.
    pairs: Vec<Pairs>,
    /// The number of pairs for one tile.
    length: usize,
    /// The factor that converts a sum back to the units of the inputs.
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
            let row = index % length * 2;
            let column = index / length * TILE;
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

    /// Hands each tile's number and sums to `take`, an `#[inline(always)]` closure.
    #[inline(always)]
    fn multiply<K: MatMul>(&self, kernel: K, inputs: &[Shorts], mut take: impl FnMut(usize, Sums)) {
        let inputs = inputs.as_flattened().as_chunks().0;
        let mut tile = 0;
        let mut rest = &self.pairs[..];
        while K::TAKES_BANDS
            && let Some(weights) = rest.split_off(..BAND * self.length)
        {
            let band = kernel.multiply::<ROWS, BAND>(inputs, weights, |_| {});
            unrolled!(offset in BAND { take(tile + offset, band[offset]) });
            tile += BAND;
        }
        while let Some(weights) = rest.split_off(..self.length) {
            take(tile, kernel.multiply::<ROWS, 1>(inputs, weights, |_| {})[0]);
            tile += 1;
        }
    }
}

struct PackedBlock {
    local: Packed,
    group: Option<Packed>,
    exit: Packed,
}

pub struct Network {
    weights: Weights,
    layers: Layers,
    blocks: Vec<PackedBlock>,
    points: Packed,
    /// For each tile of a point's projections: its plane, and its place in the band there.
    places: Vec<(usize, usize)>,
}

/// One thread's buffers, and the outputs of its last evaluation. All but the stream are in units of `ONE`.
#[derive(Clone, Default)]
pub struct Scratch {
    pub outputs: Outputs,
    stream: Vec<FloatTile>,
    /// Each point's RMSNorm factor.
    factors: Vec<Floats>,
    /// The inputs of a layer, for one batch of `ROWS`.
    batch: Vec<Shorts>,
    /// For each kind of projection, a plane for each band of tiles. In each, zeros follow the last point.
    projected: Vec<Band>,
    group_sums: Vec<Floats>,
    /// The mean over all points, and then the maximum.
    pooled: Vec<Floats>,
    context: Vec<Floats>,
    /// What each group adds to its points' views, with the context.
    from_groups: Vec<Shorts>,
}

impl Network {
    pub fn new(weights: Weights) -> Self {
        let layers = weights.shape.layers();
        let packed = |layer| Packed::new(layer, &weights);
        let block = |block: &Block| PackedBlock {
            local: packed(block.local),
            group: block.pooling.map(|pooling| packed(pooling.group)),
            exit: packed(block.exit),
        };
        let tiles = weights.shape.channels / TILE;
        let place = |number: usize| {
            let kind = number / tiles;
            let tile = number % tiles;
            (kind * tiles.div_ceil(BAND) + tile / BAND, tile % BAND)
        };
        Self {
            places: (0..PROJECTIONS * tiles).map(place).collect(),
            blocks: layers.blocks.iter().map(block).collect(),
            points: packed(layers.head.points),
            layers,
            weights,
        }
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The multiply-adds of the 16-bit layers in one evaluation, without any padding.
    pub fn multiply_adds(&self, inputs: &Observation) -> usize {
        let points = inputs.features.len();
        let groups = inputs.group_sizes.len();
        let of_block = |block: &Block| {
            points * (block.local.range().len() + block.exit.range().len())
                + (block.pooling).map_or(0, |pooling| groups * pooling.group.range().len())
        };
        let of_blocks: usize = self.layers.blocks.iter().map(of_block).sum();
        of_blocks + points * self.layers.head.points.range().len()
    }

    /// Fills `scratch.outputs`.
    pub fn evaluate(&self, topology: &Topology, inputs: &Observation, scratch: &mut Scratch) {
        accelerated!(widest, |kernel| self
            .evaluate_with(kernel, topology, inputs, scratch));
    }

    #[inline(never)]
    pub(super) fn evaluate_with(
        &self,
        simd: impl MatMul,
        topology: &Topology,
        inputs: &Observation,
        scratch: &mut Scratch,
    ) {
        // Each stage is compiled as its own function, so the matrix products keep all the registers.
        accelerated!(simd, || self.embed(simd, inputs, scratch));
        for (block, packed) in self.layers.blocks.iter().zip(&self.blocks) {
            accelerated!(simd, || self.norm_factors(simd, scratch));
            accelerated!(simd, || self.project(simd, packed, inputs, scratch));
            accelerated!(simd, || self.group_inputs(
                simd,
                (block, packed),
                inputs,
                scratch
            ));
            let views = &topology.views[block.pattern];
            accelerated!(simd, || self.update(
                simd,
                &packed.exit,
                views,
                inputs,
                scratch
            ));
        }
        accelerated!(simd, || self.norm_factors(simd, scratch));
        accelerated!(simd, || self.read_out(simd, inputs, scratch));
    }

    #[inline(always)]
    fn tiles(&self) -> usize {
        self.weights.shape.channels / TILE
    }

    #[inline(always)]
    fn embed(&self, simd: impl Simd, inputs: &Observation, scratch: &mut Scratch) {
        let tiles = self.tiles();
        let points = inputs.features.len();
        let embeddings = self.layers.embeddings.tiles(&self.weights.values);
        zeroed(&mut scratch.batch, ROWS * tiles);
        let planes = PROJECTIONS * tiles.div_ceil(BAND) * plane(inputs);
        scratch.projected.resize(planes, Default::default());
        scratch.stream.resize(points * tiles, FloatTile::default());
        for (row, features) in scratch.stream.chunks_exact_mut(tiles).zip(&inputs.features) {
            for (tile, total) in row.iter_mut().enumerate() {
                let mut sums = simd.splat(0.0);
                for &feature in features {
                    sums = simd.add(sums, embeddings[usize::from(feature) * tiles + tile]);
                }
                total.0 = sums;
            }
        }
    }

    #[inline(always)]
    fn norm_factors(&self, simd: impl Simd, scratch: &mut Scratch) {
        scratch.factors.clear();
        for rows in scratch.stream.chunks(TILE * self.tiles()) {
            (scratch.factors).push(simd.scale(simd.norm_factors(rows, self.tiles()), ONE));
        }
    }

    #[inline(always)]
    fn start_pooling(&self, scratch: &mut Scratch) {
        zeroed(&mut scratch.pooled, self.tiles());
        scratch.pooled.resize(2 * self.tiles(), [f32::MIN; TILE]);
    }

    #[inline(always)]
    fn project(
        &self,
        simd: impl MatMul,
        PackedBlock { local, group, .. }: &PackedBlock,
        inputs: &Observation,
        scratch: &mut Scratch,
    ) {
        let tiles = self.tiles();
        let plane = plane(inputs);
        if group.is_some() {
            self.start_pooling(scratch);
            zeroed(&mut scratch.group_sums, inputs.group_sizes.len() * tiles);
        }
        let batch = &mut scratch.batch[..];
        let pooled = &mut scratch.pooled[..];
        let projected = &mut scratch.projected[..];
        let group_sums = &mut scratch.group_sums[..];
        let batches = (scratch.stream.chunks(ROWS * tiles)).zip(inputs.groups.chunks(ROWS));
        for (number, (rows, groups)) in batches.enumerate() {
            let factors = &scratch.factors.as_flattened()[number * ROWS..];
            for (row, (&factor, &its_group)) in factors.iter().zip(groups).enumerate() {
                for tile in 0..tiles {
                    let values = simd.scale(rows[row * tiles + tile].0, factor);
                    batch[row * tiles + tile] = simd.shorts(values);
                    if group.is_some() {
                        let sums = &mut group_sums[usize::from(its_group) * tiles + tile];
                        *sums = simd.add(*sums, values);
                        pool(simd, values, tile, pooled);
                    }
                }
            }
            local.multiply(
                simd,
                batch,
                #[inline(always)]
                |tile, sums| {
                    let (band, offset) = self.places[tile];
                    let outputs = &mut projected[band * plane + number * ROWS..][..ROWS];
                    unrolled!(row in ROWS {
                        let values = simd.scale(simd.floats(sums[row]), local.scale);
                        outputs[row][offset].0 = simd.shorts(values);
                    });
                },
            );
        }
        for plane in projected.chunks_exact_mut(plane) {
            plane[inputs.features.len()] = Default::default();
        }
    }

    /// Fills `context` from the board's inputs, and from what has been pooled if there is a layer for that.
    #[inline(always)]
    fn board_context(
        &self,
        simd: impl Simd,
        (globals, pooled): (Layer, Option<Layer>),
        inputs: &Observation,
        scratch: &mut Scratch,
    ) {
        let tiles = self.tiles();
        let rows = |layer: Layer| layer.tiles(&self.weights.values).chunks_exact(tiles);
        zeroed(&mut scratch.context, tiles);
        for (input, row) in inputs.globals.iter().zip(rows(globals)) {
            simd.add_scaled(&mut scratch.context, input * ONE, row);
        }
        let Some(layer) = pooled else { return };
        for sums in &mut scratch.pooled[..tiles] {
            *sums = simd.scale(*sums, 1.0 / inputs.features.len() as f32);
        }
        for (tile, context) in scratch.context.iter_mut().enumerate() {
            let mut sums = *context;
            for (&input, row) in scratch.pooled.as_flattened().iter().zip(rows(layer)) {
                sums = simd.add(sums, simd.scale(row[tile], input));
            }
            *context = sums;
        }
    }

    /// Global pooling, which fills `from_groups`. A group's layer runs once for all of its points.
    #[inline(always)]
    fn group_inputs(
        &self,
        simd: impl MatMul,
        (block, packed): (&Block, &PackedBlock),
        inputs: &Observation,
        scratch: &mut Scratch,
    ) {
        let tiles = self.tiles();
        let board = block.pooling.map(|pooling| pooling.board);
        self.board_context(simd, (block.globals, board), inputs, scratch);
        (scratch.from_groups).resize(inputs.group_sizes.len() * tiles, [0; TILE]);
        let Some(layer) = &packed.group else {
            for (tile, &context) in scratch.context.iter().enumerate() {
                let context = simd.shorts(context);
                for row in scratch.from_groups.chunks_exact_mut(tiles) {
                    row[tile] = context;
                }
            }
            return;
        };
        let batches = (scratch.group_sums.chunks(ROWS * tiles))
            .zip(scratch.from_groups.chunks_mut(ROWS * tiles));
        for ((sums, outputs), sizes) in batches.zip(inputs.group_sizes.chunks(ROWS)) {
            for (row, &size) in sizes.iter().enumerate() {
                let scale = group_scale(size.into());
                for tile in 0..tiles {
                    let at = row * tiles + tile;
                    scratch.batch[at] = simd.shorts(simd.scale(sums[at], scale));
                }
            }
            layer.multiply(
                simd,
                &scratch.batch,
                #[inline(always)]
                |tile, sums| {
                    unrolled!(row in ROWS {
                        if let Some(output) = outputs.get_mut(row * tiles + tile) {
                            let values = simd.scale(simd.floats(sums[row]), layer.scale);
                            *output = simd.shorts(simd.add(values, scratch.context[tile]));
                        }
                    });
                },
            );
        }
    }

    /// Adds up each point's views, and takes that back into the stream.
    #[inline(always)]
    fn update(
        &self,
        simd: impl MatMul,
        exit: &Packed,
        views: &[Views],
        inputs: &Observation,
        scratch: &mut Scratch,
    ) {
        let tiles = self.tiles();
        let plane = plane(inputs);
        let exit_scale = exit.scale / ONE;
        let bands = tiles.div_ceil(BAND);
        let batch = &mut scratch.batch[..];
        let projected = &scratch.projected[..];
        let from_groups = &scratch.from_groups[..];
        let points = views.chunks(ROWS).zip(inputs.groups.chunks(ROWS));
        let batches = scratch.stream.chunks_mut(ROWS * tiles).zip(points);
        for (number, (rows, (views, groups))) in batches.enumerate() {
            for band in 0..bands {
                let of_kind = |kind: usize| &projected[(kind * bands + band) * plane..][..plane];
                let centres = &of_kind(0)[number * ROWS..];
                let near = of_kind(1);
                let far = of_kind(2);
                let first = band * BAND;
                let count = BAND.min(tiles - band * BAND);
                for (row, ((views, &group), centre)) in
                    views.iter().zip(groups).zip(centres).enumerate()
                {
                    let shared = &from_groups[usize::from(group) * tiles + first..][..count];
                    let sums = &mut batch[row * tiles + first..][..count];
                    add_views(simd, views, (centre, shared), [near, far], sums);
                }
            }
            exit.multiply(
                simd,
                batch,
                #[inline(always)]
                |tile, sums| {
                    unrolled!(row in ROWS {
                        if let Some(FloatTile(values)) = rows.get_mut(row * tiles + tile) {
                            let change = simd.scale(simd.floats(sums[row]), exit_scale);
                            *values = simd.add(*values, change);
                        }
                    });
                },
            );
        }
    }

    #[inline(always)]
    fn read_out(&self, simd: impl MatMul, inputs: &Observation, scratch: &mut Scratch) {
        let tiles = self.tiles();
        let head = self.layers.head;
        let weights = &self.weights.values;
        self.start_pooling(scratch);
        scratch.outputs.points.clear();
        let factors = scratch.factors.as_flattened().chunks(ROWS);
        for (rows, factors) in scratch.stream.chunks(ROWS * tiles).zip(factors) {
            for (row, (values, &factor)) in rows.chunks_exact(tiles).zip(factors).enumerate() {
                for (tile, (values, &bias)) in
                    values.iter().zip(head.bias.tiles(weights)).enumerate()
                {
                    let active =
                        simd.relu(simd.add(simd.scale(values.0, factor), simd.scale(bias, ONE)));
                    scratch.batch[row * tiles + tile] = simd.shorts(active);
                    pool(simd, active, tile, &mut scratch.pooled);
                }
            }
            let inputs = scratch.batch.as_flattened().as_chunks().0;
            for &sums in &simd.multiply::<ROWS, 1>(inputs, &self.points.pairs, |_| {})[0] {
                let [policy, owner, correction, deviation, ..] =
                    simd.scale(simd.floats(sums), self.points.scale / ONE);
                (scratch.outputs.points).push([policy, owner, correction, deviation]);
            }
        }
        scratch.outputs.points.truncate(inputs.features.len());
        self.board_context(simd, (head.globals, Some(head.pooled)), inputs, scratch);
        let rows = weights[head.board.range()].as_chunks::<2>().0;
        let inputs = scratch.context.as_flattened().iter().zip(rows);
        scratch.outputs.board = inputs.fold([0.0; 2], |sums, (input, row)| {
            [0, 1].map(|at| sums[at] + input.max(0.0) / ONE * row[at])
        });
    }
}

/// The length of one band's projections: whole batches, with room for the point that stands for none.
#[inline(always)]
fn plane(inputs: &Observation) -> usize {
    (inputs.features.len() + 1).next_multiple_of(ROWS)
}

/// Adds one tile of a point to the sums and the maxima.
#[inline(always)]
fn pool(simd: impl Simd, values: Floats, tile: usize, pooled: &mut [Floats]) {
    let (sums, most) = pooled.split_at_mut(pooled.len() / 2);
    sums[tile] = simd.add(sums[tile], values);
    most[tile] = simd.max(most[tile], values);
}

/// Fills `sums` for one band, whose tiles share the look-ups. The last band may lack some tiles.
#[inline(always)]
fn add_views(
    simd: impl Simd,
    views: &Views,
    (own, shared): (&Band, &[Shorts]),
    [near, far]: [&[Band]; 2],
    sums: &mut [Shorts],
) {
    let mut centre = [[0; TILE]; BAND];
    let mut all = [[0; TILE]; BAND];
    unrolled!(tile in BAND {
        if let Some(&shared) = shared.get(tile) {
            centre[tile] = simd.add_saturating(own[tile].0, shared);
        }
    });
    for &[one, other, beyond] in &views.list {
        let one = &near[usize::from(one)];
        let other = &near[usize::from(other)];
        let beyond = &far[usize::from(beyond)];
        unrolled!(tile in BAND {
            // Projections of normalised points are far from overflow, so these sums need not saturate.
            let both = simd.add_shorts(one[tile].0, other[tile].0);
            let around = simd.add_shorts(both, beyond[tile].0);
            let view = simd.relu_shorts(simd.add_saturating(centre[tile], around));
            all[tile] = simd.add_saturating(all[tile], view);
        });
    }
    unrolled!(tile in BAND {
        if let Some(sum) = sums.get_mut(tile) {
            *sum = simd.scale_shorts(all[tile], views.scale_q15);
        }
    });
}
