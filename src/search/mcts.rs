//! Monte Carlo tree search with the UCT rule. Each thread grows a tree of its own.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::{Budget, Job, Line, Player, Report, Score, run_team};
use crate::game::{Heuristics, Move, Outcome, Playout, Random};

const EXPLORATION: f32 = 0.7;
const PLAYOUTS_PER_DEPTH: u64 = 1000;
/// Visit counts are kept in 32 bits.
const MAX_PLAYOUTS: u64 = u32::MAX as u64;

pub struct MonteCarlo {
    /// The memory for all trees together. A full tree stops growing, and playouts go on.
    pub bytes: usize,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// For the side that played `mv`; a draw counts half.
    wins: f64,
    visits: u32,
    first_child: u32,
    children: u16,
    mv: Move,
}

impl Node {
    fn child_range(self) -> std::ops::Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }
}

struct Tree<G: Heuristics> {
    game: G,
    nodes: Vec<Node>,
    capacity: usize,
    random: Random,
    scratch: Playout<G>,
    moves: Vec<Move>,
    path: Vec<(usize, G::Undo)>,
    deepest: usize,
}

impl<G: Heuristics> Tree<G> {
    fn new(game: &G, moves: &[Move], bytes: usize, seed: u64) -> Self {
        let mut tree = Self {
            game: game.clone(),
            nodes: vec![Node::default()],
            capacity: (bytes / size_of::<Node>()).min(u32::MAX as usize),
            random: Random::seed_from_u64(seed),
            scratch: Playout::default(),
            moves: moves.to_vec(),
            path: Vec::new(),
            deepest: 0,
        };
        // Reserving once avoids the copy of a growing vector, which would pass the budget.
        if tree.nodes.try_reserve_exact(tree.capacity).is_err() {
            tree.capacity = 0;
        }
        tree.adopt_moves(0);
        tree
    }

    fn adopt_moves(&mut self, parent: usize) {
        self.moves.shuffle(&mut self.random);
        self.nodes[parent].first_child = self.nodes.len() as u32;
        self.nodes[parent].children = self.moves.len() as u16;
        self.nodes.extend(self.moves.iter().map(|&mv| Node {
            mv,
            ..Node::default()
        }));
    }

    fn expand(&mut self, leaf: usize) {
        self.moves.clear();
        self.game.for_each_move(|mv| self.moves.push(mv));
        if self.nodes.len() + self.moves.len() <= self.capacity {
            self.adopt_moves(leaf);
        }
    }

    fn most_promising_child(&self, parent: Node) -> usize {
        let log_visits = (parent.visits.max(1) as f32).ln();
        let mut best = (f32::MIN, 0);
        for index in parent.child_range() {
            let child = self.nodes[index];
            if child.visits == 0 {
                return index;
            }
            let visits = child.visits as f32;
            let promise = child.wins as f32 / visits + EXPLORATION * (log_visits / visits).sqrt();
            if promise > best.0 {
                best = (promise, index);
            }
        }
        best.1
    }

    fn descend(&mut self, budget: Budget<'_>) -> Outcome {
        let mut current = 0;
        loop {
            if let Some(outcome) = self.game.outcome() {
                return outcome;
            }
            if self.nodes[current].children == 0 && self.nodes[current].visits > 1 {
                self.expand(current);
            }
            if self.nodes[current].children == 0 {
                return self
                    .game
                    .playout(&mut self.random, &mut self.scratch, &|| budget.is_spent());
            }
            current = self.most_promising_child(self.nodes[current]);
            self.path
                .push((current, self.game.make(self.nodes[current].mv)));
        }
    }

    fn simulate(&mut self, budget: Budget<'_>) {
        let outcome = self.descend(budget);
        self.deepest = self.deepest.max(self.path.len());
        while let Some((index, undo)) = self.path.pop() {
            let node = &mut self.nodes[index];
            self.game.undo(node.mv, undo);
            node.visits += 1;
            node.wins += f64::from(outcome.sign_for(self.game.side_to_move()) + 1) / 2.0;
        }
        self.nodes[0].visits += 1;
    }

    fn most_visited_path(&self, mut node: Node) -> Vec<Move> {
        let mut moves = vec![node.mv];
        while let Some(&child) = self.nodes[node.child_range()]
            .iter()
            .max_by_key(|child| child.visits)
            && child.visits > 0
        {
            moves.push(child.mv);
            node = child;
        }
        moves
    }

    fn grow(&mut self, job: &Job<'_>, budget: Budget<'_>, reports: bool) {
        let playouts = job
            .depth
            .map_or(MAX_PLAYOUTS, |depth| u64::from(depth) * PLAYOUTS_PER_DEPTH);
        let mut meter = budget.meter(1);
        while meter.count() < playouts.min(MAX_PLAYOUTS)
            && !budget.is_past_target(1.0)
            && meter.tick().is_some()
        {
            self.simulate(budget);
            if reports && meter.count() >= 1024 && meter.count().is_power_of_two() {
                meter.share();
                report(std::slice::from_ref(self), job);
            }
        }
    }
}

/// Reports the most visited moves of all `trees` together.
fn report<G: Heuristics>(trees: &[Tree<G>], job: &Job<'_>) -> Vec<Line> {
    let main = &trees[0];
    let mut totals = main.nodes[main.nodes[0].child_range()].to_vec();
    totals.sort_by_cached_key(|node| i32::from(node.mv.0));
    for node in trees[1..]
        .iter()
        .flat_map(|tree| &tree.nodes[tree.nodes[0].child_range()])
    {
        if let Ok(index) = totals.binary_search_by_key(&node.mv, |total| total.mv) {
            totals[index].visits = totals[index].visits.saturating_add(node.visits);
            totals[index].wins += node.wins;
        }
    }
    totals.retain(|node| node.visits > 0);
    totals.sort_by_cached_key(|node| std::cmp::Reverse((node.visits, node.wins.to_bits())));
    let line = |node: &Node| Line {
        score: Score::Chances(node.wins / f64::from(node.visits)),
        moves: main.most_visited_path(*node),
    };
    let lines: Vec<Line> = totals.iter().take(job.lines).map(line).collect();
    job.report(Report {
        depth: lines.first().map_or(1, |line| line.moves.len() as u32),
        selective_depth: main.deepest as u32,
        table_permille: (main.nodes.len() * 1000 / main.capacity.max(main.nodes.len())) as u32,
        lines: &lines,
    });
    lines
}

impl<G: Heuristics> Player<G> for MonteCarlo {
    fn search(&mut self, game: &G, job: &Job<'_>) -> Vec<Line> {
        let trees = run_team(job.threads, job.budget, |number, budget| {
            let seed = job.seed.wrapping_add(number as u64);
            let mut tree = Tree::new(game, job.moves, self.bytes / job.threads, seed);
            tree.grow(job, budget, number == 0);
            tree
        });
        report(&trees, job)
    }
}
