//! The replay buffer: the games of a training run, and the samples that are drawn from them.

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::Result;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::data::{LabelledGame, Labels};
use super::fitter::{Sample, Samples};
use super::{Layout, Learner, Margins, MoveRows, chances};
use crate::game::Random;
use crate::platform::bits::Word;
use crate::search::AlphaBeta;

/// One game in so many is never fitted to, and the latest of those measure the loss.
const HELD_OUT_EVERY: u64 = 32;
const HELD_OUT_GAMES: usize = 400;
/// With this a checkpoint stays within the size of file that can be read.
const MOST_POSITIONS: u64 = 20_000_000;
const MEASURED_POSITIONS: usize = 4000;
const SEARCH_BYTES: usize = 2 << 20;

/// One game, with the value that each of its positions should have had.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Episode {
    pub moves: Vec<u16>,
    /// The mover's winning chances before each move, out of `u16::MAX`.
    pub targets: Vec<u16>,
    /// The move that should have been played.
    pub best: Vec<u16>,
}

impl Episode {
    pub fn of(game: &LabelledGame<u16>, layout: &Layout) -> Self {
        let target = |(_, labels): &(u16, Labels<u16>)| {
            let share = match layout.by_points {
                true => chances(labels.score / layout.scale),
                false => labels.value,
            };
            (share * f32::from(u16::MAX)).round() as u16
        };
        let best = |(played, labels): &(u16, Labels<u16>)| {
            let likeliest = labels
                .policy
                .iter()
                .max_by(|one, other| one.1.total_cmp(&other.1));
            likeliest.map_or(*played, |&(mv, _)| mv)
        };
        Self {
            moves: game.plies.iter().map(|&(mv, _)| mv).collect(),
            targets: game.plies.iter().map(target).collect(),
            best: game.plies.iter().map(best).collect(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct ReplayBuffer<E = Episode> {
    recent: VecDeque<E>,
    held_out: VecDeque<E>,
    /// All that were ever added.
    pub games: u64,
    pub positions: u64,
}

/// The symmetries of a game, ready for use.
pub struct Folding {
    /// For each entry, the one of its twins that is fitted.
    pub delegates: Vec<u32>,
    /// As in `Symmetries`, and for the identity too.
    images: Vec<[Vec<u16>; 2]>,
}

impl Folding {
    pub fn new(game: &dyn Learner) -> Self {
        let layout = game.layout();
        let symmetries = game.symmetries();
        let mut delegates: Vec<u32> = (0..layout.entries as u32).collect();
        for (delegate, twin) in symmetries.twins {
            delegates[twin as usize] = delegate;
        }
        let mut images = symmetries.images;
        images.push(
            [64 * layout.input_words, layout.move_rows].map(|count| (0..count as u16).collect()),
        );
        Self { delegates, images }
    }
}

impl<E> ReplayBuffer<E> {
    pub fn map(self, convert: impl Fn(E) -> Episode) -> ReplayBuffer {
        ReplayBuffer {
            recent: self.recent.into_iter().map(&convert).collect(),
            held_out: self.held_out.into_iter().map(&convert).collect(),
            games: self.games,
            positions: self.positions,
        }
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
        let Samples {
            samples,
            features,
            moves,
        } = &mut drawn;
        let games = (count as u64 * self.games).div_ceil(self.positions.max(1));
        for _ in 0..(games as usize).min(self.recent.len()) {
            let episode = &self.recent[random.random_range(0..self.recent.len())];
            game.replay_features(episode, &mut |active, lesson| {
                let first_feature = features.len();
                let first_move = moves.len();
                let delegate = |&entry: &u32| folding.delegates[entry as usize];
                features.extend(active.entries.iter().map(delegate));
                features.extend(active.shared);
                let first_input = features.len();
                let [inputs, rows] = &folding.images[random.random_range(0..folding.images.len())];
                for (word, bits) in active.inputs.iter().zip(inputs.chunks(64)) {
                    features.extend(word.indices().map(|bit| u32::from(bits[bit as usize])));
                }
                moves.extend(lesson.moves.iter().map(|&of_move| MoveRows {
                    place: rows[usize::from(of_move.place)],
                    ..of_move
                }));
                samples.push(Sample {
                    stage: active.stage as u8,
                    target: lesson.chances,
                    first_feature: first_feature as u32,
                    entries: active.entries.len() as u8,
                    entries_each: active.entries_each as u8,
                    shared: active.shared.len() as u8,
                    inputs: (features.len() - first_input) as u16,
                    first_move: first_move as u32,
                    moves: lesson.moves.len() as u16,
                    best: lesson.best as u16,
                });
            });
        }
        samples.shuffle(random);
        drawn
    }

    /// The mean squared error of the game's evaluation, as winning chances, in the held-out games.
    pub fn loss(&self, game: &dyn Learner) -> Option<f64> {
        let scale = game.layout().scale;
        let mut total = 0.0;
        let mut count = 0.0;
        for episode in &self.held_out {
            game.replay_values(episode, &mut |value, target| {
                total += f64::from(chances(value as f32 / scale) - target).powi(2);
                count += 1.0;
            });
        }
        (count > 0.0).then(|| total / count)
    }

    /// The errors of the game's shallow searches, in as many held-out positions as there is time for.
    pub fn margins(
        &self,
        game: &dyn Learner,
        deadline: Instant,
        random: &mut Random,
    ) -> Result<Margins> {
        let mut search = AlphaBeta::new(SEARCH_BYTES)?;
        let mut measurements = Vec::new();
        let played = self
            .held_out
            .iter()
            .filter(|episode| !episode.moves.is_empty());
        for episode in played.cycle().take(MEASURED_POSITIONS) {
            if Instant::now() >= deadline {
                break;
            }
            let ply = random.random_range(0..episode.moves.len());
            measurements.push(game.measure(episode, ply, &mut search));
        }
        Ok(Margins::fitted(&measurements))
    }
}
