//! Reviews for the page. Each message asks about one move.

use std::thread;

use super::Service;
use super::restrictions::admit_game;
use crate::engine::Options;
use crate::review::{self, Reviewer};
use crate::search::Signals;

pub const MAX_THREADS: usize = 4;

/// How many moves are reviewed at a time. One core is left to the analysis of the position shown.
pub fn threads() -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    (cores - 1).clamp(1, MAX_THREADS)
}

pub struct Reviews {
    reviewer: Reviewer,
    signals: Signals,
}

impl Default for Reviews {
    fn default() -> Self {
        Self {
            reviewer: Reviewer::new(Options::default()),
            signals: Signals::default(),
        }
    }
}

impl Service for Reviews {
    fn answer(&self, message: &str, say: &dyn Fn(&str)) {
        if !self.signals.is_stopped() {
            say(&review::answer(&self.reviewer, message, admit_game, &self.signals).to_string());
        }
    }

    fn call_off(&self) {
        self.signals.stop();
    }
}
