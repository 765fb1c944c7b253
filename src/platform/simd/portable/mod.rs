//! The back end of WebAssembly, and of any other processor that has no code of its own here.

mod lanes;

pub use lanes::Lanes;

pub type Native = super::Portable;

impl Native {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        Some(Self)
    }
}

macro_rules! instruction_sets {
    ($($then:ident)::+ ! { $($arguments:tt)* }) => { $($then)::+! { $($arguments)* } };
}
pub(crate) use instruction_sets;
