//! The machine: bit words, SIMD lanes, CPU features and memory.

pub mod bits;
pub mod cpu;
#[cfg(target_arch = "x86_64")]
pub mod lanes;
pub mod memory;
pub mod table;
pub mod threads;
