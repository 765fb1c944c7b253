//! How threads share one proof. All walk the same tree, and each leaves for last the moves that
//! another is already searching.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::table::Slot;

const MARKS: usize = 4096;

/// The positions being searched right now. A wrong answer only costs time.
pub struct Claims(Vec<AtomicUsize>);

impl Default for Claims {
    fn default() -> Self {
        Self((0..MARKS).map(|_| AtomicUsize::new(usize::MAX)).collect())
    }
}

impl Claims {
    fn mark(&self, slot: Slot) -> &AtomicUsize {
        &self.0[slot.bucket % MARKS]
    }

    pub fn is_claimed(&self, slot: Slot) -> bool {
        self.mark(slot).load(Relaxed) == slot.bucket
    }

    pub fn claim(&self, slot: Slot) {
        self.mark(slot).store(slot.bucket, Relaxed);
    }

    pub fn release(&self, slot: Slot) {
        self.mark(slot).store(usize::MAX, Relaxed);
    }
}
