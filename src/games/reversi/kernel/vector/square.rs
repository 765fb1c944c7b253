//! On a square no line wraps around the ring, so steps are plain shifts. One set of lanes handles the
//! four forward directions, and another set or scalar code the four backward ones.

use super::{Lines, flips_down, ray};
use crate::games::reversi::geometry::Geometry;
use crate::games::reversi::kernel::{BACKWARD, FORWARD};
use crate::platform::simd::{Lanes, Native};

pub struct SquareLines {
    /// The shifts for one and two steps.
    leaps: [Lanes; 2],
    inner: Lanes,
    /// By cell, the cells from there to the rim: upwards, and downwards.
    rays: [(Lanes, [u64; 4]); 64],
}

impl Lines for SquareLines {
    const WRAP: bool = false;

    fn new(isa: Native, geometry: &Geometry<u64>) -> Self {
        let axes = geometry.axes;
        let rays = |cell, direction| {
            Lanes::new(isa, axes.map(|axis| ray(geometry, axis, direction, cell)))
        };
        Self {
            leaps: [1, 2].map(|steps| Lanes::new(isa, axes.map(|axis| (steps * axis.step).into()))),
            inner: Lanes::new(isa, axes.map(|axis| axis.inner())),
            rays: std::array::from_fn(|cell| (rays(cell, FORWARD), rays(cell, BACKWARD).words())),
        }
    }

    #[inline(always)]
    fn beyond(&self, from: u64, through: u64) -> u64 {
        let [one, two] = self.leaps;
        let from = one.spread(from);
        let through = one.spread(through) & self.inner;
        let pairs_up = through & (through << one);
        let pairs_down = pairs_up >> one;
        let mut up = through & (from << one);
        let mut down = through & (from >> one);
        (up, down) = (
            up | (through & (up << one)),
            down | (through & (down >> one)),
        );
        for _ in 0..2 {
            (up, down) = (
                up | (pairs_up & (up << two)),
                down | (pairs_down & (down >> two)),
            );
        }
        ((up << one) | (down >> one)).union()
    }

    #[inline(always)]
    fn flips(&self, cell: u32, own: u64, other: u64) -> u64 {
        let (up, down) = self.rays[cell as usize % 64];

        // Going up, a borrow finds the first cell that is not the opponent's.
        let stops = up & !up.spread(other);
        let to_stop = (stops ^ (stops + up.spread(u64::MAX))) & up;
        let run = to_stop & !up.spread(own);
        let flips = run.unless_equal(run, to_stop).union();

        // Going down, scalar bit scans are faster than a chain of vector shifts.
        (down.iter()).fold(flips, |flips, &ray| flips | flips_down(ray, own, other))
    }
}
