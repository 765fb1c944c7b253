//! A lockless hash table that threads share, with four entries to a cache line.
//!
//! An entry is two words, the data and the key XOR the data, so a torn write matches no key (Hyatt
//! and Mann, 2002). The data's low bits are the payload, and the rest its generation.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::memory::SharedWords;
use super::memory::prefetch;

type Bucket = [[AtomicU64; 2]; 4];

const PAYLOAD_BITS: u32 = 44;
const LAST_GENERATION: u64 = u64::MAX >> PAYLOAD_BITS;

pub struct SharedTable {
    words: SharedWords,
    /// The buckets in use.
    used: usize,
    generation: u64,
    /// Entries of this generation and before count as empty.
    forgotten: u64,
}

impl SharedTable {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            words: SharedWords::new(bytes)?,
            used: bytes / size_of::<Bucket>(),
            generation: 0,
            forgotten: 0,
        })
    }

    /// Uses at most `bytes` of the table from now on. Changing the size loses the stored entries.
    pub fn use_bytes(&mut self, bytes: usize) {
        self.used = bytes.min(size_of_val(&*self.words)) / size_of::<Bucket>();
    }

    /// Makes all entries one generation older. It must come before the first store.
    pub fn advance(&mut self) {
        if self.generation == LAST_GENERATION {
            self.words.clear();
            (self.generation, self.forgotten) = (0, 0);
        }
        self.generation += 1;
    }

    /// Empties the table at no cost. `advance` must follow.
    pub fn forget(&mut self) {
        self.forgotten = self.generation;
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let index = (u128::from(key) * self.used as u128) >> 64;
        &self.words.as_chunks().0.as_chunks().0[index as usize]
    }

    /// The age of an entry in generations, unless it counts as empty.
    #[inline(always)]
    fn age(&self, data: u64) -> Option<u64> {
        let generation = data >> PAYLOAD_BITS;
        (generation > self.forgotten).then(|| self.generation - generation)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    /// Returns the entry's data, whose low 44 bits are the payload, and its age.
    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<(u64, u64)> {
        for [data, check] in self.bucket(key) {
            let data = data.load(Relaxed);
            if data ^ check.load(Relaxed) == key
                && let Some(age) = self.age(data)
            {
                return Some((data, age));
            }
        }
        None
    }

    /// Replaces the same key, else an empty entry, else the one of least `worth` by payload and age.
    #[inline(always)]
    pub fn store(&self, key: u64, payload: u64, worth: impl Fn(u64, i64) -> i64) {
        let bucket = self.bucket(key);
        let mut place = &bucket[0];
        let mut lowest = i64::MAX;
        for entry in bucket {
            let data = entry[0].load(Relaxed);
            let age = self.age(data);
            if data ^ entry[1].load(Relaxed) == key && age.is_some() {
                place = entry;
                break;
            }
            let worth = age.map_or(i64::MIN, |age| worth(data, age as i64));
            if worth < lowest {
                (place, lowest) = (entry, worth);
            }
        }
        let data = self.generation << PAYLOAD_BITS | payload;
        place[0].store(data, Relaxed);
        place[1].store(data ^ key, Relaxed);
    }

    /// The per-mille share of sampled entries that were written in this generation.
    pub fn permille_used(&self) -> u32 {
        let sample = self.words.iter().step_by(2).take(250);
        4 * (sample.filter(|data| self.age(data.load(Relaxed)) == Some(0))).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_bucket_loses_its_cheapest_entry_and_forgetting_loses_all() {
        let mut table = SharedTable::new(1 << 16).unwrap();
        table.advance();
        for (key, payload) in [(1, 5), (2, 1), (3, 7), (4, 6), (5, 2)] {
            table.store(key, payload, |data, _| i64::from(data as u8));
        }
        let found = [1, 2, 5].map(|key| table.probe(key).map(|(data, _)| data as u8));
        assert_eq!(found, [Some(5), None, Some(2)]);
        table.forget();
        table.advance();
        assert_eq!(table.probe(1), None);
    }
}
