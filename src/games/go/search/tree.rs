//! The search tree that all threads share, in one block of memory. A node's children lie together,
//! and after their parent.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use anyhow::Result;

use crate::games::go::graph::{MAX_POINTS, NOWHERE, Point};
use crate::games::go::priors::Prior;
use crate::platform::memory::SharedWords;
use crate::search::Budget;

pub const ROOT: usize = 0;

/// The number of playouts at which a move's own results weigh as much as its RAVE results.
const RAVE_EQUIVALENCE: f32 = 1500.0;

/// What each playout of a prior adds to a move's promise at first. RAVE results soon outnumber the
/// prior, while this fades only with the move's own visits.
const BIAS: f32 = 0.0008;

/// A RAVE result counts up to this many times, and three quarters of that on average.
pub const RAVE_WEIGHT: u64 = 4;

/// Stands for the children while one thread is making them; as a range it is empty.
const CLAIMED: u64 = 1 << 32;

/// Results are for the side that played the node's move, in half points. Both kinds hold the count
/// in the low half of a word and the points in the high half.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    results: &'a AtomicU64,
    /// The playouts through the parent in which that side took the point first, at any time.
    rave: &'a AtomicU64,
    children: &'a AtomicU64,
    /// The point, and the prior's wins and losses.
    origin: &'a AtomicU64,
}

#[inline(always)]
fn halves(word: &AtomicU64) -> (u32, u32) {
    let word = word.load(Acquire);
    (word as u32, (word >> 32) as u32)
}

impl Node<'_> {
    #[inline(always)]
    pub fn point(self) -> Point {
        self.origin.load(Relaxed) as Point
    }

    #[inline(always)]
    pub fn visits(self) -> u32 {
        halves(self.results).0
    }

    pub fn win_rate(self) -> f32 {
        let (visits, points) = halves(self.results);
        points as f32 / 2.0 / visits.max(1) as f32
    }

    /// A win rate that the true one is unlikely to be under.
    pub fn lower_bound(self) -> f32 {
        let (rate, visits) = (self.win_rate(), self.visits().max(1) as f32);
        rate - 2.0 * ((rate * (1.0 - rate) + 1.0 / visits) / visits).sqrt()
    }

    #[inline(always)]
    pub fn children(self) -> Range<usize> {
        let (count, first) = halves(self.children);
        first as usize..(first + count) as usize
    }

    /// The win rate that prior, results and RAVE results suggest together.
    #[inline(always)]
    pub fn promise(self) -> f32 {
        let origin = self.origin.load(Relaxed);
        let [wins, losses] = [16, 32].map(|shift| f32::from((origin >> shift) as u16));
        let ((visits, points), (rave_count, rave_points)) =
            (halves(self.results), halves(self.rave));
        let bias = BIAS * (wins - losses).clamp(-30.0, 50.0) / (visits as f32 / 16.0 + 1.0).sqrt();
        let (count, wins) = (visits as f32 + wins + losses, points as f32 / 2.0 + wins);
        let unit = 1.0 / (0.75 * RAVE_WEIGHT as f32);
        let (rave_count, rave_wins) = (rave_count as f32 * unit, rave_points as f32 * unit / 2.0);
        // However many RAVE results there are, they count for less than the equivalence.
        let discount = RAVE_EQUIVALENCE / (RAVE_EQUIVALENCE + rave_count);
        (wins + discount * rave_wins) / (count + discount * rave_count) + bias
    }

    /// Until its result comes a visit counts as a loss, which steers other threads elsewhere.
    pub fn visit(self) {
        self.results.fetch_add(1, Relaxed);
    }

    pub fn reward(self, half_points: u64) {
        self.results.fetch_add(half_points << 32, Relaxed);
    }

    /// An update that is lost to another thread's costs less than a locked addition.
    #[inline(always)]
    pub fn reward_rave(self, half_points: u64, weight: u64) {
        let rave = self.rave.load(Relaxed) + weight * (half_points << 32 | 1);
        if (rave as u32) < 1 << 30 {
            self.rave.store(rave, Relaxed);
        }
    }

    /// Whether this thread is the one that gets to make the children.
    pub fn claim(self) -> bool {
        self.children
            .compare_exchange(0, CLAIMED, Relaxed, Relaxed)
            .is_ok()
    }

    fn words(self) -> [u64; 4] {
        [self.results, self.rave, self.children, self.origin].map(|word| word.load(Relaxed))
    }

    fn write(self, [results, rave, children, origin]: [u64; 4]) {
        self.results.store(results, Relaxed);
        self.rave.store(rave, Relaxed);
        self.children.store(children, Relaxed);
        self.origin.store(origin, Relaxed);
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
    pub fn new(bytes: usize) -> Result<Self> {
        const NODE_BYTES: usize = 32;
        let nodes = (bytes / NODE_BYTES).clamp(4 * MAX_POINTS, 1 << 31);
        Ok(Self {
            words: SharedWords::new(nodes.saturating_mul(NODE_BYTES))?,
            used: AtomicUsize::new(1),
        })
    }

    fn capacity(&self) -> usize {
        self.words.len() / 4
    }

    pub fn is_full(&self) -> bool {
        self.used.load(Relaxed) > self.capacity()
    }

    pub fn permille_used(&self) -> u32 {
        (self.used.load(Relaxed) as f64 / self.capacity() as f64 * 1000.0).min(1000.0) as u32
    }

    #[inline(always)]
    pub fn nodes(&self, range: Range<usize>) -> impl Iterator<Item = Node<'_>> {
        let (nodes, _) = self.words.as_chunks();
        nodes[range]
            .iter()
            .map(|[results, rave, children, origin]| Node {
                results,
                rave,
                children,
                origin,
            })
    }

    #[inline(always)]
    pub fn node(&self, index: usize) -> Node<'_> {
        let [results, rave, children, origin] = &self.words.as_chunks().0[index];
        Node {
            results,
            rave,
            children,
            origin,
        }
    }

    pub fn child(&self, parent: usize, point: Point) -> Option<usize> {
        let mut children = self.node(parent).children();
        children.find(|&child| self.node(child).point() == point)
    }

    pub fn clear(&self) {
        self.node(ROOT).write([0, 0, 0, NOWHERE.into()]);
        self.used.store(1, Relaxed);
    }

    /// Gives `parent` these children, if there is room.
    pub fn expand(&self, parent: Node<'_>, moves: &[(Point, Prior)]) {
        let first = self.used.fetch_add(moves.len(), Relaxed);
        if first + moves.len() > self.capacity() {
            return parent.children.store(0, Relaxed);
        }
        for (node, (point, prior)) in self.nodes(first..first + moves.len()).zip(moves) {
            let origin =
                u64::from(*point) | u64::from(prior.wins) << 16 | u64::from(prior.losses) << 32;
            node.write([0, 0, 0, origin]);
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
                let ([results, rave, _, origin], old) = (node.words(), node.children());
                let kept = (!old.is_empty())
                    .then(|| {
                        families
                            .binary_search_by_key(&old.start, |family| family.start)
                            .ok()
                    })
                    .flatten();
                let children = kept.map_or(0, |index| span(starts[index], old.len()));
                self.node(to).write([results, rave, children, origin]);
            }
        }
        self.used.store(starts[families.len()], Relaxed);
        true
    }
}
