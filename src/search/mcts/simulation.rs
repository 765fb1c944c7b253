//! One thread's simulations: selection, expansion, evaluation in batches, and backup.

use super::evaluator::{Evaluator, Leaf, Value};
use super::selection::{Parent, Selection};
use super::tree::{Node, ROOT, Tree};
use crate::game::{Move, Rules};
use crate::search::{Budget, Job, Restriction};

/// The nodes from a child of the root down to a leaf, with what takes each move back.
type Path<'a, G> = Vec<(Node<'a>, <G as Rules>::Undo)>;

pub struct Simulator<'a, G: Rules, S, E: Evaluator<G>> {
    tree: &'a Tree,
    selection: S,
    evaluator: &'a E,
    scratch: E::Scratch,
    restrictions: &'a [Restriction],
    /// For the side to move there.
    root_lead: f32,
    /// A leaf and a path for each simulation of a batch. The first `waiting` have no value yet.
    leaves: Vec<Leaf<G>>,
    paths: Vec<Path<'a, G>>,
    waiting: usize,
    pub deepest: usize,
}

impl<'a, G: Rules, S: Selection, E: Evaluator<G>> Simulator<'a, G, S, E> {
    pub fn new(tree: &'a Tree, selection: S, evaluator: &'a E, game: &G, job: &Job<'a>) -> Self {
        let leaf = |_| Leaf {
            game: game.clone(),
            wants_priors: false,
            priors: Vec::new(),
            value: Value::of_sign(0, 0.0),
        };
        Self {
            tree,
            selection,
            evaluator,
            scratch: evaluator.scratch(job.seed),
            restrictions: job.restrictions,
            root_lead: -tree.node(ROOT).value().lead,
            leaves: (0..evaluator.batch_size()).map(leaf).collect(),
            paths: (0..evaluator.batch_size()).map(|_| Vec::new()).collect(),
            waiting: 0,
            deepest: 0,
        }
    }

    /// Starts a simulation through one of these children of the root, and finishes a batch that is full.
    pub fn simulate(
        &mut self,
        choices: impl Iterator<Item = Node<'a>> + Clone,
        budget: Budget<'_>,
    ) {
        let root_lead = self.root_lead;
        let parent = |node: Node<'_>, ply: usize| Parent {
            visits: node.visits(),
            value: node.value().reversed(),
            root_lead: [root_lead, -root_lead][ply % 2],
        };
        let leaf = &mut self.leaves[self.waiting];
        let path = &mut self.paths[self.waiting];
        let root = self.tree.node(ROOT);
        let mut next = self.selection.select(parent(root, 0), choices);
        root.visit();
        while let Some(node) = next {
            path.push((node, leaf.game.make(node.mv())));
            let children = self.tree.nodes(node.children());
            next = self.selection.select(parent(node, path.len()), children);
            node.visit();
        }
        self.deepest = self.deepest.max(path.len());
        if let Some(value) = Value::of_finished(&leaf.game) {
            return back_up(root, path, &mut leaf.game, value);
        }
        leaf.wants_priors = (path.last())
            .is_some_and(|(node, _)| node.visits() > E::VISITS_AS_LEAF && node.claim());
        leaf.priors.clear();
        self.waiting += 1;
        if self.waiting == self.leaves.len() {
            self.finish_batch(budget);
        }
    }

    /// Evaluates the leaves that are waiting, expands them, and backs their values up.
    pub fn finish_batch(&mut self, budget: Budget<'_>) {
        let leaves = &mut self.leaves[..std::mem::take(&mut self.waiting)];
        let finished = (self.evaluator).evaluate_batch(leaves, &mut self.scratch, budget);
        for (leaf, path) in leaves.iter_mut().zip(&mut self.paths) {
            if finished.is_none() {
                abandon(self.tree.node(ROOT), path, leaf);
                continue;
            }
            if let Some(&(node, _)) = path.last().filter(|_| leaf.wants_priors) {
                if !self.restrictions.is_empty() {
                    let side = leaf.game.side_to_move();
                    let permits = |mv| Restriction::permit(self.restrictions, side, path.len(), mv);
                    restrict(&mut leaf.priors, &leaf.game.legal_moves(), &permits);
                }
                self.tree.expand(node, &leaf.priors);
            }
            back_up(self.tree.node(ROOT), path, &mut leaf.game, leaf.value);
        }
    }
}

/// Rewards each node of `path`, and takes `game` back to the root.
#[inline(always)]
fn back_up<G: Rules>(root: Node<'_>, path: &mut Path<'_, G>, game: &mut G, mut value: Value) {
    while let Some((node, undo)) = path.pop() {
        value = value.reversed();
        node.reward(value);
        game.undo(node.mv(), undo);
    }
    root.reward(value.reversed());
}

/// Leaves the tree as if this simulation had never started.
#[cold]
fn abandon<G: Rules>(root: Node<'_>, path: &mut Path<'_, G>, leaf: &mut Leaf<G>) {
    if let Some((node, _)) = path.last().filter(|_| leaf.wants_priors) {
        node.release();
    }
    while let Some((node, undo)) = path.pop() {
        node.take_visit_back();
        leaf.game.undo(node.mv(), undo);
    }
    root.take_visit_back();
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
