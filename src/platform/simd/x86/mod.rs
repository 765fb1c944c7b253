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

macro_rules! define {
    ($($name:ident $entry:ident [$($feature:tt)+])*) => {$(
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            /// The only way to get the value, which is thereby proof of the features.
            pub fn detect() -> Option<Self> {
                ($(std::arch::is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl super::Isa for $name {
            #[inline(always)]
            fn enter<E: super::Entry, R>(self, work: impl FnOnce() -> R) -> R {
                // SAFETY: `self` exists, so `detect` found every feature.
                unsafe { E::$entry(work) }
            }
        }
    )*};
}
instruction_sets!(define! {});
