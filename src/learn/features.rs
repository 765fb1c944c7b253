//! What a game tells the trainer: its sparse features and their symmetries.
//!
//! A feature is an entry of a table, an input bit of a network, or a row of that network's policy.
//! Weight files depend on their numbering, so a change to it needs a new version of that format.

use super::version_one::FirstLayout;
use super::{Embedded, Evaluator};
use crate::game::{Heuristics, Move};
use crate::platform::bits::Word;
use crate::platform::simd::accelerated;

/// The features of one position, seen by the side to move.
#[derive(Clone, Copy, Default)]
pub struct Active<'a> {
    pub stage: usize,
    /// The entries of each region of the board, end to end. All regions have as many.
    pub entries: &'a [u32],
    pub entries_each: usize,
    /// The entries that bear on all regions.
    pub shared: &'a [u32],
    pub inputs: &'a [u64],
}

/// A move's two rows of the policy.
#[derive(Clone, Copy, Debug)]
pub struct MoveRows {
    pub place: u16,
    /// Moves of one kind are quickest when they follow each other.
    pub kind: u16,
}

/// All the features that a game has.
pub struct Layout {
    /// A game spec with every parameter that bears on the value of a position, and no other.
    pub rules: String,
    /// The score that stands for 73% winning chances. Where points decide, one point scores 100.
    pub scale: f32,
    /// Whether points decide. Such a model learns the margin, and how far a shallow search errs.
    pub by_points: bool,
    pub stages: usize,
    pub entries: usize,
    /// The length of `Active::inputs`; 0 for no network.
    pub input_words: usize,
    /// 0 for no policy.
    pub move_rows: usize,
}

/// The changes to a position that leave its value alone.
#[derive(Default)]
pub struct Symmetries {
    /// Pairs of entries that must have the same weights. No entry is in two pairs.
    pub twins: Vec<(u32, u32)>,
    /// For each symmetry but the identity, where every input bit goes, and then every row of the policy.
    pub images: Vec<[Vec<u16>; 2]>,
}

pub trait Features: Heuristics {
    fn layout(&self) -> Layout;

    fn first_layout(&self) -> FirstLayout {
        FirstLayout::like(&self.layout())
    }

    fn symmetries(&self) -> Symmetries;

    /// Shows `read` the features of an unfinished position.
    fn features<R>(&mut self, read: impl FnOnce(Active<'_>) -> R) -> R;

    /// Visits the moves that `hinted_moves` does, in a game that has a policy.
    fn move_rows(&mut self, _visit: impl FnMut(Move, MoveRows)) {}

    /// Where the game keeps a learned evaluation, which `evaluate` then uses.
    fn evaluator(&mut self) -> &mut Option<Box<Evaluator>>;

    #[inline(never)]
    fn learned_value(&mut self) -> Option<i32> {
        let mut evaluator = self.evaluator().take()?;
        let mover = self.side_to_move();
        let value = accelerated!(|simd| self.features(
            #[inline(always)]
            |active| evaluator.evaluate(simd, mover, active),
        ));
        evaluator.keys[mover.index()] = self.key();
        *self.evaluator() = Some(evaluator);
        Some(value)
    }

    /// Each move with the logarithm of its chances over those of the likeliest, in thousandths.
    /// None if the evaluation has no policy.
    #[inline(never)]
    fn learned_policy(&mut self) -> Option<&[(Move, i32)]> {
        let key = self.key();
        let mover = self.side_to_move();
        let evaluator = (self.evaluator().as_ref()).filter(|it| it.model.has_policy())?;
        if evaluator.keys[mover.index()] != key {
            self.learned_value();
        }
        let mut evaluator = self.evaluator().take()?;
        accelerated!(|simd| {
            let mut rating = evaluator.rating(mover);
            self.move_rows(
                #[inline(always)]
                |mv, rows| rating.add(simd, mv, rows),
            );
            rating.finish();
        });
        Some(&self.evaluator().insert(evaluator).ratings)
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
