//! Fitting the network to labelled games: those of files, and the latest of its own.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::backprop::{Pass, Tape};
use super::loss::{Losses, judge};
use super::optimiser::Optimiser;
use super::weights::{GAME, Layout};
use super::{GraphGame, Weights};
use crate::game::{Random, mix};
use crate::io::FileKind;
use crate::io::provenance::{Digest, Provenance};
use crate::io::stored::Format;
use crate::learn::data::{self, LabelledGame};
use crate::platform::threads::in_parallel;

const CHECKPOINT: Format = Format {
    kind: "netcheckpoint",
    version: 3,
    file_kind: FileKind::Checkpoint,
};

/// The positions of one step.
const BATCH: usize = 32;
/// One game in so many is never fitted to, and measures the loss.
const HELD_OUT_EVERY: u64 = 32;
const HELD_OUT_POSITIONS: usize = 600;
/// The replay buffer holds games of so many points, over all their positions. That keeps it recent,
/// and a checkpoint within the size of file that can be read.
const REPLAY_POINTS: usize = 16_000_000;

/// The steps that the average of the weights spans, once a run is long enough.
const AVERAGED_STEPS: f32 = 400.0;

const SMALL_BOARD: f32 = 81.0;

type Game = LabelledGame<u16>;

/// Games to draw positions from.
#[derive(Default, Serialize, Deserialize)]
struct Pool {
    fitted: VecDeque<Game>,
    held_out: VecDeque<Game>,
    /// The plies of the longest game.
    longest: usize,
    /// All that were ever added.
    games: u64,
    positions: u64,
}

impl Pool {
    fn add(&mut self, game: Game) {
        if game.plies.is_empty() {
            return;
        }
        self.games += 1;
        self.positions += game.plies.len() as u64;
        self.longest = self.longest.max(game.plies.len());
        // Hashing keeps out of step with a run that takes its boards in turn.
        match self.games > 1 && mix(self.games).is_multiple_of(HELD_OUT_EVERY) {
            true => self.held_out.push_back(game),
            false => self.fitted.push_back(game),
        }
    }

    /// A game and a ply. Every position of a board has the same chance, which falls with the side of
    /// a large board: its positions cost more, and each teaches more.
    fn draw(&self, held_out: bool, random: &mut Random) -> Option<(&Game, usize)> {
        let games = [&self.fitted, &self.held_out][usize::from(held_out)];
        let candidate = || {
            let game = games.get(random.random_range(0..games.len().max(1)))?;
            let cost = (game.plies[0].1.ownership.len() as f32 / SMALL_BOARD)
                .sqrt()
                .max(1.0);
            Some((
                game,
                random.random_range(0..(self.longest as f32 * cost) as usize),
            ))
        };
        std::iter::from_fn(candidate).find(|(game, ply)| *ply < game.plies.len())
    }
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Progress {
    weights: Weights,
    /// Their moving average (Polyak and Juditsky, 1992), which is free of the last steps' noise.
    average: Weights,
    optimiser: Optimiser,
    replay: Pool,
    elapsed: Duration,
    /// The positions that have been fitted to.
    fitted: u64,
}

/// Opens the game that a spec names.
pub type Opener = fn(&str) -> Result<Box<dyn GraphGame>>;

pub struct Trainer {
    progress: Progress,
    files: Vec<Pool>,
    /// Each spec's start.
    starts: HashMap<String, Box<dyn GraphGame>>,
    open: Opener,
    /// One for each thread.
    tapes: [Mutex<Tape>; BATCH],
}

impl Trainer {
    pub fn new(weights: Weights, open: Opener) -> Self {
        Self {
            progress: Progress {
                optimiser: Optimiser::new(&weights),
                average: weights.clone(),
                weights,
                replay: Pool::default(),
                elapsed: Duration::ZERO,
                fitted: 0,
            },
            files: Vec::new(),
            starts: HashMap::new(),
            open,
            tapes: std::array::from_fn(|_| Mutex::default()),
        }
    }

    pub fn resume(&mut self, checkpoint: &Path) -> Result<Provenance> {
        let decode = |bytes: &[u8]| CHECKPOINT.decode_with_provenance::<Progress>(GAME, bytes);
        let (mut progress, provenance) = CHECKPOINT.read_with(checkpoint, decode)?;
        progress.weights = progress.weights.checked()?;
        progress.average = progress.average.checked()?;
        ensure!(
            progress.optimiser.suits(&progress.weights)
                && progress.average.shape == progress.weights.shape,
            "the optimiser's state does not fit the weights"
        );
        for game in progress
            .replay
            .fitted
            .iter()
            .chain(&progress.replay.held_out)
        {
            ensure!(
                self.start(&game.spec)?.suits(game)
                    && (1..=progress.replay.longest).contains(&game.plies.len()),
                "a game of the replay buffer does not fit its board"
            );
        }
        self.progress = progress;
        Ok(provenance)
    }

    pub fn save(&self, checkpoint: &Path, provenance: &Provenance) -> Result<()> {
        CHECKPOINT.write(GAME, &(&self.progress, provenance), checkpoint)
    }

    fn start(&mut self, spec: &str) -> Result<&dyn GraphGame> {
        if !self.starts.contains_key(spec) {
            self.starts.insert(spec.to_owned(), (self.open)(spec)?);
        }
        Ok(&*self.starts[spec])
    }

    pub fn add_file(&mut self, path: &Path) -> Result<Digest> {
        let mut pool = Pool::default();
        let digest = data::each_game(path, &mut |game| {
            pool.add(self.start(&game.spec)?.numbered(game)?);
            Ok(())
        })?;
        ensure!(pool.games > 0, "{} holds no position", path.display());
        self.files.push(pool);
        Ok(digest)
    }

    /// Adds a game of self-play, and drops the oldest, which a weaker network played.
    pub fn add_own(&mut self, game: LabelledGame) -> Result<()> {
        let game = self.start(&game.spec)?.numbered(game)?;
        let replay = &mut self.progress.replay;
        replay.add(game);
        let points = |game: &Game| game.plies.len() * game.plies[0].1.ownership.len();
        let mut held: usize = replay.fitted.iter().map(points).sum();
        while held > REPLAY_POINTS && replay.fitted.len() > 1 {
            held -= replay.fitted.pop_front().as_ref().map_or(0, points);
        }
        if replay.held_out.len() > 1 + replay.fitted.len() / HELD_OUT_EVERY as usize {
            replay.held_out.pop_front();
        }
        Ok(())
    }

    /// The weights to play with.
    pub fn average(&self) -> &Weights {
        &self.progress.average
    }

    pub fn elapsed(&self) -> Duration {
        self.progress.elapsed
    }

    pub fn add_time(&mut self, time: Duration) {
        self.progress.elapsed += time;
    }

    /// The games and the positions of self-play so far.
    pub fn own_counts(&self) -> (u64, u64) {
        (self.progress.replay.games, self.progress.replay.positions)
    }

    /// The same, with those of the files.
    pub fn counts(&self) -> (u64, u64) {
        (self.files.iter()).fold(self.own_counts(), |(games, positions), pool| {
            (games + pool.games, positions + pool.positions)
        })
    }

    pub fn fitted(&self) -> u64 {
        self.progress.fitted
    }

    /// A position from one of the pools, which have the same chance however large they are.
    fn draw(&self, held_out: bool, random: &mut Random) -> Option<(&Game, usize)> {
        let own = Some(&self.progress.replay).filter(|pool| pool.games > 0);
        let pools = Vec::from_iter(self.files.iter().chain(own));
        (pools.get(random.random_range(0..pools.len().max(1)))?).draw(held_out, random)
    }

    /// The losses in a position. With a `gradient`, adds to it.
    fn visit(
        &self,
        (layout, weights): (&Layout, &Weights),
        (game, ply): (&Game, usize),
        tape: &mut Tape,
        gradient: Option<&mut [f32]>,
    ) -> Losses {
        let start = &self.starts[&game.spec];
        let pass = Pass {
            layout,
            weights: &weights.values,
            topology: start.topology(),
            seen: &start.observe_after(&game.plies[..ply]),
        };
        let outputs = pass.forward(tape);
        let (losses, d_outputs) = judge(&outputs, pass.seen, &game.plies[ply].1);
        if let Some(gradient) = gradient {
            pass.backward(tape, &d_outputs, gradient);
        }
        losses
    }

    /// Takes one step of the optimiser.
    pub fn step(&mut self, rate: f32, threads: usize, seed: u64) -> Result<()> {
        let weights = &self.progress.weights;
        let threads = threads.min(BATCH);
        let layout = weights.shape.layout();
        let taken = AtomicUsize::new(0);
        let mut gradients = in_parallel(threads, &|thread| {
            let mut gradient = vec![0.0; layout.length];
            let mut spare = Tape::default();
            let mut kept = self.tapes[thread].lock();
            let tape = kept.as_deref_mut().unwrap_or(&mut spare);
            // Boards differ in size, so equal shares would keep threads waiting.
            let samples = std::iter::repeat_with(|| taken.fetch_add(1, Relaxed));
            for sample in samples.take_while(|&sample| sample < BATCH) {
                let number = self.progress.fitted + sample as u64;
                let mut random = Random::seed_from_u64(mix(seed) ^ number);
                if let Some(position) = self.draw(false, &mut random) {
                    self.visit((&layout, weights), position, tape, Some(&mut gradient));
                }
            }
            gradient
        })?;
        let mut sum = gradients.swap_remove(0);
        for gradient in gradients {
            sum.iter_mut()
                .zip(gradient)
                .for_each(|(sum, term)| *sum += term);
        }
        let progress = &mut self.progress;
        progress.optimiser.step(&mut progress.weights, &sum, rate);
        progress.fitted += BATCH as u64;
        let steps = progress.fitted as f32 / BATCH as f32;
        let span = (steps / 8.0).clamp(1.0, AVERAGED_STEPS);
        for (average, weight) in (progress.average.values.iter_mut()).zip(&progress.weights.values)
        {
            *average += (weight - *average) / span;
        }
        Ok(())
    }

    /// The mean losses of these `weights` in a fixed sample of the held-out games, if there are any.
    pub fn losses(&self, weights: &Weights) -> Option<Losses> {
        let layout = weights.shape.layout();
        let mut random = Random::seed_from_u64(0);
        let sample = (0..HELD_OUT_POSITIONS).filter_map(|_| self.draw(true, &mut random));
        let sample = Vec::from_iter(sample);
        let mut mean = Losses::default();
        let mut tape = Tape::default();
        for &position in &sample {
            let losses = self.visit((&layout, weights), position, &mut tape, None);
            mean.add(1.0 / sample.len() as f32, losses);
        }
        (!sample.is_empty()).then_some(mean)
    }
}
