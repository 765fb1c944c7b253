//! Evaluations learned from self-play, and their trainer. Nothing here knows any particular game.

mod features;
mod fitter;
mod learner;
mod lesson;
mod library;
mod model;
mod network;
mod training;

pub use features::{Active, Features, Layout, STAGES, Symmetries, pack_planes, unary};
pub use learner::Learner;
pub use model::{Embedded, Evaluation, Evaluator, Model, with_learned_term};
pub use training::{Plan, Status, Training};

#[cfg(test)]
mod tests;
