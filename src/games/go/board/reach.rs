//! Exact liberties, for tactics: a chain's are the empty points among those that it touches.

use std::hint::select_unpredictable;

use super::{Board, Stone};
use crate::games::go::graph::{Graph, NOWHERE, Point};

#[derive(Clone)]
pub struct Reach {
    words: usize,
    /// At each chain's head, the set of points next to it. The set of `NOWHERE` stays empty.
    touched: Vec<u128>,
    vacant: Vec<u128>,
}

#[inline(always)]
fn bit(point: Point) -> u128 {
    1 << (point % 128)
}

impl Reach {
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

    /// The vacant points of the set with these words.
    #[inline(always)]
    fn liberties(&self, word_of: impl Fn(usize) -> u128) -> Liberties {
        let mut found = Liberties {
            count: 0,
            lowest: NOWHERE,
            highest: NOWHERE,
        };
        for (word, vacant) in self.vacant.iter().enumerate() {
            let (set, base) = (word_of(word) & vacant, 128 * word as u32);
            let (lowest, highest) = (base + set.trailing_zeros(), base + (set | 1).ilog2());
            found.lowest = select_unpredictable(found.count == 0, lowest as Point, found.lowest);
            found.highest = select_unpredictable(set == 0, found.highest, highest as Point);
            let second = set & set.wrapping_sub(1);
            let third = second & second.wrapping_sub(1);
            found.count += u32::from(set != 0) + u32::from(second != 0) + u32::from(third != 0);
        }
        found
    }
}

#[derive(Clone, Copy)]
pub struct Liberties {
    /// Exact up to 3: tactics ask only whether there are none, one, two or more.
    pub count: u32,
    pub lowest: Point,
    pub highest: Point,
}

impl Liberties {
    /// Both, if there are exactly two.
    #[inline(always)]
    pub fn pair(self) -> Option<[Point; 2]> {
        (self.count == 2).then_some([self.lowest, self.highest])
    }
}

impl Board {
    #[inline(always)]
    pub fn liberties(&self, stone: Point) -> Liberties {
        let (reach, head) = (&self.reach, self.head(stone));
        reach.liberties(|word| reach.touched[reach.at(head, word)])
    }

    /// The liberties of a stone on this empty point, leaving captures aside.
    #[inline(always)]
    pub fn liberties_after(&self, point: Point, colour: Stone) -> Liberties {
        let reach = &self.reach;
        reach.liberties(
            #[inline(always)]
            |word| {
                let mut set = self.graph.link_set(point)[word];
                self.graph.each_link(
                    point,
                    #[inline(always)]
                    |link| {
                        let head = select_unpredictable(
                            self.stone(link) == colour,
                            self.head(link),
                            NOWHERE,
                        );
                        set |= reach.touched[reach.at(head, word)];
                    },
                );
                set & !(bit(point) * u128::from(usize::from(point / 128) == word))
            },
        )
    }
}
