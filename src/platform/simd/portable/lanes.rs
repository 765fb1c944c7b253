//! Four bitboards in ordinary registers. WebAssembly's vectors cannot shift each lane by its own count.

use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::Native;

#[derive(Clone, Copy)]
pub struct Lanes([u64; 4]);

macro_rules! operators {
    ($($name:ident $method:ident $of_words:path,)+) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.combine(other, $of_words)
            }
        }
    )+};
}

operators! {
    Add add u64::wrapping_add,
    BitAnd bitand u64::bitand,
    BitOr bitor u64::bitor,
    BitXor bitxor u64::bitxor,
    Shl shl u64::shl,
    Shr shr u64::shr,
    Sub sub u64::wrapping_sub,
}

impl Lanes {
    #[inline(always)]
    fn combine(self, Self([e, f, g, h]): Self, with: impl Fn(u64, u64) -> u64) -> Self {
        let [a, b, c, d] = self.0;
        Self([with(a, e), with(b, f), with(c, g), with(d, h)])
    }

    #[inline(always)]
    pub fn new(_: Native, words: [u64; 4]) -> Self {
        Self(words)
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 4] {
        self.0
    }

    /// Whether any lane has a bit in common with that of `other`.
    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self & other).union() != 0
    }

    /// `word` in every lane.
    #[inline(always)]
    pub fn spread(self, word: u64) -> Self {
        Self([word; 4])
    }

    #[inline(always)]
    pub fn union(self) -> u64 {
        let [a, b, c, d] = self.0;
        (a | b) | (c | d)
    }

    /// Empties each lane in which `a` and `b` are equal.
    #[inline(always)]
    pub fn unless_equal(self, a: Self, b: Self) -> Self {
        self.combine(a ^ b, |word, differing| if differing == 0 { 0 } else { word })
    }
}
