//! Runs the networks of KataGo (David Wu, "Accelerating self-play learning in Go", 2019).
//!
//! All products of matrices are in 16-bit integers, and all else is in 32-bit floats. Every
//! instruction set gives the same bits, and so does a board alone or in any batch.

mod attention;
mod blocks;
mod file;
mod heads;
mod layers;
mod load;
mod network;
mod norm;
mod pass;
mod product;
mod tensor;
mod winograd;

#[cfg(test)]
pub mod tests;

pub use heads::{Logits, Outputs};
pub use network::{GLOBALS, Inputs, Network};
