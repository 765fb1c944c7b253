//! MTD(f) (Plaat, Schaeffer, Pijls and de Bruin, 1996): a value from null-window searches alone.

use std::ops::Neg;

/// Inclusive bounds on a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds<T = i32> {
    pub lower: T,
    pub upper: T,
}

impl<T: Copy + Neg<Output = T>> Bounds<T> {
    pub fn within(limit: T) -> Self {
        Self {
            lower: -limit,
            upper: limit,
        }
    }
}

impl Bounds {
    /// The bound that causes a cutoff in a null-window search at `beta`, if there is one.
    #[inline(always)]
    pub fn answer(self, beta: i32) -> Option<i32> {
        if self.lower >= beta {
            Some(self.lower)
        } else {
            (self.upper < beta).then_some(self.upper)
        }
    }
}

/// Finds the value, clamped to `limits`. The first null window is at `guess`, and each later one at
/// the bound just found.
///
/// `test` gets a beta and the bounds so far. It returns a lower bound of at least beta, an upper
/// bound below beta, or `None` to give up.
pub fn mtdf(
    limits: Bounds,
    mut guess: i32,
    mut test: impl FnMut(i32, Bounds<f64>) -> Option<i32>,
) -> Option<i32> {
    let Bounds {
        mut lower,
        mut upper,
    } = limits;
    while lower < upper {
        let beta = guess.clamp(lower + 1, upper);
        let so_far = Bounds {
            lower: lower.into(),
            upper: upper.into(),
        };
        let value = test(beta, so_far)?;
        if value >= beta {
            (lower, guess) = (value.min(limits.upper), value + 1);
        } else {
            (upper, guess) = (value.max(limits.lower), value);
        }
    }
    Some(lower)
}
