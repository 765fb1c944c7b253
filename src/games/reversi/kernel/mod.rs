//! Moves, flips and stability on bitboards, worked out on all axes at once.

mod scalar;
mod vector;

use std::ops::{BitAnd, BitOr, Not};

use crate::platform::bits::Word;
use crate::platform::simd::{Isa, Native};
pub use scalar::Scalar;
pub use vector::{HexagonLines, SquareLines, Vector};

pub const FORWARD: usize = 0;
pub const BACKWARD: usize = 1;

/// Operations on one bitboard per axis, and the algorithms that are built on them.
pub trait Kernel: Send + Sync + 'static {
    type Word: Word;

    /// A bitboard for each axis.
    type Lanes: Copy
        + BitAnd<Output = Self::Lanes>
        + BitOr<Output = Self::Lanes>
        + Not<Output = Self::Lanes>;

    /// Whether the kernel is only for square boards, so that the rules need no test at run time.
    const IS_SQUARE: bool = false;

    /// Roughly what the solver searches in a second.
    const NODES_PER_SECOND: f64;

    /// The instruction set that the kernel's methods need.
    fn isa(&self) -> impl Isa;

    /// The token for the CPU's SIMD instructions, which an evaluation can use with any kernel.
    #[inline(always)]
    fn native(&self) -> Option<Native> {
        Native::detect()
    }

    fn spread(&self, cells: Self::Word) -> Self::Lanes;

    fn union(&self, lanes: Self::Lanes) -> Self::Word;

    /// The cells that a step in `direction` can reach from another cell.
    fn reachable(&self, direction: usize) -> Self::Lanes;

    /// The cells with a neighbour on both sides.
    fn inner(&self) -> Self::Lanes;

    /// Moves every cell one step. A step off the board gives an arbitrary bit, which callers must mask.
    fn step(&self, direction: usize, lanes: Self::Lanes) -> Self::Lanes;

    /// The unbroken runs of `through`, which must be inner cells, that start next to `from`.
    /// Cells that are in both may be included.
    fn run(&self, direction: usize, from: Self::Lanes, through: Self::Lanes) -> Self::Lanes;

    /// The discs that a disc of `own` on the empty `cell` turns; none if it may not go there.
    fn flips(&self, cell: u32, own: Self::Word, other: Self::Word) -> Self::Word;

    /// The cells just past the runs of `through` that start next to `from`. Cells of `through`, and
    /// spare bits, may be included.
    fn beyond(&self, from: Self::Word, through: Self::Word) -> Self::Word;

    /// The cells that touch one of `cells`.
    #[inline(always)]
    fn around(&self, cells: Self::Word) -> Self::Word {
        let cells = self.spread(cells);
        self.union(
            (self.step(FORWARD, cells) & self.reachable(FORWARD))
                | (self.step(BACKWARD, cells) & self.reachable(BACKWARD)),
        )
    }

    /// The cells that lie between two of `cells` on a line.
    #[inline(always)]
    fn between(&self, cells: Self::Word) -> Self::Word {
        let cells = self.spread(cells);
        self.union(self.step(FORWARD, cells) & self.step(BACKWARD, cells) & self.inner())
    }

    /// The inner cells of the lines that are not yet full.
    #[inline(always)]
    fn open_lines(&self, empty: Self::Word) -> Self::Lanes {
        let empty = self.spread(empty);
        self.run(FORWARD, empty, self.inner()) | self.run(BACKWARD, empty, self.inner())
    }

    /// Those of one side's `discs` that can never be flipped, because on each open line they are
    /// next to another stable disc. A few stable discs are missed.
    #[inline(always)]
    fn stable(&self, discs: Self::Word, open_lines: Self::Lanes) -> Self::Word {
        let mut stable = discs & !self.union(open_lines);
        loop {
            let lanes = self.spread(stable);
            let leaning = self.step(FORWARD, lanes) | self.step(BACKWARD, lanes);
            let grown = discs & !self.union(open_lines & !leaning);
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}
