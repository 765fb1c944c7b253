//! Evaluations learned from self-play, and their trainer. Nothing here knows any particular game.

mod cache;
mod checkpoint;
pub mod data;
mod features;
mod fitter;
pub mod graph;
mod learner;
mod margins;
mod model;
mod network;
mod replay;
mod run;
mod tables;
mod version_one;

pub use checkpoint::Checkpoint;
pub use features::{Active, Features, Layout, MoveRows, Symmetries, pack_planes, unary};
pub use fitter::Fitter;
pub use learner::Learner;
pub use margins::{Margins, SearchError};
pub use model::{Embedded, Evaluation, Evaluator, Model, with_learned_term};
pub use network::{BLOCK, MOST_CHANNELS};
pub use replay::{Episode, Folding, ReplayBuffer};
pub use run::{Plan, Run, Status};
pub use version_one::FirstLayout;

/// Where points decide, the score of one.
pub const POINT: f32 = 100.0;

fn chances(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

#[cfg(test)]
mod tests;
