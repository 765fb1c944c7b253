//! A training run, round by round: all threads play, while one of them first fits the model to the
//! recent games. The next round is played with that model.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use super::fitter::Fitter;
use super::lesson::{Lesson, SelfPlay};
use super::library::{Folding, Library};
use super::{Layout, Learner, Model};
use crate::game::{Random, mix};
use crate::io::stored::Format;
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

pub struct Plan {
    /// All of the run, with the time before a checkpoint.
    pub time: Duration,
    pub threads: usize,
    /// A move of self-play starts no iteration after this many nodes.
    pub nodes: u64,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Status {
    pub seconds: f64,
    pub games: u64,
    pub positions: u64,
    /// In the held-out games, once there are any.
    pub loss: Option<f64>,
    pub previous_loss: Option<f64>,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Progress {
    fitter: Fitter,
    library: Library,
    elapsed: Duration,
    /// The samples that have been fitted to.
    fitted: u64,
    /// Whether the model has taken over from the previous evaluation in self-play.
    plays: bool,
}

pub struct Training {
    /// The game at its start, with the previous evaluation.
    previous: Box<dyn Learner>,
    layout: Layout,
    folding: Folding,
    progress: Progress,
}

impl Training {
    /// Starts from the `previous` model, or from nothing with games of the hand-written evaluation.
    pub fn new(game: &dyn Learner, previous: Option<Arc<Model>>, seed: u64) -> Self {
        let layout = game.layout();
        let mut fitter = Fitter::new(&layout, &mut Random::seed_from_u64(seed));
        if let Some(model) = &previous {
            fitter.adopt(model);
        }
        Self {
            previous: game.with_model(previous),
            layout,
            folding: Folding::new(game),
            progress: Progress {
                fitter,
                library: Library::default(),
                elapsed: Duration::ZERO,
                fitted: 0,
                plays: false,
            },
        }
    }

    pub fn resume(&mut self, checkpoint: &Path) -> Result<()> {
        let progress: Progress = CHECKPOINT.read(&self.layout.rules, checkpoint)?;
        ensure!(
            progress.fitter.fits(&self.layout) && progress.library.suits(&*self.previous),
            "{} is from a run with another start position",
            checkpoint.display()
        );
        self.progress = progress;
        Ok(())
    }

    pub fn save(&self, checkpoint: &Path) -> Result<()> {
        CHECKPOINT.write(&self.layout.rules, &self.progress, checkpoint)
    }

    pub fn write_model(&self, path: &Path) -> Result<()> {
        self.model().write(path, &self.layout)
    }

    fn model(&self) -> Model {
        (self.progress.fitter).model(self.layout.scale, &self.folding.delegates)
    }

    fn current(&self) -> Box<dyn Learner> {
        self.previous.with_model(Some(Arc::new(self.model())))
    }

    pub fn elapsed(&self) -> Duration {
        self.progress.elapsed
    }

    pub fn status(&self) -> Status {
        let library = &self.progress.library;
        Status {
            seconds: self.elapsed().as_secs_f64(),
            games: library.games,
            positions: library.positions,
            loss: library.loss(&*self.current()),
            previous_loss: library.loss(&*self.previous),
        }
    }

    /// Trains for a few seconds of the plan.
    pub fn round(&mut self, plan: &Plan) -> Result<Status> {
        let started = Instant::now();
        let left = plan.time.saturating_sub(self.elapsed());
        // The steps shrink to nothing as the time runs out.
        let pace = left.div_duration_f32(plan.time);
        let deadline = started + ROUND.min(plan.time / FEWEST_ROUNDS).min(left);
        for lesson in self.play_and_fit(plan, pace, deadline)? {
            self.progress.library.add(lesson);
        }
        let status = self.status();
        self.progress.plays |= status.loss < status.previous_loss || 1.0 - pace > LATEST_TAKEOVER;
        self.progress.elapsed += started.elapsed();
        Ok(Status {
            seconds: self.elapsed().as_secs_f64(),
            ..status
        })
    }

    fn play_and_fit(&mut self, plan: &Plan, pace: f32, deadline: Instant) -> Result<Vec<Lesson>> {
        let current = self.progress.plays.then(|| self.current());
        let game = current.as_deref().unwrap_or(&*self.previous);
        let Progress {
            fitter,
            library,
            fitted,
            ..
        } = &mut self.progress;
        let random = |thread: usize| {
            Random::seed_from_u64(mix(mix(plan.seed) ^ library.games) ^ thread as u64)
        };
        let play = |thread: usize| -> Result<Vec<Lesson>> {
            let mut player = SelfPlay {
                search: AlphaBeta::new(SEARCH_BYTES)?,
                random: random(thread),
                nodes: plan.nodes,
                scale: self.layout.scale,
            };
            let next = || (Instant::now() < deadline).then(|| game.play(&mut player));
            Ok(std::iter::from_fn(next).collect())
        };
        thread::scope(|scope| {
            let spawn = |thread| thread::Builder::new().spawn_scoped(scope, move || play(thread));
            let helpers: Result<Vec<_>, _> = (1..plan.threads).map(spawn).collect();
            let helpers = helpers.context("cannot start a thread")?;
            let mut random = random(plan.threads);
            while *fitted < REPLAYS * library.positions && Instant::now() < deadline {
                fitter.fit(&library.draw(game, &self.folding, CHUNK, &mut random), pace);
                *fitted += library.positions.min(CHUNK as u64);
            }
            let mut lessons = play(0)?;
            for helper in helpers {
                let played = helper.join();
                lessons.extend(played.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(lessons)
        })
    }
}
