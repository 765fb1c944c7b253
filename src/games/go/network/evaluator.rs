//! The network as the tree search's evaluator, with a cache and batches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::cache::{self, Cache};
use super::ending;
use super::opinion::{Opinion, normalise};
use crate::game::{Move, Rules};
use crate::games::go::board::Stone;
use crate::games::go::katago::Symmetry;
use crate::games::go::rules::{Go, PASS};
use crate::learn::{Learner, katago};
use crate::search::mcts::{Evaluator, Leaf, Value};
use crate::search::{Budget, Job, tunables};

tunables! {
    /// The most positions that one thread has KataGo's network evaluate together.
    LARGEST_BATCH = ("LargestBatch", 4, 16);
}

pub struct NetworkEvaluator {
    katago: Option<Arc<katago::Network>>,
    batch_size: usize,
    cache: Cache,
    /// The evaluations of this search, and the sum of each point's owner in them, Black being 1.
    owners: Mutex<(f32, Vec<f32>)>,
}

impl NetworkEvaluator {
    pub fn new(game: &Go, bytes: usize) -> Result<Self> {
        game.check(&game.learned)?;
        let katago = game.katago().cloned();
        let batch_size = (katago.as_ref().zip(game.graph().grid))
            .map_or(1, |(network, size)| network.batch_size(size));
        Ok(Self {
            katago,
            batch_size,
            cache: Cache::new(bytes)?,
            owners: Mutex::default(),
        })
    }

    fn owners(&self) -> MutexGuard<'_, (f32, Vec<f32>)> {
        self.owners.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fills in the value and the priors of `opinion`, if the cache has them.
    fn recall(&self, game: &Go, opinion: &mut Opinion) -> bool {
        opinion.priors.clear();
        let Some(value) = self.cache.probe(game.key(), &mut opinion.priors) else {
            return false;
        };
        opinion.value = value;
        // Another order of moves may have left another history, and so another superko.
        let is_free = |point| game.board.stone(point) == Stone::Empty && game.ban(point).is_none();
        opinion
            .priors
            .retain(|&(mv, _)| mv == PASS || is_free(mv.0));
        true
    }

    /// Makes a network's fresh `opinion` ready for the search, and keeps it.
    fn digest(&self, game: &Go, opinion: &mut Opinion) {
        opinion.weigh_final_pass(game);
        let priors = &mut opinion.priors;
        // Below the root only the pass and the likeliest moves are searched.
        if priors.len() > cache::MOVES {
            let likelier = |one: &(Move, f32), other: &(Move, f32)| other.1.total_cmp(&one.1);
            priors[1..].select_nth_unstable_by(cache::MOVES - 1, likelier);
            priors.truncate(cache::MOVES);
        }
        self.cache.store(game.key(), opinion.value, priors);
        let (count, sums) = &mut *self.owners();
        *count += 1.0;
        for (sum, owner) in sums.iter_mut().zip(&opinion.owners) {
            *sum += game.sign() as f32 * owner;
        }
    }

    fn evaluate_with_katago(
        &self,
        network: &katago::Network,
        leaves: &mut [Leaf<Go>],
        opinion: &mut Opinion,
        budget: Budget<'_>,
    ) -> Option<()> {
        let fill = |leaf: &mut Leaf<Go>, opinion: &Opinion| {
            leaf.value = opinion.value;
            leaf.priors.clone_from(&opinion.priors);
        };
        let mut unknown = Vec::new();
        for leaf in leaves {
            match self.recall(&leaf.game, opinion) {
                true => fill(leaf, opinion),
                false => unknown.push(leaf),
            }
        }
        if unknown.is_empty() {
            return Some(());
        }
        // With a symmetry of its own for each position, the network's errors partly cancel.
        let symmetry = |game: &Go| Symmetry(game.key() as u8 % 8);
        let games = unknown.iter().map(|leaf| &leaf.game);
        let inputs = Vec::from_iter(games.map(|game| game.katago_inputs(network, symmetry(game))));
        let outputs = network.evaluate(&inputs, &|| budget.is_interrupted());
        let outputs = outputs
            .inspect_err(|error| log::error!("{error:#}"))
            .transpose()?;
        for (number, leaf) in unknown.into_iter().enumerate() {
            let game = &mut leaf.game;
            match &outputs {
                Ok(outputs) => {
                    opinion.adopt(game.katago_outputs(&outputs[number], symmetry(game), 0.0))
                }
                Err(_) => opinion.consult_graph(game),
            }
            self.digest(game, opinion);
            fill(leaf, opinion);
        }
        Some(())
    }
}

impl Evaluator<Go> for NetworkEvaluator {
    type Scratch = Opinion;

    const VISITS_AS_LEAF: u32 = 0;
    const KNOWS_LEAD: bool = true;

    fn scratch(&self, _seed: u64) -> Opinion {
        Opinion::default()
    }

    fn visits_for_depth(&self, _job: &Job<'_>) -> u64 {
        1000
    }

    fn longest_round(&self, game: &Go) -> u64 {
        let points = game.graph().size() as u64;
        match &self.katago {
            Some(network) => 80_000_000_000 / (network.parameters as u64 * points),
            None => 70_000 / (points + 10),
        }
    }

    fn evaluate(
        &self,
        game: &mut Go,
        opinion: &mut Opinion,
        priors: Option<&mut Vec<(Move, f32)>>,
        _budget: Budget<'_>,
    ) -> Value {
        if !self.recall(game, opinion) {
            opinion.consult_graph(game);
            self.digest(game, opinion);
        }
        if let Some(priors) = priors {
            priors.extend(&opinion.priors);
        }
        opinion.value
    }

    fn batch_size(&self) -> usize {
        self.batch_size.min(LARGEST_BATCH.get() as usize).max(1)
    }

    fn evaluate_batch(
        &self,
        leaves: &mut [Leaf<Go>],
        opinion: &mut Opinion,
        budget: Budget<'_>,
    ) -> Option<()> {
        match &self.katago {
            Some(network) => self.evaluate_with_katago(network, leaves, opinion, budget),
            None => self.evaluate_each(leaves, opinion, budget),
        }
    }

    fn evaluate_root(&self, game: &Go, job: &Job<'_>) -> (Value, Vec<(Move, f32)>) {
        let mut opinion = Opinion::of(game, Symmetry(0), &|| job.budget.is_interrupted());
        opinion.weigh_final_pass(game);
        let mut priors = opinion.priors;
        ending::urge(game, &opinion.owners, opinion.value.chances, &mut priors);
        if job.moves.len() < priors.len() {
            priors.retain(|(mv, _)| job.moves.contains(mv));
            normalise(&mut priors);
        }
        let for_black = (opinion.owners.iter()).map(|owner| game.sign() as f32 * owner);
        *self.owners() = (1.0, for_black.collect());
        (opinion.value, priors)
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
