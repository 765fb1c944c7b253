//! The `key=value` words that follow a flag.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use crate::game::Kind;
use crate::io::input::quoted;

pub struct KeyValues<'a>(Vec<(&'a str, &'a str)>);

impl<'a> KeyValues<'a> {
    /// Refuses any key but the `known`, of which one that ends in a dot is a prefix.
    pub fn new(words: &'a [String], known: &[&str]) -> Result<Self> {
        let mut pairs: Vec<(&str, &str)> = Vec::new();
        for word in words {
            // A line break would start a command of its own in an engine's input.
            ensure!(
                !word.contains(char::is_control),
                "{} holds a control character",
                quoted(word)
            );
            let (key, value) = word
                .split_once('=')
                .with_context(|| format!("expected key=value, not {}", quoted(word)))?;
            let fits = |name: &&str| match key.strip_prefix(*name) {
                Some(rest) => rest.is_empty() != name.ends_with('.'),
                None => false,
            };
            ensure!(
                known.iter().any(fits),
                "unknown key {}; expected one of {}",
                quoted(key),
                known.join(", ")
            );
            ensure!(
                pairs.iter().all(|(other, _)| *other != key),
                "{} is given twice",
                quoted(key)
            );
            pairs.push((key, value));
        }
        Ok(Self(pairs))
    }

    /// The same words, with `key=` before any that has no key.
    pub fn keyed(words: &[String], key: &str) -> Vec<String> {
        let keyed = |word: &String| match word.contains('=') {
            true => word.clone(),
            false => format!("{key}={word}"),
        };
        words.iter().map(keyed).collect()
    }

    /// Adds those of the `defaults` that are `wanted` and not given here.
    pub fn inherit(&mut self, defaults: &Self, wanted: impl Fn(&str) -> bool) {
        let lacking = |(key, _): &(&str, &str)| wanted(key) && self.text(key).is_none();
        let inherited: Vec<_> = defaults.0.iter().copied().filter(lacking).collect();
        self.0.splice(..0, inherited);
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().copied()
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        let (_, value) = self.pairs().find(|(known, _)| *known == key)?;
        Some(value)
    }

    fn checked<T: FromStr>(&self, key: &str, kind: Kind) -> Result<Option<T>> {
        let Some(value) = self.text(key) else {
            return Ok(None);
        };
        kind.check(key, value)?;
        Ok(value.to_ascii_lowercase().parse().ok())
    }

    pub fn integer(&self, key: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        self.checked(key, Kind::Integer(*range.start(), *range.end()))
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.checked(key, Kind::Number(*range.start(), *range.end()))
    }

    /// The choice, in lower case.
    pub fn choice(&self, key: &str, choices: &'static [&'static str]) -> Result<Option<String>> {
        self.checked(key, Kind::Choice(choices))
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.checked(key, Kind::Flag)?.unwrap_or_default())
    }
}

/// The path in `PATH`, or in `file=PATH` as fastchess spells it.
pub fn file_word(word: &str) -> Result<PathBuf> {
    match word.strip_prefix("file=").unwrap_or(word) {
        "" | "-" => bail!("expected the path of a file"),
        path => Ok(path.into()),
    }
}
