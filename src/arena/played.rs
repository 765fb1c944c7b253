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

use crate::game::{Outcome, Side};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Played {
    pub number: u64,
    pub round: u64,
    pub first: String,
    pub second: String,
    #[serde(with = "result")]
    pub result: Outcome,
    pub termination: Termination,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    /// How many of the moves the opening gave.
    pub opening: usize,
    pub moves: Vec<String>,
    /// One for each move after the opening.
    pub notes: Vec<Note>,
}

impl Played {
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
pub struct Note {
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

impl Note {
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
impl fmt::Display for Note {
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
