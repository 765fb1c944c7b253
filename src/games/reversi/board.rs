//! All that stays the same during a game, and the discs that do not.

use std::sync::OnceLock;

use super::features;
use super::geometry::Geometry;
use super::kernel::Kernel;
use super::patterns::Patterns;
use super::weights::{self, Weights};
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

/// The inlined methods belong inside `Kernel::call`; elsewhere they work, but slowly.
pub struct Board<K: Kernel> {
    pub geometry: Geometry<K::Word>,
    pub kernel: K,
    pub passing: Passing,
    /// The evaluation's weights, by the number of empty cells.
    pub weights: Vec<Weights>,
    /// The stage of a learned evaluation, likewise.
    pub stages: Vec<u8>,
    /// Built when a learned evaluation first needs them.
    pub patterns: OnceLock<Patterns>,
}

impl<K: Kernel> Board<K> {
    pub fn new(geometry: Geometry<K::Word>, kernel: K, passing: Passing) -> Self {
        Self {
            weights: weights::by_empty_cells(geometry.shape, passing),
            stages: features::stages(geometry.shape),
            patterns: OnceLock::new(),
            geometry,
            kernel,
            passing,
        }
    }

    #[inline(always)]
    pub fn passes_freely(&self) -> bool {
        self.passing == Passing::Free
    }

    #[inline(always)]
    pub fn empty(&self, discs: Discs<K::Word>) -> K::Word {
        self.geometry.cells ^ discs.own ^ discs.other
    }

    /// The cells on which the side to move can place a disc.
    #[inline(always)]
    pub fn placements(&self, discs: Discs<K::Word>) -> K::Word {
        self.kernel.beyond(discs.own, discs.other) & self.empty(discs)
    }

    #[inline(always)]
    pub fn place(&self, discs: Discs<K::Word>, cell: u32) -> Discs<K::Word> {
        discs.after(cell, self.kernel.flips(cell, discs.own, discs.other))
    }

    /// The solved score if the game ends here. In Othello the empty squares go to the winner.
    #[inline(always)]
    pub fn final_score(&self, discs: Discs<K::Word>) -> i32 {
        let lead = discs.lead();
        if self.geometry.shape.is_hexagon() {
            lead
        } else {
            lead + lead.signum() * self.empty(discs).count() as i32
        }
    }
}

/// Runs an expression with the CPU features of a board's kernel.
macro_rules! accelerated {
    ($board:expr, $work:expr) => {
        $board.kernel.call(
            #[inline(always)]
            move || $work,
        )
    };
}
pub(super) use accelerated;
