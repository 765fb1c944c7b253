//! The learning rate's schedule: it falls linearly to zero over the steps of a run.

use std::time::Duration;

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use crate::game::{Random, mix};

/// The length of a whole run, including the part before a checkpoint.
#[derive(Clone, Copy)]
pub enum Length {
    Steps(u64),
    /// As many steps as fit into this time.
    Time(Duration),
}

/// How far a run has come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Progress {
    pub elapsed: Duration,
    pub steps: u64,
}

/// What the schedule tells a model about one step.
pub struct Step {
    /// Counts from 1.
    pub number: u64,
    /// The share of the model's full learning rate to use.
    pub rate: f32,
    /// Depends only on the run's seed and `number`, so a resumed run draws fresh batches.
    pub random: Random,
}

impl Progress {
    /// The share of the run's steps that are done, from 0 to 1. A run of a given time is expected
    /// to keep its pace, so there it is the share of the time.
    pub fn share(self, length: Length) -> f64 {
        let share = match length {
            Length::Steps(steps) => self.steps as f64 / steps as f64,
            Length::Time(time) => self.elapsed.div_duration_f64(time),
        };
        share.min(1.0)
    }

    pub fn next_step(&mut self, length: Length, seed: u64) -> Step {
        let rate = (1.0 - self.share(length)) as f32;
        self.steps += 1;
        Step {
            number: self.steps,
            rate,
            random: Random::seed_from_u64(mix(seed) ^ self.steps),
        }
    }
}
