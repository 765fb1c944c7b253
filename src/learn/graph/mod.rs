//! A graph neural network for games that are played on the points of a graph, and its trainer.
//!
//! It passes messages (Gilmer and others, 2017) in residual blocks, with the global pooling and the
//! ownership and score heads of KataGo (Wu, 2019). A block applies one filter to each of a point's
//! views and adds them up, as a group convolution does (Cohen and Welling, 2016). It knows no
//! directions and no coordinates, so one set of weights fits every graph and has all of its symmetries.

mod backprop;
mod benchmark;
mod game;
mod inference;
mod loss;
mod matrix;
mod model;
mod muon;
mod signals;
mod topology;
mod weights;

#[cfg(test)]
mod tests;

pub use benchmark::measure;
pub use game::GraphGame;
pub use inference::{Network, Scratch};
pub use model::GraphModel;
#[cfg(test)]
pub use signals::EMBEDDINGS;
pub use signals::Observation;
pub use topology::Topology;
pub use weights::{Shape, Weights};
