//! Lines of four on a 64-bit board: one direction in each lane.

use super::super::board::Board;
use super::lines::Lines;
use crate::platform::bits::Word;
use crate::platform::simd::{Isa, Lanes, Native};

#[derive(Clone, Copy)]
pub struct VectorLines {
    isa: Native,
    /// The bits that one, two and three steps take in each direction.
    steps: [Lanes; 3],
}

impl VectorLines {
    pub fn new<W: Word>(board: &Board<W>) -> Option<Self> {
        let height = u64::from(board.height);
        let shifts_fit = 3 * (height + 2) < 64;
        let isa = Native::detect().filter(|_| W::BITS == 64 && board.connect == 4 && shifts_fit)?;
        let directions = [1, height, height + 1, height + 2];
        let steps = [1, 2, 3].map(|count| Lanes::new(isa, directions.map(|step| step * count)));
        Some(Self { isa, steps })
    }

    #[inline(always)]
    fn spread(self, word: impl Word) -> Lanes {
        self.steps[0].spread(word.low())
    }

    #[inline(always)]
    fn line_starts(self, stones: impl Word) -> Lanes {
        let [one, two, _] = self.steps;
        let stones = self.spread(stones);
        let pairs = stones & (stones >> one);
        pairs & (pairs >> two)
    }
}

impl<W: Word> Lines<W> for VectorLines {
    #[inline(always)]
    fn isa(self) -> impl Isa {
        self.isa
    }

    #[inline(always)]
    fn threats(self, board: &Board<W>, stones: W) -> W {
        let [one, two, three] = self.steps;
        let stones = self.spread(stones);
        let behind = stones << one;
        let ahead = stones >> one;
        let two_behind = behind & (stones << two);
        let two_ahead = ahead & (stones >> two);
        let cells =
            (two_behind & (ahead | (stones << three))) | (two_ahead & (behind | (stones >> three)));
        W::from(cells.union()) & board.cells
    }

    #[inline(always)]
    fn has_line(self, _board: &Board<W>, stones: W) -> bool {
        let starts = self.line_starts(stones);
        starts.meets(starts)
    }

    #[inline(always)]
    fn has_earlier_line(self, board: &Board<W>, own: W, other: W) -> bool {
        // `Board::below`, in each lane.
        let capped = self.line_starts(other) | self.spread(board.spare);
        (self.line_starts(own)).meets(!capped & (capped - self.spread(board.bottom)))
    }
}
