//! The machine: bit words, CPU features and memory.

pub mod bits;
pub mod cpu;
pub mod memory;
