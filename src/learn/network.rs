//! The quantised network: one hidden layer, whose sums are kept up to date as input bits change.

use serde::{Deserialize, Serialize};

use super::STAGES;
use crate::platform::bits::Word;

pub const WIDTH: usize = 64;
/// A hidden sum of 1 is stored as this, and the activation saturates there.
pub const HIDDEN_ONE: f32 = 255.0;
/// An output weight of 1 is stored as this.
pub const OUTPUT_ONE: f32 = 1024.0;
const SQUARE_SHIFT: u32 = 4;
/// What `output` gives for an output of 1.
pub const RESULT_ONE: f32 = HIDDEN_ONE * HIDDEN_ONE / (1 << SQUARE_SHIFT) as f32 * OUTPUT_ONE;

/// Where the parts of a network lie among its rows.
pub const BIAS_ROW: usize = STAGES;
pub const FIRST_INPUT_ROW: usize = STAGES + 1;

/// Rows of `WIDTH` weights, end to end: each stage's output weights, the biases, and a row for each
/// input. Empty where a game has no inputs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Network(pub Vec<i16>);

pub fn row_count(input_words: usize) -> usize {
    match input_words {
        0 => 0,
        _ => FIRST_INPUT_ROW + 64 * input_words,
    }
}

/// The hidden sums for the inputs that were last seen.
#[derive(Clone, Debug)]
pub struct Accumulator {
    inputs: Vec<u64>,
    sums: [i16; WIDTH],
}

impl Network {
    #[inline(always)]
    fn row(&self, index: usize) -> &[i16; WIDTH] {
        &self.0.as_chunks().0[index]
    }

    pub fn accumulator(&self) -> Option<Accumulator> {
        let rows = self.0.len() / WIDTH;
        (rows > 0).then(|| Accumulator {
            inputs: vec![0; (rows - FIRST_INPUT_ROW) / 64],
            sums: *self.row(BIAS_ROW),
        })
    }

    /// Adds and removes only the rows of the bits that have changed. Wrapping sums make the result
    /// the same by any route, and keep any weights from overflowing.
    #[inline(always)]
    pub fn output(&self, accumulator: &mut Accumulator, inputs: &[u64], stage: usize) -> i32 {
        let mut sums = accumulator.sums;
        for (word, (old, &new)) in accumulator.inputs.iter_mut().zip(inputs).enumerate() {
            for bit in (std::mem::replace(old, new) ^ new).indices() {
                let sign = 2 * i16::from(new.has(bit)) - 1;
                let row = self.row(FIRST_INPUT_ROW + 64 * word + bit as usize);
                for (sum, weight) in sums.iter_mut().zip(row) {
                    *sum = sum.wrapping_add(weight.wrapping_mul(sign));
                }
            }
        }
        accumulator.sums = sums;
        let mut total = 0_i32;
        for (sum, &weight) in sums.into_iter().zip(self.row(stage)) {
            let clipped = sum.clamp(0, HIDDEN_ONE as i16) as u16;
            let square = (clipped.wrapping_mul(clipped) >> SQUARE_SHIFT) as i16;
            total = total.wrapping_add(i32::from(square).wrapping_mul(weight.into()));
        }
        total
    }
}
