//! Four flood fills at once with AVX2, each on a board of its own.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi64, _mm256_and_si256, _mm256_cmpeq_epi64, _mm256_or_si256,
    _mm256_set_epi64x, _mm256_set1_epi64x, _mm256_setzero_si256, _mm256_sllv_epi64,
    _mm256_srlv_epi64, _mm256_testc_si256,
};

use super::board::{Slots, Squares, Wall, Walls};
use crate::platform::cpu::Avx2;

const LANES: usize = 4;

/// A set of squares in each lane: the low words, then the high ones.
type Sets = [__m256i; 2];

impl<W: Squares> Walls<W> {
    /// Visits each of `trials` with the distance that it leaves from `from`, which is not on `goal`.
    #[inline(always)]
    pub fn distances_in_lanes(
        &self,
        _proof: Avx2,
        mut trials: Slots<W>,
        (from, goal): (u32, W),
        mut visit: impl FnMut(Wall, Option<u32>),
    ) {
        while let Some(first) = trials.pop() {
            let batch = [Some(first), trials.pop(), trials.pop(), trials.pop()];
            // SAFETY: an `Avx2` exists only where the CPU has it.
            let found = unsafe { self.flood_lanes(&batch, from, goal) };
            for (wall, steps) in batch.into_iter().flatten().zip(found) {
                visit(wall, (steps > 0).then_some(steps as u32));
            }
        }
    }

    /// The steps to `goal` with each wall of `batch`, or 0 where there is no way.
    #[target_feature(enable = "avx2")]
    fn flood_lanes(&self, batch: &[Option<Wall>; LANES], from: u32, goal: W) -> [u64; LANES] {
        let (mut north, mut east) = ([W::ZERO; LANES], [W::ZERO; LANES]);
        for (lane, wall) in batch.iter().flatten().enumerate() {
            let walls = self.with(*wall);
            (north[lane], east[lane]) = (walls.north, walls.east);
        }
        let (north, east, goal) = (load(north), load(east), load([goal; LANES]));
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi64x(1));
        let (mut wet, mut steps) = (load([W::bit(from); LANES]), one);
        loop {
            let wider = or(
                spread::<W>(wet, north, W::STRIDE),
                spread::<W>(wet, east, 1),
            );
            let [low, high] = and(wider, goal);
            let on_the_way = _mm256_cmpeq_epi64(_mm256_or_si256(low, high), zero);
            steps = _mm256_add_epi64(steps, _mm256_and_si256(on_the_way, one));
            let [low, high] = and(wider, [on_the_way; 2]);
            if _mm256_testc_si256(wet[0], low) & _mm256_testc_si256(wet[1], high) != 0 {
                let arrived = _mm256_cmpeq_epi64(on_the_way, zero);
                return bytemuck::cast(_mm256_and_si256(steps, arrived));
            }
            wet = wider;
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn load<W: Squares>([a, b, c, d]: [W; LANES]) -> Sets {
    let word = |half: fn(W) -> u64| {
        _mm256_set_epi64x(
            half(d) as i64,
            half(c) as i64,
            half(b) as i64,
            half(a) as i64,
        )
    };
    [word(W::low), word(W::high)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn and(one: Sets, other: Sets) -> Sets {
    [
        _mm256_and_si256(one[0], other[0]),
        _mm256_and_si256(one[1], other[1]),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn or(one: Sets, other: Sets) -> Sets {
    [
        _mm256_or_si256(one[0], other[0]),
        _mm256_or_si256(one[1], other[1]),
    ]
}

/// `wet`, and the squares `shift` bits above or below it through the ways that are `open`.
#[inline]
#[target_feature(enable = "avx2")]
fn spread<W: Squares>(wet: Sets, open: Sets, shift: u32) -> Sets {
    let up = |word, bits: u32| _mm256_sllv_epi64(word, _mm256_set1_epi64x(bits.into()));
    let down = |word, bits: u32| _mm256_srlv_epi64(word, _mm256_set1_epi64x(bits.into()));
    let (leaving, zero) = (and(wet, open), _mm256_setzero_si256());
    let mut raised = [up(leaving[0], shift), zero];
    let mut lowered = [down(wet[0], shift), zero];
    if W::BITS > 64 {
        raised[1] = _mm256_or_si256(up(leaving[1], shift), down(leaving[0], 64 - shift));
        lowered = or(lowered, [up(wet[1], 64 - shift), down(wet[1], shift)]);
    }
    or(or(wet, raised), and(lowered, open))
}
