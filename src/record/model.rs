//! A game tree together with the rules that it is played by.

use super::pgn::Colours;
use super::sgf::Points;
use super::{Format, GameTree};
use crate::game::{Side, Spec};

/// One change of the position, with points and passes named as the game names them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Stones(Vec<(String, Option<Side>)>),
    Turn(Side),
    Move(Side, String),
    /// A move of the side whose turn it is, after a forced pass if that is left out.
    Next(String),
}

#[derive(Clone)]
pub struct Record {
    pub tree: GameTree,
    pub format: Format,
    /// In SGF it has no `handicap`, as the tree sets up the stones.
    pub spec: Spec,
    /// How many of Black's stones are a handicap.
    pub handicap: u16,
    /// What a reader should know about how the record was understood.
    pub notes: Vec<String>,
    pub(super) points: Points,
    /// Steps that place the handicap stones, if the record gives only their number.
    pub(super) unplaced: Vec<Step>,
    pub(super) colours: Colours,
    /// Who makes the first move of PGN-style text.
    pub(super) starter: Side,
}

impl Record {
    pub(super) fn new(tree: GameTree, format: Format, spec: Spec) -> Self {
        Self {
            tree,
            format,
            spec,
            handicap: 0,
            notes: Vec::new(),
            points: Points::Named,
            unplaced: Vec::new(),
            colours: Colours::default(),
            starter: Side::First,
        }
    }
}
