//! A policy that is better than the priors, from very few visits: Gumbel sampling and sequential
//! halving at the root (Danihelka and others, "Policy improvement by planning with Gumbel", 2022).

use anyhow::Result;
use rand::{RngExt, SeedableRng};

use super::simulation::Simulator;
use super::tree::{NODE_BYTES, Node, ROOT, Tree};
use super::{Evaluator, Puct, Value, expand_root};
use crate::game::{Move, Random, Rules};
use crate::search::Job;

/// What a whole unit of utility adds to a move's logit, before the visits add more.
const SHARPNESS: f32 = 25.0;
/// The paper samples up to this many moves.
const MOST_SAMPLED: u32 = 16;
const MOST_BYTES: usize = 64 << 20;

/// The improved policy over the job's moves, and the value of playing by it.
pub fn improve<G: Rules, E: Evaluator<G>>(
    (puct, evaluator): (Puct, &E),
    game: &G,
    job: &Job<'_>,
    visits: u32,
) -> Result<(Vec<(Move, f32)>, Value)> {
    let bytes = (visits as usize)
        .saturating_mul(32 * NODE_BYTES)
        .min(MOST_BYTES);
    let tree = Tree::new(bytes, job.moves.len())?;
    tree.clear();
    expand_root(&tree, evaluator.evaluate_root(game, job));
    let guess = tree.node(ROOT).value().reversed();
    let children = tree.node(ROOT).children();
    let mut simulator = Simulator::new(&tree, puct, evaluator, game, job);
    let mut random = Random::seed_from_u64(job.seed);
    let gumbel = |child| (-(-random.random::<f32>().max(1e-9).ln()).ln(), child);
    let mut sampled: Vec<(f32, Node<'_>)> = tree.nodes(children.clone()).map(gumbel).collect();

    let sharpness = SHARPNESS + visits as f32 / 4.0;
    let logit = |child: Node<'_>, untried: Value| {
        let value = if child.visits() > 0 {
            child.value()
        } else {
            untried
        };
        child.prior().ln() + sharpness * puct.utility(guess.lead)(value)
    };
    let mut count = (visits / 6)
        .clamp(2, MOST_SAMPLED)
        .min(sampled.len() as u32);
    let phases = count.next_power_of_two().ilog2().max(1);
    for _ in 0..phases {
        let rank = |&(noise, child): &(f32, Node<'_>)| noise + logit(child, guess);
        sampled.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
        sampled.truncate(count as usize);
        for &(_, child) in &sampled {
            for _ in 0..(visits / phases / count).max(1) {
                simulator.simulate(std::iter::once(child), job.budget);
            }
        }
        simulator.finish_batch(job.budget);
        count = count.div_ceil(2);
    }

    // The paper's mixed value stands in for the moves that were not tried.
    let tried = || {
        tree.nodes(children.clone())
            .filter(|child| child.visits() > 0)
    };
    let untried = mean(tried().map(|child| (child.prior(), child.value())));
    let untried = mean([(1.0, guess), (visits as f32, untried)].into_iter());
    let logits = Vec::from_iter(
        tree.nodes(children.clone())
            .map(|child| logit(child, untried)),
    );
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = logits.iter().map(|logit| (logit - top).exp()).sum();
    let share = |logit: f32| (logit - top).exp() / total;
    let value = mean(tried().map(|child| (share(logit(child, untried)).max(1e-20), child.value())));
    let policy =
        (tree.nodes(children.clone()).zip(logits)).map(|(child, logit)| (child.mv(), share(logit)));
    Ok((policy.collect(), value))
}

fn mean(weighted: impl Iterator<Item = (f32, Value)>) -> Value {
    let [weight, chances, lead, square] = weighted.fold([0.0; 4], |sums, (weight, value)| {
        let terms = [1.0, value.chances, value.lead, value.square];
        std::array::from_fn(|index| sums[index] + weight * terms[index])
    });
    Value {
        chances: (chances / weight).min(1.0),
        lead: lead / weight,
        square: square / weight,
    }
}
