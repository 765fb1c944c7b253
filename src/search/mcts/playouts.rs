//! The evaluator of plain UCT: one random game to the end, and no move preferred.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::{Evaluator, Value};
use crate::game::{Heuristics, Move, Playout, Random};
use crate::search::{Budget, Job};

pub struct Playouts;

impl<G: Heuristics> Evaluator<G> for Playouts {
    type Scratch = (Random, Playout<G>);

    const VISITS_AS_LEAF: u32 = 1;

    fn scratch(&self, seed: u64) -> Self::Scratch {
        (Random::seed_from_u64(seed), Playout::default())
    }

    fn visits_for_depth(&self, job: &Job<'_>) -> u64 {
        1000 * job.threads as u64
    }

    fn longest_round(&self, _game: &G) -> u64 {
        1 << 16
    }

    fn evaluate(
        &self,
        game: &mut G,
        (random, playout): &mut Self::Scratch,
        priors: Option<&mut Vec<(Move, f32)>>,
        budget: Budget<'_>,
    ) -> Value {
        if let Some(priors) = priors {
            game.for_each_move(|mv| priors.push((mv, 0.0)));
            priors.shuffle(random);
        }
        let side = game.side_to_move();
        let outcome = game.playout(random, playout, &|| budget.is_spent());
        Value::of_sign(outcome.sign_for(side), 0.0)
    }

    fn evaluate_root(&self, _game: &G, job: &Job<'_>) -> (Value, Vec<(Move, f32)>) {
        let moves = job.shuffled_moves().into_iter();
        (Value::of_sign(0, 0.0), moves.map(|mv| (mv, 0.0)).collect())
    }
}
