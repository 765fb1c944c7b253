//! From PGN-style text to where its games are, and to the tree of one.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while1};
use nom::character::complete::{anychar, char, digit1, multispace0, none_of, one_of};
use nom::combinator::{not, recognize};
use nom::multi::{fold_many0, many0_count};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::colours::disc_counts;
use super::{
    COMMENT, END, GLYPH, LINE_COMMENT, MOVE, PREFACE, RESULTS, SUFFIX, VERSION_TAG, check_version,
};
use crate::game::without_move_number;
use crate::io::input::{self, quoted};
use crate::record::{GameTree, MAX_GAMES, Node, check_size};

enum Token<'a> {
    Tag(&'a str, String),
    /// The property that keeps it, and its text.
    Remark(&'static str, &'a str),
    Quoted(String),
    Result(&'a str),
    Word(&'a str),
    /// The start or the end of a variation.
    Bracket(char),
}

fn quoted_string(input: &str) -> IResult<&str, String> {
    let letter = alt((preceded(char('\\'), anychar), none_of("\"\n")));
    let text = fold_many0(letter, String::new, |mut text, letter| {
        text.push(letter);
        text
    });
    delimited(char('"'), text, char('"')).parse(input)
}

fn tag(input: &str) -> IResult<&str, Token<'_>> {
    let name = take_while1(|letter: char| letter.is_alphanumeric() || letter == '_');
    let close = || (multispace0, char(']'));
    let strict = (quoted_string, close()).map(|(value, _)| value);
    // Real files leave quotes and backslashes inside a value unescaped.
    let letters = many0_count((not((char('"'), close())), none_of("\n")));
    let loose = delimited(char('"'), recognize(letters), (char('"'), close())).map(str::to_owned);
    let parts = (name, preceded(multispace0, alt((strict, loose))));
    (preceded((char('['), multispace0), parts).map(|(name, value)| Token::Tag(name, value)))
        .parse(input)
}

/// A comment's text. One that is left open ends before the next game, at a tag after a blank line.
fn comment(input: &str) -> IResult<&str, &str> {
    let is_end = |&at: &usize| {
        input[at..].starts_with('}') || input[..at].ends_with("\n\n") && tag(&input[at..]).is_ok()
    };
    let end = input
        .match_indices(['}', '['])
        .map(|(at, _)| at)
        .find(is_end);
    let (text, rest) = input.split_at(end.unwrap_or(input.len()));
    Ok((rest, text))
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let in_word = |letter: char| !input::is_separator(letter) && !"[]{}()\";".contains(letter);
    let is_result =
        |word: &str| RESULTS.iter().any(|(known, _)| *known == word) || disc_counts(word).is_some();
    alt((
        tag,
        delimited(char('{'), comment, char('}')).map(|text| Token::Remark(COMMENT, text)),
        recognize((one_of(";%#"), take_till(|letter| letter == '\n')))
            .map(|text| Token::Remark(LINE_COMMENT, text)),
        recognize((char('$'), digit1)).map(|text| Token::Remark(GLYPH, text)),
        quoted_string.map(Token::Quoted),
        one_of("()").map(Token::Bracket),
        take_while1(in_word).map(|word| {
            if is_result(word) {
                Token::Result(word)
            } else {
                Token::Word(word)
            }
        }),
    ))
    .parse(input)
}

/// What has been seen of a game while its end is looked for.
#[derive(Default)]
struct Extent<'a> {
    span: Option<Range<usize>>,
    first_tag: Option<&'a str>,
    has_moves: bool,
    has_words: bool,
    depth: usize,
}

/// Where each game stands. One with a fault goes on to the next tags.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut games = Vec::new();
    let mut game = Extent::default();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(input::is_separator);
        if rest.is_empty() || games.len() > MAX_GAMES {
            games.extend(
                game.span
                    .filter(|_| game.has_moves || game.first_tag.is_some()),
            );
            return games;
        }
        let start = text.len() - rest.len();
        let (after, token) = match token(rest) {
            Ok((after, token)) => (after, Some(token)),
            Err(_) if rest.starts_with('{') => (comment(rest).unwrap_or_default().0, None),
            Err(_) => (&rest[rest.find('\n').unwrap_or(rest.len())..], None),
        };
        let tag_name = match token {
            Some(Token::Tag(name, _)) => Some(name),
            None => (rest.strip_prefix('[')).and_then(|tag| tag.split_whitespace().next()),
            _ => None,
        };
        if let Some(name) = tag_name {
            let is_title = games.is_empty() && game.first_tag.is_none() && game.has_words;
            let is_next = game.first_tag == Some(name) && text[..start].ends_with("\n\n");
            if game.has_moves || is_next {
                games.extend(std::mem::take(&mut game).span.filter(|_| !is_title));
            }
            game.first_tag.get_or_insert(name);
        }
        if game.span.is_some() || !matches!(token, Some(Token::Remark(LINE_COMMENT, _))) {
            game.span.get_or_insert(start..start).end = text.len() - after.len();
        }
        match token {
            Some(Token::Result(_)) if game.depth == 0 => {
                games.extend(std::mem::take(&mut game).span)
            }
            Some(Token::Bracket('(')) => game.depth += 1,
            Some(Token::Bracket(_)) => {
                (game.depth, game.has_moves) = (game.depth.saturating_sub(1), true)
            }
            Some(Token::Word(word)) => {
                (game.has_moves, game.has_words) = (true, game.has_words || input::is_word(word))
            }
            Some(Token::Quoted(_)) => game.has_moves = true,
            None => game.has_moves |= tag_name.is_none(),
            _ => {}
        }
        rest = after;
    }
}

struct Reader {
    tree: GameTree,
    /// The node that was read last: of the main line, and then of each variation that is open.
    tips: Vec<usize>,
    /// The comments so far of a variation that has no move yet.
    prefaces: Option<Vec<String>>,
}

impl Reader {
    fn take(&mut self, token: Token<'_>, line: usize) -> Result<()> {
        let depth = self.tips.len() - 1;
        let tip = self.tips[self.tips.len() - 1];
        match token {
            Token::Bracket('(') => {
                self.tips.push(self.tree.nodes[tip].parent.unwrap_or(0));
                self.prefaces.get_or_insert_default();
            }
            Token::Bracket(_) => {
                ensure!(depth > 0, "a ) has no (");
                self.tips.pop();
                for text in self.prefaces.take().unwrap_or_default() {
                    self.tree.nodes[self.tips[depth - 1]].push(COMMENT, &text);
                }
            }
            Token::Tag(name, value) => {
                if name.eq_ignore_ascii_case(VERSION_TAG) {
                    check_version(&value)?;
                }
                self.tree.nodes[0].push(name, &value);
            }
            Token::Remark(property, text) => match &mut self.prefaces {
                Some(prefaces) => prefaces.push(text.to_owned()),
                None => self.tree.nodes[tip].push(property, text),
            },
            Token::Result(text) if depth == 0 => self.tree.nodes[0].push(END, text),
            Token::Result(text) => self.tree.nodes[tip].push(GLYPH, text),
            Token::Word(word) => {
                let bare = word.trim_end_matches(['!', '?']);
                if let Some(name) = without_move_number(bare) {
                    self.take_move(name, line);
                }
                if bare != word {
                    self.tree.nodes[self.tips[depth]].push(SUFFIX, &word[bare.len()..]);
                }
            }
            Token::Quoted(name) => self.take_move(&name, line),
        }
        check_size(self.tree.nodes.len(), depth)
    }

    fn take_move(&mut self, name: &str, line: usize) {
        let depth = self.tips.len() - 1;
        let mut node = Node {
            line,
            ..Node::default()
        };
        for text in self.prefaces.take().unwrap_or_default() {
            node.push(PREFACE, &text);
        }
        node.push(MOVE, name);
        self.tips[depth] = self.tree.add(self.tips[depth], node);
    }
}

/// One game, which begins on `first_line` of its file, or 0 for none. The moves are not yet checked.
pub fn read(text: &str, first_line: usize) -> Result<GameTree> {
    let mut reader = Reader {
        tree: GameTree::new(Node {
            line: first_line,
            ..Node::default()
        }),
        tips: vec![0],
        prefaces: None,
    };
    let mut rest = text;
    let mut counted = 0;
    let mut line = first_line;
    loop {
        rest = rest.trim_start_matches(input::is_separator);
        let offset = text.len() - rest.len();
        line += text[counted..offset].matches('\n').count() * first_line.min(1);
        counted = offset;
        if rest.is_empty() {
            ensure!(reader.tips.len() == 1, "line {line}: a ( has no )");
            return Ok(reader.tree);
        }
        let Ok((after, token)) = token(rest) else {
            let shown = quoted(rest.lines().next().unwrap_or_default());
            bail!("line {line}: expected a whole tag, move or comment at {shown}");
        };
        (reader.take(token, line)).with_context(|| format!("line {line}"))?;
        rest = after;
    }
}
