//! PGN-style records of any game: PGN's tags and move text, with the game spec in a `Game` tag.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use nom::branch::alt;
use nom::bytes::complete::{is_not, take_till, take_while1};
use nom::character::complete::{anychar, char, digit1, multispace0, none_of, one_of};
use nom::combinator::value;
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::Twig;
use crate::engine::Engine;
use crate::game::{Outcome, Side, without_move_number};
use crate::input::{self, quoted};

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

/// Whether a file with this first line holds records.
pub fn begins_with(line: &str) -> bool {
    line.starts_with(['[', ';', '%'])
}

pub fn result_named(text: &str) -> Option<Outcome> {
    RESULTS.iter().find(|(known, _)| *known == text)?.1
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub tags: Vec<(String, String)>,
    pub moves: Vec<RecordedMove>,
    pub result: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedMove {
    pub name: String,
    pub comment: String,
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

    /// Sets up the record's start in `engine`, and plays its moves.
    pub fn replay(&self, engine: &mut dyn Engine) -> Result<()> {
        let names: Vec<&str> = self.moves.iter().map(|mv| &*mv.name).collect();
        engine.set_position(self.tag("FEN"), &names.join(" "))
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

#[derive(Clone)]
enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    Quoted(String),
    Word(&'a str),
    /// The start or the end of a variation.
    Bracket(char),
    Ignored,
}

fn quoted_string(input: &str) -> IResult<&str, String> {
    let letter = alt((preceded(char('\\'), anychar), none_of("\"\n")));
    let text = fold_many0(letter, String::new, |mut text, letter| {
        text.push(letter);
        text
    });
    delimited(char('"'), text, char('"')).parse(input)
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let name = take_while1(|letter: char| letter.is_alphanumeric() || letter == '_');
    let tag = (name, preceded(multispace0, quoted_string));
    let in_word = |letter: char| !letter.is_whitespace() && !"[]{}()\";".contains(letter);
    alt((
        delimited((char('['), multispace0), tag, (multispace0, char(']')))
            .map(|(name, value)| Token::Tag(name, value)),
        delimited(char('{'), take_till(|letter| letter == '}'), char('}')).map(Token::Comment),
        value(
            Token::Ignored,
            (one_of(";%#"), nom::combinator::opt(is_not("\n"))),
        ),
        value(Token::Ignored, (char('$'), digit1)),
        quoted_string.map(Token::Quoted),
        one_of("()").map(Token::Bracket),
        take_while1(in_word).map(Token::Word),
    ))
    .parse(input)
}

struct Reader {
    /// Each record with the tree of all its moves.
    records: Vec<(Record, Vec<Twig>)>,
    current: Record,
    twigs: Vec<Twig>,
    /// The twig that was read last: of the main line, and then of each variation that is open.
    tips: Vec<usize>,
}

impl Reader {
    fn take(&mut self, token: Token<'_>) -> Result<()> {
        let (depth, tip) = (self.tips.len() - 1, self.tips[self.tips.len() - 1]);
        match token {
            Token::Bracket('(') => self.tips.push(self.twigs[tip].parent),
            Token::Bracket(_) => {
                ensure!(depth > 0, "a ) has no (");
                self.tips.pop();
            }
            Token::Tag(name, value) => self.take_tag(name, value)?,
            Token::Comment(text) => self.twigs[tip].remark(text),
            Token::Word(word) if RESULTS.iter().any(|(known, _)| *known == word) => {
                if depth == 0 {
                    self.current.result = result_named(word);
                    self.finish();
                }
            }
            Token::Word(word) => {
                if let Some(name) = without_move_number(word.trim_end_matches(['!', '?'])) {
                    self.take_move(name);
                }
            }
            Token::Quoted(name) => self.take_move(&name),
            Token::Ignored => {}
        }
        Ok(())
    }

    fn take_move(&mut self, name: &str) {
        let depth = self.tips.len() - 1;
        self.twigs.push(Twig::after(self.tips[depth], name));
        self.tips[depth] = self.twigs.len() - 1;
    }

    fn finish(&mut self) {
        let twigs = std::mem::replace(&mut self.twigs, vec![Twig::default()]);
        let mut record = std::mem::take(&mut self.current);
        let mut at = std::mem::take(&mut self.tips[0]);
        while at > 0 {
            let Twig {
                parent,
                name,
                comment,
            } = twigs[at].clone();
            record.moves.push(RecordedMove { name, comment });
            at = parent;
        }
        record.moves.reverse();
        self.records.push((record, twigs));
    }

    fn take_tag(&mut self, name: &str, value: String) -> Result<()> {
        if self.tips != [0] {
            self.break_off()?;
        }
        if name == VERSION_TAG {
            ensure!(
                value == VERSION,
                "the record has version {}, and this program reads version {VERSION}",
                quoted(&value)
            );
        } else {
            self.current.tags.push((name.to_owned(), value));
        }
        Ok(())
    }

    /// Ends a record whose moves are followed by no result.
    fn break_off(&mut self) -> Result<()> {
        ensure!(self.tips.len() == 1, "a ( has no )");
        if self.current != Record::default() || self.tips != [0] {
            self.finish();
        }
        Ok(())
    }
}

/// A file's bytes as text: UTF-8, or UTF-16 after a byte-order mark.
pub(super) fn text_of(bytes: &[u8]) -> Result<String> {
    input::text_of(match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes(),
        None => bytes.to_vec(),
    })
}

/// Every record in `text`, with its main line. The moves are not yet checked against any rules.
pub fn read(text: &str) -> Result<Vec<Record>> {
    Ok(read_all(text)?
        .into_iter()
        .map(|(record, _)| record)
        .collect())
}

/// The same records' variations.
#[cfg(feature = "gui")]
pub(super) fn read_trees(text: &str) -> Result<Vec<Vec<Twig>>> {
    Ok(read_all(text)?
        .into_iter()
        .map(|(_, twigs)| twigs)
        .collect())
}

fn read_all(text: &str) -> Result<Vec<(Record, Vec<Twig>)>> {
    let mut reader = Reader {
        records: Vec::new(),
        current: Record::default(),
        twigs: vec![Twig::default()],
        tips: vec![0],
    };
    let mut rest = text;
    loop {
        // Files joined by `cat` keep their byte-order marks.
        rest =
            rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        let line = || {
            format!(
                "line {}",
                text[..text.len() - rest.len()].split('\n').count()
            )
        };
        if rest.is_empty() {
            reader.break_off().with_context(line)?;
            return Ok(reader.records);
        }
        let Ok((after, token)) = token(rest) else {
            let shown = quoted(rest.lines().next().unwrap_or_default());
            bail!(
                "{}: expected a whole tag, move or comment at {shown}",
                line()
            );
        };
        reader.take(token).with_context(line)?;
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn names(record: &Record) -> Vec<&str> {
        record.moves.iter().map(|mv| &*mv.name).collect()
    }

    #[test]
    fn the_main_line_is_read_from_what_other_tools_write() {
        let text = "% a note\n[Event \"a \\\"b\\\"\"] [Game \"connect4\"]\n\n\
                    1.d! {one} {two} 1... c $2 (1... e (1... f) {no} 2. a) ; rest\n2. P@d2 1-0\n\
                    [Event \"broken off\"]\n1. a\n[Event \"last\"] *";
        let records = read(text).unwrap();
        assert_eq!(records[0].tag("event"), Some("a \"b\""));
        assert_eq!(names(&records[0]), ["d", "c", "P@d2"]);
        assert_eq!(records[0].moves[0].comment, "one two");
        let results: Vec<_> = records.iter().map(|record| record.result).collect();
        assert_eq!(results, [Some(Outcome::Win(Side::First)), None, None]);
    }

    #[test]
    fn errors_name_the_line() {
        for (text, message) in [
            ("a\n{open", "line 2: expected a whole tag"),
            ("[Event \"x]\n", "line 1: expected a whole tag"),
            ("a\n\nb )", "line 3: a ) has no ("),
            ("a (b", "line 1: a ( has no )"),
            (
                "[RecordVersion \"2\"]",
                "line 1: the record has version '2'",
            ),
        ] {
            let error = format!("{:#}", read(text).unwrap_err());
            assert!(error.starts_with(message), "{error}");
        }
    }

    proptest! {
        #[test]
        fn any_names_come_back(tag in r"\PC*", names in prop::collection::vec(r"[!-~é]{1,4}|1-0", 0..30)) {
            let comment = "+0.10/2 0.001s".to_owned();
            let record = Record {
                tags: vec![("White".to_owned(), tag)],
                moves: (names.into_iter().map(|name| RecordedMove { name, comment: comment.clone() })).collect(),
                result: Some(Outcome::Draw),
            };
            let text = record.text(Side::First) + &record.text(Side::Second);
            prop_assert_eq!(read(&text).unwrap(), [record.clone(), record]);
        }

        #[test]
        fn no_text_panics(text in r#"[\[\]{}()"\\;$%a1. \né*-]{0,40}"#) {
            let _ = read(&text);
        }
    }
}
