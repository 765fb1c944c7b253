//! What the layers share while a batch of boards passes through the network.

use super::product::Rows;
use super::tensor::Tensor;
use crate::platform::simd::{FloatTile, Pairs};

/// One thread's buffers.
#[derive(Default)]
pub struct Scratch {
    /// The inputs of the product that is under way.
    pub rows: Rows,
    /// Attention's keys and values, as weights.
    pub pairs: Vec<Pairs>,
    pub scales: Vec<FloatTile>,
    /// A stack, so that the buffer that was used last, and is in the cache, is used next.
    spare: Vec<Tensor>,
}

pub struct Pass<'a, K> {
    pub simd: K,
    pub width: usize,
    pub height: usize,
    pub boards: usize,
    pub scratch: &'a mut Scratch,
}

impl<K> Pass<'_, K> {
    /// Those of one board.
    pub fn points(&self) -> usize {
        self.width * self.height
    }

    /// A buffer with any values in it.
    pub fn take(&mut self, rows: usize, tiles: usize) -> Tensor {
        let mut tensor = self.scratch.spare.pop().unwrap_or_default();
        tensor.reshape(rows, tiles);
        tensor
    }

    pub fn give_back(&mut self, tensor: Tensor) {
        self.scratch.spare.push(tensor);
    }
}
