//! The machine: bit words, SIMD lanes, CPU features and memory.

pub mod bits;
pub mod memory;
pub mod simd;
pub mod table;
pub mod threads;
