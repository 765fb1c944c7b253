//! The solver's transposition table: both bounds of a position in one word, and two words to a bucket.
//!
//! A word holds the key's low 35 bits and the bucket index implies the rest, so two positions never collide.
//! If the table is too small for that, a bucket holds one position, with more of the key in its second word.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::bounds::UNBOUNDED;
use crate::platform::bits::Word;
use crate::platform::memory::SharedWords;
use crate::platform::memory::prefetch;
use crate::search::Bounds;

// The fields of a word, from the low end: lower bound, upper bound, work, epoch, key.
const BOUND_BITS: u32 = 7;
const WORK_SHIFT: u32 = 14;
const EPOCH_SHIFT: u32 = 19;
const KEY_SHIFT: u32 = 29;
const KEY_BITS: u32 = 64 - KEY_SHIFT;
const LAST_EPOCH: u64 = (1 << (KEY_SHIFT - EPOCH_SHIFT)) - 1;
const MAX_WORK: u64 = (1 << (EPOCH_SHIFT - WORK_SHIFT)) - 1;

/// A position's bucket, and the key bits that identify it there.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub bucket: usize,
    tag: u64,
    rest_of_key: u64,
}

pub struct BoundsTable {
    words: SharedWords,
    /// The multiplier of a bijective hash from a key to the top bits of a word.
    scatter: u64,
    /// Whether an entry takes both words of its bucket.
    wide: bool,
    /// Entries of any other epoch count as empty. Never 0, which fresh memory has.
    epoch: u64,
}

impl BoundsTable {
    pub fn new(bytes: usize, key_bits: u32) -> Result<Self> {
        let words = SharedWords::new(bytes)?;
        let unused = 64_u32.saturating_sub(key_bits);
        let wide = key_bits > 64 || key_bits > KEY_BITS + (words.len() / 2).ilog2();
        Ok(Self {
            words,
            scatter: (0x9e37_79b9_7f4a_7c15_u64 >> unused | 1) << unused,
            wide,
            epoch: 1,
        })
    }

    pub fn forget(&mut self) {
        if self.epoch == LAST_EPOCH {
            self.words.clear();
        }
        self.epoch = self.epoch % LAST_EPOCH + 1;
    }

    #[inline(always)]
    fn buckets(&self) -> &[[AtomicU64; 2]] {
        self.words.as_chunks().0
    }

    /// Finds the slot of `key`, and prefetches its bucket.
    #[inline(always)]
    pub fn slot<W: Word>(&self, key: W) -> Slot {
        let scattered = if W::BITS > 64 {
            key.hash(0)
        } else {
            key.low().wrapping_mul(self.scatter)
        };
        let bucket = ((u128::from(scattered) * self.buckets().len() as u128) >> 64) as usize;
        prefetch(&self.buckets()[bucket]);
        let rest = key >> KEY_BITS;
        Slot {
            bucket,
            tag: key.low() << KEY_SHIFT | self.epoch << EPOCH_SHIFT,
            rest_of_key: if W::BITS > 64 {
                rest.hash(0)
            } else {
                rest.low()
            },
        }
    }

    #[inline(always)]
    pub fn bounds(&self, slot: Slot) -> Bounds {
        let [first, second] = self.buckets()[slot.bucket]
            .each_ref()
            .map(|word| word.load(Relaxed));
        let matching = |word: u64| {
            std::hint::select_unpredictable((word ^ slot.tag) >> EPOCH_SHIFT == 0, word, 0)
        };
        let word = if !self.wide {
            matching(first).max(matching(second))
        } else if first ^ second == slot.rest_of_key {
            matching(first)
        } else {
            0
        };
        // Each bound is stored as its distance from the extreme, so that a zero word means no bounds.
        let field = |shift: u32| (word >> shift) as i32 & ((1 << BOUND_BITS) - 1);
        Bounds {
            lower: field(0) - UNBOUNDED,
            upper: UNBOUNDED - field(BOUND_BITS),
        }
    }

    /// Replaces the same position, or else the entry whose search took fewer nodes.
    #[inline(always)]
    pub fn store(&self, slot: Slot, bounds: Bounds, nodes: u64) {
        let work = u64::from(u64::BITS - nodes.leading_zeros()).min(MAX_WORK);
        let word = slot.tag
            | work << WORK_SHIFT
            | ((UNBOUNDED - bounds.upper) as u64) << BOUND_BITS
            | (bounds.lower + UNBOUNDED) as u64;
        let bucket = &self.buckets()[slot.bucket];
        if self.wide {
            // A torn write makes the two words disagree, and so matches no key.
            bucket[0].store(word, Relaxed);
            bucket[1].store(word ^ slot.rest_of_key, Relaxed);
            return;
        }
        let worth = |index: usize| {
            let old = bucket[index].load(Relaxed);
            let difference = (old ^ slot.tag) >> EPOCH_SHIFT;
            let live = u64::from(difference & LAST_EPOCH == 0);
            u64::from(difference != 0)
                + live * u64::from(difference != 0) * (old >> WORK_SHIFT & MAX_WORK)
        };
        bucket[usize::from(worth(1) < worth(0))].store(word, Relaxed);
    }
}
