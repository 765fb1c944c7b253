//! The syntax of KataGo's config files, and of its flag `-override-config`.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while1};
use nom::character::complete::{anychar, char, none_of, one_of, space0};
use nom::combinator::{all_consuming, not, opt, rest};
use nom::multi::{many0, many1};
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use crate::io::input::{quoted, read_text};

/// Of one config with all that it includes. A file that includes itself reaches this.
const MOST_FILES: usize = 32;

/// A key and its value.
pub type Setting = (String, String);

#[derive(Debug, PartialEq)]
pub enum Entry {
    Set(Setting),
    Include(String),
}

fn value(input: &str) -> IResult<&str, String> {
    let letter = alt((preceded(char('\\'), anychar), none_of("\"")));
    let in_quotes = delimited(char('"'), many0(letter), char('"')).map(String::from_iter);
    let bare = preceded(not(char('"')), take_till(|letter| letter == '#'));
    alt((in_quotes, bare.map(|text: &str| text.trim().to_owned()))).parse(input)
}

fn entry(line: &str) -> IResult<&str, Option<Entry>> {
    let key = take_while1(|letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    let setting = separated_pair(key.map(str::to_owned), (space0, char('='), space0), value);
    let path = take_till(|letter| letter == '#');
    let include = preceded((tag("@include"), many1(one_of(" \t="))), path)
        .map(|path: &str| Entry::Include(path.trim().trim_matches(['"', '\'']).to_owned()));
    let comment = (space0, opt((char('#'), rest)));
    all_consuming(terminated(
        opt(alt((include, setting.map(Entry::Set)))),
        comment,
    ))
    .parse(line)
}

/// The entries of one file, in order.
pub fn parse(text: &str) -> Result<Vec<Entry>> {
    let mut keys = HashSet::new();
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let (_, entry) = entry(line.trim()).ok().with_context(|| {
            format!(
                "line {number}: expected KEY = VALUE or @include FILE, not {}",
                quoted(line)
            )
        })?;
        if let Some(Entry::Set((key, _))) = &entry {
            ensure!(
                keys.insert(key.clone()),
                "line {number}: {} is set twice",
                quoted(key)
            );
        }
        entries.extend(entry);
    }
    Ok(entries)
}

/// The settings of a file and of those that it includes, in order.
pub fn read(path: &Path) -> Result<Vec<Setting>> {
    // Standard input carries the protocol.
    ensure!(path != "-", "a config must be a file");
    let entries_of = |path: &Path| {
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new(".")).to_owned();
        let entries = read_text(Some(path)).and_then(|text| parse(&text));
        let entries = entries.with_context(|| path.display().to_string())?;
        anyhow::Ok(
            entries
                .into_iter()
                .rev()
                .map(move |entry| (folder.clone(), entry)),
        )
    };
    let mut unread = Vec::from_iter(entries_of(path)?);
    let mut settings = Vec::new();
    let mut files = 1;
    while let Some((folder, entry)) = unread.pop() {
        match entry {
            Entry::Set(setting) => settings.push(setting),
            Entry::Include(name) => {
                files += 1;
                ensure!(
                    files <= MOST_FILES,
                    "{} includes itself, or more than {MOST_FILES} files",
                    path.display()
                );
                unread.extend(entries_of(&folder.join(name))?);
            }
        }
    }
    Ok(settings)
}

/// Reads `KEY=VALUE,KEY=VALUE`.
pub fn overrides(list: &str) -> Result<Vec<Setting>> {
    let setting = |item: &str| {
        let (key, value) = (item.split_once('='))
            .with_context(|| format!("expected KEY=VALUE, not {}", quoted(item)))?;
        Ok((key.trim().to_owned(), value.trim().to_owned()))
    };
    let items = list.split(',').filter(|item| !item.trim().is_empty());
    items.map(setting).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_end_at_a_comment_unless_they_are_in_quotes() {
        let set = |key: &str, value: &str| Entry::Set((key.to_owned(), value.to_owned()));
        let text = "# note\n a=1 # two\nb = \"x # \\\"y\" # z\n\n@include 'my file' # more";
        let expected = [
            set("a", "1"),
            set("b", "x # \"y"),
            Entry::Include("my file".to_owned()),
        ];
        assert_eq!(parse(text).unwrap(), expected);
        for bad in [
            "a",
            "a b = 1",
            "a = \"open",
            "a = \"x\" y",
            "@import x",
            "a=1\na=2",
        ] {
            assert!(parse(bad).is_err(), "{bad}");
        }
    }
}
