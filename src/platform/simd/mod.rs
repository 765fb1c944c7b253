//! SIMD, chosen at run time, so that one binary is fast on new machines and runs on old ones.
//!
//! Hot code is generic over an instruction set, is marked `#[inline(always)]`, and runs inside
//! [`accelerated!`]: only code that is inlined there gets the CPU's features.
//!
//! A back end lists its instruction sets in `instruction_sets!`, names the usual one `Native`, and
//! implements [`Simd`] and [`MatMul`] for each. Any method that it leaves out has a portable default.
//! It also defines [`Lanes`], four bitboards in the registers of `Native`.

mod dispatch;
mod lanes;
mod matmul;
#[cfg(test)]
mod tests;
mod tiles;

cfg_select! {
    target_arch = "x86_64" => {
        mod x86;
        pub(crate) use x86::*;
    }
    target_arch = "aarch64" => {
        mod neon;
        pub(crate) use neon::*;
    }
    _ => {
        mod portable;
        pub(crate) use portable::*;
    }
}

pub(crate) use dispatch::*;
pub(crate) use matmul::*;
pub use tiles::*;
