//! Monte Carlo tree search, generic over the rule that selects and the evaluator of leaves, as in
//! OpenSpiel. Threads share one tree, which is kept from move to move.

mod evaluator;
mod gumbel;
mod playouts;
mod selection;
mod simulation;
#[cfg(test)]
mod tests;
mod tree;

use std::time::Duration;

use anyhow::Result;

pub use evaluator::{Evaluator, Leaf, Value};
pub use gumbel::improve;
pub use playouts::Playouts;
pub use selection::{Puct, TUNABLES, Uct};

use super::{
    Budget, Findings, Job, Line, Player, Progress, Report, Restriction, Score, Tally, run_team,
};
use crate::game::{Move, Rules, mix};
use selection::{Parent, Selection, doubt};
use simulation::Simulator;
use tree::{Node, ROOT, Tree};

/// A node's visits are kept in 32 bits.
const MAX_VISITS: u32 = 1 << 31;
/// The threads stop after each round of visits, so that the search can rank the moves and check its limits.
const SHORTEST_ROUND: u64 = 32;
/// The most visits before the first report.
const FIRST_REPORT: u64 = 256;
/// No game has more moves in a position.
const MOST_MOVES: usize = 4096;

pub struct MonteCarlo<G, S, E> {
    tree: Tree,
    selection: S,
    pub evaluator: E,
    /// The position at the root of the tree, if that is whole.
    root: Option<G>,
    /// Those that the tree was grown under.
    restrictions: Vec<Restriction>,
    findings: Option<Findings>,
}

impl<G: Rules, S: Selection, E: Evaluator<G>> MonteCarlo<G, S, E> {
    pub fn new(selection: S, evaluator: E, bytes: usize) -> Result<Self> {
        Ok(Self {
            tree: Tree::new(bytes, MOST_MOVES)?,
            selection,
            evaluator,
            root: None,
            restrictions: Vec::new(),
            findings: None,
        })
    }
}

/// Keeps the subtree at the end of `moves` if there is one, and else clears the tree.
fn reuse_subtree(tree: &Tree, moves: Option<Vec<Move>>, budget: Budget<'_>) {
    let follow = |moves: Vec<Move>| (moves.iter()).try_fold(ROOT, |node, &mv| tree.child(node, mv));
    let is_kept = moves.and_then(follow).is_some_and(|node| {
        tree.node(node).visits() < MAX_VISITS / 2
            && ((node == ROOT && tree.has_room(MOST_MOVES)) || tree.keep(node, budget))
    });
    if !is_kept {
        tree.clear();
    }
}

/// Gives the root exactly these children, which keep what the tree knows of them.
fn expand_root(tree: &Tree, (value, priors): (Value, Vec<(Move, f32)>)) {
    let root = tree.node(ROOT);
    let mut known = Vec::from_iter(tree.nodes(root.children()));
    known.sort_unstable_by_key(|child| child.mv());
    tree.expand(root, &priors);
    for child in tree.nodes(root.children()) {
        if let Ok(index) = known.binary_search_by_key(&child.mv(), |known| known.mv()) {
            child.inherit(known[index]);
        }
    }
    root.visit();
    root.reward(value.reversed());
}

impl<G: Rules, S: Selection, E: Evaluator<G>> Player<G> for MonteCarlo<G, S, E> {
    fn search(&mut self, game: &G, job: &Job<'_>) -> Vec<Line> {
        let tree = &self.tree;
        let selection = self.selection;
        let evaluator = &self.evaluator;
        let earlier = self.root.take();
        let moves = earlier.and_then(|earlier| evaluator.moves_between(&earlier, game));
        let still_holds = |moves: &Vec<Move>| {
            self.restrictions == job.restrictions
                && (moves.is_empty() || job.restrictions.is_empty())
        };
        reuse_subtree(tree, moves.filter(still_holds), job.budget);
        self.restrictions = job.restrictions.to_vec();
        expand_root(tree, evaluator.evaluate_root(game, job));
        let search = Search {
            tree,
            job,
            visit_limit: (job.depth).map_or(u64::MAX, |depth| {
                u64::from(depth) * evaluator.visits_for_depth(job)
            }),
            longest_round: evaluator.longest_round(game),
            knows_lead: E::KNOWS_LEAD,
            ownership: &|| evaluator.ownership(),
            merit: &|root, child, most| selection.merit(root, child, most),
            work: &|round, seed, budget| {
                let mut simulator =
                    Simulator::new(tree, selection, evaluator, game, &Job { seed, ..*job });
                let mut meter = budget.meter(1);
                while !tree.is_full()
                    && !budget.is_past_target(round.time_share)
                    && round.due.is_none_or(|due| budget.elapsed() < due)
                    && meter.tick().is_some()
                {
                    simulator.simulate(round.choices(meter.count()).iter().copied(), budget);
                }
                simulator.finish_batch(budget);
                simulator.deepest
            },
        };
        let ((lines, findings), is_whole) = search.run();
        self.findings = Some(findings);
        self.root = is_whole.then(|| game.clone());
        lines
    }

    fn findings(&self) -> Option<Findings> {
        self.findings.clone()
    }

    fn forget(&mut self) {
        self.root = None;
        self.evaluator.forget();
    }
}

/// What the threads know during one round of visits.
struct Round<'a> {
    /// The children of the root, best first.
    ranking: Vec<Node<'a>>,
    lines: usize,
    /// The share of a move's usual time that this one deserves.
    time_share: f64,
    /// When a report at an interval ends the round.
    due: Option<Duration>,
}

impl<'a> Round<'a> {
    /// The children that a thread's simulation of this number chooses among. Each line that was
    /// asked for needs visits of its own to have a score, so every fourth skips the best moves.
    fn choices(&self, number: u64) -> &[Node<'a>] {
        match number % 4 {
            2 if self.lines > 1 => &self.ranking[1 + (number / 4) as usize % (self.lines - 1)..],
            _ => &self.ranking,
        }
    }
}

/// The part of a search that is the same for every game, and is compiled once.
struct Search<'a> {
    tree: &'a Tree,
    job: &'a Job<'a>,
    visit_limit: u64,
    longest_round: u64,
    knows_lead: bool,
    ownership: &'a dyn Fn() -> Vec<f32>,
    merit: &'a dyn Fn(Parent, Node<'_>, u32) -> f32,
    /// Runs one thread's part of a round from a seed, and tells how deep it went.
    work: &'a (dyn Fn(&Round<'a>, u64, Budget<'_>) -> usize + Sync),
}

impl<'a> Search<'a> {
    /// Gives the last report, and whether the tree is still whole.
    fn run(&self) -> ((Vec<Line>, Findings), bool) {
        let job = self.job;
        let budget = self.job.budget;
        let work = self.work;
        let start = budget.nodes();
        let mut round = self.rank_moves();
        let mut deepest = 1;
        let mut next_report = FIRST_REPORT.min(2 * self.longest_round);
        let next_due = || (job.reporting).map(|reporting| budget.elapsed() + reporting.interval);
        let mut due = next_due();
        loop {
            round.due = due;
            let done = budget.nodes() - start;
            let visits = (done / 2)
                .min(self.longest_round)
                .max(SHORTEST_ROUND * job.threads as u64);
            let part = visits.min(self.visit_limit - done);
            let seed = mix(job.seed ^ done);
            let depths = run_team(job.threads, budget.with_nodes(part), |number, budget| {
                work(&round, seed.wrapping_add(number as u64), budget)
            });
            deepest = depths.into_iter().fold(deepest, usize::max);
            round = self.rank_moves();
            let done = budget.nodes() - start;
            if done >= self.visit_limit
                || budget.is_spent()
                || budget.is_past_target(round.time_share)
                || self.tree.node(ROOT).visits() >= MAX_VISITS
            {
                return (self.report(&round, deepest), true);
            }
            let is_due = due.map_or(done >= next_report, |due| budget.elapsed() >= due);
            if is_due || self.tree.is_full() {
                due = next_due();
                next_report = done + done.min(2 * self.longest_round);
                let reported = self.report(&round, deepest);
                if self.tree.is_full() && !self.tree.keep(ROOT, budget) {
                    return (reported, false);
                }
                round = self.rank_moves();
            }
        }
    }

    fn rank_moves(&self) -> Round<'a> {
        let root = self.tree.node(ROOT);
        let value = root.value().reversed();
        let parent = Parent {
            visits: root.visits(),
            value,
            root_lead: value.lead,
        };
        let mut ranking = Vec::from_iter(self.tree.nodes(root.children()));
        let most = ranking
            .iter()
            .map(|child| child.visits())
            .max()
            .unwrap_or(0);
        let merit = |child: Node<'_>| match child.visits() {
            0 => child.prior() - 4.0,
            _ => (self.merit)(parent, child, most),
        };
        ranking.sort_by(|&one, &other| merit(other).total_cmp(&merit(one)));
        let time_share = match ranking[..] {
            [best, second, ..] if best.visits() / 8 > second.visits().max(50) => 0.6,
            [best, second, ..] if second.visits() > best.visits() / 3 * 2 => 1.6,
            [_, _, ..] => 1.0,
            _ => 0.1,
        };
        Round {
            ranking,
            lines: self.job.lines,
            time_share,
            due: None,
        }
    }

    /// A move that has had no visit is taken to be worth what the root is.
    fn value(&self, child: Node<'_>) -> Value {
        match child.visits() {
            0 => self.tree.node(ROOT).value().reversed(),
            _ => child.value(),
        }
    }

    fn line(&self, first: Node<'_>) -> Line {
        let path = std::iter::successors(Some(first), |node| {
            let children = self.tree.nodes(node.children());
            (children.max_by_key(|child| child.visits())).filter(|child| child.visits() > 0)
        });
        Line {
            score: Score::Chances(self.value(first).chances.into()),
            moves: path.map(Node::mv).collect(),
        }
    }

    fn report(&self, round: &Round<'_>, deepest: usize) -> (Vec<Line>, Findings) {
        let visited = round.ranking.iter().take_while(|child| child.visits() > 0);
        let scored = visited.count().clamp(1, self.job.lines);
        let shown = (self.job.reporting).map_or(0, |reporting| reporting.lines);
        let best = round.ranking.iter().take(scored.max(shown));
        let mut lines = Vec::from_iter(best.map(|&child| self.line(child)));
        let root = self.tree.node(ROOT);
        let tally = |&child: &Node<'_>| {
            let value = self.value(child);
            Tally {
                mv: child.mv(),
                visits: child.visits(),
                prior: child.prior(),
                lead: self.knows_lead.then_some(value.lead),
                deviation: value.deviation(),
                lcb: (value.chances - doubt(root.value(), child.visits())).max(0.0),
            }
        };
        let findings = Findings {
            visits: root.visits(),
            root: root.value().reversed(),
            tallies: round.ranking.iter().map(tally).collect(),
            ownership: (self.ownership)(),
        };
        let report = Report {
            depth: lines[0].moves.len() as u32,
            selective_depth: deepest.max(lines[0].moves.len()) as u32,
            table_permille: self.tree.permille_used(),
            lines: &lines,
        };
        (self.job.listener)(Progress::Lines(report, Some(&findings)));
        lines.truncate(scored);
        (lines, findings)
    }
}
