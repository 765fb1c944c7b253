//! The game spec, `name:key=value,key=value`, as text. `Settings` gives it meaning.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::{char, space0};
use nom::combinator::{opt, rest};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::io::input::{self, quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    name: String,
    pairs: Vec<(String, String)>,
}

impl Spec {
    /// A game with no parameters given.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.trim().to_lowercase(),
            pairs: Vec::new(),
        }
    }

    /// A spec from a record, which must not make its reader open a file.
    pub fn from_record(text: &str) -> Result<Self> {
        let spec: Self = text.parse()?;
        ensure!(
            spec.get("file").is_none(),
            "a record's game takes data=, not file="
        );
        Ok(spec)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.pairs.iter().map(|(key, _)| key.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let pair = self.pairs.iter().find(|(known, _)| known == key)?;
        Some(&pair.1)
    }

    /// The same spec with one key set.
    pub fn with(&self, key: &str, value: &str) -> Self {
        let mut spec = self.without(key);
        spec.pairs.push((key.to_owned(), value.to_owned()));
        spec.pairs
            .sort_by_cached_key(|(key, _)| i32::from(key == "file"));
        spec
    }

    pub fn without(&self, key: &str) -> Self {
        let mut spec = self.clone();
        spec.pairs.retain(|(known, _)| known != key);
        spec
    }

    /// The text behind `file=` or `data=`.
    pub fn file_text(&self) -> Result<Option<String>> {
        if let Some(path) = self.get("file") {
            ensure!(self.get("data").is_none(), "give file= or data=, not both");
            ensure!(!matches!(path, "" | "-"), "file= needs the path of a file");
            return input::read_text(Some(Path::new(path))).map(Some);
        }
        let Some(data) = self.get("data") else {
            return Ok(None);
        };
        let bytes = URL_SAFE_NO_PAD.decode(data.trim_end_matches('='));
        input::text_of(bytes.context("data= is not base64url")?).map(Some)
    }

    /// The same spec with a file of these bytes inside it.
    pub fn with_data(&self, bytes: &[u8]) -> Self {
        self.without("file")
            .with("data", &URL_SAFE_NO_PAD.encode(bytes))
    }

    /// The same game with `data=` for `file=`, as records and other machines need it.
    pub fn self_contained(&self) -> Result<Self> {
        Ok(match self.file_text()? {
            Some(text) => self.with_data(text.as_bytes()),
            None => self.clone(),
        })
    }
}

fn name(input: &str) -> IResult<&str, &str> {
    terminated(take_till(|letter| letter == ':'), opt(char(':'))).parse(input)
}

fn pair(input: &str) -> IResult<&str, (String, String)> {
    let (input, key) = terminated(
        preceded(space0, take_till1(|letter| "=,".contains(letter))),
        char('='),
    )
    .parse(input)?;
    let key = key.trim().to_lowercase();
    let (input, value) = if key == "file" {
        rest(input)?
    } else {
        terminated(take_till(|letter| letter == ','), opt(char(','))).parse(input)?
    };
    Ok((input, (key, value.trim().to_owned())))
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed =
            |at: &str| anyhow!("expected key=value in the game spec, not {}", quoted(at));
        let (mut remaining, name) = name(text.trim()).map_err(|_| malformed(text))?;
        let mut spec = Self::named(name);
        while !remaining.is_empty() {
            let (after, (key, value)) = pair(remaining).map_err(|_| malformed(remaining))?;
            ensure!(!key.is_empty(), malformed(remaining));
            ensure!(
                spec.get(&key).is_none(),
                "{} is given twice in the game spec",
                quoted(&key)
            );
            ensure!(
                spec.pairs.len() < 64,
                "the game spec has more keys than any game"
            );
            spec.pairs.push((key, value));
            remaining = after;
        }
        Ok(spec)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        for (index, (key, value)) in self.pairs.iter().enumerate() {
            write!(out, "{}{key}={value}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_spaces_do_not_matter_and_a_path_takes_the_rest() {
        let spec: Spec = " Go : Size = 9 , FILE=My maps/a,b=c.txt".parse().unwrap();
        assert_eq!(spec.to_string(), "go:size=9,file=My maps/a,b=c.txt");
        assert_eq!(
            spec.with("size", "5").to_string(),
            "go:size=5,file=My maps/a,b=c.txt"
        );
    }

    #[test]
    fn malformed_specs_name_the_token() {
        for (text, token) in [
            ("go:size", "'size'"),
            ("go:a=1,A=2", "'a'"),
            ("go:a=1,,", "','"),
        ] {
            let error = text.parse::<Spec>().unwrap_err().to_string();
            assert!(error.contains(token), "{error}");
        }
    }

    #[test]
    fn data_carries_the_text_of_a_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "a b\r\nb c").unwrap();
        let spec: Spec = format!("go:file={}", file.path().display())
            .parse()
            .unwrap();
        let contained = spec.self_contained().unwrap();
        assert_eq!(contained.get("file"), None);
        assert_eq!(contained.file_text().unwrap().unwrap(), "a b\nb c");
    }
}
