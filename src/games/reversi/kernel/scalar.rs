//! The kernel for any board on any CPU: one axis after another.

use std::array;
use std::ops::{BitAnd, BitOr, Not};

use super::{BACKWARD, FORWARD, Kernel};
use crate::games::reversi::geometry::Geometry;
use crate::platform::bits::Word;
use crate::platform::simd::{Isa, Portable};

#[derive(Clone, Copy)]
pub struct Lanes<W>([W; 4]);

impl<W: Word> BitAnd for Lanes<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|axis| self.0[axis] & other.0[axis]))
    }
}

impl<W: Word> BitOr for Lanes<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|axis| self.0[axis] | other.0[axis]))
    }
}

impl<W: Word> Not for Lanes<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(array::from_fn(|axis| !self.0[axis]))
    }
}

pub struct Scalar<W> {
    ring: u32,
    axis_count: usize,
    steps: [u32; 4],
    reachable: [Lanes<W>; 2],
    inner: Lanes<W>,
}

impl<W: Word> Scalar<W> {
    pub fn new(geometry: &Geometry<W>) -> Self {
        let ring = geometry.shape.cell_count();
        let axes = geometry.axes;
        assert!(W::BITS == 64 || axes.iter().all(|axis| ring - axis.step >= 64));
        Self {
            ring,
            axis_count: axes.iter().filter(|axis| axis.step > 0).count(),
            steps: axes.map(|axis| axis.step.max(1)),
            reachable: [
                Lanes(axes.map(|axis| axis.has_previous)),
                Lanes(axes.map(|axis| axis.has_next)),
            ],
            inner: Lanes(axes.map(|axis| axis.inner())),
        }
    }

    #[inline(always)]
    fn rotate(&self, direction: usize, step: u32, cells: W) -> W {
        // This changes neither shift, but tells the compiler which half of a wide word each ends in.
        let (step, rest) = (
            step % 64,
            (self.ring.wrapping_sub(step) % 64) | (W::BITS - 64),
        );
        match direction {
            FORWARD => cells << step | cells >> rest,
            _ => cells >> step | cells << rest,
        }
    }

    /// The runs of `through` on one axis that start next to `from`, and the cells one step on
    /// from theirs.
    #[inline(always)]
    fn walk(&self, direction: usize, step: u32, from: W, through: W) -> (W, W) {
        let mut front = self.rotate(direction, step, from) & through;
        let mut run = W::ZERO;
        let mut onward = W::ZERO;
        while front.any() {
            run |= front;
            front = self.rotate(direction, step, front);
            onward |= front;
            front &= through;
        }
        (run, onward)
    }

    /// The walks in every direction, joined by `keep`.
    #[inline(always)]
    fn walk_all(&self, from: W, through: W, keep: impl Fn((W, W)) -> W) -> W {
        let mut kept = W::ZERO;
        for axis in 0..self.axis_count.min(4) {
            let step = self.steps[axis];
            let through = through & self.inner.0[axis];
            kept |= keep(self.walk(FORWARD, step, from, through));
            kept |= keep(self.walk(BACKWARD, step, from, through));
        }
        kept
    }
}

impl<W: Word> Kernel for Scalar<W> {
    type Word = W;
    type Lanes = Lanes<W>;

    const NODES_PER_SECOND: f64 = if W::BITS > 64 { 3e6 } else { 6e6 };

    #[inline(always)]
    fn isa(&self) -> impl Isa {
        Portable
    }

    #[inline(always)]
    fn spread(&self, cells: W) -> Lanes<W> {
        Lanes([cells; 4])
    }

    #[inline(always)]
    fn union(&self, Lanes([a, b, c, d]): Lanes<W>) -> W {
        a | b | c | d
    }

    #[inline(always)]
    fn reachable(&self, direction: usize) -> Lanes<W> {
        self.reachable[direction]
    }

    #[inline(always)]
    fn inner(&self) -> Lanes<W> {
        self.inner
    }

    #[inline(always)]
    fn step(&self, direction: usize, lanes: Lanes<W>) -> Lanes<W> {
        Lanes(array::from_fn(|axis| {
            self.rotate(direction, self.steps[axis], lanes.0[axis])
        }))
    }

    #[inline(always)]
    fn run(&self, direction: usize, from: Lanes<W>, through: Lanes<W>) -> Lanes<W> {
        Lanes(array::from_fn(|axis| {
            self.walk(direction, self.steps[axis], from.0[axis], through.0[axis])
                .0
        }))
    }

    #[inline(never)]
    fn beyond(&self, from: W, through: W) -> W {
        self.walk_all(from, through, |(_, onward)| onward)
    }

    #[inline(never)]
    fn flips(&self, cell: u32, own: W, other: W) -> W {
        self.walk_all(W::bit(cell), other, |(run, onward)| {
            if (onward & own).any() { run } else { W::ZERO }
        })
    }
}
