//! The one dispatcher: running code with the features of an instruction set.

use std::sync::LazyLock;

/// An instruction set that this CPU is known to have.
pub trait Isa: Copy + Send + Sync + 'static {
    /// Runs `work` through the entry point that `E` has for this instruction set.
    fn enter<E: Entry, R>(self, work: impl FnOnce() -> R) -> R;
}

/// What every CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Isa for Portable {
    #[inline(always)]
    fn enter<E: Entry, R>(self, work: impl FnOnce() -> R) -> R {
        E::portable(work)
    }
}

/// Whether the networks may use an instruction set. `ANYPLY_SIMD` can name the only one, so that each
/// can be timed on one machine.
#[allow(dead_code, reason = "a back end may have no instruction sets")]
pub fn is_allowed(name: &str) -> bool {
    static ONLY: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("ANYPLY_SIMD").ok());
    ONLY.as_ref()
        .is_none_or(|only| only.is_empty() || only.eq_ignore_ascii_case(name))
}

/// Defines a type for each instruction set. `$detected` is the macro of `std::arch` that tests a feature.
#[allow(unused_macros, reason = "a back end may have no instruction sets")]
macro_rules! define_instruction_sets {
    ($detected:ident: $($name:ident $entry:ident [$($feature:tt)+])*) => {$(
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            /// The only way to get the value, which is thereby proof of the features.
            #[inline]
            pub fn detect() -> Option<Self> {
                ($(std::arch::$detected!($feature))&&+).then_some(Self(()))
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
#[allow(unused_imports, reason = "a back end may have no instruction sets")]
pub(super) use define_instruction_sets;

macro_rules! declare_entry {
    ($($name:ident $entry:ident $features:tt)*) => {
        /// A function for each instruction set, which is compiled with its features. Each use of
        /// `accelerated!` has its own, so that a profile shows the name of the code around it.
        pub trait Entry {
            fn portable<R>(work: impl FnOnce() -> R) -> R;
            $(
                /// # Safety
                /// The CPU must have the instruction set.
                unsafe fn $entry<R>(work: impl FnOnce() -> R) -> R;
            )*
        }
    };
}
super::instruction_sets!(declare_entry! {});

/// Runs the body of a closure, compiled for an instruction set.
///
/// - `accelerated!(isa, || work)` uses the given one. The closure may be `move`.
/// - `accelerated!(|simd| work)` uses `Native` if the CPU has it, and passes on which it chose.
/// - `accelerated!(native, |simd| work)` is the same, with `Native::detect()` already known.
/// - `accelerated!(widest, |simd| work)` uses the best of all that `is_allowed`.
macro_rules! accelerated {
    (@entry $($name:ident $entry:ident [$($feature:tt)+])*) => {
        struct Here;
        impl $crate::platform::simd::Entry for Here {
            #[inline(never)]
            fn portable<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            $(
                $(#[target_feature(enable = $feature)])+
                unsafe fn $entry<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
            )*
        }
    };
    (@first_of $simd:ident ($work:expr) $([$found:expr])*) => {
        $(if let Some($simd) = $found {
            accelerated!($simd, || $work)
        } else)* {
            let $simd = $crate::platform::simd::Portable;
            accelerated!($simd, || $work)
        }
    };
    (@widest $simd:ident $work:tt $($name:ident $entry:ident $features:tt)*) => {
        accelerated!(@first_of $simd $work $([$crate::platform::simd::$name::detect()
            .filter(|_| $crate::platform::simd::is_allowed(stringify!($entry)))])*)
    };
    (widest, |$simd:ident| $work:expr $(,)?) => {
        $crate::platform::simd::instruction_sets!(accelerated! { @widest $simd ($work) })
    };
    (|$simd:ident| $work:expr $(,)?) => {
        accelerated!($crate::platform::simd::Native::detect(), |$simd| $work)
    };
    ($native:expr, |$simd:ident| $work:expr $(,)?) => {
        accelerated!(@first_of $simd ($work) [$native])
    };
    ($isa:expr, $($capture:ident)? || $work:expr $(,)?) => {{
        $crate::platform::simd::instruction_sets!(accelerated! { @entry });
        $crate::platform::simd::Isa::enter::<Here, _>($isa, #[inline(always)] $($capture)? || $work)
    }};
}
pub(crate) use accelerated;

/// Runs the body of a closure with each instruction set that this CPU has, besides `Portable`.
#[cfg(test)]
macro_rules! for_each_detected {
    (@ $simd:ident $work:tt $($name:ident $entry:ident $features:tt)*) => {
        $(if let Some($simd) = $crate::platform::simd::$name::detect() { $work })*
    };
    (|$simd:ident| $work:expr $(,)?) => {
        $crate::platform::simd::instruction_sets!(for_each_detected! { @ $simd { $work } })
    };
}
#[cfg(test)]
pub(crate) use for_each_detected;
