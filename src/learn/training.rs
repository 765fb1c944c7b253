//! A training run, round by round: all threads play, while one of them first fits the model to the
//! recent games. The next round is played with that model.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use super::data::Reader;
use super::episode::{Episode, SelfPlay};
use super::fitter::Fitter;
use super::replay::{Folding, ReplayBuffer};
use super::{Layout, Learner, Model, Plan, Run, Status};
use crate::game::{Random, mix};
use crate::io::stored::Format;
use crate::platform::threads::in_parallel;
use crate::search::AlphaBeta;

const CHECKPOINT: Format = Format {
    kind: "checkpoint",
    version: 1,
};

const ROUND: Duration = Duration::from_secs(3);
const FEWEST_ROUNDS: u32 = 20;
const SEARCH_BYTES: usize = 512 << 10;
/// How often a position is fitted to, on average.
const REPLAYS: u64 = 8;
/// Positions are shuffled in chunks of this size.
const CHUNK: usize = 1 << 15;
/// By this share of the time the model takes over self-play, even if its loss is not the lower:
/// an evaluation always agrees well with its own searches.
const LATEST_TAKEOVER: f32 = 0.2;

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Progress {
    fitter: Fitter,
    buffer: ReplayBuffer,
    elapsed: Duration,
    /// The samples that have been fitted to.
    fitted: u64,
    /// Whether the model has taken over from the previous evaluation in self-play.
    plays: bool,
}

/// Refuses the spec of a data file's game, if it has other rules or another start.
pub type SpecCheck = Box<dyn Fn(&str) -> Result<()> + Sync>;

pub struct Training {
    /// The game at its start, with the previous evaluation.
    previous: Box<dyn Learner>,
    layout: Layout,
    folding: Folding,
    progress: Progress,
    /// The games of data files. With any, the run plays none of its own.
    files: ReplayBuffer,
    check_spec: SpecCheck,
}

impl Training {
    /// Starts from the `previous` model, or from nothing with games of the hand-written evaluation.
    pub fn new(
        game: &dyn Learner,
        previous: Option<Arc<Model>>,
        seed: u64,
        check_spec: SpecCheck,
    ) -> Self {
        let layout = game.layout();
        let mut fitter = Fitter::new(&layout, &mut Random::seed_from_u64(seed));
        if let Some(model) = &previous {
            fitter.adopt(model);
        }
        Self {
            previous: game.with_model(previous),
            layout,
            folding: Folding::new(game),
            files: ReplayBuffer::default(),
            check_spec,
            progress: Progress {
                fitter,
                buffer: ReplayBuffer::default(),
                elapsed: Duration::ZERO,
                fitted: 0,
                plays: false,
            },
        }
    }

    fn model(&self) -> Model {
        (self.progress.fitter).model(self.layout.scale, &self.folding.delegates)
    }

    fn current(&self) -> Box<dyn Learner> {
        self.previous.with_model(Some(Arc::new(self.model())))
    }

    fn play_and_fit(&mut self, plan: &Plan, pace: f32, deadline: Instant) -> Result<Vec<Episode>> {
        let current = self.progress.plays.then(|| self.current());
        let game = current.as_deref().unwrap_or(&*self.previous);
        let Progress {
            fitter,
            buffer,
            fitted,
            ..
        } = &mut self.progress;
        let random = |thread: usize| {
            Random::seed_from_u64(mix(mix(plan.seed) ^ buffer.games) ^ thread as u64)
        };
        let play = |thread: usize| -> Result<Vec<Episode>> {
            let mut player = SelfPlay {
                search: AlphaBeta::new(SEARCH_BYTES)?,
                random: random(thread),
                nodes: plan.nodes,
                scale: self.layout.scale,
            };
            let next = || (Instant::now() < deadline).then(|| game.play(&mut player));
            Ok(std::iter::from_fn(next).collect())
        };
        let fitting = Mutex::new((fitter, fitted));
        let episodes = in_parallel(plan.threads, &|thread| {
            if thread == 0
                && let Ok(mut fitting) = fitting.lock()
            {
                let ((fitter, fitted), mut random) = (&mut *fitting, random(plan.threads));
                while **fitted < REPLAYS * buffer.positions && Instant::now() < deadline {
                    fitter.fit(&buffer.draw(game, &self.folding, CHUNK, &mut random), pace);
                    **fitted += buffer.positions.min(CHUNK as u64);
                }
            }
            play(thread)
        })?;
        Ok(episodes.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn fit_to_files(&mut self, plan: &Plan, pace: f32, deadline: Instant) {
        let Progress { fitter, fitted, .. } = &mut self.progress;
        let mut random = Random::seed_from_u64(mix(plan.seed) ^ *fitted);
        while Instant::now() < deadline {
            fitter.fit(
                &self
                    .files
                    .draw(&*self.previous, &self.folding, CHUNK, &mut random),
                pace,
            );
            *fitted += self.files.positions.min(CHUNK as u64);
        }
    }
}

impl Run for Training {
    fn add_file(&mut self, path: &Path) -> Result<()> {
        let before = self.files.games;
        Reader::each_game(path, &mut |game| {
            (self.check_spec)(&game.spec)?;
            let episode = Episode::of(&self.previous.numbered(game)?);
            self.files.add(episode);
            Ok(())
        })?;
        ensure!(
            self.files.games > before,
            "{} holds no whole game",
            path.display()
        );
        Ok(())
    }

    fn resume(&mut self, checkpoint: &Path) -> Result<()> {
        let progress: Progress = CHECKPOINT.read(&self.layout.rules, checkpoint)?;
        ensure!(
            progress.fitter.fits(&self.layout) && progress.buffer.suits(&*self.previous),
            "{} is from a run with another start position",
            checkpoint.display()
        );
        self.progress = progress;
        Ok(())
    }

    fn save(&self, checkpoint: &Path) -> Result<()> {
        CHECKPOINT.write(&self.layout.rules, &self.progress, checkpoint)
    }

    fn write_model(&self, path: &Path) -> Result<()> {
        self.model().write(path, &self.layout)
    }

    fn elapsed(&self) -> Duration {
        self.progress.elapsed
    }

    fn status(&mut self) -> Status {
        let buffer = [&self.progress.buffer, &self.files][usize::from(self.files.games > 0)];
        Status {
            seconds: self.elapsed().as_secs_f64(),
            games: buffer.games,
            positions: buffer.positions,
            loss: buffer.loss(&*self.current()),
            previous_loss: buffer.loss(&*self.previous),
            accuracy: None,
        }
    }

    fn round(&mut self, plan: &Plan) -> Result<()> {
        let started = Instant::now();
        let left = plan.time.saturating_sub(self.elapsed());
        // The steps shrink to nothing as the time runs out.
        let pace = left.div_duration_f32(plan.time);
        let deadline = started + ROUND.min(plan.time / FEWEST_ROUNDS).min(left);
        if self.files.games > 0 {
            self.fit_to_files(plan, pace, deadline);
        } else {
            for episode in self.play_and_fit(plan, pace, deadline)? {
                self.progress.buffer.add(episode);
                self.progress.buffer.forget_oldest();
            }
        }
        if !self.progress.plays {
            let status = self.status();
            self.progress.plays =
                status.loss < status.previous_loss || 1.0 - pace > LATEST_TAKEOVER;
        }
        self.progress.elapsed += started.elapsed();
        Ok(())
    }
}
