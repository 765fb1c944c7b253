//! Search constants that `anyply tune` can reach.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// Set in an engine's environment, it makes each tunable a protocol option. GUIs never see them.
pub const TUNING_VARIABLE: &str = "ANYPLY_TUNING";

/// One value for the whole process, so that reading it is a single load.
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub max: i32,
    value: AtomicI32,
}

impl Tunable {
    /// It may be set from 0 to `max`.
    pub const fn new(name: &'static str, default: i32, max: i32) -> Self {
        Self {
            name,
            default,
            max,
            value: AtomicI32::new(default),
        }
    }

    #[inline]
    pub fn get(&self) -> i32 {
        self.value.load(Relaxed)
    }

    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}

/// Declares a static for each `NAME = ("Option", default, max);`, and `TUNABLES`, the list of all.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $arguments:tt;)+) => {
        $($(#[$doc])* static $name: $crate::search::Tunable = $crate::search::Tunable::new $arguments;)+
        pub static TUNABLES: &[&$crate::search::Tunable] = &[$(&$name),+];
    };
}
pub(crate) use tunables;
