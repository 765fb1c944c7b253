//! The transposition table: four entries to a cache line, and no locks.
//!
//! An entry is two words, the data and the key XOR the data, so a torn write matches no key.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use crate::game::Move;
use crate::platform::cpu::prefetch;
use crate::platform::memory::SharedWords;

const BUCKET_WORDS: usize = 8;
const GENERATION_SHIFT: u32 = 44;
const LAST_GENERATION: u64 = u64::MAX >> GENERATION_SHIFT;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub mv: Move,
    /// With a win's distance counted from this position.
    pub value: i32,
    pub depth: i32,
    /// The true value is at least `value`.
    pub at_least: bool,
    /// The true value is at most `value`.
    pub at_most: bool,
    /// No estimate went into the value, so it holds at every depth.
    pub certain: bool,
    /// The value rests on a return to a position on the way here.
    pub path_dependent: bool,
}

impl Entry {
    fn pack(self, generation: u64) -> u64 {
        u64::from(self.mv.0)
            | u64::from(self.value as u16) << 16
            | u64::from(self.depth as u8) << 32
            | u64::from(self.at_least) << 40
            | u64::from(self.at_most) << 41
            | u64::from(self.certain) << 42
            | u64::from(self.path_dependent) << 43
            | generation << GENERATION_SHIFT
    }

    /// A bound that depends on the path holds only in the search that found it.
    fn unpack(data: u64, generation: u64) -> Self {
        let path_dependent = data >> 43 & 1 != 0;
        let holds = !path_dependent || data >> GENERATION_SHIFT == generation;
        Self {
            mv: Move(data as u16),
            value: i32::from((data >> 16) as i16),
            depth: i32::from((data >> 32) as u8),
            at_least: holds && data >> 40 & 1 != 0,
            at_most: holds && data >> 41 & 1 != 0,
            certain: data >> 42 & 1 != 0,
            path_dependent,
        }
    }
}

pub struct Table {
    words: SharedWords,
    /// Counts searches, and dates each entry.
    generation: u64,
    /// Entries of this generation and before count as empty.
    forgotten: u64,
}

impl Table {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            words: SharedWords::new(bytes)?,
            generation: 0,
            forgotten: 0,
        })
    }

    pub fn begin_search(&mut self) {
        if self.generation == LAST_GENERATION {
            self.words.clear();
            (self.generation, self.forgotten) = (0, 0);
        }
        self.generation += 1;
    }

    pub fn forget(&mut self) {
        self.forgotten = self.generation;
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        let buckets = self.words.len() / BUCKET_WORDS;
        let index = ((u128::from(key) * buckets as u128) >> 64) as usize;
        self.words[index * BUCKET_WORDS..][..BUCKET_WORDS]
            .as_chunks()
            .0
    }

    fn is_live(&self, data: u64) -> bool {
        data >> GENERATION_SHIFT > self.forgotten
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.bucket(key)[0]);
    }

    #[inline]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key).iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == key && self.is_live(data))
                .then(|| Entry::unpack(data, self.generation))
        })
    }

    /// Replaces the same position, else an empty entry, else the shallowest and oldest.
    pub fn store(&self, key: u64, entry: Entry) {
        let worth = |[check, data]: &&[AtomicU64; 2]| {
            let data = data.load(Relaxed);
            if !self.is_live(data) {
                return i64::MIN + 1;
            }
            if check.load(Relaxed) ^ data == key {
                return i64::MIN;
            }
            let age = self.generation - (data >> GENERATION_SHIFT);
            i64::from(Entry::unpack(data, self.generation).depth) - 4 * age as i64
        };
        if let Some([check, data]) = self.bucket(key).iter().min_by_key(worth) {
            let packed = entry.pack(self.generation);
            check.store(key ^ packed, Relaxed);
            data.store(packed, Relaxed);
        }
    }

    /// The static evaluation of a position, kept as an entry of depth 0 in the position's own bucket.
    #[inline]
    pub fn evaluation(&self, key: u64, evaluate: impl FnOnce() -> i32) -> i32 {
        if let Some(entry) = self.probe(key ^ 1) {
            return entry.value;
        }
        let value = evaluate();
        self.store(
            key ^ 1,
            Entry {
                value,
                ..Entry::default()
            },
        );
        value
    }

    /// The share of a sample of entries that this search wrote.
    pub fn permille_used(&self) -> u32 {
        let sample = self.words.iter().skip(1).step_by(2).take(1000);
        sample
            .filter(|data| data.load(Relaxed) >> GENERATION_SHIFT == self.generation)
            .count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_bucket_loses_its_shallowest_entry_and_a_new_game_all() {
        let mut table = Table::new(1 << 16).unwrap();
        table.begin_search();
        let entry = |depth| Entry {
            mv: Move(9),
            value: -31_990,
            depth,
            at_least: true,
            at_most: false,
            certain: true,
            path_dependent: false,
        };
        for (key, depth) in [(1, 5), (2, 1), (3, 7), (4, 6), (5, 2)] {
            table.store(key, entry(depth));
        }
        assert_eq!(
            [1, 2, 5].map(|key| table.probe(key)),
            [Some(entry(5)), None, Some(entry(2))]
        );
        table.forget();
        table.begin_search();
        assert_eq!(table.probe(1), None);
    }
}
