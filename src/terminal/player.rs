//! Who plays a side.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

use crate::engine::{Options, Strategy};
use crate::io::input::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Human,
    /// A strategy and its skill level.
    Engine(Strategy, u32),
}

impl Player {
    pub fn names() -> impl Iterator<Item = &'static str> {
        ["human"].into_iter().chain(Strategy::NAMES)
    }
}

impl FromStr for Player {
    type Err = Error;

    /// `human`, `mcts` or `auto:5`.
    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("human") {
            return Ok(Self::Human);
        }
        let top = Options::default().skill;
        let (name, level) = text.split_once(':').unzip();
        let strategy = Strategy::named(name.unwrap_or(text)).with_context(|| {
            let names = Vec::from_iter(Self::names()).join(", ");
            format!("unknown player {}; expected one of {names}", quoted(text))
        })?;
        let level = level.map_or(Some(top), |level| level.parse().ok());
        let level = level
            .filter(|&level| level <= top)
            .with_context(|| format!("the level in {} is not from 0 to {top}", quoted(text)))?;
        Ok(Self::Engine(strategy, level))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self::Engine(strategy, level) = self else {
            return out.write_str("human");
        };
        out.write_str(Strategy::NAMES[strategy as usize])?;
        if level < Options::default().skill {
            write!(out, ":{level}")?;
        }
        Ok(())
    }
}
