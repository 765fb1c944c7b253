//! The network's weights as they are trained and stored: one list, and where each layer lies in it.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::topology::PATTERNS;
use super::{EMBEDDINGS, GLOBALS};
use crate::game::Random;
use crate::io::FileKind;
use crate::io::stored::Format;
use crate::platform::simd::{Floats, TILE};

const FORMAT: Format = Format {
    kind: "network",
    version: 3,
    file_kind: FileKind::Weights,
};
/// The last embeddings of version 2, which no input used. Later inputs have their rows from here on.
const SPARE_IN_VERSION_2: Range<usize> = 97..128;
/// The game that files of weights name. It has no rules, since they fit every board.
pub const GAME: &str = "go";
/// What a point adds to a view: as its centre, as a near point, and as the far one.
pub const PROJECTIONS: usize = 3;
/// One block in so many also hears the groups and the whole board.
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

#[derive(Clone)]
pub struct Layout {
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

    /// The same numbers, for a layer whose columns are channels.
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

    pub(super) fn layout(self) -> Layout {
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
        Layout {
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
        let layout = shape.layout();
        let mut values = vec![0.0; layout.length];
        let mut fill = |layer: Layer, gain: f32| {
            let bound = gain * (3.0 / layer.rows as f32).sqrt();
            values[layer.range()].fill_with(|| random.random_range(-bound..bound));
        };
        fill(layout.embeddings, 4.0);
        for block in &layout.blocks {
            if let Some(pooling) = block.pooling {
                fill(pooling.board, 0.2);
                fill(pooling.group, 0.3);
            }
            fill(block.local, 0.5);
            fill(block.exit, 0.3);
        }
        fill(layout.head.points, 0.1);
        fill(layout.head.pooled, 0.5);
        fill(layout.head.board, 0.1);
        Self { shape, values }
    }

    pub(super) fn checked(self) -> Result<Self> {
        self.shape.check()?;
        ensure!(
            self.values.len() == self.shape.layout().length
                && self.values.iter().all(|value| value.abs() < 1e4),
            "the weights do not fit the network's shape, or are not all numbers"
        );
        Ok(self)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let earlier = FORMAT.earlier(2, bytes);
        let mut weights: Self = earlier.unwrap_or(FORMAT).decode(GAME, bytes)?;
        weights.shape.check()?;
        let Range { start, end } = SPARE_IN_VERSION_2;
        let channels = weights.shape.channels;
        if earlier.is_some() && weights.values.len() >= end * channels {
            let silent = std::iter::repeat_n(0.0, (EMBEDDINGS - start) * channels);
            (weights.values).splice(start * channels..end * channels, silent);
        }
        weights.checked()
    }

    pub fn read(path: &Path) -> Result<Self> {
        FORMAT.read_with(path, Self::decode)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        FORMAT.write(GAME, self, path)
    }
}
