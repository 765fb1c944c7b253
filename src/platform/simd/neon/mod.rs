//! The back end for 64-bit Arm. The portable code already becomes NEON there, so this holds only
//! what NEON has better instructions for.

mod lanes;
mod matmul;
mod tiles;

pub use lanes::Lanes;

/// Appends the one instruction set to a macro's arguments: its type, the name of its entry point, and
/// its features.
macro_rules! instruction_sets {
    ($($then:ident)::+ ! { $($arguments:tt)* }) => {
        $($then)::+! { $($arguments)* Neon neon ["neon"] }
    };
}
pub(crate) use instruction_sets;

pub type Native = Neon;

instruction_sets!(super::define_instruction_sets! { is_aarch64_feature_detected: });
