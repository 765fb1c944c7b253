//! What the endgame solver keeps in its table: proven bounds.

use crate::games::reversi::discs::Discs;
use crate::platform::bits::Word;
use crate::platform::memory::prefetch;
use crate::platform::table::SharedTable;
use crate::search::Bounds;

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

/// With more empty cells a position goes into the shared table.
pub const MOST_RECENT_EMPTIES: u32 = 11;
const MOST_RECENT_BITS: u32 = 13;

/// One thread's table for the last empty cells. It is small enough for the processor's cache, as
/// such a subtree costs no more than a few reads from memory.
pub struct RecentTable<W>(Vec<(Discs<W>, Bounds)>);

impl<W: Word> RecentTable<W> {
    /// For a proof that starts with so many `empties`.
    pub fn new(empties: u32) -> Self {
        let bits = empties.saturating_sub(4).min(MOST_RECENT_BITS);
        Self(vec![(Discs::default(), Bounds::within(0)); 1 << bits])
    }

    /// Where a position belongs, which starts to load. A slot holds the discs, so a weak hash will do.
    #[inline(always)]
    pub fn slot(&self, Discs { own, other }: Discs<W>) -> usize {
        let [own, other] = [own.low() ^ own.high(), other.low() ^ other.high()];
        let hash =
            own.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ other.wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let slot = (hash >> (u64::BITS - MOST_RECENT_BITS)) as usize & (self.0.len() - 1);
        prefetch(&self.0[slot]);
        slot
    }

    #[inline(always)]
    pub fn probe(&self, slot: usize, discs: Discs<W>) -> Bounds {
        let (known, bounds) = self.0[slot];
        if known == discs {
            bounds
        } else {
            Bounds::within(i8::MAX.into())
        }
    }

    #[inline(always)]
    pub fn store(&mut self, slot: usize, discs: Discs<W>, bounds: Bounds) {
        self.0[slot] = (discs, bounds);
    }
}
