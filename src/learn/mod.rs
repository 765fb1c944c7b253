//! Learned evaluations, their data and their training. Nothing here knows any particular game.

pub mod data;
pub mod graph;
pub mod katago;
mod learner;
pub mod nnue;
pub mod training;

pub use learner::{Encoder, Evaluation, Learned, Learner, SelfPlay, TeacherProtocol};
pub use nnue::{
    Active, Embedded, Evaluator, FeatureSet, FeatureSetV1, Features, Margins, MoveRows, Nnue,
    SearchError, Symmetries, pack_planes, unary, with_learned_term,
};
