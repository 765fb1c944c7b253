//! Go's strongest player: the graph network as the evaluator of a PUCT search.

mod cache;
mod ending;
mod features;
mod learning;

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::board::Stone;
use super::rules::{Go, PASS};
use crate::engine::RawOutputs;
use crate::game::{Move, Rules};
use crate::learn::Learned;
use crate::learn::graph::{Network, Observation, Scratch, Weights};
use crate::search::mcts::{Evaluator, MonteCarlo, Puct, Value};
use crate::search::{Budget, Job};
use cache::Cache;

/// The game that files of weights name.
const NAME: &str = "go";

static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let weights = Weights::decode(NAME, include_bytes!("go.network"));
    Arc::new(Network::new(
        weights.expect("the embedded network is whole"),
    ))
});

pub type NetworkSearch = MonteCarlo<Go, Puct, NetworkEvaluator>;

pub struct NetworkEvaluator {
    cache: Cache,
    /// The evaluations of this search, and the sum of each point's owner in them, Black being 1.
    owners: Mutex<(f32, Vec<f32>)>,
}

#[derive(Default)]
pub struct Buffers {
    seen: Observation,
    scratch: Scratch,
    priors: Vec<(Move, f32)>,
}

impl Go {
    /// The network that was loaded, or else the built-in one.
    fn network(&self) -> &Arc<Network> {
        match &self.learned {
            Learned::Graph(network) => network,
            _ => &BUILT_IN,
        }
    }

    fn puct(&self) -> Puct {
        Puct {
            large_gain: (self.graph().size() as f32).sqrt(),
        }
    }

    pub fn network_search(&self, bytes: usize) -> Result<NetworkSearch> {
        MonteCarlo::new(
            self.puct(),
            NetworkEvaluator::new(bytes / 8)?,
            bytes / 8 * 7,
        )
    }

    /// Each point's owner without a search, from 1 for Black to −1 for White.
    pub fn first_impression(&self) -> Vec<f32> {
        let mut buffers = Buffers::default();
        self.clone().consult(&mut buffers);
        let owners = buffers.scratch.outputs.ownership();
        owners.map(|owner| self.sign() as f32 * owner).collect()
    }

    /// The network's prior for the pass.
    pub fn pass_prior(&self) -> f32 {
        let mut buffers = Buffers::default();
        self.clone().consult(&mut buffers);
        buffers.priors[0].1
    }

    pub fn network_outputs(&self, _symmetry: u8) -> RawOutputs {
        let mut buffers = Buffers::default();
        let value = self.clone().consult(&mut buffers);
        let mut policy = vec![None; self.graph().size()];
        for &(mv, prior) in &buffers.priors[1..] {
            policy[usize::from(mv.0 - 1)] = Some(prior);
        }
        RawOutputs {
            policy,
            pass: buffers.priors[0].1,
            win: value.chances,
            loss: 1.0 - value.chances,
            no_result: 0.0,
            lead: value.lead,
            score_mean: value.lead,
            score_deviation: value.deviation(),
            ownership: buffers.scratch.outputs.ownership().collect(),
        }
    }

    /// Runs the network. The priors are of all legal moves, the pass first.
    fn consult(&mut self, buffers: &mut Buffers) -> Value {
        let Buffers {
            seen,
            scratch,
            priors,
        } = buffers;
        self.observe(seen);
        (self.network()).evaluate(self.graph().topology(), seen, scratch);
        let moves = std::iter::once(PASS).chain(seen.playable.iter().map(|&point| Move(point)));
        priors.clear();
        priors.extend(moves.map(|mv| (mv, scratch.outputs.logit(mv))));
        let top = priors
            .iter()
            .fold(f32::MIN, |top, &(_, logit)| top.max(logit));
        priors
            .iter_mut()
            .for_each(|(_, prior)| *prior = (*prior - top).exp());
        normalise(priors);
        // No network has seen a komi that is more than the board.
        let is_foregone =
            !self.counts_territory() && seen.lead_bonus.abs() > self.graph().size() as f32;
        let forecast = scratch.outputs.forecast(seen);
        let chances = if is_foregone {
            f32::from(seen.lead_bonus > 0.0)
        } else {
            forecast.chances()
        };
        let value = Value::new(chances, forecast.lead, forecast.deviation());
        self.with_final_pass(value, priors)
    }

    /// After a pass the mover can end the game as it stands, which needs no guess.
    fn with_final_pass(&self, value: Value, priors: &mut [(Move, f32)]) -> Value {
        let Some(lead) = (self.passes > 0).then(|| self.margin()).flatten() else {
            return value;
        };
        let (lead, chances) = (
            lead as f32,
            f32::from(lead > 0.0) + f32::from(lead == 0.0) / 2.0,
        );
        if chances >= value.chances || lead >= value.lead {
            priors[0].1 += 1.0;
            normalise(priors);
        }
        Value::new(
            value.chances.max(chances),
            value.lead.max(lead),
            value.deviation(),
        )
    }
}

fn normalise(priors: &mut [(Move, f32)]) {
    let total = priors
        .iter()
        .map(|&(_, prior)| prior)
        .sum::<f32>()
        .max(1e-30);
    priors.iter_mut().for_each(|(_, prior)| *prior /= total);
}

impl NetworkEvaluator {
    fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            cache: Cache::new(bytes)?,
            owners: Mutex::default(),
        })
    }

    fn owners(&self) -> MutexGuard<'_, (f32, Vec<f32>)> {
        self.owners.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Evaluator<Go> for NetworkEvaluator {
    type Scratch = Buffers;

    const VISITS_AS_LEAF: u32 = 0;
    const KNOWS_LEAD: bool = true;

    fn scratch(&self, _seed: u64) -> Buffers {
        Buffers::default()
    }

    fn visits_for_depth(&self, _job: &Job<'_>) -> u64 {
        1000
    }

    fn longest_round(&self, game: &Go) -> u64 {
        70_000 / (game.graph().size() as u64 + 10)
    }

    fn evaluate(
        &self,
        game: &mut Go,
        buffers: &mut Buffers,
        priors: Option<&mut Vec<(Move, f32)>>,
        _budget: Budget<'_>,
    ) -> Value {
        buffers.priors.clear();
        let cached = self.cache.probe(game.key(), &mut buffers.priors);
        let value = cached.unwrap_or_else(|| {
            let value = game.consult(buffers);
            let (count, sums) = &mut *self.owners();
            *count += 1.0;
            for (sum, owner) in sums.iter_mut().zip(buffers.scratch.outputs.ownership()) {
                *sum += game.sign() as f32 * owner;
            }
            // Below the root only the pass and the likeliest moves are searched.
            if buffers.priors.len() > cache::MOVES {
                let likelier = |one: &(Move, f32), other: &(Move, f32)| other.1.total_cmp(&one.1);
                buffers.priors[1..].select_nth_unstable_by(cache::MOVES - 1, likelier);
                buffers.priors.truncate(cache::MOVES);
            }
            self.cache.store(game.key(), value, &buffers.priors);
            value
        });
        // Another order of moves may have left another history, and so another superko.
        let is_legal = |&&(mv, _): &&(Move, f32)| {
            let is_free = || game.board.stone(mv.0) == Stone::Empty && game.ban(mv.0).is_none();
            cached.is_none() || mv == PASS || is_free()
        };
        if let Some(priors) = priors {
            priors.extend(buffers.priors.iter().filter(is_legal));
        }
        value
    }

    fn evaluate_root(&self, game: &Go, job: &Job<'_>) -> (Value, Vec<(Move, f32)>) {
        let mut buffers = Buffers::default();
        let value = game.clone().consult(&mut buffers);
        let owners = Vec::from_iter(buffers.scratch.outputs.ownership());
        let mut priors = buffers.priors;
        ending::urge(game, &owners, value.chances, &mut priors);
        if job.moves.len() < priors.len() {
            priors.retain(|(mv, _)| job.moves.contains(mv));
            normalise(&mut priors);
        }
        let for_black = owners.iter().map(|owner| game.sign() as f32 * owner);
        *self.owners() = (1.0, for_black.collect());
        (value, priors)
    }

    /// Black is 1.
    fn ownership(&self) -> Vec<f32> {
        let (count, sums) = &*self.owners();
        sums.iter().map(|sum| sum / count).collect()
    }

    fn moves_between(&self, earlier: &Go, game: &Go) -> Option<Vec<Move>> {
        let points = game.moves.strip_prefix(&earlier.moves[..])?;
        let mut replayed = earlier.clone();
        for &point in points {
            let is_playable = Move(point) == PASS || replayed.board.stone(point) == Stone::Empty;
            is_playable.then(|| replayed.make(Move(point)))?;
        }
        (replayed.key() == game.key() && replayed.history == game.history)
            .then(|| points.iter().map(|&point| Move(point)).collect())
    }

    fn forget(&mut self) {
        self.cache.forget();
    }
}
