//! The operations on `Lanes` that follow from those of a back end.
//!
//! A shift moves each lane by the count in the same lane of the other operand, which must be under 64.

use std::ops::Not;

use super::Lanes;

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ self.spread(u64::MAX)
    }
}

impl Lanes {
    /// Empties each lane in which `condition` is empty.
    #[inline(always)]
    pub fn only_if(self, condition: Self) -> Self {
        self.unless_equal(condition, self.spread(0))
    }
}
