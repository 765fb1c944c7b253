//! Proven bounds, shared by all threads without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use crate::platform::cpu::prefetch;
use crate::platform::memory::SharedWords;

/// Four entries, each its data and then the key XOR the data, so that a torn one matches no key.
type Bucket = [[AtomicU64; 2]; 4];

const FEWEST_BUCKETS: usize = 1 << 10;

/// What is known of the best placement in a position. A pass is not taken into account.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub lower: i8,
    pub upper: i8,
    /// The cell that achieves `lower`, or none of the board's.
    pub cell: u8,
    pub empties: u8,
}

impl Entry {
    pub const UNKNOWN: Self = Self {
        lower: i8::MIN,
        upper: i8::MAX,
        cell: 127,
        empties: 0,
    };

    #[inline(always)]
    fn pack(self, generation: u32) -> u64 {
        let bytes = [self.lower as u8, self.upper as u8, self.cell, self.empties];
        u64::from(generation) << 32 | u64::from(u32::from_le_bytes(bytes))
    }

    #[inline(always)]
    fn unpack(data: u64) -> Self {
        let [lower, upper, cell, empties, ..] = data.to_le_bytes();
        Self {
            lower: lower as i8,
            upper: upper as i8,
            cell,
            empties,
        }
    }
}

pub struct Table {
    words: SharedWords,
    /// The buckets in use. A small proof is quicker in a small table, whose pages are warm.
    used: usize,
    /// Goes up with each new root. Older entries are replaced first.
    generation: u32,
    /// Entries from before this generation count as empty.
    remembered_from: u32,
}

impl Table {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            words: SharedWords::new(bytes.max(FEWEST_BUCKETS * size_of::<Bucket>()))?,
            used: FEWEST_BUCKETS,
            generation: 1,
            remembered_from: 1,
        })
    }

    /// Prepares for a new root whose proof may fill this many `bytes`.
    pub fn begin(&mut self, bytes: f64) {
        let all = size_of_val(&*self.words) / size_of::<Bucket>();
        let wanted = (bytes as usize / size_of::<Bucket>()).min(all);
        self.used = self.used.max(wanted.next_power_of_two()).min(all);
        self.advance();
    }

    pub fn forget(&mut self) {
        self.advance();
        self.remembered_from = self.generation;
        self.used = FEWEST_BUCKETS;
    }

    fn advance(&mut self) {
        self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
            self.words.clear();
            self.remembered_from = 1;
            1
        });
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let index = (u128::from(key) * self.used as u128) >> 64;
        &self.words.as_chunks().0.as_chunks().0[index as usize]
    }

    #[inline(always)]
    fn is_remembered(&self, data: u64) -> bool {
        (data >> 32) as u32 >= self.remembered_from
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Entry {
        for [data, check] in self.bucket(key) {
            let data = data.load(Relaxed);
            if data ^ check.load(Relaxed) == key && self.is_remembered(data) {
                return Entry::unpack(data);
            }
        }
        Entry::UNKNOWN
    }

    /// Takes the place of the same position, or else of the oldest and then the shallowest.
    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) {
        let bucket = self.bucket(key);
        let (mut place, mut least) = (&bucket[0], u64::MAX);
        for slot in bucket {
            let data = slot[0].load(Relaxed);
            let worth = if self.is_remembered(data) {
                data >> 24
            } else {
                0
            };
            if data ^ slot[1].load(Relaxed) == key && worth != 0 {
                place = slot;
                break;
            }
            if worth < least {
                (place, least) = (slot, worth);
            }
        }
        let data = entry.pack(self.generation);
        place[0].store(data, Relaxed);
        place[1].store(data ^ key, Relaxed);
    }
}
