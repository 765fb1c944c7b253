//! The discs on a board, and the rule for passing.

use crate::platform::bits::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Always legal; two passes in a row end the game.
    Free,
    /// Legal only when the opponent alone can place a disc.
    Forced,
}

/// The discs of the side to move, and of the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Discs<W> {
    pub own: W,
    pub other: W,
}

impl<W: Word> Discs<W> {
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self {
            own: self.other,
            other: self.own,
        }
    }

    /// The position for the opponent once a disc on `cell` has turned `flips`.
    #[inline(always)]
    pub fn after(self, cell: u32, flips: W) -> Self {
        Self {
            own: self.other ^ flips,
            other: self.own ^ flips ^ W::bit(cell),
        }
    }

    #[inline(always)]
    pub fn lead(self) -> i32 {
        self.own.count() as i32 - self.other.count() as i32
    }

    #[inline(always)]
    pub fn hash(self, seed: u64) -> u64 {
        self.other.hash(self.own.hash(seed))
    }
}
