//! Pseudo-liberties, which are cheaper to keep up to date than exact liberties.

use crate::games::go::graph::Point;

/// A chain's pseudo-liberties: each liberty counts once for every stone that it touches. They are
/// all the same point exactly when count × squares = sum², which detects atari in constant time.
#[derive(Clone, Copy, Default)]
pub struct PseudoLiberties {
    /// The count in the low half, and the sum of the points in the high half.
    count_and_sum: u64,
    squares: u64,
}

impl PseudoLiberties {
    /// The single pseudo-liberty at `point`, or none if it is `NOWHERE`.
    #[inline(always)]
    pub fn with(point: Point) -> Self {
        let point = u64::from(point);
        Self {
            count_and_sum: point << 32 | u64::from(point != 0),
            squares: point * point,
        }
    }

    // Points without a stone are updated too, which saves a branch; their totals may wrap.
    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.count_and_sum = self.count_and_sum.wrapping_add(other.count_and_sum);
        self.squares = self.squares.wrapping_add(other.squares);
    }

    #[inline(always)]
    pub fn remove(&mut self, other: Self) {
        self.count_and_sum = self.count_and_sum.wrapping_sub(other.count_and_sum);
        self.squares = self.squares.wrapping_sub(other.squares);
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.count_and_sum as u32
    }

    #[inline(always)]
    pub fn are_one_point(self) -> bool {
        let sum = self.count_and_sum >> 32;
        u64::from(self.count()).wrapping_mul(self.squares) == sum * sum
    }

    /// The only liberty. Valid only if `are_one_point`.
    #[inline(always)]
    pub fn point(self) -> Point {
        ((self.count_and_sum >> 32) as u32 / self.count()) as Point
    }
}
