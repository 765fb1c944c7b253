//! The strongest player: Monte Carlo tree search with RAVE, priors and tactical playouts.

mod ending;
mod tree;
mod worker;

use anyhow::Result;

use super::graph::{NOWHERE, Point};
use super::ownership::Ownership;
use super::priors::Prior;
use super::rules::Go;
use crate::game::{Move, Rules, mix};
use crate::search::{Job, Line, Player, Report, Score, run_team};
use tree::{Node, ROOT, Tree};
use worker::Worker;

const PLAYOUTS_PER_DEPTH: u64 = 1000;
/// A node's results are kept in 32 bits.
const MAX_VISITS: u32 = 1 << 30;
/// The threads stop after each round, so that the search can take stock.
const ROUND_PLAYOUTS: (u64, u64) = (32, 8192);
/// How far from even the win rate of a decided game is.
const DECIDED: f32 = 0.4;
/// The win rate that may be given up for a move that brings the end nearer.
const TOLERANCE: f32 = 0.02;

pub struct RaveSearch {
    tree: Tree,
    /// The position at the root of the tree, if that is worth keeping.
    root: Option<Go>,
}

impl RaveSearch {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            tree: Tree::new(bytes)?,
            root: None,
        })
    }

    /// The node of the last search's tree that stands for `game`.
    fn find(&mut self, game: &Go) -> Option<usize> {
        let (mut old, mut node) = (self.root.take()?, ROOT);
        for &point in game.moves.strip_prefix(&old.moves[..])? {
            node = self.tree.child(node, point)?;
            old.make(Move(point));
        }
        (old.key() == game.key() && old.history == game.history).then_some(node)
    }

    /// Roots the tree at `game`, and gives the children to choose among.
    fn plant(&mut self, game: &Go, job: &Job<'_>) -> Vec<usize> {
        let mut moves = Worker::new(&self.tree, game, job.seed)
            .sensible_moves()
            .to_vec();
        let mut is_asked = vec![false; game.graph().size() + 1];
        job.moves
            .iter()
            .for_each(|mv| is_asked[usize::from(mv.0)] = true);
        moves.retain(|&(point, _)| is_asked[usize::from(point)]);
        if moves.len() < job.lines {
            let is_new = |mv: &&Move| moves.iter().all(|&(point, _)| point != mv.0);
            let senseless: Vec<&Move> = job.moves.iter().filter(is_new).collect();
            moves.extend(senseless.iter().map(|mv| (mv.0, Prior::LOST)));
        }
        let children = |tree: &Tree| -> Option<Vec<usize>> {
            moves.iter().map(|&(at, _)| tree.child(ROOT, at)).collect()
        };
        let is_kept = self.find(game).is_some_and(|node| {
            self.tree.node(node).visits() < MAX_VISITS / 2
                && (node == ROOT || self.tree.keep(node, job.budget))
        });
        self.root = Some(game.clone());
        is_kept
            .then(|| children(&self.tree))
            .flatten()
            .unwrap_or_else(|| {
                self.tree.clear();
                self.tree.expand(self.tree.node(ROOT), &moves);
                self.tree.node(ROOT).children().collect()
            })
    }
}

impl Player<Go> for RaveSearch {
    fn search(&mut self, game: &Go, job: &Job<'_>) -> Vec<Line> {
        let choices = self.plant(game, job);
        let mut search = Search {
            tree: &self.tree,
            game,
            job,
            choices,
            useful: Vec::new(),
            ownership: Ownership::new(&game.board),
            deepest: 1,
        };
        let (lines, is_whole) = search.run();
        if !is_whole {
            self.root = None;
        }
        lines
    }

    fn visits(&self) -> Vec<(Move, u64)> {
        let children = self
            .root
            .as_ref()
            .map_or(0..0, |_| self.tree.node(ROOT).children());
        self.tree
            .nodes(children)
            .map(|node| (Move(node.point()), node.visits().into()))
            .collect()
    }

    fn forget(&mut self) {
        self.root = None;
    }
}

struct Search<'a> {
    tree: &'a Tree,
    game: &'a Go,
    job: &'a Job<'a>,
    /// The children of the root that may be played, most visited first.
    choices: Vec<usize>,
    /// Those that bring a decided game nearer its end. They get half of the playouts.
    useful: Vec<usize>,
    ownership: Ownership,
    deepest: usize,
}

impl Search<'_> {
    /// Gives the lines, and whether the tree is still whole.
    fn run(&mut self) -> (Vec<Line>, bool) {
        let (job, budget) = (self.job, self.job.budget);
        let limit = job
            .depth
            .map_or(u64::MAX, |depth| u64::from(depth) * PLAYOUTS_PER_DEPTH);
        let mut next_report = 1024;
        loop {
            let done = budget.nodes();
            self.round(
                (done / 2)
                    .clamp(ROUND_PLAYOUTS.0, ROUND_PLAYOUTS.1)
                    .min(limit - done),
            );
            self.take_stock();
            let is_over = budget.nodes() >= limit
                || budget.is_spent()
                || budget.is_past_target(self.time_share())
                || self.tree.node(ROOT).visits() >= MAX_VISITS;
            if is_over {
                return (self.report(), true);
            }
            if budget.nodes() >= next_report || self.tree.is_full() {
                next_report = budget.nodes() + budget.nodes().min(4 * ROUND_PLAYOUTS.1);
                let lines = self.report();
                // The root's children stay where they are, being first in the tree.
                if self.tree.is_full() && !self.tree.keep(ROOT, budget) {
                    return (lines, false);
                }
            }
        }
    }

    fn round(&mut self, playouts: u64) {
        let (job, share) = (self.job, self.time_share());
        let seed = mix(job.seed ^ job.budget.nodes());
        let findings = run_team(
            job.threads,
            job.budget.with_nodes(playouts),
            |number, budget| {
                let mut worker =
                    Worker::new(self.tree, self.game, seed.wrapping_add(number as u64));
                let mut meter = budget.meter(1);
                while !self.tree.is_full()
                    && !budget.is_past_target(share)
                    && meter.tick().is_some()
                {
                    worker.simulate(self.candidates(meter.count()));
                }
                (worker.ownership, worker.deepest)
            },
        );
        for (ownership, deepest) in findings {
            self.ownership.merge(&ownership);
            self.deepest = self.deepest.max(deepest);
        }
    }

    /// The children of the root that a thread's simulation of this number chooses among.
    fn candidates(&self, number: u64) -> &[usize] {
        match number % 4 {
            0 | 2 if !self.useful.is_empty() => &self.useful,
            // Each line that was asked for needs playouts of its own to have a score.
            1 if self.job.lines > 1 => {
                &self.choices[1 + (number / 4) as usize % (self.job.lines - 1)..]
            }
            _ => &self.choices,
        }
    }

    fn take_stock(&mut self) {
        let tree = self.tree;
        self.choices.sort_by(|&one, &other| {
            let [one, other] = [one, other].map(|index| tree.node(index));
            (other.visits().cmp(&one.visits())).then(other.promise().total_cmp(&one.promise()))
        });
        let points: Vec<Point> = self
            .choices
            .iter()
            .map(|&at| tree.node(at).point())
            .collect();
        let useful = ending::useful_moves(self.game, &self.ownership, &points);
        self.useful.clear();
        if (tree.node(self.surest()).win_rate() - 0.5).abs() > DECIDED || useful == [NOWHERE] {
            let is_useful = |&index: &usize| useful.contains(&tree.node(index).point());
            self.useful
                .extend(self.choices.iter().copied().filter(is_useful));
        }
    }

    /// The share of a move's usual time that this one deserves.
    fn time_share(&self) -> f64 {
        let [best, second, ..] = self.choices[..] else {
            return 0.1;
        };
        let [best, second] = [best, second].map(|index| self.tree.node(index));
        if best.visits() / 8 > second.visits().max(50) {
            0.6
        } else if second.visits() > best.visits() / 3 * 2 {
            1.6
        } else {
            1.0
        }
    }

    /// The move that is surest to be good. Visits alone would favour those that were given playouts.
    fn surest(&self) -> usize {
        let visits = |index: usize| self.tree.node(index).visits();
        let contenders = self.choices.iter().copied();
        let contenders =
            contenders.filter(|&index| visits(index) >= visits(self.choices[0]).div_ceil(8));
        let bound = |index: usize| self.tree.node(index).lower_bound();
        let surest = contenders.reduce(|best, next| {
            if bound(next) > bound(best) {
                next
            } else {
                best
            }
        });
        surest.unwrap_or(self.choices[0])
    }

    /// The surest move, or a useful one that is as good.
    fn best(&self) -> usize {
        let surest = self.tree.node(self.surest());
        // A pass that ends the game has a certain result, which is not traded for a likely one.
        let is_final = surest.point() == NOWHERE && self.game.passes > 0;
        let floor = surest.win_rate() - if is_final { 0.0 } else { TOLERANCE };
        let is_as_good = |&index: &usize| {
            let node = self.tree.node(index);
            node.visits() > 0 && node.win_rate() >= floor
        };
        let useful = self.useful.first().copied();
        useful.filter(is_as_good).unwrap_or(self.surest())
    }

    fn line(&self, first: Node<'_>) -> Line {
        let path = std::iter::successors(Some(first), |node| {
            let children = self.tree.nodes(node.children());
            children
                .max_by_key(|child| child.visits())
                .filter(|child| child.visits() > 1)
        });
        let rate = if first.visits() > 0 {
            first.win_rate()
        } else {
            first.promise()
        };
        Line {
            score: Score::Chances(rate.into()),
            moves: path.map(|node| Move(node.point())).collect(),
        }
    }

    fn report(&self) -> Vec<Line> {
        let best = self.best();
        let is_other = |&index: &usize| index != best && self.tree.node(index).visits() > 0;
        let others = self.choices.iter().copied().filter(is_other);
        let lines: Vec<Line> = std::iter::once(best)
            .chain(others)
            .take(self.job.lines)
            .map(|index| self.line(self.tree.node(index)))
            .collect();
        self.job.report(Report {
            depth: lines[0].moves.len() as u32,
            selective_depth: self.deepest.max(lines[0].moves.len()) as u32,
            table_permille: self.tree.permille_used(),
            lines: &lines,
        });
        lines
    }
}
