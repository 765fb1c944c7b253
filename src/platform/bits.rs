//! The machine words that bitboards are generic over. Small boards get the faster, narrower one.

use std::fmt::Debug;
use std::ops::{
    Add, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr, Sub,
};

use crate::game::mix;

pub trait Word:
    Copy
    + Ord
    + Debug
    + From<u64>
    + Default
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const ZERO: Self;
    const ONE: Self;

    fn count(self) -> u32;

    /// The index of the lowest set bit, or `BITS` if there is none.
    fn lowest(self) -> u32;

    fn without_lowest(self) -> Self;

    fn reversed(self) -> Self;

    fn low(self) -> u64;

    /// The bits from 64 up.
    fn high(self) -> u64;

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::ONE << index
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::ZERO
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        (self >> index).low() & 1 != 0
    }

    #[inline(always)]
    fn is_several(self) -> bool {
        self.without_lowest().any()
    }

    /// The set bits one by one, lowest first.
    #[inline(always)]
    fn singles(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let all = self;
            self = self.without_lowest();
            all.any().then(|| all ^ self)
        })
    }

    /// The indices of the set bits, lowest first.
    #[inline(always)]
    fn indices(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let index = self.any().then(|| self.lowest())?;
            self = self.without_lowest();
            Some(index)
        })
    }

    /// A well-mixed hash of the word and `seed`.
    #[inline(always)]
    fn hash(self, seed: u64) -> u64 {
        let hash = mix(self.low() ^ seed);
        if Self::BITS > 64 {
            mix(hash ^ self.high())
        } else {
            hash
        }
    }
}

macro_rules! word {
    ($word:ty) => {
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }

            #[inline(always)]
            fn low(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn high(self) -> u64 {
                (self >> 32 >> 32) as u64
            }
        }
    };
}

word!(u64);
word!(u128);
