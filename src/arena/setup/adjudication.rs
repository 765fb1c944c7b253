//! Ending a game before its rules do.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Ending;
use crate::driver::key_values::KeyValues;
use crate::driver::{MoveInfo, Termination};
use crate::game::{Outcome, Side};

const LARGEST: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjudication {
    max_plies: usize,
    resign: Option<Resign>,
    draw: Option<Draw>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Resign {
    movecount: usize,
    score: i64,
    twosided: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Draw {
    movenumber: usize,
    movecount: usize,
    score: i64,
}

/// Parses `movecount=` and `score=`.
fn streak(words: &KeyValues<'_>) -> Result<(usize, i64)> {
    let movecount = words.integer("movecount", 1..=LARGEST)?.unwrap_or(1);
    let score = words.integer("score", 0..=LARGEST)?;
    Ok((
        movecount as usize,
        score.context("score= is missing")? as i64,
    ))
}

impl Resign {
    fn new(words: &[String]) -> Result<Self> {
        let words = KeyValues::new(words, &["movecount", "score", "twosided"])?;
        let (movecount, score) = streak(&words)?;
        Ok(Self {
            movecount,
            score,
            twosided: words.flag("twosided")?,
        })
    }

    fn applies(self, notes: &[MoveInfo]) -> bool {
        holds(notes, 0, self.movecount, |score| score <= -self.score)
            && (!self.twosided || holds(notes, 1, self.movecount, |score| score >= self.score))
    }
}

impl Draw {
    fn new(words: &[String]) -> Result<Self> {
        let words = KeyValues::new(words, &["movenumber", "movecount", "score"])?;
        let (movecount, score) = streak(&words)?;
        Ok(Self {
            movenumber: words.integer("movenumber", 0..=LARGEST)?.unwrap_or(0) as usize,
            movecount,
            score,
        })
    }

    fn applies(self, plies: usize, notes: &[MoveInfo]) -> bool {
        let level = |back| {
            holds(notes, back, self.movecount, |score| {
                score.abs() <= self.score
            })
        };
        plies / 2 >= self.movenumber && level(0) && level(1)
    }
}

/// Whether one side's last `count` scores all pass `test`. `back` is 0 for the last mover, else 1.
fn holds(notes: &[MoveInfo], back: usize, count: usize, test: impl Fn(i64) -> bool) -> bool {
    let recent = notes.iter().rev().skip(back).step_by(2).take(count);
    recent
        .filter(|note| note.score().is_some_and(&test))
        .count()
        == count
}

impl Adjudication {
    pub fn new(
        max_plies: usize,
        resign: Option<&[String]>,
        draw: Option<&[String]>,
    ) -> Result<Self> {
        Ok(Self {
            max_plies,
            resign: resign.map(Resign::new).transpose().context("--resign")?,
            draw: draw.map(Draw::new).transpose().context("--draw")?,
        })
    }

    /// The verdict on an unfinished game of `plies` moves, of which `notes` describe the last.
    pub fn judge(&self, plies: usize, notes: &[MoveInfo], to_move: Side) -> Option<Ending> {
        let (result, termination, reason) = if self.resign.is_some_and(|rule| rule.applies(notes)) {
            let reason = "the loser's score stayed below the limit".to_owned();
            (Outcome::Win(to_move), Termination::Adjudication, reason)
        } else if self.draw.is_some_and(|rule| rule.applies(plies, notes)) {
            let reason = "both scores stayed near zero".to_owned();
            (Outcome::Draw, Termination::Adjudication, reason)
        } else if plies >= self.max_plies {
            let reason = format!("no result after {plies} plies");
            (Outcome::Draw, Termination::PlyCap, reason)
        } else {
            return None;
        };
        Some(Ending::new(result, termination, reason))
    }
}
