//! A graph neural network for games that are played on the points of a graph, and its trainer.
//!
//! It passes messages (Gilmer and others, 2017) in residual blocks, with the global pooling and the
//! ownership and score heads of KataGo (Wu, 2019). A block applies one filter to each of a point's
//! views and adds them up, as a group convolution does (Cohen and Welling, 2016). It knows no
//! directions and no coordinates, so one set of weights fits every graph and has all of its symmetries.

mod backprop;
mod benchmark;
mod inference;
mod loss;
mod matrix;
mod optimiser;
mod topology;
mod training;
mod weights;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::Result;

pub use benchmark::measure;
pub use inference::{Network, Scratch};
pub use loss::{Accuracy, Losses};
pub use topology::Topology;
pub use training::Trainer;
pub use weights::{Shape, Weights};

use super::Evaluation;
use super::data::{LabelledGame, Labels};
use crate::game::Move;

/// The embedding rows that add up to a point's input.
pub const LOOKUPS: usize = 8;
/// The rows that there are.
pub const EMBEDDINGS: usize = 176;
/// The inputs that are about the whole board. The first is 1, and serves as every layer's bias.
pub const GLOBALS: usize = 6;

/// A position as the network sees it, for the side to move.
#[derive(Clone, Default)]
pub struct Observation {
    pub features: Vec<[u8; LOOKUPS]>,
    /// Each point's group, such as its chain, numbered from 0. A group's points hear each other.
    pub groups: Vec<u16>,
    pub group_sizes: Vec<u16>,
    pub globals: [f32; GLOBALS],
    /// What is added to the mover's lead on the board.
    pub komi: f32,
    /// The same, moved to halfway between the leads that lose and those that win.
    pub effective_komi: f32,
    /// The points that can be played. The pass always can.
    pub playable: Vec<u16>,
}

/// What the last layers give.
#[derive(Clone, Default)]
pub struct Outputs {
    /// For each point: the policy's logit, the owner's, a correction of the lead, and a doubt.
    points: Vec<[f32; 4]>,
    /// The pass's logit, and a correction of the winning chances'.
    board: [f32; 2],
}

/// The outputs of all points, added up.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// The mover's expected lead, with the komi.
    pub lead: f32,
    /// The lead over the effective komi, in units of `spread`.
    safety: f32,
    /// The points that are worth one unit of the logistic curve.
    spread: f32,
    logit: f32,
}

impl Forecast {
    pub fn chances(self) -> f32 {
        1.0 / (1.0 + (-self.logit).exp())
    }
}

impl Outputs {
    /// The weight of a point's correction and of its doubt, so that both start small.
    const FINE: f32 = 0.125;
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
    /// over to any size of board and any komi.
    pub fn forecast(&self, seen: &Observation) -> Forecast {
        let mut area = 0.0;
        let mut variance = Self::LEAST_VARIANCE;
        for &[_, owner, correction, doubt] in &self.points {
            area += squash(owner) + Self::FINE * correction;
            variance += (Self::FINE * (1.0 + doubt)).powi(2);
        }
        let spread = variance.sqrt();
        let safety = (area + seen.effective_komi) / spread;
        Forecast {
            lead: area + seen.komi,
            safety,
            spread,
            logit: safety + self.board[1],
        }
    }
}

/// An S-curve from −1 to 1 that costs less than `tanh`.
#[inline(always)]
fn squash(value: f32) -> f32 {
    value / (SQUASH_WIDTH + value * value).sqrt()
}

const SQUASH_WIDTH: f32 = 0.25;

/// What judges a game's positions.
#[derive(Clone, Default)]
pub enum Judge {
    #[default]
    BuiltIn,
    Loaded(Arc<Network>),
    HandWritten,
}

impl Judge {
    pub fn load(evaluation: &Evaluation) -> Result<Self> {
        Ok(match evaluation {
            Evaluation::BuiltIn => Self::BuiltIn,
            Evaluation::HandWritten => Self::HandWritten,
            Evaluation::File(path) => Self::of(Weights::read(path)?),
        })
    }

    pub fn of(weights: Weights) -> Self {
        Self::Loaded(Arc::new(Network::new(weights)))
    }
}

/// A position of a game that a network plays.
pub trait GraphGame: Send + Sync {
    fn boxed(&self) -> Box<dyn GraphGame>;

    fn topology(&self) -> &Topology;

    /// None under the hand-written evaluation.
    fn network(&self) -> Option<&Arc<Network>>;

    fn set_judge(&mut self, judge: Judge);

    /// The same game with its moves numbered as `Outputs::logit` does, if they are all legal.
    fn numbered(&self, game: LabelledGame) -> Result<LabelledGame<u16>>;

    /// Whether a numbered game is one that could have been played from here.
    fn suits(&self, game: &LabelledGame<u16>) -> bool;

    /// What the network sees after the moves of these `plies`.
    fn observe_after(&self, plies: &[(u16, Labels<u16>)]) -> Observation;

    /// The labels that a search of so many `visits` gives this position.
    fn labels(&self, visits: u32, seed: u64) -> Result<Labels>;

    /// Those of a finished game, which has no policy.
    fn final_labels(&self) -> Labels;
}
