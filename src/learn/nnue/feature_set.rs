//! The sparse features of a game, and their symmetries.
//!
//! A feature is an entry of a table, an input bit of a network, or a row of that network's policy.
//! Weight files depend on their numbering, so a change to it needs a new version of that format.

use std::ops::Range;

use crate::platform::bits::Word;

/// The score of one point, in a game that is won by points.
pub const POINT: f32 = 100.0;
/// The stages of every game in weights of version 1.
pub const STAGES_V1: usize = 8;

/// The features of one position, seen by the side to move.
#[derive(Clone, Copy, Default)]
pub struct Active<'a> {
    pub stage: usize,
    /// The entries of each region of the board, end to end. All regions have as many.
    pub entries: &'a [u32],
    pub entries_each: usize,
    /// The entries that are added to every region.
    pub shared: &'a [u32],
    pub inputs: &'a [u64],
}

/// The two rows of the policy whose outputs add up to a move's logit.
#[derive(Clone, Copy, Debug)]
pub struct MoveRows {
    pub place: u16,
    /// A run of moves of the same kind computes this row only once.
    pub kind: u16,
}

/// All the features that a game has.
pub struct FeatureSet {
    /// A game spec with every parameter that affects the value of a position, and no other.
    pub rules: String,
    /// The score of one logit, which stands for 73% winning chances.
    pub scale: f32,
    /// Whether the game is won by points. Then the weights learn the final margin, and ProbCut's errors.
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
    /// For each symmetry but the identity, its permutations of the input bits and of the policy's rows.
    pub images: Vec<[Vec<u16>; 2]>,
}

/// A game's features in version 1. Its entries and inputs are the first of today's.
pub struct FeatureSetV1 {
    pub entries: usize,
    pub input_words: usize,
    /// For each of today's stages, the one that it lies in.
    pub stages: Vec<usize>,
    /// The entries that counted once in version 1, and that two regions now look up.
    pub doubled: Vec<Range<usize>>,
    pub twins: Vec<(u32, u32)>,
}

impl FeatureSetV1 {
    pub fn like(set: &FeatureSet) -> Self {
        Self {
            entries: set.entries,
            input_words: set.input_words,
            stages: (0..STAGES_V1).collect(),
            doubled: Vec::new(),
            twins: Vec::new(),
        }
    }
}

/// The winning chances that a logit stands for.
pub fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Thermometer encoding: sets `count` bits, but at most `width`, which must be below 64. Similar
/// counts then share most of their inputs.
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
