//! The geometry, rules and weights, which stay the same during a game.

use std::sync::OnceLock;

use super::discs::{Discs, Passing};
use super::geometry::Geometry;
use super::kernel::Kernel;
use super::patterns::Patterns;
use super::weights::{self, Weights};
use crate::platform::bits::Word;

/// Call the inlined methods inside `accelerated!`. Elsewhere they work, but slowly.
pub struct Board<K: Kernel> {
    pub geometry: Geometry<K::Word>,
    pub kernel: K,
    pub passing: Passing,
    /// The evaluation's weights, by the number of empty cells.
    pub weights: Vec<Weights>,
    /// Built when a learned evaluation first needs them.
    pub patterns: OnceLock<Patterns<K::Word>>,
}

impl<K: Kernel> Board<K> {
    pub fn new(geometry: Geometry<K::Word>, kernel: K, passing: Passing) -> Self {
        Self {
            weights: weights::by_empty_cells(geometry.shape, passing),
            patterns: OnceLock::new(),
            geometry,
            kernel,
            passing,
        }
    }

    #[inline(always)]
    pub fn passes_freely(&self) -> bool {
        !K::IS_SQUARE && self.passing == Passing::Free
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
        self.margin(discs.lead(), self.empty(discs).count())
    }

    #[inline(always)]
    pub fn margin(&self, lead: i32, empties: u32) -> i32 {
        if !K::IS_SQUARE && self.geometry.shape.is_hexagon() {
            lead
        } else {
            lead + lead.signum() * empties as i32
        }
    }
}
