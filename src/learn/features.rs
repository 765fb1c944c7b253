//! What a game tells the trainer: its sparse features and their symmetries.
//!
//! A feature is an entry of a table, whose weight is simply added, or an input bit of a small network.
//! Weight files depend on their numbering, so a change to it needs a new version of that format.

use super::{Embedded, Evaluator};
use crate::game::Heuristics;
use crate::platform::bits::Word;
use crate::platform::cpu::accelerated;

/// Each entry, and the network's output, has weights for this many stages of a game.
pub const STAGES: usize = 8;

/// The features of one position, seen by the side to move.
#[derive(Clone, Copy)]
pub struct Active<'a> {
    /// Below `STAGES`. Neighbouring stages learn from each other.
    pub stage: usize,
    pub entries: &'a [u32],
    pub inputs: &'a [u64],
}

/// All the features that a game has.
pub struct Layout {
    /// A game spec with every parameter that bears on the value of a position, and no other.
    pub rules: String,
    /// The score that stands for 73% winning chances. Where points decide, one point scores 100.
    pub scale: f32,
    pub entries: usize,
    /// The length of `Active::inputs`; 0 for no network.
    pub input_words: usize,
}

/// The changes to a position that leave its value alone.
#[derive(Default)]
pub struct Symmetries {
    /// Pairs of entries that must have the same weight. No entry is in two pairs.
    pub twins: Vec<(u32, u32)>,
    /// For each symmetry but the identity, where every input bit goes.
    pub images: Vec<Vec<u16>>,
}

pub trait Features: Heuristics {
    fn layout(&self) -> Layout;

    fn symmetries(&self) -> Symmetries;

    /// Shows `read` the features of an unfinished position.
    fn features<R>(&mut self, read: impl FnOnce(Active<'_>) -> R) -> R;

    /// Where the game keeps a learned evaluation, which `evaluate` then uses.
    fn evaluator(&mut self) -> &mut Option<Box<Evaluator>>;

    #[inline]
    fn learned_value(&mut self) -> Option<i32> {
        let (mut evaluator, mover) = (self.evaluator().take()?, self.side_to_move());
        let value = accelerated(
            #[inline(always)]
            || {
                self.features(
                    #[inline(always)]
                    |active| evaluator.evaluate(mover, active),
                )
            },
        );
        *self.evaluator() = Some(evaluator);
        Some(value)
    }

    /// The weights that come with the program, for any of this game's rule sets.
    fn embedded(&self) -> &'static [Embedded] {
        &[]
    }
}

/// A count as that many bits, but at most `width`, which is below 64. Near counts then share inputs.
#[inline(always)]
pub fn unary(count: u32, width: u32) -> u64 {
    (1 << count.min(width)) - 1
}

/// Lays bitboards end to end in `inputs`, low word first.
#[inline(always)]
pub fn pack_planes<W: Word, const N: usize>(planes: [W; N], inputs: &mut [u64]) {
    let words = W::BITS as usize / 64;
    for (plane, place) in planes.into_iter().zip(inputs.chunks_mut(words)) {
        place.copy_from_slice(&[plane.low(), plane.high()][..words]);
    }
}
