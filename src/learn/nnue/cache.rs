//! A cache of evaluations. Each iteration of a search asks again for most of the last one's.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The slots take 1 MiB, and so stay in the processor's cache.
const SLOTS: usize = 1 << 17;

/// A slot is one word, so threads need no lock: the high 48 bits of a key, and then its value.
#[derive(Debug, Default)]
pub struct ValueCache(OnceLock<Box<[AtomicU64]>>);

impl ValueCache {
    /// The value of the position with this key, which must fit 16 bits.
    #[inline(always)]
    pub fn get_or(&self, key: u64, value: impl FnOnce() -> i32) -> i32 {
        let empty = || (0..SLOTS).map(|_| AtomicU64::new(0)).collect();
        let slot = &self.0.get_or_init(empty)[key as usize % SLOTS];
        let mut word = slot.load(Relaxed);
        if (word ^ key) >> 16 != 0 {
            word = key >> 16 << 16 | u64::from(value() as u16);
            slot.store(word, Relaxed);
        }
        (word as i16).into()
    }
}
