//! Run-time choice of CPU features, so that one binary is fast on new machines and runs on old ones.
//!
//! Hot code is generic over [`Isa`], marked `#[inline(always)]`, and entered through
//! [`Isa::call`] at each recursive call: only code inlined into that call gets the features.

/// An instruction set that this CPU is known to have.
pub trait Isa: Copy + Send + Sync + 'static {
    /// Runs `work`, an `#[inline(always)]` closure, compiled for this instruction set.
    fn call<R>(self, work: impl FnOnce() -> R) -> R;
}

/// What every CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Isa for Portable {
    #[inline(always)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        enter(work)
    }
}

macro_rules! x86_isa {
    ($(#[$doc:meta])* $name:ident: $($feature:tt),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            /// The only way to get the value, which is thereby proof of the features.
            pub fn detect() -> Option<Self> {
                #[cfg(target_arch = "x86_64")]
                if $(std::arch::is_x86_feature_detected!($feature))&&+ {
                    return Some(Self(()));
                }
                None
            }
        }

        impl Isa for $name {
            #[inline(always)]
            fn call<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[cfg_attr(target_arch = "x86_64", target_feature(enable = $feature))])+
                unsafe fn enter<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` exists, so `detect` found every feature.
                unsafe { enter(work) }
            }
        }
    };
}

x86_isa! {
    /// AVX2, and the bit instructions of the same generation.
    Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt"
}

#[cfg(target_arch = "x86_64")]
x86_isa! {
    /// AVX-512 as Skylake's servers have it, which includes AVX2.
    Avx512: "avx2", "avx512f", "avx512bw", "avx512dq", "avx512vl"
}

#[cfg(target_arch = "x86_64")]
x86_isa! {
    /// The same, with the instructions that multiply and add in one.
    Vnni: "avx2", "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vnni"
}

/// Runs `work`, an `#[inline(always)]` closure, compiled for the best instruction set at hand.
#[inline(always)]
pub fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    match Avx2::detect() {
        Some(isa) => isa.call(work),
        None => Portable.call(work),
    }
}

/// Starts loading the cache line that holds `value`.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no state, and every x86-64 has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
