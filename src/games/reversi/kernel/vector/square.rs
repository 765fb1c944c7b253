//! On a square no line wraps around the ring, so steps are plain shifts: one register takes the
//! four forward directions, and another the four backward ones.

use super::{Lines, ray};
use crate::games::reversi::geometry::Geometry;
use crate::games::reversi::kernel::{BACKWARD, FORWARD};
use crate::platform::cpu::Avx2;
use crate::platform::lanes::Lanes;

pub struct SquareLines {
    /// The shifts for one, two and four steps.
    leaps: [Lanes; 3],
    inner: Lanes,
    /// By cell and direction, the cells from there to the rim.
    rays: [[Lanes; 2]; 64],
}

impl Lines for SquareLines {
    const WRAP: bool = false;

    fn new(isa: Avx2, geometry: &Geometry<u64>) -> Self {
        let axes = geometry.axes;
        let rays = |cell, direction| {
            Lanes::new(isa, axes.map(|axis| ray(geometry, axis, direction, cell)))
        };
        Self {
            leaps: [1, 2, 4]
                .map(|steps| Lanes::new(isa, axes.map(|axis| (steps * axis.step).into()))),
            inner: Lanes::new(isa, axes.map(|axis| axis.inner())),
            rays: std::array::from_fn(|cell| [rays(cell, FORWARD), rays(cell, BACKWARD)]),
        }
    }

    #[inline(always)]
    fn beyond(&self, from: u64, through: u64) -> u64 {
        let [one, two, _] = self.leaps;
        let (from, through) = (one.spread(from), one.spread(through) & self.inner);
        let pairs_up = through & (through << one);
        let pairs_down = pairs_up >> one;
        let (mut up, mut down) = (through & (from << one), through & (from >> one));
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
        let ([one, two, four], [up, down]) = (self.leaps, self.rays[cell as usize % 64]);
        let (own, other) = (one.spread(own), one.spread(other));

        // Going up, a borrow finds the first cell that is not the opponent's.
        let stops = up & !other;
        let to_stop = (stops ^ (stops + one.spread(u64::MAX))) & up;
        let up = (to_stop & !own).unless_equal(to_stop & !own, to_stop);

        // Going down, every such cell casts a shadow over those behind it.
        let mut shadow = down & !other;
        for leap in [one, two, four] {
            shadow = shadow | (shadow >> leap);
        }
        let run = down & !shadow;
        (up | run.only_if((run >> one) & (down & own))).union()
    }
}
