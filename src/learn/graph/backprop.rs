//! The network in floating point, forwards and backwards, for one position.
//!
//! Activations lie point by point. A name that starts with `d_` is the loss's gradient by that value.

use std::ops::Range;

use super::matrix::Matrix;
use super::topology::{RELATIONS, Topology, scale};
use super::weights::{Block, Entrance, Layer, Layout};
use super::{Observation, Outputs};
use crate::learn::simd::{Floats, Simd, TILE, zeroed};
use crate::platform::cpu::{Avx2, Portable};

pub struct Pass<'a> {
    pub layout: &'a Layout,
    pub weights: &'a [f32],
    pub topology: &'a Topology,
    pub seen: &'a Observation,
}

/// What the way back needs of an entrance.
#[derive(Default)]
struct Entered {
    factors: Vec<f32>,
    normed: Vec<Floats>,
    /// After the last point's row comes one of zeros.
    active: Vec<Floats>,
    /// The mean, and then the maximum.
    pooled: Vec<Floats>,
    /// The point that has each channel's maximum.
    highest: Vec<Floats>,
    context: Vec<Floats>,
}

/// What it needs of a block.
#[derive(Default)]
struct Passed {
    entered: Entered,
    gathered: Vec<Floats>,
    group_sums: Vec<Floats>,
    hidden: Vec<Floats>,
}

/// The record of a pass. Its buffers serve again, as fresh memory would cost a fifth of the time.
#[derive(Default)]
pub struct Tape {
    blocks: Vec<Passed>,
    head: Entered,
}

#[inline(always)]
fn relu(simd: impl Simd, values: &mut [Floats]) {
    for tile in values {
        *tile = simd.relu(*tile);
    }
}

/// Takes a gradient back through the ReLU that gave `outputs`.
#[inline(always)]
fn relu_back(simd: impl Simd, gradient: &mut [Floats], outputs: &[Floats]) {
    for (slopes, &outputs) in gradient.iter_mut().zip(outputs) {
        *slopes = simd.if_greater(outputs, simd.splat(0.0), *slopes, simd.splat(0.0));
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn tiles(&self) -> usize {
        self.layout.embeddings.columns / TILE
    }

    #[inline(always)]
    fn row(&self, index: impl Into<usize>) -> Range<usize> {
        let start = index.into() * self.tiles();
        start..start + self.tiles()
    }

    #[inline(always)]
    fn all_points(&self) -> Range<usize> {
        0..self.seen.features.len() * self.tiles()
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
        let (d_outputs, mut d_inputs) = (
            Matrix::new(d_outputs, layer.columns),
            vec![[0.0; TILE]; inputs.len()],
        );
        let inputs = Matrix::new(inputs.as_flattened(), layer.rows).transposed();
        inputs.add_product(d_outputs, &mut gradient[layer.range()]);
        d_outputs.add_product(
            layer.of(self.weights).transposed(),
            d_inputs.as_flattened_mut(),
        );
        d_inputs
    }

    pub fn forward(&self, tape: &mut Tape) -> Outputs {
        match Avx2::detect() {
            Some(simd) => self.forward_with(simd, tape),
            None => self.forward_with(Portable, tape),
        }
    }

    fn forward_with(&self, simd: impl Simd, tape: &mut Tape) -> Outputs {
        simd.call(
            #[inline(always)]
            || {
                let embeddings = self.layout.embeddings.tiles(self.weights);
                let mut stream = vec![[0.0; TILE]; self.all_points().end];
                for (row, features) in stream
                    .chunks_exact_mut(self.tiles())
                    .zip(&self.seen.features)
                {
                    for &feature in features {
                        simd.add_scaled(row, 1.0, &embeddings[self.row(feature)]);
                    }
                }
                tape.blocks
                    .resize_with(self.layout.blocks.len(), Passed::default);
                for (block, passed) in self.layout.blocks.iter().zip(&mut tape.blocks) {
                    self.block(simd, block, &mut stream, passed);
                }
                let head = &mut tape.head;
                self.enter(simd, self.layout.head, &stream, head);
                relu(simd, &mut head.context);
                let mut outputs = Outputs {
                    points: vec![[0.0; 4]; self.seen.features.len()],
                    board: [0.0; 2],
                };
                let active = &head.active[self.all_points()];
                self.add_dense(
                    active,
                    self.layout.points,
                    outputs.points.as_flattened_mut(),
                );
                self.add_dense(&head.context, self.layout.board, &mut outputs.board);
                outputs
            },
        )
    }

    #[inline(always)]
    fn enter(&self, simd: impl Simd, entrance: Entrance, stream: &[Floats], entered: &mut Entered) {
        let (tiles, bias) = (self.tiles(), entrance.bias.tiles(self.weights));
        entered.factors.clear();
        zeroed(&mut entered.normed, stream.len());
        zeroed(&mut entered.active, stream.len() + tiles);
        zeroed(&mut entered.pooled, 2 * tiles);
        zeroed(&mut entered.highest, tiles);
        zeroed(&mut entered.context, tiles);
        for row in stream.chunks_exact(tiles) {
            entered.factors.push(simd.norm_factor(row));
        }
        for (tile, &bias) in bias.iter().enumerate() {
            let [mut sum, mut most, mut highest] = [simd.splat(0.0); 3];
            for (point, &factor) in entered.factors.iter().enumerate() {
                let at = point * tiles + tile;
                let normed = simd.scale(stream[at], factor);
                let active = simd.relu(simd.add(normed, bias));
                (entered.normed[at], entered.active[at]) = (normed, active);
                highest = simd.if_greater(active, most, simd.splat(point as f32), highest);
                (sum, most) = (simd.add(sum, active), simd.max(most, active));
            }
            entered.pooled[tile] = simd.scale(sum, 1.0 / entered.factors.len() as f32);
            (entered.pooled[tiles + tile], entered.highest[tile]) = (most, highest);
        }
        let inputs = entered
            .pooled
            .as_flattened()
            .iter()
            .chain(&self.seen.globals);
        for (&input, row) in inputs.zip(entrance.context.tiles(self.weights).chunks_exact(tiles)) {
            simd.add_scaled(&mut entered.context, input, row);
        }
    }

    #[inline(always)]
    fn block(&self, simd: impl Simd, block: &Block, stream: &mut [Floats], passed: &mut Passed) {
        self.enter(simd, block.entrance, stream, &mut passed.entered);
        let (
            tiles,
            Entered {
                active, context, ..
            },
        ) = (self.tiles(), &passed.entered);
        passed.gathered.clear();
        for (point, relations) in self.topology.heard.iter().enumerate() {
            for &own in &active[self.row(point)] {
                passed.gathered.push(own);
            }
            for &heard in relations {
                for tile in 0..tiles {
                    let mut sums: Floats = [0.0; TILE];
                    for quad in self.topology.quads(heard) {
                        for &from in quad {
                            let terms = &active[usize::from(from) * tiles + tile];
                            sums = simd.add(sums, *terms);
                        }
                    }
                    passed.gathered.push(simd.scale(sums, heard.scale));
                }
            }
        }
        zeroed(&mut passed.group_sums, self.seen.group_sizes.len() * tiles);
        for (row, &group) in active.chunks_exact(tiles).zip(&self.seen.groups) {
            simd.add_scaled(&mut passed.group_sums[self.row(group)], 1.0, row);
        }
        self.scale_groups(simd, &mut passed.group_sums);
        let mut from_groups = context.repeat(self.seen.group_sizes.len());
        self.add_dense(
            &passed.group_sums,
            block.group,
            from_groups.as_flattened_mut(),
        );
        passed.hidden.clear();
        for &group in &self.seen.groups {
            for &bias in &from_groups[self.row(group)] {
                passed.hidden.push(bias);
            }
        }
        self.add_dense(
            &passed.gathered,
            block.local,
            passed.hidden.as_flattened_mut(),
        );
        relu(simd, &mut passed.hidden);
        self.add_dense(&passed.hidden, block.exit, stream.as_flattened_mut());
    }

    #[inline(always)]
    fn scale_groups(&self, simd: impl Simd, sums: &mut [Floats]) {
        for (row, &size) in sums
            .chunks_exact_mut(self.tiles())
            .zip(&self.seen.group_sizes)
        {
            let scale = scale(size.into());
            for sums in row {
                *sums = simd.scale(*sums, scale);
            }
        }
    }

    /// Adds the gradient of a loss by the weights, given that by the outputs.
    pub fn backward(&self, tape: &Tape, d_outputs: &Outputs, gradient: &mut [f32]) {
        match Avx2::detect() {
            Some(simd) => self.backward_with(simd, tape, d_outputs, gradient),
            None => self.backward_with(Portable, tape, d_outputs, gradient),
        }
    }

    fn backward_with(
        &self,
        simd: impl Simd,
        tape: &Tape,
        d_outputs: &Outputs,
        gradient: &mut [f32],
    ) {
        simd.call(
            #[inline(always)]
            || {
                let (layout, head) = (self.layout, &tape.head);
                let (active, d_points) = (
                    &head.active[self.all_points()],
                    d_outputs.points.as_flattened(),
                );
                let d_active = self.dense_back(active, layout.points, d_points, gradient);
                let mut d_context =
                    self.dense_back(&head.context, layout.board, &d_outputs.board, gradient);
                relu_back(simd, &mut d_context, &head.context);
                let mut d_stream = vec![[0.0; TILE]; d_active.len()];
                let d_entered = (d_active, d_context);
                self.enter_back(simd, layout.head, head, d_entered, &mut d_stream, gradient);
                for (block, passed) in layout.blocks.iter().zip(&tape.blocks).rev() {
                    let d_entered = self.block_back(simd, block, passed, &d_stream, gradient);
                    let (entrance, entered) = (block.entrance, &passed.entered);
                    self.enter_back(simd, entrance, entered, d_entered, &mut d_stream, gradient);
                }
                let d_embeddings = layout.embeddings.tiles_mut(gradient);
                for (d_row, features) in
                    d_stream.chunks_exact(self.tiles()).zip(&self.seen.features)
                {
                    for &feature in features {
                        simd.add_scaled(&mut d_embeddings[self.row(feature)], 1.0, d_row);
                    }
                }
            },
        );
    }

    /// Gives the gradient by the entrance's activations, and by its context.
    #[inline(always)]
    fn block_back(
        &self,
        simd: impl Simd,
        block: &Block,
        passed: &Passed,
        d_stream: &[Floats],
        gradient: &mut [f32],
    ) -> (Vec<Floats>, Vec<Floats>) {
        let tiles = self.tiles();
        let mut d_hidden = self.dense_back(
            &passed.hidden,
            block.exit,
            d_stream.as_flattened(),
            gradient,
        );
        relu_back(simd, &mut d_hidden, &passed.hidden);
        let mut d_groups = vec![[0.0; TILE]; passed.group_sums.len()];
        for (row, &group) in d_hidden.chunks_exact(tiles).zip(&self.seen.groups) {
            simd.add_scaled(&mut d_groups[self.row(group)], 1.0, row);
        }
        let mut d_context = vec![[0.0; TILE]; tiles];
        for row in d_groups.chunks_exact(tiles) {
            simd.add_scaled(&mut d_context, 1.0, row);
        }
        let mut d_sums = self.dense_back(
            &passed.group_sums,
            block.group,
            d_groups.as_flattened(),
            gradient,
        );
        self.scale_groups(simd, &mut d_sums);
        let d_gathered = self.dense_back(
            &passed.gathered,
            block.local,
            d_hidden.as_flattened(),
            gradient,
        );

        let mut d_active = vec![[0.0; TILE]; passed.entered.active.len()];
        let points = (d_gathered.chunks_exact((1 + RELATIONS) * tiles)).zip(&self.topology.heard);
        for (point, ((d_row, relations), &group)) in points.zip(&self.seen.groups).enumerate() {
            simd.add_scaled(&mut d_active[self.row(point)], 1.0, d_row);
            simd.add_scaled(
                &mut d_active[self.row(point)],
                1.0,
                &d_sums[self.row(group)],
            );
            for (relation, &heard) in (1..).zip(relations) {
                for (tile, d_sum) in d_row[self.row(relation as usize)].iter().enumerate() {
                    let d_terms = simd.scale(*d_sum, heard.scale);
                    for quad in self.topology.quads(heard) {
                        for &from in quad {
                            let sums = &mut d_active[usize::from(from) * tiles + tile];
                            *sums = simd.add(*sums, d_terms);
                        }
                    }
                }
            }
        }
        d_active.truncate(d_stream.len());
        (d_active, d_context)
    }

    #[inline(always)]
    fn enter_back(
        &self,
        simd: impl Simd,
        entrance: Entrance,
        entered: &Entered,
        (mut d_active, d_context): (Vec<Floats>, Vec<Floats>),
        d_stream: &mut [Floats],
        gradient: &mut [f32],
    ) {
        let (tiles, points) = (self.tiles(), self.seen.features.len());
        let inputs = entered
            .pooled
            .as_flattened()
            .iter()
            .chain(&self.seen.globals);
        for (&input, d_row) in
            inputs.zip(entrance.context.tiles_mut(gradient).chunks_exact_mut(tiles))
        {
            simd.add_scaled(d_row, input, &d_context);
        }
        let mut d_pooled = vec![[0.0; TILE]; 2 * tiles];
        let rows = entrance.context.tiles(self.weights).chunks_exact(tiles);
        for (d_input, row) in d_pooled.as_flattened_mut().iter_mut().zip(rows) {
            *d_input = simd.dot(row, &d_context);
        }
        let (d_mean, d_most) = d_pooled.split_at(tiles);
        for (channel, &point) in entered.highest.as_flattened().iter().enumerate() {
            d_active[self.row(point as usize)].as_flattened_mut()[channel] +=
                d_most.as_flattened()[channel];
        }
        let d_bias = entrance.bias.tiles_mut(gradient);
        let rows = d_active
            .chunks_exact_mut(tiles)
            .zip(d_stream.chunks_exact_mut(tiles));
        for (point, (d_normed, d_row)) in rows.enumerate() {
            simd.add_scaled(d_normed, 1.0 / points as f32, d_mean);
            relu_back(simd, d_normed, &entered.active[self.row(point)]);
            simd.add_scaled(d_bias, 1.0, d_normed);
            let (normed, factor) = (&entered.normed[self.row(point)], entered.factors[point]);
            let along = simd.dot(d_normed, normed) / (tiles * TILE) as f32;
            simd.add_scaled(d_row, factor, d_normed);
            simd.add_scaled(d_row, -factor * along, normed);
        }
    }
}
