//! What a loss is measured in, and how large it must be for each mark.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// The best move, where the obvious one is a mistake.
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    /// From the mildest to the worst.
    pub const FAULTS: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub fn name(self) -> &'static str {
        ["good", "inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn plural(self) -> &'static str {
        ["good moves", "inaccuracies", "mistakes", "blunders"][self as usize]
    }

    pub fn is_fault(self) -> bool {
        self != Self::Good
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Points,
    Discs,
    /// Percentage points of winning chances.
    Chances,
    /// The length of the route in a game for one.
    Steps,
}

/// Routes with diagonal steps differ by less than this only through rounding.
const SMALLEST_DETOUR: f64 = 0.01;

impl Unit {
    #[cfg(feature = "gui")]
    pub const ALL: [Self; 4] = [Self::Points, Self::Discs, Self::Chances, Self::Steps];

    pub fn name(self) -> &'static str {
        ["points", "discs", "chances", "steps"][self as usize]
    }

    /// The least loss for each of `Mark::FAULTS`. Those in points are KaTrain's.
    pub fn thresholds(self) -> [f64; 3] {
        match self {
            Self::Points | Self::Discs => [3.0, 6.0, 12.0],
            Self::Chances => [10.0, 20.0, 30.0],
            Self::Steps => [SMALLEST_DETOUR, SMALLEST_DETOUR, f64::MAX],
        }
    }

    /// From this loss on, a move seems bad enough for a second, deeper look.
    pub(super) fn suspicious_loss(self) -> f64 {
        self.thresholds()[0] / 2.0
    }

    pub(super) fn fault(self, loss: f64) -> Option<Mark> {
        let worst = self.thresholds().iter().rposition(|&least| loss >= least);
        worst.map(|index| Mark::FAULTS[index])
    }

    /// An amount such as "4.5 points", "2 discs" or "12%". An exact one has no needless decimals.
    pub fn amount(self, amount: f64, is_exact: bool) -> String {
        match self {
            Self::Chances => format!("{}%", (10.0 * amount).round() / 10.0),
            _ if is_exact && amount == 1.0 => format!("1 {}", self.name().trim_end_matches('s')),
            _ if is_exact && amount.fract() == 0.0 => format!("{amount} {}", self.name()),
            _ => format!("{amount:.1} {}", self.name()),
        }
    }
}
