//! Exact liberties, for tactics: a chain's are the empty points among those that it touches.

use std::hint::select_unpredictable;

use super::{Board, Stone};
use crate::games::go::graph::{Graph, NOWHERE, Point};
use crate::platform::bits::Word;

#[derive(Clone)]
pub struct ExactLiberties {
    words: usize,
    /// At each chain's head, the set of points next to it. The set of `NOWHERE` stays empty.
    touched: Vec<u128>,
    vacant: Vec<u128>,
}

#[inline(always)]
fn bit(point: Point) -> u128 {
    1 << (point % 128)
}

#[inline(always)]
fn members(words: impl Iterator<Item = u128>) -> impl Iterator<Item = Point> {
    (0..).zip(words).flat_map(|(word, set): (u32, u128)| {
        set.indices()
            .map(move |index| (128 * word + index) as Point)
    })
}

impl ExactLiberties {
    pub fn new(graph: &Graph) -> Self {
        let words = graph.set_words();
        Self {
            words,
            touched: vec![0; (graph.size() + 1) * words],
            vacant: vec![u128::MAX; words],
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.touched.copy_from_slice(&other.touched);
        self.vacant.copy_from_slice(&other.vacant);
    }

    #[inline(always)]
    fn at(&self, head: Point, word: usize) -> usize {
        usize::from(head) * self.words + word
    }

    #[inline(always)]
    pub fn fill(&mut self, point: Point, links: &[u128]) {
        self.vacant[usize::from(point / 128)] &= !bit(point);
        let start = self.at(point, 0);
        self.touched[start..][..links.len()].copy_from_slice(links);
    }

    #[inline(always)]
    pub fn vacate(&mut self, point: Point) {
        self.vacant[usize::from(point / 128)] |= bit(point);
    }

    #[inline(always)]
    pub fn merge(&mut self, head: Point, absorbed: Point) {
        for word in 0..self.words {
            let (to, from) = (self.at(head, word), self.at(absorbed, word));
            self.touched[to] |= self.touched[from];
        }
    }

    /// The vacant points of the set whose words `word_of` returns.
    #[inline(always)]
    fn vacant_in(&self, word_of: impl Fn(usize) -> u128) -> impl Iterator<Item = u128> {
        (self.vacant.iter().enumerate()).map(move |(word, vacant)| word_of(word) & vacant)
    }
}

impl Board {
    #[inline(always)]
    fn liberty_set(&self, stone: Point) -> impl Iterator<Item = u128> {
        let reach = &self.reach;
        let head = self.head(stone);
        reach.vacant_in(move |word| reach.touched[reach.at(head, word)])
    }

    /// Counts the empty neighbours. Bit sets keep this fast even for a point with thousands of links.
    #[inline]
    pub fn empty_links(&self, point: Point) -> u32 {
        let links = self.graph.link_set(point);
        self.reach
            .vacant_in(|word| links[word])
            .map(u128::count_ones)
            .sum()
    }

    #[inline]
    pub fn stones_around(&self, point: Point) -> impl Iterator<Item = Point> {
        let links = self.graph.link_set(point).iter().zip(&self.reach.vacant);
        members(links.map(|(links, vacant)| links & !vacant))
    }

    pub fn liberty_count(&self, stone: Point) -> u32 {
        self.liberty_set(stone).map(u128::count_ones).sum()
    }

    /// A chain's liberties, if it has exactly two.
    pub fn two_liberties(&self, stone: Point) -> Option<[Point; 2]> {
        let mut liberties = members(self.liberty_set(stone));
        let pair = [liberties.next()?, liberties.next()?];
        liberties.next().is_none().then_some(pair)
    }

    /// The liberties of a stone on this empty point, leaving captures aside.
    pub fn liberty_count_after(&self, point: Point, colour: Stone) -> u32 {
        let reach = &self.reach;
        let set = reach.vacant_in(|word| {
            let mut set = self.graph.link_set(point)[word];
            self.graph.each_link(point, |link| {
                let head =
                    select_unpredictable(self.stone(link) == colour, self.head(link), NOWHERE);
                set |= reach.touched[reach.at(head, word)];
            });
            set & !(bit(point) * u128::from(usize::from(point / 128) == word))
        });
        set.map(u128::count_ones).sum()
    }
}
