//! One thread's simulations: down the tree, a playout, and the results back up.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::tree::{Node, RAVE_WEIGHT, ROOT, Tree};
use crate::game::{Outcome, Random, Side};
use crate::games::go::board::{Board, Stone};
use crate::games::go::graph::{NOWHERE, Point};
use crate::games::go::ownership::Ownership;
use crate::games::go::priors::{Prior, Priors};
use crate::games::go::rules::Go;

pub struct Worker<'a> {
    tree: &'a Tree,
    root: &'a Go,
    board: Board,
    side: Side,
    passes: u8,
    stones_key: u64,
    /// The situations since the root, for superko.
    situations: Vec<u64>,
    path: Vec<Node<'a>>,
    /// The move that led to the root, and then all of this simulation's.
    moves: Vec<Point>,
    /// For each point, where it first stands in `moves` below the node being updated; else 0.
    first_played: Vec<usize>,
    priors: Priors,
    children: Vec<(Point, Prior)>,
    random: Random,
    pub ownership: Ownership,
    pub deepest: usize,
}

impl<'a> Worker<'a> {
    pub fn new(tree: &'a Tree, root: &'a Go, seed: u64) -> Self {
        Self {
            tree,
            root,
            board: root.board.clone(),
            side: root.side,
            passes: root.passes,
            stones_key: root.stones_key,
            situations: Vec::new(),
            path: Vec::new(),
            moves: vec![root.last_move()],
            first_played: vec![0; root.graph().size() + 1],
            priors: Priors::default(),
            children: Vec::new(),
            random: Random::seed_from_u64(seed),
            ownership: Ownership::new(&root.board),
            deepest: 0,
        }
    }

    /// The moves here that are legal and fill no eye, in random order, and the pass.
    pub fn sensible_moves(&mut self) -> &[(Point, Prior)] {
        let (colour, rules) = (Stone::of(self.side), self.root.rules);
        self.priors
            .assess(&mut self.board, colour, self.moves[self.moves.len() - 1]);
        self.children.clear();
        for &point in self.board.empties() {
            let Some(prior) = self.priors.of(&self.board, colour, point) else {
                continue;
            };
            let key = self.stones_key ^ self.board.key_change(point, colour);
            let situation = rules.situation(key, colour.enemy());
            if self.root.history.age(situation).is_none() && !self.situations.contains(&situation) {
                self.children.push((point, prior));
            }
        }
        self.children.shuffle(&mut self.random);
        let ending = (self.passes > 0).then(|| rules.outcome(self.board.area_lead()));
        let pass = match ending.map(|outcome| outcome.sign_for(self.side)) {
            None => Prior::IDLE,
            Some(1) => Prior::WON,
            Some(0) => Prior::EVEN,
            Some(_) => Prior::LOST,
        };
        self.children.push((NOWHERE, pass));
        &self.children
    }

    /// Runs one simulation through the most promising of these children of the root.
    pub fn simulate(&mut self, choices: &[usize]) {
        let tree = self.tree;
        self.board.copy_from(&self.root.board);
        (self.side, self.passes) = (self.root.side, self.root.passes);
        self.stones_key = self.root.stones_key;
        self.situations.clear();
        self.moves.truncate(1);
        self.path.clear();
        self.path.push(tree.node(ROOT));
        self.path[0].visit();

        let mut next = most_promising(choices.iter().map(|&index| tree.node(index)));
        while let Some(node) = next {
            self.enter(node);
            if self.passes == 2 {
                break;
            }
            if node.children().is_empty() && node.visits() > self.visits_to_expand() && node.claim()
            {
                tree.expand(node, self.sensible_moves());
            }
            next = most_promising(tree.nodes(node.children()));
        }
        self.deepest = self.deepest.max(self.path.len() - 1);

        let lead = if self.passes == 2 {
            self.board.area_lead()
        } else {
            let colour = Stone::of(self.side);
            self.board
                .play_tactically(colour, &mut self.moves, &mut self.random);
            self.ownership.count(&self.board)
        };
        self.back_up(self.root.rules.outcome(lead));
    }

    /// Children cost more time and memory on a larger board.
    fn visits_to_expand(&self) -> u32 {
        2 + self.board.empties().len() as u32 / 50
    }

    fn enter(&mut self, node: Node<'a>) {
        let (point, colour) = (node.point(), Stone::of(self.side));
        node.visit();
        if point == NOWHERE {
            (self.passes, self.board.ko) = (self.passes + 1, NOWHERE);
        } else {
            self.passes = 0;
            self.stones_key ^= self.board.key_change(point, colour);
            self.board.play(point, colour);
        }
        self.side = self.side.other();
        self.situations
            .push(self.root.rules.situation(self.stones_key, colour.enemy()));
        self.moves.push(point);
        self.path.push(node);
    }

    fn back_up(&mut self, outcome: Outcome) {
        self.first_played.fill(0);
        let mut marked = self.moves.len();
        for (depth, node) in self.path.iter().enumerate().rev() {
            for index in (depth + 1..marked).rev() {
                self.first_played[usize::from(self.moves[index])] = index;
            }
            marked = depth + 1;
            self.first_played[usize::from(NOWHERE)] = 0;

            let to_move = [self.root.side, self.root.side.other()][depth % 2];
            let half_points = (outcome.sign_for(to_move) + 1) as u64;
            node.reward(2 - half_points);
            // The sooner a point was played, the more the result says about playing it now.
            let fade = (RAVE_WEIGHT as usize - 1) * 1024 / (self.moves.len() - depth);
            for child in self.tree.nodes(node.children()) {
                let delay = self.first_played[usize::from(child.point())].wrapping_sub(depth + 1);
                if (delay as isize >= 0) & delay.is_multiple_of(2) {
                    child.reward_rave(half_points, RAVE_WEIGHT - (delay * fade / 1024) as u64);
                }
            }
        }
    }
}

#[inline(always)]
fn most_promising<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Option<Node<'a>> {
    let mut best = (f32::MIN, None);
    for node in nodes {
        let promise = node.promise();
        if promise > best.0 {
            best = (promise, Some(node));
        }
    }
    best.1
}
