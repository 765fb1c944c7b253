//! The rows of a fen, as the games that put pieces on points write them: `x` is a piece of the first
//! player, `o` one of the second, and a number that many empty points.

use anyhow::{Result, anyhow, ensure};
use nom::branch::alt;
use nom::character::complete::{one_of, u16 as number};
use nom::combinator::{all_consuming, value};
use nom::multi::many0;
use nom::{IResult, Parser};

use super::Side;
use crate::io::input::quoted;

/// Whose piece is on a point.
pub type Owner = Option<Side>;

pub fn side_letter(side: Side) -> char {
    ['x', 'o'][side.index()]
}

pub fn write(owners: impl IntoIterator<Item = Owner>) -> String {
    let run = |run: &[Owner]| match run[0] {
        Some(side) => side_letter(side).to_string().repeat(run.len()),
        None => run.len().to_string(),
    };
    Vec::from_iter(owners)
        .chunk_by(PartialEq::eq)
        .map(run)
        .collect()
}

/// A piece. Othello's problem files also have `*` for the first player's.
pub fn piece(input: &str) -> IResult<&str, Side> {
    alt((
        value(Side::First, one_of("xX*")),
        value(Side::Second, one_of("oO")),
    ))
    .parse(input)
}

/// Parses a row into runs: a count of points and their owner. An empty point may also be `-` or `.`.
pub fn runs(row: &str) -> Option<Vec<(u16, Owner)>> {
    let run = alt((
        number.map(|empty| (empty, None)),
        value((1, None), one_of("-.")),
        piece.map(|side| (1, Some(side))),
    ));
    Some(all_consuming(many0(run)).parse(row).ok()?.1)
}

/// Parses a row that must have `length` points. Error messages call the points `noun`.
pub fn read(row: &str, length: usize, noun: &str) -> Result<Vec<Owner>> {
    let runs =
        runs(row).ok_or_else(|| anyhow!("row {} must hold only x, o and numbers", quoted(row)))?;
    let found: usize = runs.iter().map(|&(points, _)| usize::from(points)).sum();
    ensure!(
        found == length,
        "row {} has {found} {noun}, not {length}",
        quoted(row)
    );
    let spread = |(points, owner): (u16, Owner)| std::iter::repeat_n(owner, points.into());
    Ok(runs.into_iter().flat_map(spread).collect())
}

/// The rows of a board that must have `count` of them.
pub fn split(board: &str, count: usize) -> Result<Vec<&str>> {
    let rows: Vec<&str> = board.split('/').collect();
    ensure!(
        rows.len() == count,
        "expected {count} rows separated by /, not {}",
        rows.len()
    );
    Ok(rows)
}
