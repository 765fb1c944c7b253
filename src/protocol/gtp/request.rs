//! One line of input: an id, a command and its arguments.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use nom::bytes::complete::take_till;
use nom::character::complete::{digit0, space0};
use nom::{IResult, Parser};

use super::colour_named;
use crate::game::Side;
use crate::io::input::quoted;

/// Longer than any game, and short enough that sums of it cannot overflow.
const MAX_SECONDS: f64 = 1e9;

pub struct Request<'a> {
    /// Empty if there is none.
    pub id: &'a str,
    /// In lower case.
    pub name: String,
    /// The arguments that have not been taken yet.
    pub rest: &'a str,
}

/// A line without its comment and control characters.
pub fn cleaned(line: &str) -> String {
    let line = line
        .split('#')
        .next()
        .unwrap_or_default()
        .replace('\t', " ");
    line.replace(char::is_control, "").trim().to_owned()
}

fn word(input: &str) -> IResult<&str, &str> {
    (take_till(|letter| letter == ' '), space0)
        .map(|(word, _)| word)
        .parse(input)
}

impl<'a> Request<'a> {
    pub fn parse(line: &'a str) -> Self {
        let (rest, (id, _, name)) = (digit0, space0, word).parse(line).unwrap_or_default();
        let name = name.to_ascii_lowercase();
        Self { id, name, rest }
    }

    pub fn next_word(&mut self) -> Option<&'a str> {
        let (rest, word) = word(self.rest).ok()?;
        self.rest = rest;
        Some(word).filter(|word| !word.is_empty())
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        self.next_word()
            .with_context(|| format!("syntax error: expected {what}"))
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let word = self.word("a number")?;
        let number = word.parse().ok();
        number.with_context(|| format!("syntax error: expected a number, not {}", quoted(word)))
    }

    /// Controllers do send fractions, and negative times once a flag has fallen.
    pub fn seconds(&mut self) -> Result<Duration> {
        let seconds = self.number::<f64>()?.clamp(0.0, MAX_SECONDS);
        Duration::try_from_secs_f64(seconds).context("syntax error: expected a time")
    }

    /// A time, or a negative number for none.
    pub fn optional_seconds(&mut self) -> Result<Option<Duration>> {
        let is_negative = self.rest.starts_with('-');
        Ok(Some(self.seconds()?).filter(|_| !is_negative))
    }

    pub fn colour(&mut self) -> Result<Side> {
        colour_named(self.word("a colour")?).context("syntax error")
    }
}
