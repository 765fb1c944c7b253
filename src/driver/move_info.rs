//! An engine's report on one move, and its form as a comment in a record.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, i32 as signed, u32 as unsigned};
use nom::combinator::opt;
use nom::number::complete::double;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use serde::{Deserialize, Serialize};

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
