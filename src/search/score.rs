//! Reported scores, and the integer scale on which searches compare them.
//!
//! Values are for the side to move. Estimates lie within ±`DECISIVE`. A win by points is `DECISIVE`
//! plus the margin in half points. Any other win is `WIN` minus the plies to the end.

use crate::game::{Outcome, Rules};

pub const INFINITE: i32 = 32_001;
pub const WIN: i32 = 32_000;
pub const DISTANT_WIN: i32 = 30_000;
pub const DECISIVE: i32 = 20_000;

/// A value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    /// A likely margin, in the units of the game's evaluation.
    Estimate(i32),
    /// The expected result, from 0 for a loss to 1 for a win.
    Chances(f64),
    /// The winner is proven, but not the exact score. Holds a bound on the searches' scale.
    Decided(i32),
    /// The game's solved score, and for a win or loss the plies until the end if they are known.
    Proven { value: f64, plies: Option<u32> },
}

impl Score {
    /// Converts a value on the searches' scale, without claiming that it is exact.
    pub fn of_rank(value: i32) -> Self {
        if value.abs() >= DECISIVE {
            Self::Decided(value)
        } else {
            Self::Estimate(value)
        }
    }

    /// The expected result, from 0 for a loss to 1 for a win. `scale` is the game's `SCORE_SCALE`.
    pub fn chances(self, scale: f64) -> f64 {
        match self {
            Self::Chances(share) => share,
            _ if self.is_decisive() => f64::from(self.rank() > 0),
            _ => 1.0 / (1.0 + (-f64::from(self.rank()) / scale).exp()),
        }
    }

    pub fn is_proven(self) -> bool {
        matches!(self, Self::Proven { .. })
    }

    /// Whether it is certain that one side wins.
    pub fn is_decisive(self) -> bool {
        self.rank().abs() >= DECISIVE
    }

    /// In a game that is won by points, the lead that is certain, if any is.
    pub fn margin(self) -> Option<f64> {
        let half_points = (self.rank().abs() - DECISIVE) * self.rank().signum();
        let by_points = (DECISIVE..DISTANT_WIN).contains(&self.rank().abs());
        by_points.then(|| f64::from(half_points) / 2.0)
    }

    /// The expected lead in points. `point` is the evaluation's value of one point.
    pub fn points(self, point: f64) -> Option<f64> {
        match self {
            Self::Estimate(value) => Some(f64::from(value) / point),
            Self::Proven { value, .. } => Some(value),
            Self::Chances(_) | Self::Decided(_) => None,
        }
    }

    /// The score on the searches' scale. Unless it is `Proven`, this is also UCI's `cp`.
    pub fn rank(self) -> i32 {
        match self {
            Self::Estimate(value) | Self::Decided(value) => value,
            Self::Chances(share) => ((share - 0.5) * 2000.0).round() as i32,
            Self::Proven {
                value,
                plies: Some(plies),
            } if value != 0.0 => value.signum() as i32 * (WIN - plies as i32).max(DISTANT_WIN),
            Self::Proven { value, .. } => of_margin(value),
        }
    }

    /// Interprets a search's `value` at the root of `game`. `exact` means that no estimate went
    /// into it. Up to `full_depth` plies from the root, no move was reduced or pruned.
    pub(super) fn from_search<G: Rules>(
        game: &G,
        value: i32,
        exact: bool,
        full_depth: u32,
    ) -> Self {
        let sign = f64::from(value.signum());
        if value.abs() >= DISTANT_WIN {
            let plies = (WIN - value.abs()) as u32;
            // A quicker win may have been overlooked, which matters only if it would score more.
            let quickest = plies.min(full_depth + 1);
            if exact || plies <= full_depth + 2 || game.win_score(quickest) == game.win_score(plies)
            {
                return Self::Proven {
                    value: sign * game.win_score(plies),
                    plies: Some(plies),
                };
            }
        } else if exact {
            let half_points = (value.abs() - DECISIVE).max(0);
            return Self::Proven {
                value: sign * f64::from(half_points) / 2.0,
                plies: None,
            };
        }
        Self::of_rank(value)
    }
}

fn of_margin(margin: f64) -> i32 {
    if margin == 0.0 {
        return 0;
    }
    let half_points = (margin.abs() * 2.0).ceil() as i32;
    margin.signum() as i32 * DECISIVE.saturating_add(half_points).min(DISTANT_WIN - 1)
}

/// The value of a finished game, `ply` moves from the root, for the side to move.
#[inline]
pub fn of_outcome<G: Rules>(game: &G, outcome: Outcome, ply: usize) -> i32 {
    match game.margin() {
        Some(margin) if game.is_outcome_certain() => of_margin(margin),
        Some(margin) => of_estimate(of_margin(margin) / 2),
        None => outcome.sign_for(game.side_to_move()) * (WIN - ply as i32),
    }
}

/// Clamps an evaluation so that it cannot be mistaken for a proven result.
#[inline]
pub fn of_estimate(value: i32) -> i32 {
    value.clamp(1 - DECISIVE, DECISIVE - 1)
}

/// Moves a win's or a loss's distance `plies` further away; other values stay.
#[inline]
pub fn postponed(value: i32, plies: i32) -> i32 {
    if value.abs() >= DISTANT_WIN {
        value - value.signum() * plies
    } else {
        value
    }
}
