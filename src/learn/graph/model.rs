//! Training the graph network.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::backprop::{Pass, Tape};
use super::game::GraphGame;
use super::inference::Network;
use super::loss::{Loss, loss_and_gradient};
use super::muon;
use super::weights::Weights;
use crate::game::Random;
use crate::io::stored::Format;
use crate::learn::data::LabelledGame;
use crate::learn::learner::{Encoder, Learned, Opener};
use crate::learn::training::{
    Adam, CHECKPOINT, Checkpoint, Loader, Losses, Model, Progress, ReplayBuffer, Step, StoredGame,
    Workspace, accumulate,
};

const HELD_OUT_POSITIONS: usize = 600;
/// The steps that the average of the weights spans, once a run is long enough.
const AVERAGED_STEPS: f32 = 400.0;
/// The positions of a board with more points than this are drawn less often.
const SMALL_BOARD: f32 = 81.0;
/// Data may have a board of its own for every game, so only this many are kept open.
const MOST_OPEN_BOARDS: usize = 8192;

type Game = LabelledGame<u16>;

impl StoredGame for Game {
    const REPLAY_BYTES: usize = 64 << 20;
    const EQUAL_SOURCES: bool = true;

    fn positions(&self) -> usize {
        self.plies.len()
    }

    fn bytes(&self) -> usize {
        let labels = self.plies.iter().map(|(_, labels)| labels);
        let lists = labels.map(|labels| size_of_val(&*labels.policy) + labels.ownership.len());
        size_of::<Self>() + self.spec.len() + size_of_val(&*self.plies) + lists.sum::<usize>()
    }
}

/// A position that has been drawn: the one before the move at `ply`.
struct Sample<'a> {
    start: Arc<dyn GraphGame>,
    game: &'a Game,
    ply: usize,
}

impl Sample<'_> {
    /// The loss of the `weights` here. With a `gradient`, also adds to that.
    fn loss(&self, weights: &Weights, tape: &mut Tape, gradient: Option<&mut [f32]>) -> Loss {
        let pass = Pass {
            layers: &weights.shape.layers(),
            weights: &weights.values,
            topology: self.start.topology(),
            inputs: &self.start.observe_after(&self.game.plies[..self.ply]),
        };
        let labels = &self.game.plies[self.ply].1;
        let (loss, d_outputs) = loss_and_gradient(&pass.forward(tape), pass.inputs, labels);
        if let Some(gradient) = gradient {
            pass.backward(tape, &d_outputs, gradient);
        }
        loss
    }
}

#[derive(Default)]
struct Buffers {
    tape: Tape,
    gradient: Vec<f32>,
}

impl Workspace for Buffers {
    fn absorb(&mut self, other: &mut Self) {
        for (sum, term) in self.gradient.iter_mut().zip(&mut other.gradient) {
            *sum += std::mem::take(term);
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct State {
    weights: Weights,
    /// The moving average of `weights` (Polyak and Juditsky, 1992). It is free of the last steps'
    /// noise, so it is what plays and what is written.
    average: Weights,
    adam: Adam,
}

pub struct GraphModel {
    name: &'static str,
    state: State,
    previous: Option<Arc<Network>>,
    rate: f32,
    open: Opener,
    /// The start positions of recent specs.
    starts: Mutex<HashMap<String, Arc<dyn GraphGame>>>,
    workspaces: Vec<Buffers>,
}

impl GraphModel {
    /// Starts from `weights`, with this learning `rate`. Losses are compared with those of `previous`.
    pub fn new(
        game: &dyn GraphGame,
        weights: Weights,
        previous: Option<Arc<Network>>,
        rate: f32,
        open: Opener,
    ) -> Self {
        Self {
            name: game.name(),
            state: State {
                adam: Adam::new(weights.values.len()),
                average: weights.clone(),
                weights,
            },
            previous,
            rate,
            open,
            starts: Mutex::default(),
            workspaces: Vec::new(),
        }
    }

    fn start(&self, spec: &str) -> Result<Arc<dyn GraphGame>> {
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        if !starts.contains_key(spec) {
            let Some(Encoder::Graph(start)) = (self.open)(spec)? else {
                bail!("{spec} is no game of {}", self.name);
            };
            if starts.len() == MOST_OPEN_BOARDS {
                starts.clear();
            }
            starts.insert(spec.to_owned(), start.into());
        }
        Ok(starts[spec].clone())
    }

    /// Draws up to `count` positions by rejection sampling. All positions of a board are equally
    /// likely. Those of a large board are less so, since each costs more and teaches more.
    fn draw<'a>(
        &self,
        loader: &'a Loader<Game>,
        part: fn(&ReplayBuffer<Game>) -> &VecDeque<Game>,
        count: usize,
        random: &mut Random,
    ) -> Result<Vec<Sample<'a>>> {
        let mut samples = Vec::new();
        for _ in 0..count {
            let Some(buffer) = loader
                .pick(random)
                .filter(|buffer| !part(buffer).is_empty())
            else {
                continue;
            };
            let games = part(buffer);
            let (game, ply) = loop {
                let game = &games[random.random_range(0..games.len())];
                let points = game.plies[0].1.ownership.len() as f32;
                let cost = (points / SMALL_BOARD).sqrt().max(1.0);
                let ply = random.random_range(0..(buffer.longest as f32 * cost) as usize);
                if ply < game.plies.len() {
                    break (game, ply);
                }
            };
            let start = self.start(&game.spec)?;
            samples.push(Sample { start, game, ply });
        }
        Ok(samples)
    }

    /// Refuses labels that do not fit the game's board.
    fn check_labels(&self, game: &Game) -> Result<()> {
        let points = self.start(&game.spec)?.topology().points();
        for (_, labels) in &game.plies {
            ensure!(
                labels.ownership.len() == points
                    && labels
                        .policy
                        .iter()
                        .all(|&(mv, _)| usize::from(mv) <= points),
                "a position lacks the ownership of the board's {points} points, or has others"
            );
        }
        Ok(())
    }
}

impl Model for GraphModel {
    type Game = Game;
    type State = State;

    const BATCH: usize = 32;
    const REPLAYS: u64 = 4;

    fn rules(&self) -> &str {
        self.name
    }

    fn prepare(&mut self, game: LabelledGame) -> Result<Game> {
        let game = self.start(&game.spec)?.numbered(game)?;
        self.check_labels(&game)?;
        Ok(game)
    }

    fn step(&mut self, loader: &Loader<Game>, mut step: Step) -> Result<()> {
        let samples = self.draw(
            loader,
            |games| &games.training,
            Self::BATCH,
            &mut step.random,
        )?;
        let State {
            weights,
            average,
            adam,
        } = &mut self.state;
        let threads = rayon::current_num_threads().min(Self::BATCH);
        self.workspaces.resize_with(threads, || Buffers {
            gradient: vec![0.0; weights.values.len()],
            ..Buffers::default()
        });
        accumulate(&mut self.workspaces, &samples, &|buffers, sample| {
            sample.loss(weights, &mut buffers.tape, Some(&mut buffers.gradient));
        });
        let gradient = &mut self.workspaces[0].gradient;
        muon::step(adam, weights, gradient, step.number, self.rate * step.rate);
        let span = (step.number as f32 / 8.0).clamp(1.0, AVERAGED_STEPS);
        for (average, weight) in average.values.iter_mut().zip(&weights.values) {
            *average += (weight - *average) / span;
        }
        Ok(())
    }

    fn losses(&self, loader: &Loader<Game>) -> Result<Losses> {
        // A fixed seed gives the same positions every time, so that the losses can be compared.
        let mut random = Random::seed_from_u64(0);
        let samples = self.draw(
            loader,
            |games| &games.held_out,
            HELD_OUT_POSITIONS,
            &mut random,
        )?;
        let mean = |weights: &Weights| {
            let loss = |tape: &mut Tape, sample: &Sample| sample.loss(weights, tape, None);
            Loss::mean(samples.par_iter().map_init(Tape::default, loss).collect())
        };
        let own = mean(&self.state.average);
        let previous = (self.previous.as_ref()).and_then(|network| mean(network.weights()));
        Ok(Losses {
            loss: own.map(|loss| loss.total.into()),
            previous_loss: previous.map(|loss| loss.total.into()),
            accuracy: own.map(|loss| loss.accuracy),
        })
    }

    /// Always its own weights, since the hand-written evaluation gives no policy to learn from.
    fn player(&self, _is_ready: bool) -> Learned {
        Learned::Graph(Arc::new(Network::new(self.state.average.clone())))
    }

    fn write(&self, path: &Path) -> Result<()> {
        self.state.average.write(self.name, path)
    }

    fn state(&self) -> &State {
        &self.state
    }

    fn restore(&mut self, state: State, games: &[&Game]) -> Result<()> {
        state.weights.check()?;
        state.average.check()?;
        ensure!(
            state.adam.fits(state.weights.values.len())
                && state.average.shape == state.weights.shape,
            "the optimiser's state does not fit the weights"
        );
        for game in games {
            self.check_labels(game)?;
            let moves = Vec::from_iter(game.plies.iter().map(|&(mv, _)| mv));
            ensure!(
                !moves.is_empty() && self.start(&game.spec)?.is_legal(&moves),
                "a game of the replay buffer does not fit its board"
            );
        }
        self.state = state;
        Ok(())
    }

    /// Also reads the earlier format, `netcheckpoint 3`.
    fn decode(&self, bytes: &[u8]) -> Result<Checkpoint<State, Game>> {
        /// The training and the held-out games, the longest one's plies, and the two counts.
        type Games = (VecDeque<Game>, VecDeque<Game>, usize, u64, u64);
        if !bytes.starts_with(b"anyply netcheckpoint ") {
            return CHECKPOINT.decode_with_provenance(self.name, bytes);
        }
        let format = Format {
            kind: "netcheckpoint",
            version: 3,
            ..CHECKPOINT
        };
        let (contents, provenance) = format.decode_with_provenance(self.name, bytes)?;
        let (state, steps, games, elapsed, _fitted): (State, u64, Games, Duration, u64) = contents;
        let (training, held_out, _longest, games, positions) = games;
        let replay = ReplayBuffer::new(training, held_out, games, positions);
        Ok(((state, replay, Progress { elapsed, steps }), provenance))
    }
}
