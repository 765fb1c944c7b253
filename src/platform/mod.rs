//! The machine: bit words, SIMD lanes, CPU features, memory and clocks.

pub mod bits;
#[cfg(target_family = "wasm")]
mod heap;
#[cfg(web)]
pub mod host;
pub mod memory;
pub mod simd;
pub mod table;
pub mod threads;
pub mod time;
