//! The local search: can one side take a chain for good?
//!
//! It is a depth-first proof-number search (Nagai, 2002) over a graph of positions, with the 1 + ε
//! thresholds of Pawlewicz and Lew (2007). There are no ko threats outside the zone but those
//! that the position counts, and they lapse when both sides pass. Bent four in the corner is
//! therefore dead.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::zone::{Position, Zone, ZoneSet};
use crate::game::{Side, Stop};
use crate::games::go::graph::Point;

/// The proof number of a side that has lost.
const INFINITE: u32 = u32::MAX / 4;
/// Capturing fewer stones may walk into a snapback, so the fight goes on.
const SAFE_CAPTURE: u32 = 4;
/// Capturing this many stones gives the captor room to live, even if it has no other eye.
const ROOMY_CAPTURE: u32 = 8;

/// The attacker must end up owning the point of the target stone. So a capture that costs it the
/// capturing group, as in a seki or a nakade, is no success.
#[derive(Clone, Copy)]
pub struct Goal {
    pub attacker: Side,
    pub target: Point,
    pub demand: Demand,
}

/// What the attacker must achieve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// It owns the target's point, or has captured the target with many stones. That shortcut
    /// overlooks the rare play under the stones.
    Capture,
    /// It owns the target's point.
    Ownership,
    /// The target's point never becomes the defender's unconditionally, so a seki is enough.
    NoEyes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    pub winner: Side,
    /// False if the defender's win counts on a repetition, which another order of moves may avoid.
    pub is_proven: bool,
}

#[derive(Clone, Copy)]
struct ProofNumbers {
    /// For each side, about how many positions it must still win to prove its win.
    proof: [u32; 2],
    rests_on_repetition: bool,
}

impl ProofNumbers {
    fn won_by(side: Side) -> Self {
        Self {
            proof: Side::BOTH.map(|each| if each == side { 0 } else { INFINITE }),
            rests_on_repetition: false,
        }
    }

    fn winner(self) -> Option<Side> {
        (Side::BOTH.into_iter()).find(|side| self.proof[side.index()] == 0)
    }
}

struct Node {
    position: Position,
    numbers: ProofNumbers,
    /// Where its children are listed in `edges`; empty until it is expanded.
    edges: Range<usize>,
    is_on_path: bool,
}

/// One fight, with all that is known about its positions.
pub struct Search<'a> {
    zone: &'a Zone,
    goal: Goal,
    /// Nodes 0 and 1 are shared terminals: every position won by the first side, and by the second.
    nodes: Vec<Node>,
    edges: Vec<usize>,
    known: FxHashMap<Position, usize>,
    /// A unit of work is a position generated or a node revisited.
    pub work_left: u32,
    stop: Stop<'a>,
}

impl Node {
    fn new(position: Position, numbers: ProofNumbers) -> Self {
        Self {
            position,
            numbers,
            edges: 0..0,
            is_on_path: false,
        }
    }
}

impl<'a> Search<'a> {
    /// Keeps the recursion within any thread's stack.
    const MAX_DEPTH: usize = 400;

    pub fn new(zone: &'a Zone, goal: Goal, stop: Stop<'a>) -> Self {
        Self {
            zone,
            goal,
            nodes: Vec::new(),
            edges: Vec::new(),
            known: FxHashMap::default(),
            work_left: 0,
            stop,
        }
    }

    /// Who wins the fight from `position`, unless that takes more than `work` or `stop` says so first.
    pub fn solve(&mut self, position: Position, work: u32) -> Option<Answer> {
        if self.nodes.is_empty() {
            let won = |side| Node::new(position, ProofNumbers::won_by(side));
            self.nodes.extend(Side::BOTH.map(won));
        }
        self.work_left = work;
        let root = self.node_of(position);
        self.deepen(root, [INFINITE; 2], 0);
        let numbers = self.nodes[root].numbers;
        Some(Answer {
            winner: numbers.winner()?,
            is_proven: !numbers.rests_on_repetition,
        })
    }

    fn target(&self) -> ZoneSet {
        ZoneSet::of(self.goal.target)
    }

    /// Whether the target's point is unconditionally that of `side`.
    fn is_secured_by(&self, position: &Position, side: Side) -> bool {
        let side_view = self.zone.side_view(position, side);
        let pass_alive = side_view.pass_alive_stones();
        pass_alive.has(self.goal.target)
            || !side_view.territory(pass_alive, self.target()).is_empty()
    }

    /// The winner if the fight ends as it stands.
    fn winner_by_area(&self, position: &Position) -> Side {
        let side_view = self.zone.side_view(position, self.goal.attacker);
        let region = self.zone.links.flood(self.target(), side_view.empty);
        let is_surrounded = side_view.empty.has(self.goal.target)
            && !region.border.meets(side_view.enemy)
            && !region.points.meets(side_view.by_enemy_wall);
        let is_owned = side_view.own.has(self.goal.target) || is_surrounded;
        match is_owned || self.goal.demand == Demand::NoEyes {
            true => self.goal.attacker,
            false => self.goal.attacker.other(),
        }
    }

    /// Whether a move has captured the target in a way that leaves nothing to fear.
    fn is_clean_capture(&self, before: &Position, after: &Position) -> bool {
        let defender = self.goal.attacker.other().index();
        let captured = before.stones[defender] - after.stones[defender];
        let is_enough = captured.has(self.goal.target) && captured.len() >= SAFE_CAPTURE;
        if !is_enough || self.goal.demand != Demand::Capture {
            return false;
        }
        let side_view = self.zone.side_view(after, self.goal.attacker);
        let beside_safe =
            self.zone.links.around(side_view.pass_alive_stones()) | side_view.by_own_wall;
        captured.len() >= ROOMY_CAPTURE || captured.meets(beside_safe)
    }

    fn node_of(&mut self, position: Position) -> usize {
        if let Some(&known) = self.known.get(&position) {
            return known;
        }
        let last_mover = position.mover.other();
        let node = if self.is_secured_by(&position, last_mover) {
            last_mover.index()
        } else {
            self.nodes
                .push(Node::new(position, self.first_guess(&position)));
            self.nodes.len() - 1
        };
        self.known.insert(position, node);
        node
    }

    /// Initial proof numbers: the attacker's grows with the target's liberties.
    fn first_guess(&self, position: &Position) -> ProofNumbers {
        let side_view = self.zone.side_view(position, self.goal.attacker);
        let chain = (self.zone.links).flood(self.target() & side_view.enemy, side_view.enemy);
        let mut proof = [1; 2];
        proof[self.goal.attacker.index()] += (chain.border & side_view.empty).len();
        ProofNumbers {
            proof,
            rests_on_repetition: false,
        }
    }

    fn expand(&mut self, node: usize) {
        let position = self.nodes[node].position;
        let first = self.edges.len();
        let resumed = match position.follows_pass {
            true => position.after_second_pass(),
            false => Some(position.after_pass()),
        };
        let after_pass = match resumed {
            Some(next) => self.node_of(next),
            None => self.winner_by_area(&position).index(),
        };
        self.edges.push(after_pass);
        for point in self.zone.empty(&position).points() {
            let Some(next) = self.zone.play(&position, point) else {
                continue;
            };
            let child = match self.is_clean_capture(&position, &next) {
                true => self.goal.attacker.index(),
                false => self.node_of(next),
            };
            self.edges.push(child);
            self.work_left = self.work_left.saturating_sub(1);
            if child == position.mover.index() {
                break;
            }
        }
        self.nodes[node].edges = first..self.edges.len();
    }

    /// A repetition counts as a win for the defender, since the attacker has made no progress.
    fn numbers_as_child(&self, node: usize) -> ProofNumbers {
        match self.nodes[node].is_on_path {
            true => ProofNumbers {
                rests_on_repetition: true,
                ..ProofNumbers::won_by(self.goal.attacker.other())
            },
            false => self.nodes[node].numbers,
        }
    }

    /// Updates a node from its children. Gives the mover's most promising child, and the mover's
    /// proof number at the runner-up.
    fn back_up(&mut self, node: usize) -> (usize, u32) {
        let mover = self.nodes[node].position.mover.index();
        let mut best = (INFINITE + 1, true, 0);
        let mut runner_up = INFINITE;
        let mut hardest_reply = 0;
        let mut open_replies = 0;
        let mut any_repeats = false;
        for &child in &self.edges[self.nodes[node].edges.clone()] {
            let numbers = self.numbers_as_child(child);
            let own = numbers.proof[mover];
            runner_up = runner_up.min(own.max(best.0));
            if (own, numbers.rests_on_repetition) < (best.0, best.1) {
                best = (own, numbers.rests_on_repetition, child);
            }
            hardest_reply = hardest_reply.max(numbers.proof[1 - mover]);
            open_replies += u32::from(numbers.proof[1 - mover] > 0);
            any_repeats |= numbers.rests_on_repetition;
        }
        // Weak proof numbers (Ueda and others, 2008): a sum would count transpositions many times.
        let all_replies = (hardest_reply + open_replies.saturating_sub(1)).min(INFINITE);
        let mut proof = [all_replies; 2];
        proof[mover] = best.0;
        self.nodes[node].numbers = ProofNumbers {
            proof,
            rests_on_repetition: if best.0 == 0 {
                best.1
            } else {
                all_replies == 0 && any_repeats
            },
        };
        (best.2, runner_up)
    }

    /// Searches below `node` until one of its proof numbers reaches its limit.
    fn deepen(&mut self, node: usize, limits: [u32; 2], depth: usize) {
        if self.nodes[node].numbers.winner().is_some() {
            return;
        }
        if depth > Self::MAX_DEPTH || self.work_left.is_multiple_of(64) && (self.stop)() {
            self.work_left = 0;
        }
        if self.nodes[node].edges.is_empty() {
            self.expand(node);
        }
        let mover = self.nodes[node].position.mover.index();
        self.nodes[node].is_on_path = true;
        loop {
            let (child, runner_up) = self.back_up(node);
            let proof = self.nodes[node].numbers.proof;
            if proof[0] >= limits[0] || proof[1] >= limits[1] || self.work_left == 0 {
                break;
            }
            self.work_left -= 1;
            let mut child_limits = limits;
            child_limits[mover] = limits[mover].min(runner_up + runner_up / 4 + 1);
            child_limits[1 - mover] -=
                proof[1 - mover] - self.nodes[child].numbers.proof[1 - mover];
            self.deepen(child, child_limits, depth + 1);
        }
        self.nodes[node].is_on_path = false;
    }
}
