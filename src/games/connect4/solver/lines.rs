//! The line tests that the solver spends its time in, and their portable implementation.

use super::super::board::Board;
use crate::platform::bits::Word;
use crate::platform::simd::{Isa, Portable};

pub trait Lines<W>: Copy + Sync {
    fn isa(self) -> impl Isa;

    /// The cells, empty or not, where one more stone would complete a line of `stones`.
    fn threats(self, board: &Board<W>, stones: W) -> W;

    fn has_line(self, board: &Board<W>, stones: W) -> bool;

    /// Whether `own` has a line that does not lie right above one of `other`, which would come first.
    fn has_earlier_line(self, board: &Board<W>, own: W, other: W) -> bool;
}

impl<W: Word> Lines<W> for Portable {
    #[inline(always)]
    fn isa(self) -> impl Isa {
        self
    }

    #[inline(always)]
    fn threats(self, board: &Board<W>, stones: W) -> W {
        board.threats(stones)
    }

    #[inline(always)]
    fn has_line(self, board: &Board<W>, stones: W) -> bool {
        board
            .directions
            .iter()
            .any(|&direction| board.line_starts(direction, stones).any())
    }

    #[inline(always)]
    fn has_earlier_line(self, board: &Board<W>, own: W, other: W) -> bool {
        board.directions.iter().any(|&direction| {
            let starts = board.line_starts(direction, own);
            starts.any() && (starts & board.below(board.line_starts(direction, other))).any()
        })
    }
}
