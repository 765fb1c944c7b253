//! The maze formats, told apart by their first line. Errors count lines and columns from 1.

mod micromouse;
mod moving_ai;
mod picture;

use std::borrow::Cow;
use std::fmt::Display;

use anyhow::{Error, Result, anyhow, bail};
use nom::Offset;

use super::grid::Maze;
use crate::io::input::{items, quoted, without_comment};
pub use moving_ai::Problem;

const BUILT_IN: &str = include_str!("../lab.txt");

/// A maze that was copied from a web page or a word processor has non-breaking spaces and the like.
fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    let is_fancy_space =
        |letter: char| letter.is_whitespace() && !letter.is_ascii() && !letter.is_control();
    match text.is_ascii() {
        true => text.into(),
        false => text.replace(is_fancy_space, " ").into(),
    }
}

impl Maze {
    pub fn built_in() -> Self {
        Self::read(BUILT_IN).expect("the built-in maze is well formed")
    }

    pub fn read(text: &str) -> Result<Self> {
        let text = &*with_plain_spaces(text);
        let lines = Line::all(text).skip_while(|line| line.text.is_empty());
        // Only in a picture is a # a wall, so the other formats may have comments.
        let uncommented = Line::all(text).filter_map(Line::uncommented);
        let Some(first) = (uncommented.clone().find(|line| !line.is_blank()))
            .filter(|first| {
                lines
                    .clone()
                    .take_while(|line| line.number < first.number)
                    .all(|line| line.is_blank() || !picture::is_row(line.text))
            })
            .or_else(|| lines.clone().find(|line| !line.is_blank()))
        else {
            bail!("there is no maze: the text is empty");
        };
        let mut words = items(first.text);
        let word = words.next().unwrap_or_default();
        let filled = uncommented.skip_while(Line::is_blank);
        if word.eq_ignore_ascii_case("type") {
            moving_ai::map(filled)
        } else if word.eq_ignore_ascii_case("version") {
            bail!("this is a scenario file, not a maze; run it with anyply maze scen")
        } else if word.starts_with(micromouse::is_post) {
            micromouse::drawing(filled)
        } else if !word.starts_with(|letter: char| letter.is_ascii_digit()) {
            picture::plain(lines)
        } else if words.next().is_some() {
            micromouse::numbers(filled)
        } else {
            picture::with_header(lines.skip_while(move |line| line.number < first.number))
        }
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

/// Lines that can be iterated twice: once to measure the maze, and once to fill it in.
trait Lines<'a>: Iterator<Item = Line<'a>> + Clone {}
impl<'a, T: Iterator<Item = Line<'a>> + Clone> Lines<'a> for T {}

impl<'a> Line<'a> {
    fn all(text: &'a str) -> impl Lines<'a> {
        (1..)
            .zip(text.lines())
            .map(|(number, text)| Line { number, text })
    }

    /// Nothing if the line is all comment.
    fn uncommented(self) -> Option<Self> {
        if !self.text.contains('#') {
            return Some(self);
        }
        let text = without_comment(self.text);
        (!text.is_empty()).then_some(Self { text, ..self })
    }

    fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// An error at the byte `offset`.
    fn fault(self, offset: usize, message: impl Display) -> Error {
        let before = self.text.char_indices().take_while(|(at, _)| *at < offset);
        let column = before.count() + 1;
        anyhow!("line {}, column {column}: {message}", self.number)
    }

    /// An error at `part`, a slice of this line.
    fn fault_in(self, part: &str, message: impl Display) -> Error {
        self.fault(self.text.offset(part), message)
    }

    fn stray(self, offset: usize, expected: &str) -> Error {
        let offset = self.text.floor_char_boundary(offset);
        let found = match self.text[offset..].chars().next() {
            Some(letter) if letter.is_ascii() => {
                format!("character {}", quoted(&letter.to_string()))
            }
            Some(letter) => format!("character {letter:?} (U+{:04X})", u32::from(letter)),
            None => "end of the line".to_owned(),
        };
        self.fault(offset, format!("stray {found}; expected {expected}"))
    }

    /// The whole number that `word`, a slice of this line, must be.
    fn number_in(self, word: &str, meaning: &str) -> Result<usize> {
        let parsed: nom::IResult<&str, usize> = nom::character::complete::usize(word);
        match parsed {
            Ok(("", number)) => Ok(number),
            _ => Err(self.fault_in(word, format!("expected {meaning}, not {}", quoted(word)))),
        }
    }
}

/// A number in a header, with its location for error messages.
struct Stated<'a> {
    value: usize,
    line: Line<'a>,
    word: &'a str,
}

impl<'a> Stated<'a> {
    fn new(line: Line<'a>, word: &'a str, meaning: &str) -> Result<Self> {
        let value = line.number_in(word, meaning)?;
        Ok(Self { value, line, word })
    }

    fn fault(&self, message: impl Display) -> Error {
        self.line.fault_in(self.word, message)
    }

    fn agrees(&self, name: &str, found: usize) -> Result<()> {
        if self.value != found {
            let stated = self.value;
            return Err(self.fault(format!(
                "the header gives the {name} as {stated}, but in the picture it is {found}"
            )));
        }
        Ok(())
    }
}

/// What the characters of a picture mean, as a table: a branch for each would be mispredicted.
struct Legend([Option<bool>; 256]);

impl Legend {
    fn new(walls: &[u8], open: &[u8]) -> Self {
        let mut meanings = [None; 256];
        for (letters, is_wall) in [(walls, true), (open, false)] {
            for letter in letters {
                meanings[usize::from(letter.to_ascii_lowercase())] = Some(is_wall);
                meanings[usize::from(letter.to_ascii_uppercase())] = Some(is_wall);
            }
        }
        Self(meanings)
    }

    /// Fills in a row of `walls`. Any other character is open, and goes to `other` with its offset.
    fn fill(
        &self,
        walls: &mut [bool],
        text: &str,
        mut other: impl FnMut(usize, u8) -> Result<()>,
    ) -> Result<()> {
        for (offset, (wall, letter)) in walls.iter_mut().zip(text.bytes()).enumerate() {
            let meaning = self.0[usize::from(letter)];
            *wall = meaning == Some(true);
            if meaning.is_none() {
                other(offset, letter)?;
            }
        }
        Ok(())
    }
}
