//! The replay buffer: the games of a training run, and the samples that are drawn from them.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::Learner;
use super::episode::{Episode, chances};
use super::fitter::{Sample, Samples};
use crate::game::Random;
use crate::platform::bits::Word;

/// One game in so many is never fitted to, and the latest of those measure the loss.
const HELD_OUT_EVERY: u64 = 32;
const HELD_OUT_GAMES: usize = 400;
/// With this a checkpoint stays within the size of file that can be read.
const MOST_POSITIONS: u64 = 30_000_000;

#[derive(Default, Serialize, Deserialize)]
pub struct ReplayBuffer {
    recent: VecDeque<Episode>,
    held_out: VecDeque<Episode>,
    /// All that were ever added.
    pub games: u64,
    pub positions: u64,
}

/// The symmetries of a game, ready for use.
pub struct Folding {
    /// For each entry, the one of its twins that is fitted.
    pub delegates: Vec<u32>,
    /// Where every input bit goes, under the identity too.
    images: Vec<Vec<u16>>,
}

impl Folding {
    pub fn new(game: &dyn Learner) -> Self {
        let (layout, symmetries) = (game.layout(), game.symmetries());
        let mut delegates: Vec<u32> = (0..layout.entries as u32).collect();
        for (delegate, twin) in symmetries.twins {
            delegates[twin as usize] = delegate;
        }
        let mut images = symmetries.images;
        images.push((0..64 * layout.input_words as u16).collect());
        Self { delegates, images }
    }
}

impl ReplayBuffer {
    pub fn add(&mut self, episode: Episode) {
        self.games += 1;
        self.positions += episode.moves.len() as u64;
        if self.games.is_multiple_of(HELD_OUT_EVERY) {
            self.held_out.push_back(episode);
            if self.held_out.len() > HELD_OUT_GAMES {
                self.held_out.pop_front();
            }
            return;
        }
        self.recent.push_back(episode);
    }

    /// Now and then drops the oldest game, which a weaker evaluation played.
    pub fn forget_oldest(&mut self) {
        let most = MOST_POSITIONS * self.games / self.positions.max(1);
        if self.recent.len() as u64 > most.min(1 + self.games * 4 / 5) {
            self.recent.pop_front();
        }
    }

    pub fn suits(&self, game: &dyn Learner) -> bool {
        (self.recent.iter().chain(&self.held_out)).all(|episode| game.is_legal(episode))
    }

    /// The positions of random games, about `count` in all, shuffled and each under a random symmetry.
    pub fn draw(
        &self,
        game: &dyn Learner,
        folding: &Folding,
        count: usize,
        random: &mut Random,
    ) -> Samples {
        let mut drawn = Samples::default();
        let Samples { samples, features } = &mut drawn;
        let games = (count as u64 * self.games).div_ceil(self.positions.max(1));
        for _ in 0..(games as usize).min(self.recent.len()) {
            let episode = &self.recent[random.random_range(0..self.recent.len())];
            game.replay_features(episode, &mut |active, target| {
                let start = features.len();
                let delegate = |&entry: &u32| folding.delegates[entry as usize];
                features.extend(active.entries.iter().map(delegate));
                let image = &folding.images[random.random_range(0..folding.images.len())];
                for (word, bits) in active.inputs.iter().zip(image.chunks(64)) {
                    features.extend(word.indices().map(|bit| u32::from(bits[bit as usize])));
                }
                samples.push(Sample {
                    stage: active.stage as u8,
                    target,
                    start: start as u32,
                    entries: active.entries.len() as u16,
                    inputs: (features.len() - start - active.entries.len()) as u16,
                });
            });
        }
        samples.shuffle(random);
        drawn
    }

    /// The mean squared error of the game's evaluation, as winning chances, in the held-out games.
    pub fn loss(&self, game: &dyn Learner) -> Option<f64> {
        let (scale, mut total, mut count) = (game.layout().scale, 0.0, 0.0);
        for episode in &self.held_out {
            game.replay_values(episode, &mut |value, target| {
                total += f64::from(chances(value as f32 / scale) - target).powi(2);
                count += 1.0;
            });
        }
        (count > 0.0).then(|| total / count)
    }
}
