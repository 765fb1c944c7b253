//! The replay buffer: games in memory, split into those to fit to and those that measure the loss.

use std::collections::VecDeque;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::game::mix;

/// One game in so many is never fitted to.
const HELD_OUT_EVERY: u64 = 32;
const MOST_HELD_OUT: usize = 400;

/// A labelled game in the form that a model keeps it.
pub trait StoredGame: Serialize + DeserializeOwned + Send + Sync {
    /// The memory for the games of self-play. It keeps them recent, and a checkpoint small enough
    /// to be read.
    const REPLAY_BYTES: usize;
    /// Whether every file is drawn from equally often, instead of in proportion to its games.
    const EQUAL_SOURCES: bool;

    fn positions(&self) -> usize;

    /// Roughly the memory that it takes.
    fn bytes(&self) -> usize;
}

#[derive(Serialize, Deserialize)]
pub struct ReplayBuffer<G> {
    /// Oldest first.
    pub training: VecDeque<G>,
    pub held_out: VecDeque<G>,
    /// The counts of all that were ever added.
    pub games: u64,
    pub positions: u64,
    /// The memory of `training`.
    #[serde(skip)]
    pub(super) bytes: usize,
    /// No game here has more positions.
    #[serde(skip)]
    pub longest: usize,
}

impl<G> ReplayBuffer<G> {
    pub fn new(training: VecDeque<G>, held_out: VecDeque<G>, games: u64, positions: u64) -> Self {
        Self {
            training,
            held_out,
            games,
            positions,
            bytes: 0,
            longest: 0,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &G> {
        self.training.iter().chain(&self.held_out)
    }
}

impl<G: StoredGame> ReplayBuffer<G> {
    /// Works out the fields that a checkpoint leaves out.
    pub(super) fn recount(&mut self) {
        self.bytes = self.training.iter().map(G::bytes).sum();
        self.longest = self.all().map(G::positions).max().unwrap_or(0);
    }

    pub(super) fn add(&mut self, game: G) {
        if game.positions() == 0 {
            return;
        }
        self.games += 1;
        self.positions += game.positions() as u64;
        self.longest = self.longest.max(game.positions());
        // A plain remainder could hold out every game of one board, when boards are taken in turn.
        if self.games == 1 || !mix(self.games).is_multiple_of(HELD_OUT_EVERY) {
            return self.push(game);
        }
        self.held_out.push_back(game);
        if self.held_out.len() > MOST_HELD_OUT.min(1 + self.training.len() / 16) {
            self.held_out.pop_front();
        }
    }

    pub(super) fn push(&mut self, game: G) {
        self.bytes += game.bytes();
        self.training.push_back(game);
    }

    pub(super) fn pop_oldest(&mut self) -> Option<G> {
        (self.training.pop_front()).inspect(|game| self.bytes -= game.bytes())
    }

    /// Drops the oldest training games until the rest take at most `bytes`, or only one is left.
    pub(super) fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes && self.training.len() > 1 {
            self.pop_oldest();
        }
    }
}
