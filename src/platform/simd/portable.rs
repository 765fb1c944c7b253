//! The back end of a processor for which no SIMD is written.

pub type Native = super::Portable;

impl Native {
    pub fn detect() -> Option<Self> {
        Some(Self)
    }
}

macro_rules! instruction_sets {
    ($($then:ident)::+ ! { $($arguments:tt)* }) => { $($then)::+! { $($arguments)* } };
}
pub(crate) use instruction_sets;
