//! The residual blocks of a trunk.

use anyhow::{Result, bail, ensure};

use super::attention::Attention;
use super::file::File;
use super::layers::{Layer, Matrix, PoolingLayer};
use super::norm::{Activation, Norm};
use super::pass::Pass;
use super::tensor::Tensor;
use crate::io::input::quoted;
use crate::platform::simd::{MatMul, accelerated};

pub const MOST_BLOCKS: usize = 1000;
const DEEPEST_NESTING: usize = 4;

/// Each adds to the trunk what it makes of it: `norm`, its own `branch`, `exit_norm`, and `exit`.
pub struct Block {
    norm: Norm,
    branch: Branch,
    exit_norm: Option<Norm>,
    exit: Layer,
}

enum Branch {
    /// A convolution, and in a nested bottleneck the blocks that work on its narrower outputs.
    Convolution(Layer, Vec<Block>),
    Pooling(Box<PoolingLayer>),
    Attention(Box<Attention>),
    /// SwiGLU (Shazeer, 2020). The second half of the layer's outputs gates the first.
    FeedForward(Layer),
}

impl Block {
    /// Reads so many blocks, which lie within `depth` others.
    pub fn read_all(
        file: &mut File<'_>,
        count: usize,
        channels: usize,
        depth: usize,
    ) -> Result<Vec<Self>> {
        ensure!(depth <= DEEPEST_NESTING, "the blocks are nested too deeply");
        (0..count)
            .map(|_| Self::read(file, channels, depth))
            .collect()
    }

    fn read(file: &mut File<'_>, channels: usize, depth: usize) -> Result<Self> {
        let kind = file.word()?.to_owned();
        file.name()?;
        let inner_blocks = match &*kind {
            "transformer_attention_block" => {
                let (norm, attention, exit) = Attention::read(file, channels)?;
                return Ok(Self {
                    norm,
                    branch: Branch::Attention(Box::new(attention)),
                    exit_norm: None,
                    exit,
                });
            }
            "transformer_ffn_block" => return Self::read_feed_forward(file, channels),
            "nested_bottleneck_block" => file.number("the number of blocks", 1..=MOST_BLOCKS)?,
            "ordinary_block" | "gpool_block" => 0,
            _ => bail!("the kind of block {} is not known", quoted(&kind)),
        };
        let norm = Norm::read(file, channels)?;
        let (inner_channels, branch) = if kind == "gpool_block" {
            let layer = PoolingLayer::read(file, channels)?;
            (layer.channels, Branch::Pooling(Box::new(layer)))
        } else {
            let matrix = Matrix::read_convolution(file, channels, None)?;
            let layer = matrix.layer()?;
            let blocks = Self::read_all(file, inner_blocks, matrix.outputs, depth + 1)?;
            (matrix.outputs, Branch::Convolution(layer, blocks))
        };
        Ok(Self {
            norm,
            branch,
            exit_norm: Some(Norm::read(file, inner_channels)?),
            exit: Matrix::read_convolution(file, inner_channels, Some(channels))?.layer()?,
        })
    }

    fn read_feed_forward(file: &mut File<'_>, channels: usize) -> Result<Self> {
        file.expect_channels(channels)?;
        let hidden = file.channels()?;
        ensure!(
            file.flag()?,
            "a feed-forward block has no gate, so KataGo cannot run it either"
        );
        let norm = Norm::read_for_transformer(file, channels)?;
        let values = Matrix::read(file, channels, Some(hidden))?.weights;
        let gates = Matrix::read(file, channels, Some(hidden))?.weights;
        Ok(Self {
            norm,
            branch: Branch::FeedForward(Layer::dense(&values.beside(&gates))?),
            exit_norm: None,
            exit: Matrix::read(file, hidden, Some(channels))?.layer()?,
        })
    }

    pub fn apply<K: MatMul>(&self, pass: &mut Pass<'_, K>, trunk: &mut Tensor) {
        let norm = Some(&self.norm);
        let inner = match &self.branch {
            Branch::Convolution(layer, blocks) => {
                let mut inner = layer.apply(pass, norm, trunk);
                for block in blocks {
                    block.apply(pass, &mut inner);
                }
                inner
            }
            Branch::Pooling(layer) => {
                let [inner, pooled] = layer.apply(pass, norm, trunk);
                pass.give_back(pooled);
                inner
            }
            Branch::Attention(attention) => attention.apply(pass, &self.norm, trunk),
            Branch::FeedForward(layer) => {
                let both = layer.apply(pass, norm, trunk);
                gate(pass, both)
            }
        };
        self.exit
            .add_to(pass, self.exit_norm.as_ref(), inner, trunk);
    }
}

fn gate<K: MatMul>(pass: &mut Pass<'_, K>, both: Tensor) -> Tensor {
    let simd = pass.simd;
    let mut gated = pass.take(both.rows, both.tiles / 2);
    accelerated!(simd, || for (row, gated) in gated.rows_mut().enumerate() {
        let (values, gates) = both.row(row).split_at(gated.len());
        for ((gated, value), gate) in gated.iter_mut().zip(values).zip(gates) {
            gated.0 = simd.mul(Activation::Silu.of(simd, value.0), gate.0);
        }
    });
    pass.give_back(both);
    gated
}
