//! What the endgame solver keeps in its table: proven bounds.

use crate::platform::table::SharedTable;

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
    pub fn probe(table: &SharedTable, key: u64) -> Self {
        let Some((data, _)) = table.probe(key) else {
            return Self::UNKNOWN;
        };
        let [lower, upper, cell, empties, ..] = data.to_le_bytes();
        Self {
            lower: lower as i8,
            upper: upper as i8,
            cell,
            empties,
        }
    }

    /// The oldest entry makes room, and of those the shallowest.
    #[inline(always)]
    pub fn store(self, table: &SharedTable, key: u64) {
        let bytes = [self.lower as u8, self.upper as u8, self.cell, self.empties];
        let payload = u32::from_le_bytes(bytes).into();
        table.store(key, payload, |data, age| {
            i64::from((data >> 24) as u8) - 256 * age
        });
    }
}

/// One thread's table for the last empty cells. It is small enough for the processor's cache, as
/// such a subtree costs no more than a few reads from memory.
pub struct RecentTable(Vec<(u64, Entry)>);

impl RecentTable {
    pub fn new(bits: u32) -> Self {
        Self(vec![(0, Entry::UNKNOWN); 1 << bits])
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        (key >> 32) as usize & (self.0.len() - 1)
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Entry {
        let (known, entry) = self.0[self.index(key)];
        if known == key { entry } else { Entry::UNKNOWN }
    }

    #[inline(always)]
    pub fn store(&mut self, key: u64, entry: Entry) {
        let index = self.index(key);
        self.0[index] = (key, entry);
    }
}
