//! PGN-style records of any game: PGN's tags and move text, with the game spec in a `Game` tag.

mod read;

use anyhow::{Context, Result};

use crate::engine::Engine;
use crate::game::{Outcome, Side, Spec};

pub use read::read;
#[cfg(feature = "gui")]
pub(super) use read::read_trees;

const VERSION_TAG: &str = "RecordVersion";
const VERSION: &str = "1";
const LINE_WIDTH: usize = 80;
const RESULTS: [(&str, Option<Outcome>); 4] = [
    ("1-0", Some(Outcome::Win(Side::First))),
    ("0-1", Some(Outcome::Win(Side::Second))),
    ("1/2-1/2", Some(Outcome::Draw)),
    ("*", None),
];

pub fn result_text(result: Option<Outcome>) -> &'static str {
    let found = RESULTS.iter().find(|(_, known)| *known == result);
    found.map_or("*", |(text, _)| text)
}

/// Whether the file that begins with these lines, none of them blank, holds records. A few may be
/// a title.
pub fn is_in(lines: impl Iterator<Item = impl AsRef<str>>) -> bool {
    lines
        .take(10)
        .any(|line| line.as_ref().starts_with(['[', ';', '%']))
}

pub fn result_named(text: &str) -> Option<Outcome> {
    RESULTS.iter().find(|(known, _)| *known == text)?.1
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub tags: Vec<(String, String)>,
    pub moves: Vec<RecordedMove>,
    pub result: Option<Outcome>,
    /// Where it begins in its file, if it was read from one.
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedMove {
    pub name: String,
    pub comment: String,
    line: usize,
}

impl RecordedMove {
    pub fn new(name: String, comment: String) -> Self {
        Self {
            name,
            comment,
            line: 0,
        }
    }
}

fn string(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}

/// Users name the points of their own boards, so a name that could pass for syntax is quoted.
fn move_text(name: &str) -> String {
    let is_plain = name
        .chars()
        .all(|letter| letter.is_alphanumeric() || "@_".contains(letter));
    if is_plain {
        name.to_owned()
    } else {
        string(name)
    }
}

impl Record {
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = (self.tags.iter()).find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// The game that the record names, if it does.
    pub fn game(&self) -> Result<Option<Spec>> {
        let spec = self.tag("Game").map(Spec::from_record).transpose();
        spec.with_context(|| format!("the record at line {}", self.line))
    }

    /// Sets up the record's start in `engine`, and plays its moves.
    pub fn replay(&self, engine: &mut dyn Engine) -> Result<()> {
        let names: Vec<&str> = self.moves.iter().map(|mv| &*mv.name).collect();
        let mut play =
            |count: usize| engine.set_position(self.tag("FEN"), &names[..count].join(" "));
        play(names.len()).with_context(|| {
            let sound =
                Vec::from_iter(0..=names.len()).partition_point(|&count| play(count).is_ok());
            let culprit = sound.checked_sub(1).and_then(|index| self.moves.get(index));
            format!("line {}", culprit.map_or(self.line, |mv| mv.line))
        })
    }

    /// The record and a blank line after it. `starter` makes the first of its moves.
    pub fn text(&self, starter: Side) -> String {
        let items = self.moves.iter().enumerate();
        self.text_around(
            items.map(|(index, mv)| {
                item(starter.index() + index, index == 0, &mv.name, &mv.comment)
            }),
        )
    }

    /// The same with `items` for the moves.
    pub(super) fn text_around(&self, items: impl Iterator<Item = String>) -> String {
        let tags = self.tags.iter().map(|(name, value)| (&**name, &**value));
        let mut text: String = (tags.chain([(VERSION_TAG, VERSION)]))
            .map(|(name, value)| format!("[{name} {}]\n", string(value)))
            .collect();
        let mut width = LINE_WIDTH;
        for item in items.chain([result_text(self.result).to_owned()]) {
            let fits = width + 1 + item.len() <= LINE_WIDTH;
            width = item.len() + if fits { width + 1 } else { 0 };
            text.extend([if fits { " " } else { "\n" }, &item]);
        }
        text + "\n\n"
    }
}

pub(super) fn comment_text(comment: &str) -> Option<String> {
    let ends_comment = |letter: char| letter == '}' || letter.is_control();
    (!comment.is_empty()).then(|| format!("{{{}}}", comment.replace(ends_comment, " ")))
}

/// A move with its number and comment. `ply` is even for the first player, from 0.
pub(super) fn item(ply: usize, opens_line: bool, name: &str, comment: &str) -> String {
    let number = match ply % 2 {
        0 => Some(format!("{}.", ply / 2 + 1)),
        _ => opens_line.then(|| format!("{}...", ply / 2 + 1)),
    };
    let words = [number, Some(move_text(name)), comment_text(comment)];
    Vec::from_iter(words.into_iter().flatten()).join(" ")
}
