//! Evaluations learned from self-play, and their trainer. Nothing here knows any particular game.

pub mod data;
mod episode;
mod features;
mod fitter;
pub mod graph;
mod learner;
mod model;
mod network;
mod replay;
mod run;
mod training;

pub use episode::POINT;
pub use features::{Active, Features, Layout, STAGES, Symmetries, pack_planes, unary};
pub use learner::Learner;
pub use model::{Embedded, Evaluation, Evaluator, Model, with_learned_term};
pub use run::{Plan, Run, Status};
pub use training::Training;

#[cfg(test)]
mod tests;
