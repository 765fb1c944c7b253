//! Scores as they are reported, and the whole-number scale on which searches compare them.
//!
//! The scale, for the side to move: estimates lie within ±`DECISIVE`; wins by points follow, in
//! half points; wins at a distance lie just under `WIN`, the nearest highest.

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
    /// The likely share of a point, from 0 to 1.
    Chances(f64),
    /// A proof of who wins but not of the solved score, with its bound on the searches' scale.
    Decided(i32),
    /// The game's solved score, and for a win or loss the plies until the end if they are known.
    Proven { value: f64, plies: Option<u32> },
}

impl Score {
    /// A value on the searches' scale that need not be exact.
    pub fn of_rank(value: i32) -> Self {
        if value.abs() >= DECISIVE {
            Self::Decided(value)
        } else {
            Self::Estimate(value)
        }
    }

    /// The share of a point to expect. `scale` is the game's `SCORE_SCALE`.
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

    /// The lead to expect, in a game whose evaluation counts `point` for each point of it.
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

    /// The meaning of `value` at the root of `game`. `exact` says that no estimate went into it, and
    /// `full_depth` that no move was reduced or left out that near the root.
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

/// Keeps an evaluation from passing for a result.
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
