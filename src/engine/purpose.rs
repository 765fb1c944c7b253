//! What the moves of a race to a goal are good for. People walk forward in a race, however badly
//! they play and even when they have lost, so weak levels and lost positions go by this.

use crate::game::Move;

/// What a move in a race is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A step that ends nearer to the goal.
    Advance,
    /// Any other step.
    Dither,
    /// An obstacle that lengthens the rival's way.
    Delay,
    /// One on or at the rival's way that does not lengthen it.
    Obstruct,
    /// One where the rival has no reason ever to go.
    Waste,
    /// Any other obstacle.
    Prepare,
}

/// The moves to choose among, each with its purpose. Empty in a game that is no race.
#[derive(Default)]
pub struct Purposes(pub Vec<(Move, Purpose)>);

impl Purposes {
    pub fn moves(&self, wanted: &[Purpose]) -> Vec<Move> {
        let fitting = (self.0.iter()).filter(|(_, purpose)| wanted.contains(purpose));
        fitting.map(|&(mv, _)| mv).collect()
    }

    /// Whether `mv` has one of these purposes, although there is a step forward.
    pub fn is_aimless(&self, mv: Move, aimless: &[Purpose]) -> bool {
        self.moves(aimless).contains(&mv) && !self.moves(&[Purpose::Advance]).is_empty()
    }

    /// The moves that a strong player thinks of, or none if all are alike.
    pub fn plausible(&self) -> Vec<Move> {
        let useful = self
            .0
            .iter()
            .filter(|(_, purpose)| *purpose != Purpose::Waste);
        useful.map(|&(mv, _)| mv).collect()
    }

    /// The moves that a beginner thinks of, or none if all are alike.
    pub fn obvious(&self) -> Vec<Move> {
        let step = match self.moves(&[Purpose::Advance]).is_empty() {
            true => Purpose::Dither,
            false => Purpose::Advance,
        };
        self.moves(&[step, Purpose::Delay, Purpose::Obstruct])
    }
}
