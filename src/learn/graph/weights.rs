//! The network's weights as they are trained and stored: one list, and where each layer lies in it.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::signals::{EMBEDDINGS, GLOBALS};
use super::topology::PATTERNS;
use crate::game::Random;
use crate::io::FileKind;
use crate::io::stored::Format;
use crate::platform::simd::{Floats, TILE};

const FORMAT: Format = Format {
    kind: "network",
    version: 3,
    file_kind: FileKind::Weights,
};
/// A point is projected once for each role in a view: the centre, a near point and the far point.
pub const PROJECTIONS: usize = 3;
/// One block in so many also pools over each group and over the whole board (global pooling).
const POOLING_EVERY: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub blocks: usize,
    /// The numbers that each point carries.
    pub channels: usize,
}

/// A matrix with a row for each input, and a column for each output.
#[derive(Clone, Copy)]
pub struct Layer {
    start: usize,
    pub rows: usize,
    pub columns: usize,
}

#[derive(Clone, Copy)]
pub struct Pooling {
    /// From the mean and the maximum over all points.
    pub board: Layer,
    /// From the sum over a point's group.
    pub group: Layer,
}

#[derive(Clone, Copy)]
pub struct Block {
    /// The kind of its views.
    pub pattern: usize,
    /// From the inputs that are about the whole board.
    pub globals: Layer,
    pub pooling: Option<Pooling>,
    /// From a point to its projections.
    pub local: Layer,
    /// From the sum of its views, back into the residual stream.
    pub exit: Layer,
}

/// A norm, a bias and a ReLU give the points' outputs. A hidden layer over them all gives the board's.
#[derive(Clone, Copy)]
pub struct Head {
    pub bias: Layer,
    pub points: Layer,
    pub globals: Layer,
    pub pooled: Layer,
    pub board: Layer,
}

/// Where each layer lies in the list of weights.
#[derive(Clone)]
pub struct Layers {
    pub embeddings: Layer,
    pub blocks: Vec<Block>,
    pub head: Head,
    pub length: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Weights {
    pub shape: Shape,
    pub(super) values: Vec<f32>,
}

impl Layer {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.rows * self.columns
    }

    /// This layer's part of `values` as tiles, for a layer whose columns are channels.
    #[inline(always)]
    pub fn tiles(self, values: &[f32]) -> &[Floats] {
        values[self.range()].as_chunks().0
    }

    #[inline(always)]
    pub fn tiles_mut(self, values: &mut [f32]) -> &mut [Floats] {
        values[self.range()].as_chunks_mut().0
    }

    pub fn of(self, values: &[f32]) -> Matrix<'_> {
        Matrix::new(&values[self.range()], self.columns)
    }
}

impl Shape {
    pub fn check(self) -> Result<()> {
        ensure!(
            (1..=40).contains(&self.blocks)
                && (1..=256).contains(&self.channels)
                && self.channels.is_multiple_of(TILE),
            "a network has 1 to 40 blocks, and {TILE} to 256 channels in steps of {TILE}"
        );
        Ok(())
    }

    pub(super) fn layers(self) -> Layers {
        let channels = self.channels;
        let length = std::cell::Cell::new(0);
        let layer = |rows, columns| Layer {
            start: length.replace(length.get() + rows * columns),
            rows,
            columns,
        };
        let block = |number: usize| Block {
            pattern: number % PATTERNS,
            globals: layer(GLOBALS, channels),
            pooling: (number + 1).is_multiple_of(POOLING_EVERY).then(|| Pooling {
                board: layer(2 * channels, channels),
                group: layer(channels, channels),
            }),
            local: layer(channels, PROJECTIONS * channels),
            exit: layer(channels, channels),
        };
        Layers {
            embeddings: layer(EMBEDDINGS, channels),
            blocks: (0..self.blocks).map(block).collect(),
            head: Head {
                bias: layer(1, channels),
                points: layer(channels, 4),
                globals: layer(GLOBALS, channels),
                pooled: layer(2 * channels, channels),
                board: layer(channels, 2),
            },
            length: length.get(),
        }
    }
}

impl Weights {
    /// Uniform weights whose spread falls with the root of a layer's inputs (LeCun and others, 1998).
    /// Exits start small, so that a deep network starts near the identity.
    pub fn random(shape: Shape, random: &mut Random) -> Self {
        let layers = shape.layers();
        let mut values = vec![0.0; layers.length];
        let mut fill = |layer: Layer, gain: f32| {
            let bound = gain * (3.0 / layer.rows as f32).sqrt();
            values[layer.range()].fill_with(|| random.random_range(-bound..bound));
        };
        fill(layers.embeddings, 4.0);
        for block in &layers.blocks {
            if let Some(pooling) = block.pooling {
                fill(pooling.board, 0.2);
                fill(pooling.group, 0.3);
            }
            fill(block.local, 0.5);
            fill(block.exit, 0.3);
        }
        fill(layers.head.points, 0.1);
        fill(layers.head.pooled, 0.5);
        fill(layers.head.board, 0.1);
        Self { shape, values }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.shape.check()?;
        ensure!(
            self.values.len() == self.shape.layers().length
                && self.values.iter().all(|value| value.abs() < 1e4),
            "the weights do not fit the network's shape, or are not all numbers"
        );
        Ok(())
    }

    pub fn decode(game: &str, bytes: &[u8]) -> Result<Self> {
        let weights: Self = FORMAT.decode(game, bytes)?;
        weights.check()?;
        Ok(weights)
    }

    pub fn read(game: &str, path: &Path) -> Result<Self> {
        FORMAT.read_with(path, |bytes| Self::decode(game, bytes))
    }

    pub fn write(&self, game: &str, path: &Path) -> Result<()> {
        FORMAT.write(game, self, path)
    }
}
