//! What a game provides for the graph network to be trained on it.

use super::signals::Observation;
use super::topology::Topology;
use crate::learn::data::{Labels, Start};

/// A start position. Its moves are numbered as in `Outputs::logit`.
pub trait GraphGame: Start {
    /// The game's name in the heading of its files. It has no rules, as a network fits every board.
    fn name(&self) -> &'static str;

    fn topology(&self) -> &Topology;

    /// The network's inputs after the moves of these `plies`.
    fn observe_after(&self, plies: &[(u16, Labels<u16>)]) -> Observation;
}
