//! The network in floating point, forwards and backwards, for one position.
//!
//! Activations lie point by point. `d_x` is the gradient of the loss with respect to `x`.

use std::ops::Range;

use super::matrix::Matrix;
use super::signals::{Observation, Outputs};
use super::topology::{Topology, View, group_scale};
use super::weights::{Block, Layer, Layers, PROJECTIONS, Pooling};
use crate::platform::simd::{Floats, Simd, TILE, accelerated, zeroed};

pub struct Pass<'a> {
    pub layers: &'a Layers,
    pub weights: &'a [f32],
    pub topology: &'a Topology,
    pub inputs: &'a Observation,
}

/// Rows with a root mean square of 1, and the factors that gave them that.
#[derive(Default)]
struct Normed {
    values: Vec<Floats>,
    factors: Vec<f32>,
}

#[derive(Default)]
struct Pooled {
    /// The mean over all points, and then the maximum.
    values: Vec<Floats>,
    /// The point that has each channel's maximum.
    highest: Vec<Floats>,
}

/// What the backward pass needs of a block's forward pass.
#[derive(Default)]
struct BlockTape {
    normed: Normed,
    pooled: Pooled,
    group_sums: Vec<Floats>,
    /// What each group adds to its points' views, with what the whole board adds.
    from_groups: Vec<Floats>,
    /// After the last point's row comes one of zeros.
    projected: Vec<Floats>,
    hidden: Vec<Floats>,
}

/// The record of a pass. Its buffers are reused, as allocating them would cost a fifth of the time.
#[derive(Default)]
pub struct Tape {
    blocks: Vec<BlockTape>,
    normed: Normed,
    active: Vec<Floats>,
    pooled: Pooled,
    context: Vec<Floats>,
}

/// The `slopes` after they have gone back through a ReLU of `values`.
#[inline(always)]
fn through_relu(simd: impl Simd, slopes: Floats, values: Floats) -> Floats {
    simd.if_greater(values, simd.splat(0.0), slopes, simd.splat(0.0))
}

impl Pass<'_> {
    #[inline(always)]
    fn tiles(&self) -> usize {
        self.layers.embeddings.columns / TILE
    }

    #[inline(always)]
    fn row(&self, index: impl Into<usize>) -> Range<usize> {
        let start = index.into() * self.tiles();
        start..start + self.tiles()
    }

    #[inline(always)]
    fn zeros(&self, rows: usize) -> Vec<Floats> {
        vec![[0.0; TILE]; rows * self.tiles()]
    }

    fn add_dense(&self, inputs: &[Floats], layer: Layer, sums: &mut [f32]) {
        Matrix::new(inputs.as_flattened(), layer.rows).add_product(layer.of(self.weights), sums);
    }

    /// Adds to the gradient of a layer's weights, and gives that of its `inputs`.
    fn dense_back(
        &self,
        inputs: &[Floats],
        layer: Layer,
        d_outputs: &[f32],
        gradient: &mut [f32],
    ) -> Vec<Floats> {
        let d_outputs = Matrix::new(d_outputs, layer.columns);
        let mut d_inputs = vec![[0.0; TILE]; inputs.len()];
        let inputs = Matrix::new(inputs.as_flattened(), layer.rows).transposed();
        inputs.add_product(d_outputs, &mut gradient[layer.range()]);
        d_outputs.add_product(
            layer.of(self.weights).transposed(),
            d_inputs.as_flattened_mut(),
        );
        d_inputs
    }

    /// A layer's output for the inputs that are about the whole board.
    #[inline(always)]
    fn globals(&self, simd: impl Simd, layer: Layer) -> Vec<Floats> {
        let mut sums = self.zeros(1);
        for (index, &input) in self.inputs.globals.iter().enumerate() {
            simd.add_scaled(
                &mut sums,
                input,
                &layer.tiles(self.weights)[self.row(index)],
            );
        }
        sums
    }

    #[inline(always)]
    fn globals_back(&self, simd: impl Simd, layer: Layer, d_sums: &[Floats], gradient: &mut [f32]) {
        for (index, &input) in self.inputs.globals.iter().enumerate() {
            simd.add_scaled(
                &mut layer.tiles_mut(gradient)[self.row(index)],
                input,
                d_sums,
            );
        }
    }

    pub fn forward(&self, tape: &mut Tape) -> Outputs {
        accelerated!(|simd| {
            let embeddings = self.layers.embeddings.tiles(self.weights);
            let mut stream = self.zeros(self.inputs.features.len());
            for (point, features) in self.inputs.features.iter().enumerate() {
                for &feature in features {
                    let row = &embeddings[self.row(feature)];
                    simd.add_scaled(&mut stream[self.row(point)], 1.0, row);
                }
            }
            tape.blocks
                .resize_with(self.layers.blocks.len(), BlockTape::default);
            for (block, saved) in self.layers.blocks.iter().zip(&mut tape.blocks) {
                self.block(simd, block, &mut stream, saved);
            }
            self.head(simd, &stream, tape)
        })
    }

    #[inline(always)]
    fn normalise(&self, simd: impl Simd, stream: &[Floats], normed: &mut Normed) {
        normed.factors.clear();
        normed.values.resize(stream.len(), [0.0; TILE]);
        for rows in stream.chunks(TILE * self.tiles()) {
            let factors = simd.norm_factors(rows, self.tiles());
            (normed.factors).extend(&factors[..rows.len() / self.tiles()]);
        }
        for (point, &factor) in normed.factors.iter().enumerate() {
            for at in self.row(point) {
                normed.values[at] = simd.scale(stream[at], factor);
            }
        }
    }

    #[inline(always)]
    fn pool(&self, simd: impl Simd, values: &[Floats], pooled: &mut Pooled) {
        let tiles = self.tiles();
        let points = self.inputs.features.len();
        zeroed(&mut pooled.values, 2 * tiles);
        zeroed(&mut pooled.highest, tiles);
        for tile in 0..tiles {
            let mut sum = simd.splat(0.0);
            let mut most = values[tile];
            let mut highest = simd.splat(0.0);
            for point in 0..points {
                let value = values[point * tiles + tile];
                highest = simd.if_greater(value, most, simd.splat(point as f32), highest);
                sum = simd.add(sum, value);
                most = simd.max(most, value);
            }
            pooled.values[tile] = simd.scale(sum, 1.0 / points as f32);
            pooled.values[tiles + tile] = most;
            pooled.highest[tile] = highest;
        }
    }

    /// Where the terms of a view lie among the projections.
    #[inline(always)]
    fn terms(&self, [one, other, far]: View, tile: usize) -> [usize; 3] {
        let tiles = self.tiles();
        let at = |point: u16, kind: usize| (usize::from(point) * PROJECTIONS + kind) * tiles + tile;
        [at(one, 1), at(other, 1), at(far, 2)]
    }

    /// The terms that all of a point's views share: its own projection, and its group's.
    #[inline(always)]
    fn centre(&self, simd: impl Simd, saved: &BlockTape, point: usize, tile: usize) -> Floats {
        let group = usize::from(self.inputs.groups[point]);
        simd.add(
            saved.projected[point * PROJECTIONS * self.tiles() + tile],
            saved.from_groups[group * self.tiles() + tile],
        )
    }

    #[inline(always)]
    fn block(&self, simd: impl Simd, block: &Block, stream: &mut [Floats], saved: &mut BlockTape) {
        let tiles = self.tiles();
        let groups = self.inputs.group_sizes.len();
        self.normalise(simd, stream, &mut saved.normed);
        let normed = &saved.normed.values;
        let mut context = self.globals(simd, block.globals);
        if let Some(Pooling { board, group }) = block.pooling {
            self.pool(simd, normed, &mut saved.pooled);
            self.add_dense(&saved.pooled.values, board, context.as_flattened_mut());
            zeroed(&mut saved.group_sums, groups * tiles);
            for (row, &group) in normed.chunks_exact(tiles).zip(&self.inputs.groups) {
                simd.add_scaled(&mut saved.group_sums[self.row(group)], 1.0, row);
            }
            self.scale_groups(simd, &mut saved.group_sums);
            saved.from_groups = context.repeat(groups);
            let sums = saved.from_groups.as_flattened_mut();
            self.add_dense(&saved.group_sums, group, sums);
        } else {
            saved.from_groups = context.repeat(groups);
        }

        zeroed(&mut saved.projected, PROJECTIONS * (stream.len() + tiles));
        let projected = &mut saved.projected[..PROJECTIONS * stream.len()];
        self.add_dense(normed, block.local, projected.as_flattened_mut());
        saved.hidden.resize(stream.len(), [0.0; TILE]);
        for (point, views) in self.topology.views[block.pattern].iter().enumerate() {
            for tile in 0..tiles {
                let centre = self.centre(simd, saved, point, tile);
                let mut sum = simd.splat(0.0);
                for &view in &views.list {
                    let terms = self.terms(view, tile);
                    sum = simd.add(sum, simd.relu(total(simd, centre, &saved.projected, terms)));
                }
                saved.hidden[point * tiles + tile] = simd.scale(sum, views.scale);
            }
        }
        self.add_dense(&saved.hidden, block.exit, stream.as_flattened_mut());
    }

    #[inline(always)]
    fn scale_groups(&self, simd: impl Simd, sums: &mut [Floats]) {
        for (group, &size) in self.inputs.group_sizes.iter().enumerate() {
            let scale = group_scale(size.into());
            for sums in &mut sums[self.row(group)] {
                *sums = simd.scale(*sums, scale);
            }
        }
    }

    #[inline(always)]
    fn head(&self, simd: impl Simd, stream: &[Floats], tape: &mut Tape) -> Outputs {
        let head = self.layers.head;
        self.normalise(simd, stream, &mut tape.normed);
        tape.active.clear();
        let biases = head.bias.tiles(self.weights).iter().cycle();
        for (&normed, &bias) in tape.normed.values.iter().zip(biases) {
            tape.active.push(simd.relu(simd.add(normed, bias)));
        }
        self.pool(simd, &tape.active, &mut tape.pooled);
        tape.context = self.globals(simd, head.globals);
        let context = tape.context.as_flattened_mut();
        self.add_dense(&tape.pooled.values, head.pooled, context);
        context.iter_mut().for_each(|value| *value = value.max(0.0));
        let mut outputs = Outputs {
            points: vec![[0.0; 4]; self.inputs.features.len()],
            board: [0.0; 2],
        };
        self.add_dense(&tape.active, head.points, outputs.points.as_flattened_mut());
        self.add_dense(&tape.context, head.board, &mut outputs.board);
        outputs
    }

    /// Adds the loss's gradient with respect to the weights, given that with respect to the outputs.
    pub fn backward(&self, tape: &Tape, d_outputs: &Outputs, gradient: &mut [f32]) {
        accelerated!(|simd| {
            let mut d_stream = self.zeros(self.inputs.features.len());
            let d_normed = self.head_back(simd, tape, d_outputs, gradient);
            self.normalise_back(simd, &tape.normed, &d_normed, &mut d_stream);
            let mut d_projected = Vec::new();
            for (block, saved) in self.layers.blocks.iter().zip(&tape.blocks).rev() {
                let slopes = (&d_stream[..], &mut d_projected);
                let d_normed = self.block_back(simd, block, saved, slopes, gradient);
                self.normalise_back(simd, &saved.normed, &d_normed, &mut d_stream);
            }
            let d_embeddings = self.layers.embeddings.tiles_mut(gradient);
            for (point, features) in self.inputs.features.iter().enumerate() {
                for &feature in features {
                    let d_row = &d_stream[self.row(point)];
                    simd.add_scaled(&mut d_embeddings[self.row(feature)], 1.0, d_row);
                }
            }
        });
    }

    /// Gives the gradient with respect to the normalised stream.
    #[inline(always)]
    fn head_back(
        &self,
        simd: impl Simd,
        tape: &Tape,
        d_outputs: &Outputs,
        gradient: &mut [f32],
    ) -> Vec<Floats> {
        let head = self.layers.head;
        let d_points = d_outputs.points.as_flattened();
        let mut d_active = self.dense_back(&tape.active, head.points, d_points, gradient);
        let mut d_context = self.dense_back(&tape.context, head.board, &d_outputs.board, gradient);
        for (slopes, &values) in d_context.iter_mut().zip(&tape.context) {
            *slopes = through_relu(simd, *slopes, values);
        }
        self.globals_back(simd, head.globals, &d_context, gradient);
        let d_context = d_context.as_flattened();
        let d_pooled = self.dense_back(&tape.pooled.values, head.pooled, d_context, gradient);
        self.pool_back(simd, &tape.pooled, &d_pooled, &mut d_active);
        for (slopes, &values) in d_active.iter_mut().zip(&tape.active) {
            *slopes = through_relu(simd, *slopes, values);
        }
        for d_row in d_active.chunks_exact(self.tiles()) {
            simd.add_scaled(head.bias.tiles_mut(gradient), 1.0, d_row);
        }
        d_active
    }

    /// Gives the gradient with respect to the normalised stream. `d_projected` is only a buffer.
    #[inline(always)]
    fn block_back(
        &self,
        simd: impl Simd,
        block: &Block,
        saved: &BlockTape,
        (d_stream, d_projected): (&[Floats], &mut Vec<Floats>),
        gradient: &mut [f32],
    ) -> Vec<Floats> {
        let tiles = self.tiles();
        let d_stream = d_stream.as_flattened();
        let d_hidden = self.dense_back(&saved.hidden, block.exit, d_stream, gradient);
        let mut d_groups = self.zeros(self.inputs.group_sizes.len());
        zeroed(d_projected, saved.projected.len());
        for (point, views) in self.topology.views[block.pattern].iter().enumerate() {
            for tile in 0..tiles {
                let centre = self.centre(simd, saved, point, tile);
                let d_sum = simd.scale(d_hidden[point * tiles + tile], views.scale);
                let mut d_centre = simd.splat(0.0);
                for &view in &views.list {
                    let terms = self.terms(view, tile);
                    let values = total(simd, centre, &saved.projected, terms);
                    let d_view = through_relu(simd, d_sum, values);
                    d_centre = simd.add(d_centre, d_view);
                    for at in terms {
                        d_projected[at] = simd.add(d_projected[at], d_view);
                    }
                }
                d_projected[point * PROJECTIONS * tiles + tile] = d_centre;
                let d_group = &mut d_groups[usize::from(self.inputs.groups[point]) * tiles + tile];
                *d_group = simd.add(*d_group, d_centre);
            }
        }
        let d_projected = d_projected[..PROJECTIONS * d_hidden.len()].as_flattened();
        let normed = &saved.normed.values;
        let mut d_normed = self.dense_back(normed, block.local, d_projected, gradient);

        let mut d_context = self.zeros(1);
        for row in d_groups.chunks_exact(tiles) {
            simd.add_scaled(&mut d_context, 1.0, row);
        }
        self.globals_back(simd, block.globals, &d_context, gradient);
        if let Some(Pooling { board, group }) = block.pooling {
            let d_context = d_context.as_flattened();
            let d_groups = d_groups.as_flattened();
            let d_pooled = self.dense_back(&saved.pooled.values, board, d_context, gradient);
            self.pool_back(simd, &saved.pooled, &d_pooled, &mut d_normed);
            let mut d_sums = self.dense_back(&saved.group_sums, group, d_groups, gradient);
            self.scale_groups(simd, &mut d_sums);
            for (d_row, &group) in d_normed.chunks_exact_mut(tiles).zip(&self.inputs.groups) {
                simd.add_scaled(d_row, 1.0, &d_sums[self.row(group)]);
            }
        }
        d_normed
    }

    #[inline(always)]
    fn pool_back(
        &self,
        simd: impl Simd,
        pooled: &Pooled,
        d_pooled: &[Floats],
        d_values: &mut [Floats],
    ) {
        let (d_mean, d_most) = d_pooled.split_at(self.tiles());
        for (channel, &point) in pooled.highest.as_flattened().iter().enumerate() {
            d_values[self.row(point as usize)].as_flattened_mut()[channel] +=
                d_most.as_flattened()[channel];
        }
        for d_row in d_values.chunks_exact_mut(self.tiles()) {
            simd.add_scaled(d_row, 1.0 / self.inputs.features.len() as f32, d_mean);
        }
    }

    #[inline(always)]
    fn normalise_back(
        &self,
        simd: impl Simd,
        normed: &Normed,
        d_normed: &[Floats],
        d_stream: &mut [Floats],
    ) {
        for (point, &factor) in normed.factors.iter().enumerate() {
            let values = &normed.values[self.row(point)];
            let slopes = &d_normed[self.row(point)];
            let along = simd.dot(slopes, values) / (self.tiles() * TILE) as f32;
            let d_row = &mut d_stream[self.row(point)];
            simd.add_scaled(d_row, factor, slopes);
            simd.add_scaled(d_row, -factor * along, values);
        }
    }
}

/// A view before its ReLU.
#[inline(always)]
fn total(simd: impl Simd, centre: Floats, projected: &[Floats], [a, b, c]: [usize; 3]) -> Floats {
    simd.add(
        simd.add(centre, projected[a]),
        simd.add(projected[b], projected[c]),
    )
}
