//! On a hexagon the four slanting directions are rotations, which fit in one set of lanes. The
//! rows are contiguous bits, and are handled by scalar code in parallel.

use super::{Lines, flips_down, ray};
use crate::games::reversi::geometry::Geometry;
use crate::games::reversi::kernel::{BACKWARD, FORWARD};
use crate::platform::simd::{Lanes, Native};

/// The axis and direction of each lane.
const SLANTS: [(usize, usize); 4] = [(1, FORWARD), (2, FORWARD), (1, BACKWARD), (2, BACKWARD)];

pub struct HexagonLines {
    /// The left and right shifts that make a rotation by one, two and four steps.
    leaps: [(Lanes, Lanes); 3],
    inner: Lanes,
    row_inner: u64,
    /// By cell, the cells from there to the rim.
    rays: [Lanes; 64],
    row_rays: [[u64; 2]; 64],
}

impl HexagonLines {
    /// Moves every cell 2^`power` steps. The spare bits become copies of the lowest ones.
    #[inline(always)]
    fn leap(&self, power: usize, lanes: Lanes) -> Lanes {
        let (left, right) = self.leaps[power];
        (lanes << left) | (lanes >> right)
    }

    #[inline(always)]
    fn beyond_in_rows(&self, from: u64, through: u64) -> u64 {
        let through = through & self.row_inner;
        let pairs = through & (through >> 1);
        let fours = pairs & (pairs >> 2);
        let mut down = from | (through & (from >> 1));
        down |= pairs & (down >> 2);
        down |= fours & (down >> 4);
        (through + (through & (from << 1))) | (down & through) >> 1
    }

    #[inline(always)]
    fn flips_in_row(&self, cell: u32, own: u64, other: u64) -> u64 {
        let [up, down] = self.row_rays[cell as usize % 64];
        let stops = up & !other;
        let end = stops & stops.wrapping_neg() & own;
        (end.saturating_sub(1) & up) | flips_down(down, own, other)
    }
}

impl Lines for HexagonLines {
    const WRAP: bool = true;

    fn new(isa: Native, geometry: &Geometry<u64>) -> Self {
        let ring = geometry.shape.cell_count();
        let axes = geometry.axes;
        let leap = |steps: u32| {
            let left = SLANTS.map(|(axis, direction)| {
                let bits = steps * axes[axis].step % ring;
                u64::from([bits, ring - bits][direction])
            });
            let right = left.map(|bits| u64::from(ring) - bits);
            (Lanes::new(isa, left), Lanes::new(isa, right))
        };
        let ray =
            |cell, (axis, direction): (usize, usize)| ray(geometry, axes[axis], direction, cell);
        Self {
            leaps: [1, 2, 4].map(leap),
            inner: Lanes::new(isa, SLANTS.map(|(axis, _)| axes[axis].inner())),
            row_inner: axes[0].inner(),
            rays: std::array::from_fn(|cell| Lanes::new(isa, SLANTS.map(|slant| ray(cell, slant)))),
            row_rays: std::array::from_fn(|cell| {
                [ray(cell, (0, FORWARD)), ray(cell, (0, BACKWARD))]
            }),
        }
    }

    #[inline(always)]
    fn beyond(&self, from: u64, through: u64) -> u64 {
        let mut reached = self.inner.spread(from);
        let inner = self.inner.spread(through) & self.inner;
        let pairs = inner & self.leap(0, inner);
        let fours = pairs & self.leap(1, pairs);
        reached = reached | (inner & self.leap(0, reached));
        reached = reached | (pairs & self.leap(1, reached));
        let run = (reached & inner) | (fours & self.leap(2, reached));
        self.leap(0, run).union() | self.beyond_in_rows(from, through)
    }

    #[inline(always)]
    fn flips(&self, cell: u32, own: u64, other: u64) -> u64 {
        let rays = self.rays[cell as usize % 64];
        // Kogge-Stone fill: every cell that is not the opponent's blocks those behind it on the ray.
        let mut shadow = rays & !rays.spread(other);
        for power in 0..3 {
            shadow = shadow | self.leap(power, shadow);
        }
        let run = rays & !shadow;
        let closed = self.leap(0, run) & (rays & rays.spread(own));
        run.only_if(closed).union() | self.flips_in_row(cell, own, other)
    }
}
