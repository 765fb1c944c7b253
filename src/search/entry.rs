//! What alpha-beta keeps in the transposition table.

use crate::game::Move;
use crate::platform::table::SharedTable;

/// When choosing an entry to replace, each search of age counts as this many plies less depth.
const PLIES_PER_GENERATION: i64 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub mv: Move,
    /// The distance of a win or loss is counted from this position, not from the root.
    pub value: i32,
    pub depth: i32,
    /// Whether `value` is a lower bound.
    pub is_lower: bool,
    /// Whether it is an upper bound. An exact value is both.
    pub is_upper: bool,
    /// No estimate went into the value, so it holds at every depth.
    pub certain: bool,
    /// The value depends on repeating a position on the path from the root.
    pub path_dependent: bool,
}

impl Entry {
    #[inline]
    pub fn probe(table: &SharedTable, key: u64) -> Option<Self> {
        let (data, age) = table.probe(key)?;
        let flag = |bit: u32| data >> bit & 1 != 0;
        // A bound that depends on the path holds only in the search that found it.
        let holds = !flag(43) || age == 0;
        Some(Self {
            mv: Move(data as u16),
            value: i32::from((data >> 16) as i16),
            depth: i32::from((data >> 32) as u8),
            is_lower: holds && flag(40),
            is_upper: holds && flag(41),
            certain: flag(42),
            path_dependent: flag(43),
        })
    }

    pub fn store(self, table: &SharedTable, key: u64) {
        let payload = u64::from(self.mv.0)
            | u64::from(self.value as u16) << 16
            | u64::from(self.depth as u8) << 32
            | u64::from(self.is_lower) << 40
            | u64::from(self.is_upper) << 41
            | u64::from(self.certain) << 42
            | u64::from(self.path_dependent) << 43;
        table.store(key, payload, |data, age| {
            i64::from((data >> 32) as u8) - PLIES_PER_GENERATION * age
        });
    }
}
