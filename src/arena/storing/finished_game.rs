//! A finished game, as the results file keeps it.

use serde::{Deserialize, Serialize};

use crate::arena::setup::Opening;
use crate::driver::{MoveInfo, Termination};
use crate::game::{Outcome, Side};
use crate::record::pgn;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FinishedGame {
    pub number: u64,
    pub round: u64,
    pub first: String,
    pub second: String,
    #[serde(with = "result")]
    pub result: Outcome,
    pub termination: Termination,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The last lines on stderr of the engine at fault.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// A stone of each chain that was counted as dead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dead: Vec<String>,
    /// The day on which it ended, in UTC and as PGN writes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    /// How many of the moves the opening gave.
    pub opening: usize,
    pub moves: Vec<String>,
    /// One for each move after the opening.
    pub notes: Vec<MoveInfo>,
}

impl FinishedGame {
    pub fn opening(&self) -> Opening {
        Opening {
            fen: self.fen.clone(),
            moves: self.moves[..self.opening].to_vec(),
        }
    }

    pub fn is_by(&self, engine: &str) -> bool {
        self.first == engine || self.second == engine
    }

    /// The moves and the result, which two copies of a game must share.
    pub fn course(&self) -> (&[String], &'static str) {
        (&self.moves, pgn::result_text(Some(self.result)))
    }

    pub fn summary(&self) -> String {
        let number = self.number;
        let result = pgn::result_text(Some(self.result));
        let line = format!("game {number}: {} vs {} {result}", self.first, self.second);
        match self.termination {
            Termination::Normal => line,
            termination => format!("{line} ({termination}: {})", self.reason),
        }
    }

    pub fn loser(&self) -> Option<&str> {
        match self.result {
            Outcome::Win(Side::First) => Some(&self.second),
            Outcome::Win(Side::Second) => Some(&self.first),
            Outcome::Draw => None,
        }
    }
}

mod result {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::game::Outcome;
    use crate::record::pgn;

    pub fn serialize<S: Serializer>(outcome: &Outcome, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(pgn::result_text(Some(*outcome)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Outcome, D::Error> {
        pgn::result_named(&String::deserialize(input)?)
            .ok_or_else(|| D::Error::custom("expected the result 1-0, 0-1 or 1/2-1/2"))
    }
}
