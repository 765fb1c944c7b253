//! A training run, for any kind of model. It goes round by round, so that its caller can report and
//! save in between.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::games::Schedule;
use super::searching::OwnSearch;
use crate::game::{Spec, mix};
use crate::games;
use crate::io::provenance::{Digest, Provenance};
use crate::learn::Evaluation;
use crate::learn::training::{CHECKPOINT, Length, Loader, Losses, Model, Progress};

/// The memory that the games of all data files share.
const DATA_BYTES: usize = 256 << 20;
const LONGEST_ROUND: Duration = Duration::from_secs(2);
const SHORTEST_ROUND: Duration = Duration::from_millis(10);
/// The losses are measured again after this many times as long as measuring them took.
const BETWEEN_MEASUREMENTS: u32 = 50;
/// By this share of the run the model takes over self-play even without the lower loss, because the
/// previous evaluation always agrees well with its own searches.
const LATEST_TAKEOVER: f64 = 0.2;

pub struct Plan {
    pub length: Length,
    /// The boards of self-play. With none, the run only fits to its files.
    pub boards: Vec<Spec>,
    /// The number of data files.
    pub files: usize,
    /// The effort for a move of self-play.
    pub nodes: u64,
    pub seed: u64,
}

#[derive(Serialize)]
pub struct Status {
    pub seconds: f64,
    pub steps: u64,
    pub games: u64,
    pub positions: u64,
    #[serde(flatten)]
    pub losses: Losses,
}

pub struct Run<M: Model> {
    model: M,
    plan: Plan,
    loader: Loader<M::Game>,
    progress: Progress,
    /// The latest losses, and the time in the run from which they are measured again.
    losses: Losses,
    next_measurement: Duration,
    /// How long the slowest thread played in the last round.
    playing_time: Duration,
}

impl<M: Model> Run<M> {
    /// Data that does not fit in memory is copied to a scratch file in `folder`.
    pub fn new(model: M, plan: Plan, folder: &Path) -> Self {
        let bytes_per_file = DATA_BYTES / plan.files.max(1);
        Self {
            model,
            loader: Loader::new(!plan.boards.is_empty(), bytes_per_file, folder),
            plan,
            progress: Progress::default(),
            losses: Losses::default(),
            next_measurement: LONGEST_ROUND,
            playing_time: Duration::ZERO,
        }
    }

    /// Adds a file of `selfplay`. A checkpoint keeps none of its games, only the digest given here.
    pub fn add_file(&mut self, path: &Path) -> Result<Digest> {
        (self.loader).add_file(path, &mut |game| self.model.prepare(game))
    }

    /// Takes up a checkpoint, and gives what that says its run depends on.
    pub fn resume(&mut self, path: &Path) -> Result<Provenance> {
        CHECKPOINT.read_with(path, |bytes| {
            let ((state, replay, progress), provenance) = self.model.decode(bytes)?;
            self.model.restore(state, &Vec::from_iter(replay.all()))?;
            self.loader.restore_own(replay);
            self.progress = progress;
            Ok(provenance)
        })
    }

    pub fn save(&self, path: &Path, provenance: &Provenance) -> Result<()> {
        let checkpoint = (self.model.state(), self.loader.own(), self.progress);
        CHECKPOINT.write(self.model.rules(), &(checkpoint, provenance), path)
    }

    pub fn write_weights(&self, path: &Path) -> Result<()> {
        match self.share() < 1.0 {
            true => self.model.write(path),
            false => (self.model).write_final(path, &self.loader, self.progress.elapsed),
        }
    }

    /// The share of the run that is done, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.progress.share(self.plan.length)
    }

    pub fn status(&self) -> Status {
        let (games, positions) = self.loader.counts();
        Status {
            seconds: self.progress.elapsed.as_secs_f64(),
            steps: self.progress.steps,
            games,
            positions,
            losses: self.losses,
        }
    }

    /// Brings the losses of `status` up to date.
    pub fn measure(&mut self) -> Result<()> {
        let started = Instant::now();
        self.losses = self.model.losses(&self.loader)?;
        self.next_measurement = self.progress.elapsed + BETWEEN_MEASUREMENTS * started.elapsed();
        Ok(())
    }

    /// Trains for a few seconds, on the threads of the current pool.
    pub fn round(&mut self) -> Result<()> {
        let started = Instant::now();
        let before = self.progress.elapsed;
        if before >= self.next_measurement {
            self.measure()?;
        }
        if self.plan.boards.is_empty() {
            self.progress.elapsed = before + started.elapsed();
            self.fit(LONGEST_ROUND, u64::MAX)?;
        } else {
            // Early rounds are short, because then the weights improve fastest.
            self.play_and_fit((before / 8).clamp(SHORTEST_ROUND, LONGEST_ROUND))?;
        }
        self.progress.elapsed = before + started.elapsed();
        Ok(())
    }

    /// Takes steps for about this `time`, but stops at `most_steps` in all and at the run's end.
    fn fit(&mut self, time: Duration, most_steps: u64) -> Result<()> {
        let started = Instant::now();
        let before = self.progress.elapsed;
        while started.elapsed() < time && self.progress.steps < most_steps && self.share() < 1.0 {
            let mut step = self.progress.next_step(self.plan.length, self.plan.seed);
            self.loader.stream(M::BATCH, &mut step.random)?;
            self.model.step(&self.loader, step)?;
            self.progress.elapsed = before + started.elapsed();
        }
        Ok(())
    }

    /// All threads play for this `time`, but the first one begins by fitting to the earlier rounds'
    /// games. If it is still at that when the others finish, they join in its steps.
    fn play_and_fit(&mut self, mut time: Duration) -> Result<()> {
        if let Length::Time(whole) = self.plan.length {
            time = time.min(whole.saturating_sub(self.progress.elapsed));
        }
        let is_better = self.losses.loss < self.losses.previous_loss;
        let weights = self
            .model
            .player(is_better || self.share() > LATEST_TAKEOVER);
        let boards = self.plan.boards.clone();
        let rules = (games::open(&boards[0])?.learner()).and_then(|game| game.rules());
        let schedule = Schedule {
            boards: &boards,
            seed: mix(self.plan.seed),
        };
        let nodes = self.plan.nodes;
        let next_game = AtomicU64::new(self.loader.own().games + 1);
        let most_steps = (M::REPLAYS.saturating_mul(self.loader.own().positions)) / M::BATCH as u64;
        let fitting_time = 2 * self.playing_time.max(time);
        let deadline = Instant::now() + time;

        let run = Mutex::new(&mut *self);
        let rounds = rayon::broadcast(|thread| {
            if thread.index() == 0
                && let Ok(mut run) = run.lock()
            {
                run.fit(fitting_time, most_steps)?;
            }
            let started = Instant::now();
            let mut search = OwnSearch::new(nodes, Evaluation::BuiltIn)
                .with_weights(rules.clone(), weights.clone());
            let mut games = Vec::new();
            // The last thread plays at least one game, so that even a single thread gets new ones.
            let is_last = thread.index() + 1 == thread.num_threads();
            while Instant::now() < deadline || (is_last && games.is_empty()) {
                games.push(schedule.play(next_game.fetch_add(1, Relaxed), &mut search, None)?);
            }
            anyhow::Ok((games, started.elapsed()))
        });
        self.playing_time = Duration::ZERO;
        for round in rounds {
            let (games, time) = round?;
            self.playing_time = self.playing_time.max(time);
            for game in games {
                self.loader.add_own(self.model.prepare(game)?);
            }
        }
        Ok(())
    }
}
