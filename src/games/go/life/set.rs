//! Sets of points as bits, and the links between points as such sets.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::games::go::graph::{Graph, MAX_POINTS, Point};
use crate::platform::bits::Word;

/// The words in a set that can hold any board.
pub const BOARD_WORDS: usize = MAX_POINTS / 128 + 1;

pub type BoardSet = Set<BOARD_WORDS>;

/// A set of points below `128 * N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set<const N: usize>([u128; N]);

impl<const N: usize> Set<N> {
    pub const EMPTY: Self = Self([0; N]);
    pub const CAPACITY: usize = 128 * N;

    #[inline]
    pub fn of(point: Point) -> Self {
        let mut set = Self::EMPTY;
        set.0[usize::from(point / 128)] = 1 << (point % 128);
        set
    }

    #[inline]
    pub fn has(&self, point: Point) -> bool {
        self.0[usize::from(point / 128)].has(u32::from(point % 128))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// In rising order.
    #[inline]
    pub fn points(mut self) -> impl Iterator<Item = Point> {
        let mut index = 0;
        std::iter::from_fn(move || {
            while *self.0.get(index)? == 0 {
                index += 1;
            }
            let bit = self.0[index].lowest();
            self.0[index] = self.0[index].without_lowest();
            Some((128 * index as u32 + bit) as Point)
        })
    }

    #[inline]
    fn combined(self, other: Self, combine: impl Fn(u128, u128) -> u128) -> Self {
        Self(std::array::from_fn(|at| combine(self.0[at], other.0[at])))
    }
}

impl<const N: usize> FromIterator<Point> for Set<N> {
    fn from_iter<T: IntoIterator<Item = Point>>(points: T) -> Self {
        let mut set = Self::EMPTY;
        for point in points {
            set.0[usize::from(point / 128)] |= 1 << (point % 128);
        }
        set
    }
}

impl<const N: usize> FromIterator<Self> for Set<N> {
    /// The union.
    fn from_iter<T: IntoIterator<Item = Self>>(sets: T) -> Self {
        sets.into_iter().fold(Self::EMPTY, BitOr::bitor)
    }
}

impl<const N: usize> BitOr for Set<N> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combined(other, |one, other| one | other)
    }
}

impl<const N: usize> BitOrAssign for Set<N> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> BitAnd for Set<N> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combined(other, |one, other| one & other)
    }
}

impl<const N: usize> Sub for Set<N> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combined(other, |one, other| one & !other)
    }
}

/// A connected set of points.
#[derive(Clone, Copy)]
pub struct Component<const N: usize> {
    pub points: Set<N>,
    /// The other points that it is linked to.
    pub border: Set<N>,
}

/// The neighbours of each point.
pub struct Links<const N: usize>(pub Vec<Set<N>>);

impl<const N: usize> Links<N> {
    /// The graph's points must fit the sets.
    pub fn of_graph(graph: &Graph) -> Self {
        let neighbours = |point| {
            let mut set = Set::EMPTY;
            set.0[..graph.set_words()].copy_from_slice(graph.link_set(point));
            set
        };
        Self((0..graph.points().end).map(neighbours).collect())
    }

    /// The neighbours of all these points, which may include some of them.
    #[inline]
    pub fn around(&self, points: Set<N>) -> Set<N> {
        points
            .points()
            .map(|point| self.0[usize::from(point)])
            .collect()
    }

    /// `seed`, and all of `within` that is connected to it.
    #[inline]
    pub fn flood(&self, seed: Set<N>, within: Set<N>) -> Component<N> {
        let mut points = seed;
        let mut reached = Set::EMPTY;
        let mut newest = seed;
        while !newest.is_empty() {
            reached |= self.around(newest);
            newest = (reached & within) - points;
            points |= newest;
        }
        Component {
            points,
            border: reached - points,
        }
    }

    /// The connected parts of `within` that hold any of `seeds`.
    #[inline]
    pub fn components(&self, seeds: Set<N>, within: Set<N>) -> impl Iterator<Item = Component<N>> {
        let mut left = seeds & within;
        std::iter::from_fn(move || {
            let component = self.flood(Set::of(left.points().next()?), within);
            left = left - component.points;
            Some(component)
        })
    }
}
