//! The answer to a problem of life and death in Go.

use serde::Serialize;

/// What becomes of a group. The order is from the worst for its owner to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Kill,
    /// It dies if the attacker has the ko threats, and not if its owner has them.
    Ko,
    Seki,
    Live,
}

/// Points go by their names.
#[derive(Clone, Debug, Serialize)]
pub struct ProblemAnswer {
    /// The move for the side to move.
    pub best: String,
    /// What becomes of `group` after it.
    pub result: Fate,
    /// Whether `best` gets that result, and no move a better one, as long as `wall` lives.
    pub proven: bool,
    /// The stones of the chain that the problem is about.
    pub group: Vec<String>,
    /// `black` or `white`.
    pub owner: &'static str,
    /// The stones that a proof takes to be alive.
    pub wall: Vec<String>,
    /// The points on which the tree search played.
    pub region: Vec<String>,
    /// The expected moves, from `best` on.
    pub variation: Vec<String>,
    /// The visits of the tree search.
    pub nodes: u64,
    /// The steps of the search for a proof.
    pub proof_nodes: u64,
}
