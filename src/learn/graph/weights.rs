//! The network's weights as they are trained and stored: one list, and where each layer lies in it.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::topology::RELATIONS;
use super::{EMBEDDINGS, GLOBALS};
use crate::game::Random;
use crate::io::stored::Format;
use crate::learn::simd::{Floats, TILE};

const FORMAT: Format = Format {
    kind: "network",
    version: 1,
};
/// The game that files of weights name. It has no rules, since they fit every board.
pub const GAME: &str = "go";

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

/// The start of a block and of the heads: a norm, a bias and a ReLU, and a look at the whole board.
#[derive(Clone, Copy)]
pub struct Entrance {
    pub bias: Layer,
    /// From the mean and the maximum over all points, and the global inputs.
    pub context: Layer,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub entrance: Entrance,
    /// From a point, and the sums over its relations.
    pub local: Layer,
    /// From the sum over its group.
    pub group: Layer,
    /// Back into the residual stream.
    pub exit: Layer,
}

#[derive(Clone)]
pub struct Layout {
    pub embeddings: Layer,
    pub blocks: Vec<Block>,
    pub head: Entrance,
    pub points: Layer,
    pub board: Layer,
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
        let (channels, length) = (self.channels, std::cell::Cell::new(0));
        let layer = |rows, columns| Layer {
            start: length.replace(length.get() + rows * columns),
            rows,
            columns,
        };
        let entrance = || Entrance {
            bias: layer(1, channels),
            context: layer(2 * channels + GLOBALS, channels),
        };
        let block = |_| Block {
            entrance: entrance(),
            local: layer((1 + RELATIONS) * channels, channels),
            group: layer(channels, channels),
            exit: layer(channels, channels),
        };
        Layout {
            embeddings: layer(EMBEDDINGS, channels),
            blocks: (0..self.blocks).map(block).collect(),
            head: entrance(),
            points: layer(channels, 4),
            board: layer(channels, 2),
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
            fill(block.entrance.context, 0.2);
            fill(block.local, 0.8);
            fill(block.group, 0.3);
            fill(block.exit, 0.3);
        }
        fill(layout.head.context, 0.5);
        fill(layout.points, 0.1);
        fill(layout.board, 0.1);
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
        FORMAT.decode::<Self>(GAME, bytes)?.checked()
    }

    pub fn read(path: &Path) -> Result<Self> {
        FORMAT.read::<Self>(GAME, path)?.checked()
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        FORMAT.write(GAME, self, path)
    }
}
