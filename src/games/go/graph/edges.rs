//! Any graph, from a list of its edges.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};
use nom::bytes::complete::is_not;
use nom::character::complete::char;
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::{IResult, Parser};

use super::{Draft, Point};
use crate::io::input::{is_word, quoted};

/// The lines that say something, numbered from 1, without their comments. As in NetworkX, any
/// `#` starts one.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .map(|(number, line)| (number, line.split('#').next().unwrap_or_default().trim()))
        .filter(|(_, line)| !line.is_empty())
}

/// Adds the points, each linked to the one before.
fn add_path<'a>(draft: &mut Draft, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let points: Vec<Point> = names.map(|name| draft.point(name)).collect::<Result<_>>()?;
    for pair in points.windows(2) {
        draft.link(pair[0], pair[1]);
    }
    Ok(())
}

/// The columns of a line: between commas or semicolons, as spreadsheets save them, or else spaces.
fn columns(line: &str) -> Vec<&str> {
    for separator in [',', ';'] {
        let cells = line
            .split(separator)
            .map(|cell| cell.trim().trim_matches('"'));
        let is_name = |cell: &str| !cell.contains(char::is_whitespace);
        if line.contains(separator) && cells.clone().take(2).all(is_name) {
            let mut cells = Vec::from_iter(cells);
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            return cells;
        }
    }
    line.split_whitespace().collect()
}

/// Whether the `first` line reads like a title or a table's header, which would pass for a link.
fn may_be_title<'a>(first: &[&str], others: impl Iterator<Item = Vec<&'a str>>) -> bool {
    let mut is_new = vec![true; first.len().min(2)];
    let (mut lines, mut widest) = (0, 0);
    for other in others {
        for (is_new, name) in is_new.iter_mut().zip(first) {
            *is_new &= !other.iter().take(2).any(|known| known == name);
        }
        (lines, widest) = (lines + 1, widest.max(other.len()));
    }
    let is_alone = !is_new.contains(&false) && first.iter().take(2).any(|name| is_word(name));
    let is_wordier = first.len() > widest.max(2) && first[2..].iter().any(|name| is_word(name));
    lines > 1 && (is_alone || is_wordier && is_new.contains(&true))
}

/// Whether the `first` line counts the points, or the points and the links, as many formats begin.
fn may_be_counts<'a>(first: &[&str], others: impl Iterator<Item = Vec<&'a str>>) -> bool {
    let (mut lines, mut names) = (0, HashSet::new());
    for other in others {
        lines += 1;
        names.extend(other.into_iter().take(2));
    }
    let numbers: Result<Vec<usize>, _> = first.iter().map(|word| word.parse()).collect();
    lines > 1
        && match numbers.as_deref() {
            Ok(&[count]) => [lines, names.len()].contains(&count) && !names.contains(first[0]),
            Ok(&[points, .., links]) => points >= names.len() && links == lines,
            _ => false,
        }
}

/// Two names a line, or one for a point that may have no link. Further columns are ignored.
pub(super) fn from_file(text: &str) -> Result<Draft> {
    let rows = || statements(text).map(|(number, line)| (number, line, columns(line)));
    let filled = || rows().filter(|(.., row)| !row.is_empty());
    let others = || filled().skip(1).map(|(.., row)| row);
    let check_first = |is_doubtful: &dyn Fn(&[&str]) -> bool, what: &str| match filled().next() {
        Some((number, line, first)) if is_doubtful(&first) => Err(anyhow!(
            "line {number} of the edge list: {} may be {what}; if it is, put # before it, and if not, move it down",
            quoted(line)
        )),
        _ => Ok(()),
    };
    check_first(&|first| may_be_title(first, others()), "a title")?;
    let mut draft = Draft::new();
    let has_links = filled().any(|(.., row)| row.len() > 1);
    for (number, line, row) in filled() {
        // Each of these would pass for the names of points.
        let is_something_else = match row[..] {
            ["", ..] | [_, "", ..] => true,
            [name] => name.starts_with("```") || !has_links && name.contains(['-', '>', '|']),
            [_, arrow, _, ..] => arrow.chars().all(|letter| "-<>=:|".contains(letter)),
            _ => false,
        };
        ensure!(
            !is_something_else,
            "line {number} of the edge list: expected two names with a space or a comma between them, not {}",
            quoted(line)
        );
        add_path(&mut draft, row.into_iter().take(2))
            .with_context(|| format!("line {number} of the edge list"))?;
    }
    // Only now are the names known to be few.
    check_first(&|first| may_be_counts(first, others()), "a count")?;
    Ok(draft)
}

fn paths(input: &str) -> IResult<&str, Vec<Vec<&str>>> {
    let path = separated_list1(char('-'), is_not("-+").map(str::trim));
    all_consuming(separated_list1(char('+'), path)).parse(input)
}

pub(super) fn inline(text: &str) -> Result<Draft> {
    let (_, paths) = paths(text)
        .ok()
        .filter(|(_, paths)| paths.iter().flatten().all(|name| !name.is_empty()))
        .ok_or_else(|| {
            anyhow!(
                "edges cannot be {}; expected links such as a-b+b-c",
                quoted(text)
            )
        })?;
    let mut draft = Draft::new();
    for path in paths {
        add_path(&mut draft, path.into_iter())?;
    }
    Ok(draft)
}
