//! Training samples: the features of positions from random games, shuffled.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::feature_set::{Active, FeatureSet, MoveRows, Symmetries};
use super::game::{Episode, NnueGame, Target};
use crate::game::Random;
use crate::learn::training::Loader;
use crate::platform::bits::Word;

/// The positions that are shuffled together. Replaying whole games makes features cheap, and this
/// many keep a game's positions out of each other's batches.
const SHUFFLED: usize = 1 << 15;

/// A game's symmetries, in the form in which they are applied to samples.
pub struct Augmentation {
    /// For each table entry, the one that is fitted in its place: itself or its twin.
    pub canonical: Vec<u32>,
    /// As in `Symmetries`, with the identity added.
    images: Vec<[Vec<u16>; 2]>,
}

impl Augmentation {
    pub fn new(set: &FeatureSet, Symmetries { twins, mut images }: Symmetries) -> Self {
        let mut canonical: Vec<u32> = (0..set.entries as u32).collect();
        for (fitted, twin) in twins {
            canonical[twin as usize] = fitted;
        }
        images.push([64 * set.input_words, set.move_rows].map(|count| (0..count as u16).collect()));
        Self { canonical, images }
    }
}

pub struct Sample<'a> {
    pub stage: usize,
    /// As in `Active`.
    pub entries: &'a [u32],
    pub entries_each: usize,
    pub shared: &'a [u32],
    /// The indices of the input bits that are set.
    pub inputs: &'a [u32],
    pub target: Target<'a>,
}

/// A sample as ranges of the lists in one `Part`. It is small, so that shuffling is quick.
#[derive(Clone, Copy)]
struct Packed {
    part: u8,
    stage: u8,
    chances: f32,
    first_feature: u32,
    entries: u8,
    entries_each: u8,
    shared: u8,
    inputs: u16,
    first_move: u32,
    moves: u16,
    best: u16,
}

/// The samples that one thread has made.
#[derive(Default)]
struct Part {
    samples: Vec<Packed>,
    /// For each sample its entries, its shared entries and its inputs.
    features: Vec<u32>,
    moves: Vec<MoveRows>,
}

#[derive(Default)]
pub struct ShuffledSamples {
    parts: Vec<Part>,
    /// The samples that have not been taken yet.
    order: Vec<Packed>,
}

impl Part {
    /// Adds a position under a random symmetry. `part` is this part's index.
    fn add(
        &mut self,
        part: u8,
        active: Active<'_>,
        target: Target<'_>,
        augmentation: &Augmentation,
        random: &mut Random,
    ) {
        let Augmentation { canonical, images } = augmentation;
        let [inputs, rows] = &images[random.random_range(0..images.len())];
        let features = &mut self.features;
        let first_feature = features.len();
        features.extend(
            active
                .entries
                .iter()
                .map(|&entry| canonical[entry as usize]),
        );
        features.extend(active.shared);
        let first_input = features.len();
        for (word, bits) in active.inputs.iter().zip(inputs.chunks(64)) {
            features.extend(word.indices().map(|bit| u32::from(bits[bit as usize])));
        }
        self.samples.push(Packed {
            part,
            stage: active.stage as u8,
            chances: target.chances,
            first_feature: first_feature as u32,
            entries: active.entries.len() as u8,
            entries_each: active.entries_each as u8,
            shared: active.shared.len() as u8,
            inputs: (features.len() - first_input) as u16,
            first_move: self.moves.len() as u32,
            moves: target.moves.len() as u16,
            best: target.best as u16,
        });
        self.moves
            .extend(target.moves.iter().map(|&of_move| MoveRows {
                place: rows[usize::from(of_move.place)],
                ..of_move
            }));
    }
}

impl ShuffledSamples {
    pub fn left(&self) -> usize {
        self.order.len()
    }

    /// Replaces the samples by those of new random games, which all threads replay.
    pub fn refill(
        &mut self,
        game: &dyn NnueGame,
        augmentation: &Augmentation,
        loader: &Loader<Episode>,
        random: &mut Random,
    ) {
        let (games, positions) = loader.counts();
        let count = (games.saturating_mul(SHUFFLED as u64)).div_ceil(positions.max(1));
        let threads = rayon::current_num_threads().min(u8::MAX.into());
        let each = (count.min(games) as usize).min(SHUFFLED).div_ceil(threads);
        let seed: u64 = random.random();
        self.parts.resize_with(threads, Part::default);
        self.parts
            .par_iter_mut()
            .enumerate()
            .for_each(|(index, part)| {
                let mut random = Random::seed_from_u64(seed ^ index as u64);
                part.features.clear();
                part.moves.clear();
                for _ in 0..each {
                    let source = loader.pick(&mut random).map(|buffer| &buffer.training);
                    let Some(episodes) = source.filter(|episodes| !episodes.is_empty()) else {
                        continue;
                    };
                    let episode = &episodes[random.random_range(0..episodes.len())];
                    game.replay_features(episode, &mut |active, target| {
                        part.add(index as u8, active, target, augmentation, &mut random);
                    });
                }
            });
        self.order.clear();
        for part in &mut self.parts {
            self.order.append(&mut part.samples);
        }
        self.order.shuffle(random);
    }

    /// The next `count` samples, or all that are left.
    pub fn take(&mut self, count: usize) -> Vec<Sample<'_>> {
        let taken = self.order.drain(self.order.len().saturating_sub(count)..);
        let unpack = |packed: Packed| {
            let part = &self.parts[usize::from(packed.part)];
            let features = &part.features[packed.first_feature as usize..];
            let (entries, rest) = features.split_at(packed.entries.into());
            let (shared, rest) = rest.split_at(packed.shared.into());
            Sample {
                stage: packed.stage.into(),
                entries,
                entries_each: packed.entries_each.into(),
                shared,
                inputs: &rest[..packed.inputs.into()],
                target: Target {
                    chances: packed.chances,
                    moves: &part.moves[packed.first_move as usize..][..packed.moves.into()],
                    best: packed.best.into(),
                },
            }
        };
        taken.map(unpack).collect()
    }
}
