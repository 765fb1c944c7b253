//! Lines of four on a 64-bit board with AVX2: one direction in each lane.

use std::arch::x86_64::*;

use super::super::board::Board;
use super::lines::Lines;
use crate::platform::bits::Word;
use crate::platform::cpu::{Avx2, Isa};

#[derive(Clone, Copy)]
pub struct Lanes {
    isa: Avx2,
    /// The bits that one, two and three steps take in each direction.
    steps: [__m256i; 3],
}

impl Lanes {
    pub fn new<W: Word>(board: &Board<W>) -> Option<Self> {
        let isa = Avx2::detect().filter(|_| W::BITS == 64 && board.connect == 4)?;
        let height = u64::from(board.height);
        let steps = |count: u64| {
            bytemuck::cast([1, height, height + 1, height + 2].map(|step| step * count))
        };
        Some(Self {
            isa,
            steps: [1, 2, 3].map(steps),
        })
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn spread(word: impl Word) -> __m256i {
    _mm256_set1_epi64x(word.low() as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
fn line_starts([one, two, _]: [__m256i; 3], stones: impl Word) -> __m256i {
    let stones = spread(stones);
    let pairs = _mm256_and_si256(stones, _mm256_srlv_epi64(stones, one));
    _mm256_and_si256(pairs, _mm256_srlv_epi64(pairs, two))
}

#[inline]
#[target_feature(enable = "avx2")]
fn threats([one, two, three]: [__m256i; 3], stones: impl Word) -> u64 {
    let stones = spread(stones);
    let (behind, ahead) = (
        _mm256_sllv_epi64(stones, one),
        _mm256_srlv_epi64(stones, one),
    );
    let two_behind = _mm256_and_si256(behind, _mm256_sllv_epi64(stones, two));
    let two_ahead = _mm256_and_si256(ahead, _mm256_srlv_epi64(stones, two));
    let cells = _mm256_or_si256(
        _mm256_and_si256(
            two_behind,
            _mm256_or_si256(ahead, _mm256_sllv_epi64(stones, three)),
        ),
        _mm256_and_si256(
            two_ahead,
            _mm256_or_si256(behind, _mm256_srlv_epi64(stones, three)),
        ),
    );
    let halves = _mm_or_si128(
        _mm256_castsi256_si128(cells),
        _mm256_extracti128_si256::<1>(cells),
    );
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}

/// `Board::below`, in each lane.
#[inline]
#[target_feature(enable = "avx2")]
fn below<W: Word>(board: &Board<W>, cells: __m256i) -> __m256i {
    let capped = _mm256_or_si256(cells, spread(board.spare));
    _mm256_andnot_si256(capped, _mm256_sub_epi64(capped, spread(board.bottom)))
}

impl<W: Word> Lines<W> for Lanes {
    #[inline(always)]
    fn isa(self) -> impl Isa {
        self.isa
    }

    #[inline(always)]
    fn threats(self, board: &Board<W>, stones: W) -> W {
        // SAFETY: `self.isa` proves AVX2.
        W::from(unsafe { threats(self.steps, stones) }) & board.cells
    }

    #[inline(always)]
    fn has_line(self, _board: &Board<W>, stones: W) -> bool {
        // SAFETY: `self.isa` proves AVX2.
        unsafe {
            let starts = line_starts(self.steps, stones);
            _mm256_testz_si256(starts, starts) == 0
        }
    }

    #[inline(always)]
    fn has_earlier_line(self, board: &Board<W>, own: W, other: W) -> bool {
        // SAFETY: `self.isa` proves AVX2.
        unsafe {
            _mm256_testz_si256(
                line_starts(self.steps, own),
                below(board, line_starts(self.steps, other)),
            ) == 0
        }
    }
}
