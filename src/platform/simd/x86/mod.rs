//! The back end for x86-64.

mod lanes;
mod matmul;
mod tiles;

pub use lanes::Lanes;

/// Appends the instruction sets to a macro's arguments, best first: the type of each, the name of its
/// entry point, and its features.
macro_rules! instruction_sets {
    ($($then:ident)::+ ! { $($arguments:tt)* }) => {
        $($then)::+! {
            $($arguments)*
            Vnni vnni ["avx2" "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512vnni"]
            Avx512 avx512 ["avx2" "avx512f" "avx512bw" "avx512dq" "avx512vl"]
            Avx2 avx2 ["avx2" "bmi1" "bmi2" "lzcnt" "popcnt"]
        }
    };
}
pub(crate) use instruction_sets;

/// Short vectors gain nothing from AVX-512, so most code stops at AVX2.
pub type Native = Avx2;

instruction_sets!(super::define_instruction_sets! { is_x86_feature_detected: });
