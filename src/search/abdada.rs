//! ABDADA (Weill, 1996), in Tom Kerrigan's simplified form: threads search a position's first move
//! together, as it is usually the only one needed, and put off the later moves that are busy.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MARKS: usize = 4096;
const FREE: u64 = u64::MAX;

/// Where a move stands in the order of the thread that is searching it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    First,
    Later,
}

/// The keys of the positions being searched right now. A wrong answer only costs time.
pub struct BusyNodes(Vec<AtomicU64>);

impl BusyNodes {
    /// A lone thread needs none.
    pub fn among(threads: usize) -> Option<Self> {
        (threads > 1).then(|| Self((0..MARKS).map(|_| AtomicU64::new(FREE)).collect()))
    }

    fn mark(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % MARKS]
    }

    pub fn on(&self, key: u64) -> Option<Claim> {
        let mark = self.mark(key).load(Relaxed);
        (mark & !1 == key << 1).then_some([Claim::First, Claim::Later][mark as usize % 2])
    }

    pub fn claim(&self, key: u64, claim: Claim) {
        self.mark(key).store(key << 1 | claim as u64, Relaxed);
    }

    pub fn release(&self, key: u64) {
        self.mark(key).store(FREE, Relaxed);
    }
}
