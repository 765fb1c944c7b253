//! From the bytes of a file to its trees.

use anyhow::{Context, Result, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag};
use nom::character::complete::{alpha1, anychar, char, multispace0};
use nom::combinator::recognize;
use nom::multi::{many0_count, many1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::{Collection, Node, Property};
use crate::io::input::{legacy_text_of, line_after, quoted};
use crate::record::check_size;

/// The value of the first `CA` property, which names the encoding.
fn charset(bytes: &[u8]) -> Option<&[u8]> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    bytes[start..].split(|&byte| byte == b']').next()
}

enum Token {
    Open,
    Close,
    Node,
    Property(Property),
}

fn property(input: &str) -> IResult<&str, Property> {
    let text = many0_count(alt((is_not("\\]"), recognize((char('\\'), anychar)))));
    let value = delimited((multispace0, char('[')), recognize(text), char(']'));
    let (rest, (word, values)) = (alpha1, many1(value.map(str::to_owned))).parse(input)?;
    // Old files spell names out, as in `SiZe`, and only the capitals count.
    let name = match word.replace(|letter: char| letter.is_ascii_lowercase(), "") {
        capitals if capitals.is_empty() => word.to_ascii_uppercase(),
        capitals => capitals,
    };
    Ok((rest, Property { name, values }))
}

fn token(input: &str) -> IResult<&str, Token> {
    alt((
        char('(').map(|_| Token::Open),
        char(')').map(|_| Token::Close),
        char(';').map(|_| Token::Node),
        property.map(Token::Property),
    ))
    .parse(input)
}

/// Skips what surrounds games, such as the headers of a mail.
fn next_game(text: &str) -> Option<&str> {
    let opening = |input| -> IResult<&str, &str> {
        let first_property = recognize((alpha1, multispace0, char('[')));
        preceded((char('('), multispace0), alt((tag(";"), first_property))).parse(input)
    };
    let mut starts = text.match_indices('(').map(|(index, _)| &text[index..]);
    starts.find(|start| opening(start).is_ok())
}

impl Collection {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        // Decoding comes first: in some encodings a letter's second byte may be `]` or `\`.
        let text = legacy_text_of(bytes, charset(bytes));
        let (mut collection, mut rest) = (Self::default(), text.as_str());
        while let Some(game) = next_game(rest) {
            rest = game;
            let read = collection.read_game(&mut rest);
            match rest {
                "" => read?,
                _ => read.with_context(|| {
                    format!("line {}", line_after(&text[..text.len() - rest.len()]))
                })?,
            }
        }
        ensure!(!collection.games.is_empty(), "the file holds no SGF game");
        for &root in &collection.games {
            collection.nodes[root].set("CA", ["UTF-8"]);
        }
        Ok(collection)
    }

    /// Leaves in `rest` the text after the game, or that from the fault on.
    fn read_game(&mut self, rest: &mut &str) -> Result<()> {
        // The node under which each open bracket hangs.
        let mut open = Vec::new();
        let (mut current, mut in_node) = (None, false);
        loop {
            *rest = rest.trim_start();
            check_size(self.nodes.len(), open.len())?;
            let Ok((after, token)) = token(rest) else {
                let found = rest
                    .lines()
                    .next()
                    .context("the file ends before the game's closing bracket")?;
                bail!(
                    "expected a node, a bracket or a whole property, not {}",
                    quoted(found)
                );
            };
            *rest = after;
            match token {
                Token::Open => {
                    open.push(current);
                    in_node = false;
                }
                Token::Close => {
                    (current, in_node) = (open.pop().flatten(), false);
                    if open.is_empty() {
                        return Ok(());
                    }
                }
                Token::Node => {
                    (current, in_node) = (Some(self.add(current, Node::default())), true)
                }
                Token::Property(property) => {
                    // Some servers leave out the semicolon of the first node.
                    let node = current.filter(|_| in_node);
                    let node = node.unwrap_or_else(|| self.add(current, Node::default()));
                    self.nodes[node].properties.push(property);
                    (current, in_node) = (Some(node), true);
                }
            }
        }
    }
}
