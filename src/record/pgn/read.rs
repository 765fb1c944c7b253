//! From the text of a file to its records.

use anyhow::{Context, Result, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{is_not, take_till, take_while1};
use nom::character::complete::{anychar, char, digit1, multispace0, none_of, one_of};
use nom::combinator::value;
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::{RESULTS, Record, RecordedMove, VERSION, VERSION_TAG, result_named};
use crate::game::without_move_number;
use crate::io::input::{self, quoted};
use crate::record::{Twig, check_size};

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
    let in_word = |letter: char| !input::is_separator(letter) && !"[]{}()\";".contains(letter);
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
    /// The line of each twig.
    lines: Vec<usize>,
    /// The line of the token in hand.
    line: usize,
    /// The moves of all records so far.
    moves: usize,
    /// The twig that was read last: of the main line, and then of each variation that is open.
    tips: Vec<usize>,
}

impl Reader {
    fn take(&mut self, token: Token<'_>) -> Result<()> {
        let (depth, tip) = (self.tips.len() - 1, self.tips[self.tips.len() - 1]);
        if self.current.line == 0 && !matches!(token, Token::Ignored) {
            self.current.line = self.line;
        }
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
        check_size(self.moves + self.records.len(), depth)
    }

    fn take_move(&mut self, name: &str) {
        let depth = self.tips.len() - 1;
        self.twigs.push(Twig::after(self.tips[depth], name));
        self.lines.push(self.line);
        (self.tips[depth], self.moves) = (self.twigs.len() - 1, self.moves + 1);
    }

    fn finish(&mut self) {
        let twigs = std::mem::replace(&mut self.twigs, vec![Twig::default()]);
        let lines = std::mem::replace(&mut self.lines, vec![0]);
        let mut record = std::mem::take(&mut self.current);
        let mut at = std::mem::take(&mut self.tips[0]);
        while at > 0 {
            let Twig {
                parent,
                name,
                comment,
            } = twigs[at].clone();
            record.moves.push(RecordedMove {
                name,
                comment,
                line: lines[at],
            });
            at = parent;
        }
        record.moves.reverse();
        self.records.push((record, twigs));
    }

    fn take_tag(&mut self, name: &str, value: String) -> Result<()> {
        if self.tips != [0] {
            let is_title = self.records.is_empty()
                && self.current.tags.is_empty()
                && self.twigs.iter().any(|twig| input::is_word(&twig.name));
            self.break_off()?;
            if is_title {
                self.records.clear();
            }
            self.current.line = self.line;
        }
        if name.eq_ignore_ascii_case(VERSION_TAG) {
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
        if !self.current.tags.is_empty() || self.tips != [0] {
            self.finish();
        }
        Ok(())
    }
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
pub fn read_trees(text: &str) -> Result<Vec<Vec<Twig>>> {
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
        lines: vec![0],
        line: 1,
        moves: 0,
        tips: vec![0],
    };
    let (mut rest, mut counted) = (text, 0);
    loop {
        rest = rest.trim_start_matches(input::is_separator);
        let offset = text.len() - rest.len();
        reader.line += text[counted..offset].matches('\n').count();
        counted = offset;
        let number = reader.line;
        let line = || format!("line {number}");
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
    use crate::game::{Outcome, Side};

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
                moves: (names.into_iter().map(|name| RecordedMove::new(name, comment.clone()))).collect(),
                result: Some(Outcome::Draw),
                line: 0,
            };
            let text = record.text(Side::First) + &record.text(Side::Second);
            let [first, second] = &read(&text).unwrap()[..] else { panic!("{text}") };
            prop_assert_eq!((&first.tags, self::names(first)), (&record.tags, self::names(&record)));
            prop_assert_eq!(first.text(Side::First) + &second.text(Side::Second), text);
        }

        #[test]
        fn no_text_panics(text in r#"[\[\]{}()"\\;$%a1. \né*-]{0,40}"#) {
            let _ = read(&text);
        }
    }
}
