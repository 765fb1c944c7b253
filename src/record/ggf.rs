//! GGF, the Generic Game Format of the Othello server GGS, turned into PGN-style text.

use anyhow::{Context, Result, bail, ensure};
use nom::bytes::complete::take_till;
use nom::character::complete::{alphanumeric1, char, multispace0};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::MAX_GAMES;
use super::pgn;
use crate::game::Side;
use crate::io::input::quoted;

/// The properties that PGN has a tag for. Any other `XY` becomes the tag `GGF_XY`.
pub(super) const TAGS: [(&str, &str); 6] = [
    ("PC", "Site"),
    ("DT", "Date"),
    ("PW", "White"),
    ("PB", "Black"),
    ("RW", "WhiteElo"),
    ("RB", "BlackElo"),
];

/// `head` is the start of a file, without spaces.
pub fn is_in(head: &str) -> bool {
    let first = head.split_once("(;").filter(|_| !head.starts_with('['));
    first.is_some_and(|(_, game)| {
        let game = game
            .split(';')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        game.contains("gm[othello]") || game.contains("gm[reversi]")
    })
}

fn properties(input: &str) -> IResult<&str, Vec<(&str, &str)>> {
    let value = delimited(char('['), take_till(|letter| letter == ']'), char(']'));
    many0((preceded(multispace0, alphanumeric1), value)).parse(input)
}

/// The spec, the fen unless it is the usual start, and the side to move.
pub(super) fn start(board: &str) -> Result<(String, String, Side)> {
    let fault = || {
        format!(
            "the board {} is not a size, its cells and a side",
            quoted(board)
        )
    };
    let (size, cells) = board
        .trim()
        .split_once(char::is_whitespace)
        .with_context(fault)?;
    let size = size
        .parse::<u8>()
        .map(usize::from)
        .ok()
        .filter(|&size| size >= 4)
        .with_context(fault)?;
    let mut cells = String::from_iter(cells.split_whitespace())
        .to_ascii_lowercase()
        .replace('*', "x");
    let side = cells
        .pop()
        .filter(|side| "xo".contains(*side) && cells.len() == size * size)
        .with_context(fault)?;
    let margin = "-".repeat((size / 2 - 1) * (size + 1));
    let usual = format!("{margin}ox{}xo{margin}", "-".repeat(size - 2));
    Ok((
        if size == 8 {
            "othello".to_owned()
        } else {
            format!("othello:size={size}")
        },
        if cells == usual && side == 'x' {
            String::new()
        } else {
            format!("{cells} {side}")
        },
        if side == 'x' {
            Side::First
        } else {
            Side::Second
        },
    ))
}

fn game(text: &str) -> Result<String> {
    let (rest, properties) = properties(text).unwrap_or((text, Vec::new()));
    ensure!(
        rest.trim_start().starts_with(";)"),
        "expected a property or the game's end, not {}",
        quoted(rest.trim())
    );
    let value = |name| {
        properties
            .iter()
            .find(|known| known.0 == name)
            .map(|known| known.1.trim())
    };
    if let Some(kind) = value("TY").filter(|kind| kind.contains('a') || kind.contains("88")) {
        bail!(
            "the game's type {} is a variant that is not played here",
            quoted(kind)
        );
    }
    let (spec, fen, starter) = match value("BO") {
        Some(board) => start(board)?,
        None => ("othello".to_owned(), String::new(), Side::First),
    };
    // Black's lead, and then perhaps how the game ended.
    let result = match value("RE").and_then(|text| text.split(':').next()?.parse::<f64>().ok()) {
        Some(0.0) => "1/2-1/2",
        Some(0.0..) => "0-1",
        Some(_) => "1-0",
        None => "*",
    };
    let mut others = Vec::new();
    let mut moves = Vec::new();
    for &(name, text) in &properties {
        match name {
            "B" | "W" => {
                let (name, evaluation_and_time) = text.split_once('/').unwrap_or((text, ""));
                moves.push((
                    name.trim().to_ascii_lowercase(),
                    evaluation_and_time.to_owned(),
                ));
            }
            "GM" | "BO" => {}
            _ if TAGS.iter().any(|known| known.0 == name) => {}
            _ => others.push((format!("GGF_{name}"), text)),
        }
    }
    let known = TAGS.map(|(name, tag)| (tag, value(name).unwrap_or_default().to_owned()));
    let ours = [("Result", result.to_owned()), ("Game", spec), ("FEN", fen)];
    let others = others
        .iter()
        .map(|(tag, text)| (tag.as_str(), (*text).to_owned()));
    Ok(pgn::converted(
        known.into_iter().chain(ours).chain(others),
        &moves,
        starter,
    ))
}

pub fn to_pgn(text: &str) -> String {
    let unreadable = |error, text: &str| pgn::unreadable(&error, "GGF", &format!("(;{text}"));
    let games = text.split("(;").skip(1).take(MAX_GAMES + 1);
    games
        .map(|text| game(text).unwrap_or_else(|error| unreadable(error, text)))
        .collect()
}
