//! The AVX2 kernel, for boards of up to 64 cells: one axis in each lane of a register.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Not};

use super::{BACKWARD, FORWARD, Kernel};
use crate::cpu::{Avx2, Isa};
use crate::games::reversi::geometry::Geometry;

/// Runs AVX2 intrinsics that touch no memory.
macro_rules! avx2 {
    ($code:expr) => {
        // SAFETY: this is used only where a `Vector` or one of its `Lanes` exists, and making a
        // `Vector` takes the proof that the CPU has AVX2.
        unsafe { $code }
    };
}

#[derive(Clone, Copy)]
pub struct Lanes(__m256i);

impl BitAnd for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(avx2!(_mm256_and_si256(self.0, other.0)))
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(avx2!(_mm256_or_si256(self.0, other.0)))
    }
}

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(avx2!(_mm256_xor_si256(self.0, _mm256_set1_epi64x(-1))))
    }
}

impl Lanes {
    #[inline(always)]
    fn shift(self, direction: usize, bits: Self) -> Self {
        Self(match direction {
            FORWARD => avx2!(_mm256_sllv_epi64(self.0, bits.0)),
            _ => avx2!(_mm256_srlv_epi64(self.0, bits.0)),
        })
    }

    /// Empties each lane in which `condition` is empty.
    #[inline(always)]
    fn only_if(self, condition: Self) -> Self {
        let unmet = avx2!(_mm256_cmpeq_epi64(condition.0, _mm256_setzero_si256()));
        self & !Self(unmet)
    }
}

/// Only a hexagon's lines wrap around the ring; a square gets by with plain shifts.
pub struct Vector<const WRAPS: bool> {
    isa: Avx2,
    /// How far one, two and four steps rotate the ring, and what that lacks of a full turn.
    leaps: [(Lanes, Lanes); 3],
    reachable: [Lanes; 2],
    inner: Lanes,
}

impl<const WRAPS: bool> Vector<WRAPS> {
    pub fn new(isa: Avx2, geometry: &Geometry<u64>) -> Self {
        assert_eq!(WRAPS, geometry.shape.is_hexagon());
        let lanes = |words: [u64; 4]| Lanes(bytemuck::cast(words));
        let (ring, axes) = (u64::from(geometry.shape.cell_count()), geometry.axes);
        let leap = |steps: u64| {
            let bits = axes.map(|axis| steps * u64::from(axis.step));
            let bits = bits.map(|bits| if WRAPS { bits % ring } else { bits });
            (
                lanes(bits),
                lanes(bits.map(|bits| ring.saturating_sub(bits))),
            )
        };
        Self {
            isa,
            leaps: [1, 2, 4].map(leap),
            reachable: [
                lanes(axes.map(|axis| axis.has_previous)),
                lanes(axes.map(|axis| axis.has_next)),
            ],
            inner: lanes(axes.map(|axis| axis.has_previous & axis.has_next)),
        }
    }

    /// Moves every cell 2^`power` steps.
    #[inline(always)]
    fn leap(&self, direction: usize, power: usize, lanes: Lanes) -> Lanes {
        let (bits, rest) = self.leaps[power];
        if WRAPS {
            lanes.shift(direction, bits) | lanes.shift(1 - direction, rest)
        } else {
            lanes.shift(direction, bits)
        }
    }

    #[inline(always)]
    fn bracketed(&self, direction: usize, disc: Lanes, own: Lanes, other: Lanes) -> Lanes {
        let run = self.run(direction, disc, other);
        run.only_if(self.step(direction, run) & own)
    }
}

impl<const WRAPS: bool> Kernel for Vector<WRAPS> {
    type Word = u64;
    type Lanes = Lanes;

    const NODES_PER_SECOND: f64 = if WRAPS { 20e6 } else { 30e6 };

    #[inline(always)]
    fn call<R>(&self, work: impl FnOnce() -> R) -> R {
        self.isa.call(work)
    }

    #[inline(always)]
    fn spread(&self, cells: u64) -> Lanes {
        Lanes(avx2!(_mm256_set1_epi64x(cells as i64)))
    }

    #[inline(always)]
    fn union(&self, Lanes(lanes): Lanes) -> u64 {
        avx2!({
            let high = _mm256_extracti128_si256::<1>(lanes);
            let pair = _mm_or_si128(_mm256_castsi256_si128(lanes), high);
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        })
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

    /// Three doublings cover seven cells, and no board of one word has more inside a line.
    #[inline(always)]
    fn run(&self, direction: usize, from: Lanes, through: Lanes) -> Lanes {
        let pairs = through & self.leap(direction, 0, through);
        let fours = pairs & self.leap(direction, 1, pairs);
        let reached = from | (through & self.leap(direction, 0, from));
        let reached = reached | (pairs & self.leap(direction, 1, reached));
        (reached & through) | (fours & self.leap(direction, 2, reached))
    }

    #[inline(always)]
    fn flips(&self, cell: u32, own: u64, other: u64) -> u64 {
        let (disc, own) = (self.spread(1 << cell), self.spread(own));
        let other = self.spread(other) & self.inner;
        self.union(
            self.bracketed(FORWARD, disc, own, other) | self.bracketed(BACKWARD, disc, own, other),
        )
    }
}
