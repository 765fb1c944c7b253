//! The search tree that all threads share, in one block of memory. A node's children lie together.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use anyhow::Result;

use super::Value;
use crate::game::Move;
use crate::platform::memory::SharedWords;
use crate::search::Budget;

pub const ROOT: usize = 0;
const NODE_WORDS: usize = 5;
pub const NODE_BYTES: usize = 8 * NODE_WORDS;

/// Sums of values are whole numbers, so that they can be added atomically. This is their 1.
const ONE: f32 = 65_536.0;
/// The same for sums of squares, which need more room.
const SQUARE_ONE: f32 = 64.0;
/// The bits above a sum of chances count its terms, modulo 65,536.
const REWARD: u64 = 1 << 48;

/// Stands for the children while one thread is making them; as a range it is empty.
const CLAIMED: u64 = 1 << 32;

/// Values are for the side that played the node's move.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// From the low bits up: 32 of visits, 16 of the move, and 16 of its prior.
    origin: &'a AtomicU64,
    chances: &'a AtomicU64,
    lead: &'a AtomicU64,
    square: &'a AtomicU64,
    children: &'a AtomicU64,
}

impl<'a> Node<'a> {
    #[inline(always)]
    fn new([origin, chances, lead, square, children]: &'a [AtomicU64; NODE_WORDS]) -> Self {
        Self {
            origin,
            chances,
            lead,
            square,
            children,
        }
    }

    #[inline(always)]
    pub fn visits(self) -> u32 {
        self.origin.load(Relaxed) as u32
    }

    #[inline(always)]
    pub fn mv(self) -> Move {
        Move((self.origin.load(Relaxed) >> 32) as u16)
    }

    #[inline(always)]
    pub fn prior(self) -> f32 {
        f32::from((self.origin.load(Relaxed) >> 48) as u16) / f32::from(u16::MAX)
    }

    /// The visits whose simulations have not yet brought back a value.
    #[inline(always)]
    pub fn pending(self) -> u32 {
        let rewards = (self.chances.load(Relaxed) / REWARD) as u16;
        let pending = (self.visits() as u16).wrapping_sub(rewards);
        // Another thread's reward may show before its visit does.
        pending.cast_signed().max(0) as u32
    }

    /// The mean of the visits that are not pending.
    #[inline(always)]
    pub fn value(self) -> Value {
        let share = 1.0 / (ONE * self.visits().saturating_sub(self.pending()).max(1) as f32);
        let mean = |sum: u64| sum as i64 as f32 * share;
        Value {
            chances: mean(self.chances.load(Relaxed) % REWARD).min(1.0),
            lead: mean(self.lead.load(Relaxed)),
            square: mean(self.square.load(Relaxed)) * (ONE / SQUARE_ONE),
        }
    }

    #[inline(always)]
    pub fn children(self) -> Range<usize> {
        let word = self.children.load(Acquire);
        let first = (word >> 32) as usize;
        first..first + word as u32 as usize
    }

    /// The visit is pending until its `reward`.
    pub fn visit(self) {
        self.origin.fetch_add(1, Relaxed);
    }

    pub fn take_visit_back(self) {
        self.origin.fetch_sub(1, Relaxed);
    }

    pub fn reward(self, value: Value) {
        (self.chances).fetch_add(REWARD + (value.chances * ONE) as u64, Relaxed);
        (self.lead).fetch_add((value.lead * ONE) as i64 as u64, Relaxed);
        // Playouts know no lead, and are too quick to pay for a needless atomic sum.
        if value.square > 0.0 {
            (self.square).fetch_add((value.square * SQUARE_ONE) as u64, Relaxed);
        }
    }

    /// Whether this thread is the one that gets to make the children.
    pub fn claim(self) -> bool {
        self.children
            .compare_exchange(0, CLAIMED, Relaxed, Relaxed)
            .is_ok()
    }

    /// Gives up a claim.
    pub fn release(self) {
        self.children.store(0, Relaxed);
    }

    /// Takes over the visits and the subtree of `other`, and keeps its own prior.
    pub fn inherit(self, other: Node<'_>) {
        let [_, chances, lead, square, children] = other.words();
        let origin = self.origin.load(Relaxed) | u64::from(other.visits());
        self.write([origin, chances, lead, square, children]);
    }

    fn words(self) -> [u64; NODE_WORDS] {
        [
            self.origin,
            self.chances,
            self.lead,
            self.square,
            self.children,
        ]
        .map(|word| word.load(Relaxed))
    }

    fn write(self, [origin, chances, lead, square, children]: [u64; NODE_WORDS]) {
        self.origin.store(origin, Relaxed);
        self.chances.store(chances, Relaxed);
        self.lead.store(lead, Relaxed);
        self.square.store(square, Relaxed);
        self.children.store(children, Relaxed);
    }
}

fn span(first: usize, count: usize) -> u64 {
    (first as u64) << 32 | count as u64
}

pub struct Tree {
    words: SharedWords,
    used: AtomicUsize,
}

impl Tree {
    /// Whatever `bytes` says, the tree holds several families of so many `moves`.
    pub fn new(bytes: usize, moves: usize) -> Result<Self> {
        let nodes = (bytes / NODE_BYTES).max(8 * moves).min(1 << 31);
        Ok(Self {
            words: SharedWords::new(nodes.saturating_mul(NODE_BYTES))?,
            used: AtomicUsize::new(1),
        })
    }

    fn capacity(&self) -> usize {
        self.words.len() / NODE_WORDS
    }

    pub fn is_full(&self) -> bool {
        !self.has_room(0)
    }

    pub fn has_room(&self, nodes: usize) -> bool {
        self.used.load(Relaxed) + nodes <= self.capacity()
    }

    pub fn permille_used(&self) -> u32 {
        (self.used.load(Relaxed) as f64 / self.capacity() as f64 * 1000.0).min(1000.0) as u32
    }

    #[inline(always)]
    pub fn nodes(&self, range: Range<usize>) -> impl Iterator<Item = Node<'_>> + Clone {
        self.words.as_chunks().0[range].iter().map(Node::new)
    }

    #[inline(always)]
    pub fn node(&self, index: usize) -> Node<'_> {
        Node::new(&self.words.as_chunks().0[index])
    }

    pub fn child(&self, parent: usize, mv: Move) -> Option<usize> {
        let mut children = self.node(parent).children();
        children.find(|&child| self.node(child).mv() == mv)
    }

    pub fn clear(&self) {
        self.node(ROOT).write([0; NODE_WORDS]);
        self.used.store(1, Relaxed);
    }

    /// Gives `parent` children with these moves and priors, if there is room.
    pub fn expand(&self, parent: Node<'_>, moves: &[(Move, f32)]) {
        let first = self.used.fetch_add(moves.len(), Relaxed);
        if first + moves.len() > self.capacity() {
            return parent.release();
        }
        for (node, (mv, prior)) in self.nodes(first..first + moves.len()).zip(moves) {
            let prior = (prior * f32::from(u16::MAX)).ceil() as u16;
            node.write([u64::from(mv.0) << 32 | u64::from(prior) << 48, 0, 0, 0, 0]);
        }
        parent.children.store(span(first, moves.len()), Release);
    }

    /// Makes `root` the root, and keeps as much of its most visited subtree as half the memory
    /// holds. If the budget runs out first the tree is left broken, and the answer is false.
    pub fn keep(&self, root: usize, budget: Budget<'_>) -> bool {
        let mut families = Vec::new();
        let mut waiting = std::collections::BinaryHeap::from([(0, root)]);
        let mut room = self.capacity() / 2;
        while let Some((_, parent)) = waiting.pop()
            && let family = self.node(parent).children()
            && let Some(left) = room.checked_sub(family.len())
        {
            if budget.is_spent() {
                return false;
            }
            room = left;
            let parents = family
                .clone()
                .filter(|&at| !self.node(at).children().is_empty());
            waiting.extend(parents.map(|at| (self.node(at).visits(), at)));
            families.push(family);
        }
        families.sort_unstable_by_key(|family| family.start);
        families.insert(0, root..root + 1);
        self.slide_down(&families, budget)
    }

    /// Closes the gaps between `families`, which are in rising order, and drops all other nodes.
    fn slide_down(&self, families: &[Range<usize>], budget: Budget<'_>) -> bool {
        let mut starts = vec![0];
        for family in families {
            starts.push(starts[starts.len() - 1] + family.len());
        }
        for (family, &start) in families.iter().zip(&starts) {
            if budget.is_spent() {
                return false;
            }
            for (to, node) in (start..).zip(self.nodes(family.clone())) {
                let [origin, chances, lead, square, _] = node.words();
                let old = node.children();
                let kept = (!old.is_empty())
                    .then(|| {
                        families
                            .binary_search_by_key(&old.start, |family| family.start)
                            .ok()
                    })
                    .flatten();
                let children = kept.map_or(0, |index| span(starts[index], old.len()));
                self.node(to)
                    .write([origin, chances, lead, square, children]);
            }
        }
        self.used.store(starts[families.len()], Relaxed);
        true
    }
}
