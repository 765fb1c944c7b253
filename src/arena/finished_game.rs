//! A finished game, as the results file keeps it.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, i32 as signed, u32 as unsigned};
use nom::combinator::opt;
use nom::number::complete::double;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use serde::{Deserialize, Serialize};

use super::openings::Opening;
use crate::game::{Outcome, Side};
use crate::record::pgn;

/// How a game came to its end.
pub struct Ending {
    pub result: Outcome,
    pub termination: Termination,
    pub reason: String,
    pub dead: Vec<String>,
    pub stderr: String,
}

impl Ending {
    pub fn new(result: Outcome, termination: Termination, reason: impl Into<String>) -> Self {
        Self {
            result,
            termination,
            reason: reason.into(),
            dead: Vec::new(),
            stderr: String::new(),
        }
    }
}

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
    /// The last lines that an engine at fault wrote there.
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

    /// What two copies of a game must share, whichever files they are from.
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

/// What an engine said about its move, and how long it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveInfo {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cp: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mate: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    pub ms: u64,
}

impl MoveInfo {
    /// What a record's comment holds of a note.
    pub fn from_comment(comment: &str) -> Self {
        let score = alt((
            preceded(tag("+M"), signed).map(|distance| (None, Some(distance))),
            preceded(tag("-M"), signed).map(|distance: i32| (None, distance.checked_neg())),
            double.map(|units: f64| (Some((units * 100.0).round() as i32), None)),
        ));
        let search = opt((score, delimited(char('/'), unsigned, char(' '))));
        let parsed: IResult<&str, _> = (search, terminated(double, char('s'))).parse(comment);
        let (search, seconds) = parsed.map(|(_, parts)| parts).unwrap_or_default();
        let (score, depth) = search.unzip();
        let (cp, mate) = score.unwrap_or_default();
        Self {
            cp,
            mate,
            depth,
            nodes: None,
            ms: (seconds * 1000.0).round() as u64,
        }
    }

    /// The score for the mover, with a mate beyond every estimate.
    pub fn score(self) -> Option<i64> {
        let mate = |distance| if distance > 0 { i64::MAX } else { -i64::MAX };
        self.mate.map(mate).or(self.cp.map(i64::from))
    }
}

/// The comment that chess tools expect: `+0.35/12 0.021s`.
impl fmt::Display for MoveInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = match (self.mate, self.cp) {
            (Some(distance @ 1..), _) => Some(format!("+M{distance}")),
            (Some(distance), _) => Some(format!("-M{}", distance.unsigned_abs())),
            (None, cp) => cp.map(|cp| format!("{:+.2}", f64::from(cp) / 100.0)),
        };
        if let Some(score) = score {
            write!(out, "{score}/{} ", self.depth.unwrap_or(0))?;
        }
        write!(out, "{:.3}s", self.ms as f64 / 1000.0)
    }
}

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
