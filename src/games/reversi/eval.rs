//! The static evaluation: a weighted sum of counts, which estimates the final score in hundredths
//! of a disc. No count depends on the board's shape or size.

use super::board::Board;
use super::discs::Discs;
use super::kernel::Kernel;
use super::weights::FEATURES;
use crate::game::Term;
use crate::platform::bits::Word;
use crate::platform::simd::accelerated;

pub const DISC: i32 = 100;

/// Rounds an evaluation to whole discs, within the range that the solver's table can hold.
#[inline(always)]
pub fn in_discs(value: i32) -> i32 {
    (value + DISC / 2).div_euclid(DISC).clamp(-127, 127)
}

type Counts = [u32; FEATURES.len()];

/// Masks that the counts of both sides share.
struct SharedMasks<K: Kernel> {
    empty: K::Word,
    beside_empty: K::Word,
    between_empty: K::Word,
    beside_open_corners: K::Word,
    /// Left out while all corners are empty, when hardly a disc is stable.
    open_lines: Option<K::Lanes>,
}

impl<K: Kernel> Board<K> {
    #[inline(always)]
    fn masks(&self, discs: Discs<K::Word>) -> SharedMasks<K> {
        let empty = self.empty(discs);
        let corners = self.geometry.corners;
        SharedMasks {
            empty,
            beside_empty: self.kernel.around(empty),
            between_empty: self.kernel.between(empty),
            beside_open_corners: self.kernel.around(empty & corners),
            open_lines: if (corners & !empty).any() {
                Some(self.kernel.open_lines(empty))
            } else {
                None
            },
        }
    }

    /// The counts of `discs.own`, who can play `moves`.
    #[inline(always)]
    fn counts(
        &self,
        masks: &SharedMasks<K>,
        Discs { own, other }: Discs<K::Word>,
        moves: K::Word,
        to_move: bool,
    ) -> Counts {
        let geometry = &self.geometry;
        let kernel = &self.kernel;
        let empty = masks.empty;
        let corners = geometry.corners;
        let edges = geometry.edges;
        let stable = match masks.open_lines {
            Some(open_lines) => kernel.stable(own, open_lines),
            None => K::Word::ZERO,
        };
        let exposing = own & masks.beside_open_corners;
        let mut lone = exposing & edges;
        let mut wings = K::Word::ZERO;
        if lone.any() {
            lone &= !kernel.around(own & edges);
            wings = kernel.beyond(empty & corners, own & edges) & empty & edges;
        }
        let room = kernel.around(other) & empty;
        let safe_moves = (moves & !masks.beside_open_corners).count();
        let corner_moves = (moves & corners).count();
        [
            own.count(),
            stable.count(),
            (own & corners).count(),
            (own & edges).count(),
            (own & geometry.second_ring).count(),
            (exposing & !edges).count(),
            (exposing & edges).count(),
            lone.count(),
            wings.count(),
            (own & masks.beside_empty).count(),
            (own & masks.between_empty).count(),
            (stable & masks.beside_empty).count(),
            room.count(),
            (room & edges).count(),
            moves.count(),
            safe_moves,
            safe_moves.min(2),
            safe_moves.min(5),
            (moves & !masks.beside_empty).count(),
            if to_move { corner_moves } else { 0 },
            if to_move { 0 } else { corner_moves },
            u32::from((empty.count() % 2 == 1) == to_move),
            u32::from(to_move),
        ]
    }

    #[inline(always)]
    fn both_counts(&self, discs: Discs<K::Word>, placements: K::Word) -> [Counts; 2] {
        let masks = self.masks(discs);
        let replies = self.placements(discs.swapped());
        [
            self.counts(&masks, discs, placements, true),
            self.counts(&masks, discs.swapped(), replies, false),
        ]
    }

    /// The value for the side to move, which has these `placements`.
    #[inline(always)]
    pub fn evaluate(&self, discs: Discs<K::Word>, placements: K::Word) -> i32 {
        let [own, other] = self.both_counts(discs, placements);
        let weights = &self.weights[self.empty(discs).count() as usize];
        let mut value = 0;
        for feature in 0..FEATURES.len() {
            value += weights[feature] * (own[feature] as i32 - other[feature] as i32);
        }
        value
    }

    pub fn terms(&self, discs: Discs<K::Word>, placements: K::Word) -> Vec<Term> {
        let [own, other] = accelerated!(self.kernel.isa(), move || self
            .both_counts(discs, placements));
        let weights = &self.weights[self.empty(discs).count() as usize];
        let term = |feature: usize| Term {
            name: FEATURES[feature],
            value: weights[feature] * (own[feature] as i32 - other[feature] as i32),
            detail: format!("{} to {}", own[feature], other[feature]),
        };
        (0..FEATURES.len()).map(term).collect()
    }
}
