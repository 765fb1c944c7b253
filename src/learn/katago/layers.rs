//! Layers with weights, and global pooling.

use anyhow::{Result, ensure};

use super::file::File;
use super::norm::Norm;
use super::pass::Pass;
use super::product::{Packed, Target, bands};
use super::tensor::{Tensor, padded_groups};
use super::winograd;
use crate::platform::simd::{MatMul, accelerated};

/// A layer's weights as its file has them.
pub struct Matrix {
    /// The side of a convolution's window.
    pub side: usize,
    pub outputs: usize,
    /// For each offset in the window, a row for each input.
    pub weights: Tensor,
}

impl Matrix {
    /// A dense layer. If `outputs` are given, it must have so many.
    pub fn read(file: &mut File<'_>, inputs: usize, outputs: Option<usize>) -> Result<Self> {
        file.name()?;
        let outputs = Self::read_channels(file, inputs, outputs)?;
        Ok(Self {
            side: 1,
            outputs,
            weights: file.tensor(inputs, outputs)?,
        })
    }

    pub fn read_convolution(
        file: &mut File<'_>,
        inputs: usize,
        outputs: Option<usize>,
    ) -> Result<Self> {
        file.name()?;
        let side = file.number("the window's height", 1..=9)?;
        file.number("the window's width", side..=side)?;
        ensure!(side % 2 == 1, "the window has no centre");
        let outputs = Self::read_channels(file, inputs, outputs)?;
        file.number("the dilation", 1..=1)?;
        file.number("the dilation", 1..=1)?;
        let weights = file.tensor(side * side * inputs, outputs)?;
        file.winograd_parameters += usize::from(side == 3) * weights.rows * outputs;
        Ok(Self {
            side,
            outputs,
            weights,
        })
    }

    fn read_channels(file: &mut File<'_>, inputs: usize, outputs: Option<usize>) -> Result<usize> {
        file.expect_channels(inputs)?;
        match outputs {
            Some(outputs) => file.expect_channels(outputs).map(|()| outputs),
            None => file.channels(),
        }
    }

    /// A dense layer whose inputs are the three statistics of so many pooled `channels`.
    pub fn read_after_pooling(
        file: &mut File<'_>,
        channels: usize,
        outputs: Option<usize>,
    ) -> Result<Self> {
        let mut matrix = Self::read(file, 3 * channels, outputs)?;
        matrix.weights = matrix.weights.with_rows(&padded_groups(3, channels));
        Ok(matrix)
    }

    pub fn layer(&self) -> Result<Layer> {
        match self.side {
            1 => Layer::dense(&self.weights),
            3 => Ok(Layer::Convolution(winograd::pack(&self.weights)?)),
            side => anyhow::bail!("only the first layer can have a window of {side}x{side}"),
        }
    }
}

pub enum Layer {
    /// The same matrix for each row.
    Dense(Packed),
    /// Over 3x3 points.
    Convolution(Packed),
}

impl Layer {
    pub fn dense(weights: &Tensor) -> Result<Self> {
        Packed::of(weights).map(Self::Dense)
    }

    pub fn tiles(&self) -> usize {
        let (Self::Dense(weights) | Self::Convolution(weights)) = self;
        weights.tiles
    }

    pub fn apply<K: MatMul>(
        &self,
        pass: &mut Pass<'_, K>,
        norm: Option<&Norm>,
        inputs: &Tensor,
    ) -> Tensor {
        let mut outputs = pass.take(inputs.rows, self.tiles());
        self.write(pass, norm, inputs, &mut outputs, false);
        outputs
    }

    /// Ends a residual branch: adds this layer's outputs to the `trunk`.
    pub fn add_to<K: MatMul>(
        &self,
        pass: &mut Pass<'_, K>,
        norm: Option<&Norm>,
        inputs: Tensor,
        trunk: &mut Tensor,
    ) {
        self.write(pass, norm, &inputs, trunk, true);
        pass.give_back(inputs);
    }

    fn write<K: MatMul>(
        &self,
        pass: &mut Pass<'_, K>,
        norm: Option<&Norm>,
        inputs: &Tensor,
        outputs: &mut Tensor,
        adds: bool,
    ) {
        match (self, norm) {
            (Self::Dense(weights), _) => multiply(pass, weights, norm, inputs, outputs, adds),
            (Self::Convolution(weights), None) => {
                winograd::convolve(pass, weights, inputs, outputs, adds)
            }
            (Self::Convolution(weights), Some(norm)) => {
                let inputs = norm.apply(pass, inputs);
                winograd::convolve(pass, weights, &inputs, outputs, adds);
                pass.give_back(inputs);
            }
        }
    }
}

fn multiply<K: MatMul>(
    pass: &mut Pass<'_, K>,
    weights: &Packed,
    norm: Option<&Norm>,
    inputs: &Tensor,
    outputs: &mut Tensor,
    adds: bool,
) {
    let simd = pass.simd;
    let mut normed = pass.take(1, norm.map_or(inputs.tiles, Norm::tiles));
    let rows = &mut pass.scratch.rows;
    rows.reshape(inputs.rows, normed.tiles);
    accelerated!(simd, || for row in 0..inputs.rows {
        let mut values = inputs.row(row);
        if let Some(norm) = norm {
            norm.row(simd, values, normed.all_mut());
            values = normed.all();
        }
        rows.set(simd, row, values, 1.0);
    });
    for band in bands(weights.tiles) {
        let target = Target {
            stride: outputs.tiles,
            tiles: &mut outputs.all_mut()[band.start..],
            adds,
        };
        (weights.panel(&band, 0)).multiply(simd, rows, 0..inputs.rows, target);
    }
    pass.give_back(normed);
}

/// Adds each board's row of `biases` to the first tiles of all its points.
pub fn add_to_boards<K: MatMul>(pass: &mut Pass<'_, K>, biases: Tensor, points: &mut Tensor) {
    let simd = pass.simd;
    let on_board = pass.points();
    accelerated!(simd, || for (point, row) in points.rows_mut().enumerate() {
        for (value, bias) in row.iter_mut().zip(biases.row(point / on_board)) {
            value.0 = simd.add(value.0, bias.0);
        }
    });
    pass.give_back(biases);
}

/// The third statistic of a pooled channel.
#[derive(Clone, Copy)]
pub enum Third {
    Maximum,
    /// The mean, times a parabola in the board's side.
    SquareScaledMean,
}

/// For each board: the channels' means, those times a line in the board's side, and a `third` statistic.
pub fn pool<K: MatMul>(pass: &mut Pass<'_, K>, inputs: &Tensor, third: Third) -> Tensor {
    let simd = pass.simd;
    let points = pass.points();
    let tiles = inputs.tiles;
    let size = ((points as f32).sqrt() - 14.0) / 10.0;
    let mut pooled = pass.take(pass.boards, 3 * tiles);
    accelerated!(
        simd,
        || for (board, pooled) in pooled.rows_mut().enumerate() {
            for tile in 0..tiles {
                let mut sums = simd.splat(0.0);
                let mut maxima = simd.splat(-1.0);
                for point in board * points..(board + 1) * points {
                    sums = simd.add(sums, inputs.row(point)[tile].0);
                    maxima = simd.max(maxima, inputs.row(point)[tile].0);
                }
                let means = simd.scale(sums, 1.0 / points as f32);
                pooled[tile].0 = means;
                pooled[tiles + tile].0 = simd.scale(means, size);
                pooled[2 * tiles + tile].0 = match third {
                    Third::Maximum => maxima,
                    Third::SquareScaledMean => simd.scale(means, size * size - 0.1),
                };
            }
        }
    );
    pooled
}

/// A convolution, some of whose channels are pooled over the board into a bias for the others.
pub struct PoolingLayer {
    /// The other channels come first.
    convolution: Layer,
    pooled_norm: Norm,
    to_bias: Layer,
    pub channels: usize,
    pub pooled_channels: usize,
}

impl PoolingLayer {
    pub fn read(file: &mut File<'_>, inputs: usize) -> Result<Self> {
        let mut regular = Matrix::read_convolution(file, inputs, None)?;
        let pooled = Matrix::read_convolution(file, inputs, None)?;
        ensure!(
            regular.side == pooled.side,
            "its window differs from that of the layer before"
        );
        let mut pooled_norm = Norm::read(file, pooled.outputs)?;
        pooled_norm.first_tile = regular.weights.tiles;
        regular.weights = regular.weights.beside(&pooled.weights);
        Ok(Self {
            convolution: regular.layer()?,
            pooled_norm,
            to_bias: Matrix::read_after_pooling(file, pooled.outputs, Some(regular.outputs))?
                .layer()?,
            channels: regular.outputs,
            pooled_channels: pooled.outputs,
        })
    }

    /// Gives the points' channels, and each board's pooled ones.
    pub fn apply<K: MatMul>(
        &self,
        pass: &mut Pass<'_, K>,
        norm: Option<&Norm>,
        inputs: &Tensor,
    ) -> [Tensor; 2] {
        let mut points = self.convolution.apply(pass, norm, inputs);
        let to_pool = self.pooled_norm.apply(pass, &points);
        let pooled = pool(pass, &to_pool, Third::Maximum);
        pass.give_back(to_pool);
        let biases = self.to_bias.apply(pass, None, &pooled);
        add_to_boards(pass, biases, &mut points);
        [points, pooled]
    }
}
