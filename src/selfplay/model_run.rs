//! A run that trains tables and a network, round by round: all threads play, while one of them first
//! fits the model to the recent games. The next round is played with that model.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;

use super::{OwnSearch, Schedule};
use crate::game::{Random, Spec, mix};
use crate::games;
use crate::io::provenance::{Digest, Provenance};
use crate::learn::data::{self, LabelledGame};
use crate::learn::{
    Checkpoint, Episode, Evaluation, Fitter, Folding, Layout, Learner, Model, Plan, ReplayBuffer,
    Run, Status,
};
use crate::platform::threads::in_parallel;

const ROUND: Duration = Duration::from_secs(3);
const FEWEST_ROUNDS: u32 = 20;
/// How often a position is fitted to, on average.
const REPLAYS: u64 = 8;
/// Positions are shuffled in chunks of this size.
const CHUNK: usize = 1 << 15;
/// By this share of the time the model takes over self-play, even if its loss is not the lower:
/// an evaluation always agrees well with its own searches.
const LATEST_TAKEOVER: f32 = 0.2;
/// Measuring the margins of ProbCut may add one part in this many to the run's time.
const MARGIN_TIME: u32 = 20;

pub struct ModelRun {
    spec: Spec,
    start_fen: String,
    /// The game at its start, with the previous evaluation, and that evaluation's model.
    previous: (Box<dyn Learner>, Option<Arc<Model>>),
    layout: Layout,
    folding: Folding,
    progress: Checkpoint,
    /// The games of data files. With any, the run plays none of its own.
    files: ReplayBuffer,
    /// The held-out losses of the model and of the previous evaluation, until either may change.
    losses: Option<[Option<f64>; 2]>,
}

impl ModelRun {
    /// Starts from the model that `from` names, or from nothing, with a network of so many `channels`.
    pub fn new(spec: &Spec, from: &Evaluation, channels: usize, seed: u64) -> Result<Self> {
        let mut engine = games::open(spec)?;
        let start_fen = engine.fen();
        let game = engine.learner().with_context(|| {
            let name = spec.name();
            format!(
                "{name} has no evaluation to train; Connect Four, Go, Quoridor and Reversi have"
            )
        })?;
        let layout = game.layout();
        let previous = game.load(from)?;
        let fitter = match &previous {
            Some(model) => Fitter::adopting(model, &layout),
            None => Fitter::new(&layout, channels, &mut Random::seed_from_u64(seed)),
        };
        Ok(Self {
            spec: spec.clone(),
            start_fen,
            previous: (game.with_model(previous.clone()), previous),
            layout,
            folding: Folding::new(game),
            files: ReplayBuffer::default(),
            losses: None,
            progress: Checkpoint {
                fitter,
                buffer: ReplayBuffer::default(),
                elapsed: Duration::ZERO,
                fitted: 0,
                plays: false,
            },
        })
    }

    /// Whether the run shapes a network of its own.
    pub fn has_new_network(&self) -> bool {
        self.previous.1.is_none() && self.layout.input_words > 0
    }

    fn game(&self) -> &dyn Learner {
        &*self.previous.0
    }

    fn model(&self) -> Model {
        (self.progress.fitter).model(self.layout.scale, &self.folding.delegates)
    }

    fn current(&self) -> Box<dyn Learner> {
        self.game().with_model(Some(Arc::new(self.model())))
    }

    fn buffer(&self) -> &ReplayBuffer {
        [&self.progress.buffer, &self.files][usize::from(self.files.games > 0)]
    }

    /// Refuses the spec of a data file's game, if it has other rules or another start.
    fn check(&self, spec: &str) -> Result<()> {
        let mut other = games::open(&Spec::from_record(spec)?)?;
        let is_alike = other.fen() == self.start_fen
            && (other.learner()).is_some_and(|other| other.layout().rules == self.layout.rules);
        ensure!(is_alike, "it is a game of {spec}; give that as --game");
        Ok(())
    }

    fn play_and_fit(&mut self, plan: &Plan, pace: f32, deadline: Instant) -> Result<Vec<Episode>> {
        let model = match self.progress.plays {
            true => Some(Arc::new(self.model())),
            false => self.previous.1.clone(),
        };
        let game = &*self.previous.0;
        let progress = &mut self.progress;
        let buffer = &progress.buffer;
        let schedule = Schedule {
            boards: std::slice::from_ref(&self.spec),
            seed: mix(plan.seed) ^ buffer.games,
        };
        let play = |thread: usize| -> Result<Vec<Episode>> {
            let mut search = OwnSearch::new(plan.nodes, Evaluation::BuiltIn)
                .with_model(&self.layout.rules, model.clone());
            let numbers = (1 + thread as u64..).step_by(plan.threads);
            let numbers = numbers.take_while(|_| Instant::now() < deadline);
            let played = |number| episode(game, schedule.play(number, &mut search, None)?);
            numbers.map(played).collect()
        };
        let fitting = Mutex::new((&mut progress.fitter, &mut progress.fitted));
        let episodes = in_parallel(plan.threads, &|thread| {
            if thread == 0
                && let Ok(mut fitting) = fitting.lock()
            {
                let (fitter, fitted) = &mut *fitting;
                let mut random = Random::seed_from_u64(schedule.seed);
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
        let Checkpoint { fitter, fitted, .. } = &mut self.progress;
        let mut random = Random::seed_from_u64(mix(plan.seed) ^ *fitted);
        while Instant::now() < deadline {
            let samples = (self.files).draw(&*self.previous.0, &self.folding, CHUNK, &mut random);
            fitter.fit(&samples, pace);
            *fitted += self.files.positions.min(CHUNK as u64);
        }
    }
}

fn episode(game: &dyn Learner, labelled: LabelledGame) -> Result<Episode> {
    Ok(Episode::of(&game.numbered(labelled)?, &game.layout()))
}

impl Run for ModelRun {
    fn add_file(&mut self, path: &Path) -> Result<Digest> {
        let mut checked = None;
        data::each_game(path, &mut |game| {
            if checked.as_ref() != Some(&game.spec) {
                self.check(checked.insert(game.spec.clone()))?;
            }
            self.files.add(episode(&*self.previous.0, game)?);
            Ok(())
        })
    }

    fn resume(&mut self, checkpoint: &Path) -> Result<Provenance> {
        let (progress, provenance) = Checkpoint::read(checkpoint, self.game())?;
        self.progress = progress;
        Ok(provenance)
    }

    fn save(&self, checkpoint: &Path, provenance: &Provenance) -> Result<()> {
        self.progress.write(checkpoint, self.game(), provenance)
    }

    fn write_model(&self, path: &Path) -> Result<()> {
        self.model().write(path, &self.layout)
    }

    fn write_last_model(&self, path: &Path) -> Result<()> {
        let mut model = self.model();
        if self.layout.by_points {
            let deadline = Instant::now() + self.elapsed() / MARGIN_TIME;
            let mut random = Random::seed_from_u64(0);
            model.margins = (self.buffer()).margins(&*self.current(), deadline, &mut random)?;
        }
        model.write(path, &self.layout)
    }

    fn elapsed(&self) -> Duration {
        self.progress.elapsed
    }

    fn status(&mut self) -> Status {
        let buffer = self.buffer();
        let measure = || [&*self.current(), self.game()].map(|game| buffer.loss(game));
        let games = buffer.games;
        let positions = buffer.positions;
        let [loss, previous_loss] = *self.losses.insert(self.losses.unwrap_or_else(measure));
        Status {
            seconds: self.elapsed().as_secs_f64(),
            games,
            positions,
            loss,
            previous_loss,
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
        self.losses = None;
        let status = self.status();
        self.progress.plays |= status.loss < status.previous_loss || 1.0 - pace > LATEST_TAKEOVER;
        self.progress.elapsed += started.elapsed();
        Ok(())
    }
}
