//! The evaluation for alpha-beta: pattern tables, and in some games a small network that is updated
//! incrementally (NNUE; Nasu, 2018). Both use the activation SCReLU, a clipped ReLU squared.

mod cache;
mod feature_set;
mod features;
mod fitter;
mod game;
mod margins;
mod model;
mod network;
mod samples;
mod tables;
mod upgrade;
mod version_one;
mod weights;

#[cfg(test)]
mod tests;

pub use feature_set::{
    Active, FeatureSet, FeatureSetV1, MoveRows, POINT, Symmetries, pack_planes, unary,
};
pub use features::Features;
pub use game::NnueGame;
pub use margins::{Margins, SearchError};
pub use model::NnueModel;
pub use network::{BLOCK, MOST_CHANNELS};
pub use weights::{Embedded, Evaluator, Nnue, with_learned_term};
