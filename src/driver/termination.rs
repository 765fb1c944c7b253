//! The reasons for which a game between engines ends.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Termination {
    #[serde(rename = "normal")]
    Normal,
    #[serde(rename = "dead stones")]
    DeadStones,
    #[serde(rename = "dispute")]
    Dispute,
    #[serde(rename = "resignation")]
    Resignation,
    #[serde(rename = "adjudication")]
    Adjudication,
    #[serde(rename = "ply cap")]
    PlyCap,
    #[serde(rename = "illegal move")]
    IllegalMove,
    #[serde(rename = "time forfeit")]
    TimeForfeit,
    #[serde(rename = "crash")]
    Crash,
    #[serde(rename = "hang")]
    Hang,
    #[serde(rename = "flood")]
    Flood,
    #[serde(rename = "refusal")]
    Refusal,
}

impl Termination {
    pub const ALL: [Self; 12] = [
        Self::Normal,
        Self::DeadStones,
        Self::Dispute,
        Self::Resignation,
        Self::Adjudication,
        Self::PlyCap,
        Self::IllegalMove,
        Self::TimeForfeit,
        Self::Crash,
        Self::Hang,
        Self::Flood,
        Self::Refusal,
    ];

    /// Whether stopping or suspending the runner can look like this.
    pub fn may_follow_a_signal(self) -> bool {
        matches!(self, Self::Crash | Self::Hang | Self::TimeForfeit)
    }

    /// Whether it stands even if the engines were cut off before they had answered.
    pub fn is_certain(self) -> bool {
        !self.is_fault() && !matches!(self, Self::DeadStones | Self::Dispute)
    }

    /// Whether the loser misbehaved.
    pub fn is_fault(self) -> bool {
        self >= Self::IllegalMove
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}
