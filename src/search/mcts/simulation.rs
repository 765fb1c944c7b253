//! One thread's simulations: down the tree, an evaluation, and the value back up.

use super::selection::{Parent, Selection};
use super::tree::{Node, ROOT, Tree};
use super::{Evaluator, Value};
use crate::game::{Move, Rules};
use crate::search::{Budget, Job, Restriction};

pub struct Simulator<'a, G: Rules, S, E: Evaluator<G>> {
    tree: &'a Tree,
    selection: S,
    evaluator: &'a E,
    game: G,
    scratch: E::Scratch,
    restrictions: &'a [Restriction],
    /// The mover's lead at the root.
    par: f32,
    path: Vec<(Node<'a>, G::Undo)>,
    priors: Vec<(Move, f32)>,
    pub deepest: usize,
}

impl<'a, G: Rules, S: Selection, E: Evaluator<G>> Simulator<'a, G, S, E> {
    pub fn new(
        tree: &'a Tree,
        (selection, evaluator): (S, &'a E),
        game: &G,
        job: &Job<'a>,
    ) -> Self {
        Self {
            tree,
            selection,
            evaluator,
            game: game.clone(),
            scratch: evaluator.scratch(job.seed),
            restrictions: job.restrictions,
            par: -tree.node(ROOT).value().lead,
            path: Vec::new(),
            priors: Vec::new(),
            deepest: 0,
        }
    }

    /// Runs one simulation through one of these children of the root.
    pub fn simulate(
        &mut self,
        choices: impl Iterator<Item = Node<'a>> + Clone,
        budget: Budget<'_>,
    ) {
        let root = self.tree.node(ROOT);
        let mut next = self.selection.select(self.parent(root), choices);
        root.visit();
        let mut value = loop {
            let Some(node) = next else {
                break self.leaf_value(budget);
            };
            self.path.push((node, self.game.make(node.mv())));
            let children = self.tree.nodes(node.children());
            next = self.selection.select(self.parent(node), children);
            node.visit();
        };
        self.deepest = self.deepest.max(self.path.len());
        while let Some((node, undo)) = self.path.pop() {
            value = value.reversed();
            node.reward(value);
            self.game.undo(node.mv(), undo);
        }
        root.reward(value.reversed());
    }

    #[inline(always)]
    fn parent(&self, node: Node<'_>) -> Parent {
        Parent {
            visits: node.visits(),
            value: node.value().reversed(),
            par: [self.par, -self.par][self.path.len() % 2],
        }
    }

    fn leaf_value(&mut self, budget: Budget<'_>) -> Value {
        if let Some(value) = Value::of_finished(&self.game) {
            return value;
        }
        let leaf = self.path.last().map(|&(node, _)| node);
        let grows = leaf.filter(|leaf| leaf.visits() > E::VISITS_AS_LEAF && leaf.claim());
        self.priors.clear();
        let priors = grows.map(|_| &mut self.priors);
        let value = (self.evaluator).evaluate(&mut self.game, &mut self.scratch, priors, budget);
        if let Some(leaf) = grows {
            if !self.restrictions.is_empty() {
                let side = self.game.side_to_move();
                let legal = self.game.legal_moves();
                let permits =
                    |mv| Restriction::permit(self.restrictions, side, self.path.len(), mv);
                restrict(&mut self.priors, &legal, &permits);
            }
            self.tree.expand(leaf, &self.priors);
        }
        value
    }
}

/// Keeps the moves that are permitted. Where few are, also those that the evaluator left out.
fn restrict(priors: &mut Vec<(Move, f32)>, legal: &[Move], permits: &dyn Fn(Move) -> bool) {
    let permitted = Vec::from_iter(legal.iter().copied().filter(|&mv| permits(mv)));
    if permitted.is_empty() || permitted.len() == legal.len() {
        return;
    }
    if permitted.len() <= priors.len() || !priors.iter().any(|&(mv, _)| permits(mv)) {
        let prior = |mv: Move| {
            priors
                .iter()
                .find(|known| known.0 == mv)
                .map_or(1e-3, |known| known.1)
        };
        *priors = permitted.iter().map(|&mv| (mv, prior(mv))).collect();
    }
    priors.retain(|&(mv, _)| permits(mv));
    let total = priors
        .iter()
        .map(|&(_, prior)| prior)
        .sum::<f32>()
        .max(1e-9);
    priors.iter_mut().for_each(|(_, prior)| *prior /= total);
}
