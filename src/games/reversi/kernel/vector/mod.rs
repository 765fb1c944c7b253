//! The kernels on `Lanes`, for boards of up to 64 cells. No line on them has more than seven inner cells,
//! so Kogge-Stone fills with leaps of one, two and four steps cross any run.

mod hexagon;
mod square;

use super::{FORWARD, Kernel};
use crate::games::reversi::geometry::{Axis, Geometry};
use crate::platform::bits::Word;
use crate::platform::simd::{Isa, Lanes, Native};
pub use hexagon::HexagonLines;
pub use square::SquareLines;

/// The two operations that searches spend most time in, written for one shape.
pub trait Lines: Send + Sync + 'static {
    /// Whether a step can wrap around the ring.
    const WRAP: bool;

    fn new(isa: Native, geometry: &Geometry<u64>) -> Self;

    fn beyond(&self, from: u64, through: u64) -> u64;

    fn flips(&self, cell: u32, own: u64, other: u64) -> u64;
}

/// The cells between `cell` and the rim, the rim included.
fn ray(geometry: &Geometry<u64>, axis: Axis<u64>, direction: usize, cell: usize) -> u64 {
    let ring = geometry.shape.cell_count();
    let (step, goes_on) = match direction {
        FORWARD => (axis.step, axis.has_next),
        _ => (ring - axis.step, axis.has_previous),
    };
    let mut cell = cell as u32;
    let mut ray = 0;
    while goes_on.has(cell) {
        cell = (cell + step) % ring;
        ray |= 1 << cell;
    }
    ray
}

/// The discs that `own` turns on a `ray` whose bits go down from the placed disc.
#[inline(always)]
fn flips_down(ray: u64, own: u64, other: u64) -> u64 {
    let first_stop = (1_u64 << 63).wrapping_shr((ray & !other).leading_zeros());
    ((first_stop & own & ray) << 1).wrapping_neg() & ray
}

pub struct Vector<L> {
    isa: Native,
    lines: L,
    /// For one, two and four steps: the rotation in bits, and the ring's length minus that.
    leaps: [(Lanes, Lanes); 3],
    reachable: [Lanes; 2],
    inner: Lanes,
}

impl<L: Lines> Vector<L> {
    pub fn new(isa: Native, geometry: &Geometry<u64>) -> Self {
        assert_eq!(L::WRAP, geometry.shape.is_hexagon());
        let lanes = |words: [u64; 4]| Lanes::new(isa, words);
        let ring = u64::from(geometry.shape.cell_count());
        let axes = geometry.axes;
        let leap = |steps: u64| {
            let bits = axes.map(|axis| steps * u64::from(axis.step));
            let bits = bits.map(|bits| if L::WRAP { bits % ring } else { bits });
            (
                lanes(bits),
                lanes(bits.map(|bits| ring.saturating_sub(bits))),
            )
        };
        Self {
            isa,
            lines: L::new(isa, geometry),
            leaps: [1, 2, 4].map(leap),
            reachable: [
                lanes(axes.map(|axis| axis.has_previous)),
                lanes(axes.map(|axis| axis.has_next)),
            ],
            inner: lanes(axes.map(|axis| axis.inner())),
        }
    }

    /// Moves every cell 2^`power` steps.
    #[inline(always)]
    fn leap(&self, direction: usize, power: usize, lanes: Lanes) -> Lanes {
        let (bits, rest) = self.leaps[power];
        let (moved, wrapped) = match direction {
            FORWARD => (lanes << bits, lanes >> rest),
            _ => (lanes >> bits, lanes << rest),
        };
        if L::WRAP { moved | wrapped } else { moved }
    }
}

impl<L: Lines> Kernel for Vector<L> {
    type Word = u64;
    type Lanes = Lanes;

    const IS_SQUARE: bool = !L::WRAP;
    const NODES_PER_SECOND: f64 = 22e6;

    #[inline(always)]
    fn isa(&self) -> impl Isa {
        self.isa
    }

    #[inline(always)]
    fn native(&self) -> Option<Native> {
        Some(self.isa)
    }

    #[inline(always)]
    fn spread(&self, cells: u64) -> Lanes {
        self.inner.spread(cells)
    }

    #[inline(always)]
    fn union(&self, lanes: Lanes) -> u64 {
        lanes.union()
    }

    #[inline(always)]
    fn reachable(&self, direction: usize) -> Lanes {
        self.reachable[direction]
    }

    #[inline(always)]
    fn inner(&self) -> Lanes {
        self.inner
    }

    #[inline(always)]
    fn step(&self, direction: usize, lanes: Lanes) -> Lanes {
        self.leap(direction, 0, lanes)
    }

    #[inline(always)]
    fn run(&self, direction: usize, from: Lanes, through: Lanes) -> Lanes {
        let pairs = through & self.leap(direction, 0, through);
        let fours = pairs & self.leap(direction, 1, pairs);
        let reached = from | (through & self.leap(direction, 0, from));
        let reached = reached | (pairs & self.leap(direction, 1, reached));
        (reached & through) | (fours & self.leap(direction, 2, reached))
    }

    #[inline(always)]
    fn beyond(&self, from: u64, through: u64) -> u64 {
        self.lines.beyond(from, through)
    }

    #[inline(always)]
    fn flips(&self, cell: u32, own: u64, other: u64) -> u64 {
        self.lines.flips(cell, own, other)
    }
}
