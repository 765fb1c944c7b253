//! The kernel for any board on any CPU: one axis after another.

use std::array;
use std::ops::{BitAnd, BitOr, Not};

use super::{BACKWARD, FORWARD, Kernel};
use crate::bits::Word;
use crate::cpu::{Isa, Portable};
use crate::games::reversi::geometry::Geometry;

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
    /// By direction and axis, how far a step rotates the ring to the left.
    steps: [[u32; 4]; 2],
    reachable: [Lanes<W>; 2],
    inner: Lanes<W>,
}

impl<W: Word> Scalar<W> {
    pub fn new(geometry: &Geometry<W>) -> Self {
        let (ring, axes) = (geometry.shape.cell_count(), geometry.axes);
        let forward = axes.map(|axis| axis.step.max(1));
        let reachable = [
            Lanes(axes.map(|axis| axis.has_previous)),
            Lanes(axes.map(|axis| axis.has_next)),
        ];
        Self {
            ring,
            steps: [forward, forward.map(|step| ring - step)],
            reachable,
            inner: reachable[FORWARD] & reachable[BACKWARD],
        }
    }

    #[inline(always)]
    fn rotate(&self, cells: W, step: u32) -> W {
        cells << step | cells >> (self.ring - step)
    }

    /// One axis of `Kernel::run`.
    #[inline(always)]
    fn walk(&self, step: u32, from: W, through: W) -> W {
        let (mut run, mut front) = (W::ZERO, from);
        loop {
            front = self.rotate(front, step) & through & !run;
            if !front.any() {
                return run;
            }
            run |= front;
        }
    }
}

impl<W: Word> Kernel for Scalar<W> {
    type Word = W;
    type Lanes = Lanes<W>;

    const NODES_PER_SECOND: f64 = if W::BITS > 64 { 4e6 } else { 10e6 };

    #[inline(always)]
    fn call<R>(&self, work: impl FnOnce() -> R) -> R {
        Portable.call(work)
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

    #[inline]
    fn step(&self, direction: usize, lanes: Lanes<W>) -> Lanes<W> {
        Lanes(array::from_fn(|axis| {
            self.rotate(lanes.0[axis], self.steps[direction][axis])
        }))
    }

    #[inline]
    fn run(&self, direction: usize, from: Lanes<W>, through: Lanes<W>) -> Lanes<W> {
        Lanes(array::from_fn(|axis| {
            self.walk(self.steps[direction][axis], from.0[axis], through.0[axis])
        }))
    }

    fn flips(&self, cell: u32, own: W, other: W) -> W {
        let mut flips = W::ZERO;
        for steps in self.steps {
            for (step, inner) in steps.into_iter().zip(self.inner.0) {
                let run = self.walk(step, W::bit(cell), other & inner);
                if run.any() && (self.rotate(run, step) & own).any() {
                    flips |= run;
                }
            }
        }
        flips
    }
}
