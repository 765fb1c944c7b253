//! From SGF to where its games are, and to the tree of one.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use crate::io::input::quoted;
use crate::record::tree::Property;
use crate::record::{GameTree, MAX_GAMES, Node, check_size};

/// How far to look ahead to resolve an ambiguous bracket. The limit keeps parsing linear.
const LOOKAHEAD: usize = 400;

/// The value of the first `CA` property, which names the encoding.
pub fn charset(bytes: &[u8]) -> Option<&[u8]> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    bytes[start..].split(|&byte| byte == b']').next()
}

enum Token<'a> {
    Open,
    Close,
    Node,
    Name(&'a str),
    /// The raw text, and whether it contains an unescaped `]`.
    Value(&'a str, bool),
}

fn ahead(text: &str) -> &str {
    &text[..text.floor_char_boundary(LOOKAHEAD)]
}

/// What follows the name of a property, if `text` begins with one.
fn after_name(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    (rest.len() < text.len() && rest.trim_start().starts_with('[')).then_some(rest)
}

/// Whether the `]` before `rest` ends its value. Servers write `PB[ann[3k]]` with no backslash, so
/// it does not if a later `]` would be left over, or if it closes a `[` and no SGF follows.
fn ends_value(rest: &str, closes_bracket: bool) -> bool {
    let next = rest.trim_start();
    let goes_on = next.is_empty() || next.starts_with(['[', ';', '(', ')']);
    if !closes_bracket && (goes_on || after_name(next).is_some()) {
        return true;
    }
    let Some(at) = ahead(next).find(['[', ']']) else {
        // The game has ended here, or a long comment goes on.
        let after_game = next
            .trim_start_matches(|letter: char| letter.is_whitespace() || ";()".contains(letter));
        return after_game.is_empty()
            || next.starts_with(')')
            || !closes_bracket && next.len() <= LOOKAHEAD;
    };
    if next[at..].starts_with(']') {
        return false;
    }
    let between = next[..at]
        .trim_start_matches(|letter: char| letter.is_whitespace() || ";()".contains(letter));
    let is_name = between.starts_with(|letter: char| letter.is_ascii_uppercase())
        && between.bytes().all(|byte| byte.is_ascii_alphabetic());
    !closes_bracket || at == 0 || is_name || next.starts_with(')') && next[..at].contains("(;")
}

/// A value whose `[` has been read, and the text after it.
fn value(text: &str) -> Option<(Token<'_>, &str)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    let mut open = 0_usize;
    let mut is_loose = false;
    loop {
        match bytes.get(at)? {
            b'\\' => {
                at += 1;
                open = open.saturating_sub(usize::from(bytes.get(at) == Some(&b']')));
            }
            b'[' => open += 1,
            b']' if ends_value(&text[at + 1..], open > 0) => {
                return Some((Token::Value(&text[..at], is_loose), &text[at + 1..]));
            }
            b']' => (open, is_loose) = (open.saturating_sub(1), true),
            _ => {}
        }
        at += 1;
    }
}

/// `text` begins with no space.
fn token(text: &str) -> Option<(Token<'_>, &str)> {
    match text.as_bytes().first()? {
        b'(' => Some((Token::Open, &text[1..])),
        b')' => Some((Token::Close, &text[1..])),
        b';' => Some((Token::Node, &text[1..])),
        b'[' => value(&text[1..]),
        _ => after_name(text).map(|rest| (Token::Name(&text[..text.len() - rest.len()]), rest)),
    }
}

/// Where the next game begins, past what surrounds games, such as the headers of a mail.
fn next_game(text: &str, from: usize) -> Option<usize> {
    let mut starts = text[from..].match_indices('(').map(|(at, _)| from + at);
    starts.find(|&at| {
        let inside = text[at + 1..].trim_start();
        inside.starts_with(';') || after_name(inside).is_some()
    })
}

/// Like `next_game`, but only for a node with root properties. Returns the text's length if none.
pub(super) fn next_root(text: &str, mut from: usize) -> usize {
    while let Some(start) = next_game(text, from) {
        let first_node = ahead(&text[start + 1..])
            .trim_start()
            .trim_start_matches(';')
            .split([';', '('])
            .next();
        if ["GM[", "FF[", "SZ[", "CA["]
            .iter()
            .any(|name| first_node.is_some_and(|node| node.contains(name)))
        {
            return start;
        }
        from = start + 1;
    }
    text.len()
}

/// The length of the game that `text` begins with, unless it has a fault.
fn length(text: &str) -> Option<usize> {
    let mut rest = text;
    let mut depth = 0;
    loop {
        let (token, after) = token(rest.trim_start())?;
        rest = after;
        match token {
            Token::Open => depth += 1,
            Token::Close if depth == 1 => return Some(text.len() - rest.len()),
            Token::Close => depth -= 1,
            _ => {}
        }
    }
}

/// Each game's byte range. A malformed game extends to the next root node.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut games = Vec::new();
    let comments = (text.split_inclusive('\n')).take_while(|line| line.starts_with('#'));
    let mut next = next_game(text, comments.map(str::len).sum());
    let mut is_damaged = false;
    // After one malformed game, no scan goes past the next root node, which keeps this linear.
    let mut root = 0;
    while let Some(start) = next.filter(|_| games.len() <= MAX_GAMES) {
        if is_damaged && root <= start {
            root = next_root(text, start + 1);
        }
        let limit = if is_damaged { root } else { text.len() };
        let end = length(&text[start..limit])
            .map(|length| start + length)
            .filter(|&end| {
                next = next_game(text, end);
                let outside = &text[end..next.unwrap_or(text.len())];
                !outside.contains(";B[") && !outside.contains(";W[")
            });
        games.push(
            start..end.unwrap_or_else(|| {
                (is_damaged, root) = (true, next_root(text, start + 1));
                next = next_game(text, root);
                root
            }),
        );
    }
    games
}

/// Old files spell names out, as in `SiZe`, and only the capitals count.
fn property_name(word: &str) -> String {
    match word.replace(|letter: char| letter.is_ascii_lowercase(), "") {
        capitals if capitals.is_empty() => word.to_ascii_uppercase(),
        capitals => capitals,
    }
}

fn with_brackets_escaped(value: &str) -> String {
    let mut text = String::new();
    let mut is_escaped = false;
    for letter in value.chars() {
        text.extend((letter == ']' && !is_escaped).then_some('\\'));
        text.push(letter);
        is_escaped = letter == '\\' && !is_escaped;
    }
    text
}

/// Adds a parsed node, and returns the last node that it became. Each move is split into a node of
/// its own, so that the position before every move is a node too.
fn add(tree: &mut GameTree, parent: Option<usize>, mut node: Node) -> usize {
    let shares_node = parent.is_none() || node.has_stones();
    let mut moves_seen = usize::from(shares_node);
    let moves = Vec::from_iter(node.properties.extract_if(.., |property| {
        let is_move = matches!(&*property.name, "B" | "W");
        moves_seen += usize::from(is_move);
        is_move && moves_seen > 1
    }));
    let first = match parent {
        Some(parent) => tree.add(parent, node),
        None => {
            tree.nodes[0] = node;
            0
        }
    };
    moves.into_iter().fold(first, |last, property| {
        tree.add(
            last,
            Node {
                properties: vec![property],
                is_joined: true,
                ..Node::default()
            },
        )
    })
}

/// After an error, `rest` starts at the fault.
fn read_tree(rest: &mut &str) -> Result<GameTree> {
    let mut tree = GameTree::new(Node::default());
    // The parent of each open bracket, the last complete node, and the node being read.
    let mut open = Vec::new();
    let mut last = None;
    let mut node = None::<Node>;
    let mut has_root = false;
    loop {
        *rest = rest.trim_start();
        check_size(tree.nodes.len(), open.len())?;
        let Some((token, after)) = token(rest) else {
            let found =
                (rest.lines().next()).context("the file ends before the game's closing bracket")?;
            bail!(
                "expected a node, a bracket or a whole property, not {}",
                quoted(found)
            );
        };
        if !matches!(token, Token::Name(_) | Token::Value(..))
            && let Some(node) = node.take()
        {
            last = Some(add(&mut tree, last.or(has_root.then_some(0)), node));
            has_root = true;
        }
        match token {
            Token::Open => open.push(last),
            Token::Close => last = open.pop().flatten(),
            Token::Node => node = Some(Node::default()),
            // Some servers leave out the semicolon of the first node.
            Token::Name(word) => node.get_or_insert_default().properties.push(Property {
                name: property_name(word),
                values: Vec::new(),
            }),
            Token::Value(text, is_loose) => {
                let property = node.as_mut().and_then(|node| node.properties.last_mut());
                let values = &mut property
                    .with_context(|| format!("the value {} has no property", quoted(text)))?
                    .values;
                values.push(if is_loose {
                    with_brackets_escaped(text)
                } else {
                    text.to_owned()
                });
            }
        }
        *rest = after.trim_start();
        if open.is_empty() {
            ensure!(
                rest.is_empty(),
                "moves follow the game's closing bracket, in {}",
                quoted(rest)
            );
            return Ok(tree);
        }
    }
}

/// One game, which begins on `first_line` of its file.
pub fn read(text: &str, first_line: usize) -> Result<GameTree> {
    let mut rest = text;
    read_tree(&mut rest).map_err(|error| {
        match text[..text.len() - rest.len()].matches('\n').count() {
            _ if rest.is_empty() => error,
            lines => error.context(format!("line {}", first_line + lines)),
        }
    })
}
