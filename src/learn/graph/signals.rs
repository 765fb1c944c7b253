//! The network's inputs and outputs.

use crate::game::Move;

/// The embedding rows that add up to a point's input.
pub const LOOKUPS: usize = 8;
/// The number of embedding rows.
pub const EMBEDDINGS: usize = 176;
/// The inputs that are about the whole board. The first is 1, and serves as every layer's bias.
pub const GLOBALS: usize = 6;

/// A position as the network sees it, for the side to move.
#[derive(Clone, Default)]
pub struct Observation {
    pub features: Vec<[u8; LOOKUPS]>,
    /// Each point's group, such as its chain, numbered from 0. Some blocks pool over a group.
    pub groups: Vec<u16>,
    pub group_sizes: Vec<u16>,
    pub globals: [f32; GLOBALS],
    /// What the rules add to the mover's lead on the board.
    pub lead_bonus: f32,
    /// That bonus, rounded so that zero lies halfway between the best loss and the narrowest win.
    pub win_bonus: f32,
    /// The points that can be played. The pass always can.
    pub playable: Vec<u16>,
}

/// What the last layers give.
#[derive(Clone, Default)]
pub struct Outputs {
    /// For each point: the policy's logit, the owner's logit, a correction of the lead, and the
    /// point's part in the lead's standard deviation.
    pub(super) points: Vec<[f32; 4]>,
    /// The pass's logit, and a correction of the logit of the winning chances.
    pub(super) board: [f32; 2],
}

/// The outputs of all points, added up.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// The mover's expected lead, with the bonus.
    pub lead: f32,
    /// The lead with the `win_bonus`, in units of `spread`.
    pub(super) z_score: f32,
    /// The points that are worth one unit of the logistic curve.
    pub(super) spread: f32,
    pub(super) logit: f32,
}

impl Forecast {
    pub fn chances(self) -> f32 {
        1.0 / (1.0 + (-self.logit).exp())
    }

    /// The standard deviation of the lead, which has a logistic distribution.
    pub fn deviation(self) -> f32 {
        self.spread * std::f32::consts::PI / 3_f32.sqrt()
    }
}

impl Outputs {
    /// Scales a point's correction and its deviation, so that both start small.
    pub(super) const POINT_SCALE: f32 = 0.125;
    const LEAST_VARIANCE: f32 = 0.04;

    /// The logit of a move: 0 is the pass, and the points count from 1.
    pub fn logit(&self, mv: Move) -> f32 {
        match mv.0.checked_sub(1) {
            Some(point) => self.points[usize::from(point)][0],
            None => self.board[0],
        }
    }

    /// From 1 for each point that will be the mover's to −1 for the opponent's.
    pub fn ownership(&self) -> impl Iterator<Item = f32> {
        self.points.iter().map(|point| squash(point[1]))
    }

    /// The lead is a sum over points, and so is its variance. That is why winning chances carry
    /// over to any size of board and any bonus.
    pub fn forecast(&self, inputs: &Observation) -> Forecast {
        let mut area = 0.0;
        let mut variance = Self::LEAST_VARIANCE;
        for &[_, owner, correction, deviation] in &self.points {
            area += squash(owner) + Self::POINT_SCALE * correction;
            variance += (Self::POINT_SCALE * (1.0 + deviation)).powi(2);
        }
        let spread = variance.sqrt();
        let z_score = (area + inputs.win_bonus) / spread;
        Forecast {
            lead: area + inputs.lead_bonus,
            z_score,
            spread,
            logit: z_score + self.board[1],
        }
    }
}

/// An S-curve from −1 to 1 that costs less than `tanh`.
#[inline(always)]
pub(super) fn squash(value: f32) -> f32 {
    value / (SQUASH_WIDTH + value * value).sqrt()
}

pub(super) const SQUASH_WIDTH: f32 = 0.25;
