//! How threads share one proof. All walk the same tree. They search a position's first move together,
//! as it is usually the only one needed, and split the later moves among them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::table::Slot;

const MARKS: usize = 4096;
const FREE: usize = usize::MAX;

/// Where a move stands in the order of the thread that is searching it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    First,
    Later,
}

/// The positions being searched right now. A wrong answer only costs time.
pub struct Claims(Vec<AtomicUsize>);

impl Default for Claims {
    fn default() -> Self {
        Self((0..MARKS).map(|_| AtomicUsize::new(FREE)).collect())
    }
}

impl Claims {
    fn mark(&self, slot: Slot) -> &AtomicUsize {
        &self.0[slot.bucket % MARKS]
    }

    pub fn on(&self, slot: Slot) -> Option<Claim> {
        let mark = self.mark(slot).load(Relaxed);
        (mark / 2 == slot.bucket).then_some([Claim::First, Claim::Later][mark % 2])
    }

    pub fn claim(&self, slot: Slot, claim: Claim) {
        self.mark(slot)
            .store(slot.bucket * 2 + claim as usize, Relaxed);
    }

    pub fn release(&self, slot: Slot) {
        self.mark(slot).store(FREE, Relaxed);
    }
}
