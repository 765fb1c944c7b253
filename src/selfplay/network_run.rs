//! A run that trains the graph network, round by round: self-play, and then fitting.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{OwnSearch, Schedule};
use crate::game::Spec;
use crate::games;
use crate::io::provenance::{Digest, Provenance};
use crate::learn::graph::{GraphGame, Judge, Losses, Trainer, Weights};
use crate::learn::{Evaluation, Plan, Run, Status};
use crate::platform::threads::in_parallel;

const ROUND: Duration = Duration::from_secs(4);
const FEWEST_ROUNDS: u32 = 10;
/// Measuring the loss takes about half a second.
const BETWEEN_MEASUREMENTS: Duration = Duration::from_secs(40);
/// How often a position of self-play may be fitted to, on average.
const REPLAYS: u64 = 6;

pub struct NetworkRun {
    trainer: Trainer,
    previous: Option<Weights>,
    /// The boards of self-play; none to fit to the files alone.
    boards: Vec<Spec>,
    /// The optimiser's at the start. It falls to nothing as the time runs out.
    rate: f32,
    /// When the losses were measured, and those of the weights and of the previous ones.
    measured: Option<(Instant, [Option<Losses>; 2])>,
}

fn open(spec: &str) -> Result<Box<dyn GraphGame>> {
    let mut engine = games::open(&Spec::from_record(spec)?)?;
    let game = engine.graph_game();
    Ok(game
        .with_context(|| format!("{spec} is no game of Go"))?
        .boxed())
}

impl NetworkRun {
    pub fn new(first: Weights, previous: Option<Weights>, boards: Vec<Spec>, rate: f32) -> Self {
        Self {
            trainer: Trainer::new(first, open),
            previous,
            boards,
            rate,
            measured: None,
        }
    }

    fn play(&mut self, plan: &Plan, deadline: Instant) -> Result<()> {
        let judge = Judge::of(self.trainer.average().clone());
        let (played, _) = self.trainer.own_counts();
        let schedule = Schedule {
            boards: &self.boards,
            seed: plan.seed ^ self.trainer.fitted(),
        };
        let games = in_parallel(plan.threads, &|thread| {
            let mut search =
                OwnSearch::new(plan.nodes, Evaluation::BuiltIn).with_judge(judge.clone());
            let numbers = (played + 1 + thread as u64..).step_by(plan.threads);
            let numbers = numbers
                .enumerate()
                .take_while(|&(done, _)| done == 0 || Instant::now() < deadline);
            Vec::from_iter(numbers.map(|(_, number)| schedule.play(number, &mut search, None)))
        })?;
        (games.into_iter().flatten()).try_for_each(|played| self.trainer.add_own(played?))
    }
}

impl Run for NetworkRun {
    fn add_file(&mut self, path: &Path) -> Result<Digest> {
        self.trainer.add_file(path)
    }

    fn resume(&mut self, checkpoint: &Path) -> Result<Provenance> {
        self.trainer.resume(checkpoint)
    }

    fn save(&self, checkpoint: &Path, provenance: &Provenance) -> Result<()> {
        self.trainer.save(checkpoint, provenance)
    }

    fn write_model(&self, path: &Path) -> Result<()> {
        self.trainer.average().write(path)
    }

    fn elapsed(&self) -> Duration {
        self.trainer.elapsed()
    }

    fn status(&mut self) -> Status {
        let trainer = &self.trainer;
        let (_, [losses, previous]) = *self.measured.get_or_insert_with(|| {
            let both = [Some(trainer.average()), self.previous.as_ref()];
            (Instant::now(), both.map(|weights| trainer.losses(weights?)))
        });
        let (games, positions) = trainer.counts();
        Status {
            seconds: self.elapsed().as_secs_f64(),
            games,
            positions,
            loss: losses.map(|losses| losses.loss.into()),
            previous_loss: previous.map(|losses| losses.loss.into()),
            accuracy: losses.map(|losses| losses.accuracy),
        }
    }

    fn round(&mut self, plan: &Plan) -> Result<()> {
        let started = Instant::now();
        let left = plan.time.saturating_sub(self.elapsed());
        let length = ROUND.min(plan.time / FEWEST_ROUNDS).min(left);
        let mut most_fitted = u64::MAX;
        let mut deadline = started + length;
        if !self.boards.is_empty() {
            self.play(plan, started + length / 2)?;
            most_fitted = REPLAYS * self.trainer.own_counts().1;
            deadline = started + (2 * started.elapsed()).min(left);
        }
        let rate = self.rate * left.div_duration_f32(plan.time);
        while Instant::now() < deadline && self.trainer.fitted() < most_fitted {
            self.trainer.step(rate, plan.threads, plan.seed)?;
        }
        self.trainer.add_time(started.elapsed());
        let is_over = self.elapsed() >= plan.time;
        self.measured
            .take_if(|(when, _)| is_over || when.elapsed() > BETWEEN_MEASUREMENTS);
        Ok(())
    }
}
