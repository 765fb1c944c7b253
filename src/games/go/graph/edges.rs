//! Any graph, from a list of its edges.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, bail, ensure};
use nom::bytes::complete::is_not;
use nom::character::complete::char;
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::{IResult, Parser};

use super::{Draft, Point, foreign};
use crate::io::input::{is_word, quoted};

const REMEDY: &str = "convert it to an edge list, CSV or GraphML";
/// What tables call the columns of a link's two ends.
const HEADINGS: [[&str; 2]; 10] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "dest"],
    ["source", "destination"],
    ["origin", "destination"],
    ["node1", "node2"],
    ["nodea", "nodeb"],
    ["vertex1", "vertex2"],
    ["id1", "id2"],
];

/// The lines that say something, numbered from 1, without their comments. As in NetworkX, any
/// `#` starts one; as in KONECT, so does a `%` at the start of a line.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .map(|(number, line)| (number, line.split('#').next().unwrap_or_default().trim()))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

/// Adds the points, each linked to the one before.
fn add_path<'a>(draft: &mut Draft, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let points: Vec<Point> = names.map(|name| draft.point(name)).collect::<Result<_>>()?;
    for pair in points.windows(2) {
        draft.link(pair[0], pair[1]);
    }
    Ok(())
}

/// The points of a file by the names that it gives them, in which `_` replaces what no move can hold.
#[derive(Default)]
pub(super) struct Names(HashMap<Point, String>);

impl Names {
    pub(super) fn point(&mut self, draft: &mut Draft, given: &str) -> Result<Point> {
        let words = given.split(|letter: char| letter.is_whitespace() || ",#".contains(letter));
        let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
        ensure!(
            !name.is_empty(),
            "a point cannot be called {}",
            quoted(given)
        );
        let point = draft.point(&name)?;
        let known = self.0.entry(point).or_insert_with(|| given.to_owned());
        ensure!(
            known == given,
            "{} and {} would both be called {}",
            quoted(known),
            quoted(given),
            quoted(&name)
        );
        Ok(point)
    }
}

pub(super) struct Row<'a> {
    number: usize,
    pub text: &'a str,
    pub cells: Vec<String>,
    /// Whether its cells are between spaces, so that a name with a space would be two.
    is_spaced: bool,
}

impl<'a> Row<'a> {
    fn new<'b>(
        (number, text): (usize, &'a str),
        cells: impl Iterator<Item = &'b str>,
        is_spaced: bool,
    ) -> Self {
        let mut cells = Vec::from_iter(cells.map(str::to_owned));
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Self {
            number,
            text,
            cells,
            is_spaced,
        }
    }

    fn cells(&self) -> Vec<&str> {
        self.cells.iter().map(String::as_str).collect()
    }

    /// The columns of a link's two ends, if this is a header.
    fn headed_columns(&self) -> Option<[usize; 2]> {
        let column = |name| {
            (self.cells.iter())
                .position(|cell| cell.replace([' ', '_'], "").eq_ignore_ascii_case(name))
        };
        (HEADINGS.iter()).find_map(|&[one, other]| Some([column(one)?, column(other)?]))
    }

    /// A line of a file that keeps to no one delimiter.
    fn loose(line: (usize, &'a str)) -> Self {
        for separator in [',', ';'] {
            let cells = line.1.split(separator).map(unquoted);
            let is_name = |cell: &str| !cell.contains(char::is_whitespace);
            if line.1.contains(separator)
                && cells.clone().take(2).all(is_name)
                && !line.1.starts_with('(')
            {
                return Self::new(line, cells, false);
            }
        }
        Self::new(line, line.1.split_whitespace(), true)
    }
}

/// A quote after a space is not CSV's, but is meant as one.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    let inside = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.unwrap_or(cell)
}

/// The rows, if the lines are CSV or TSV with this delimiter.
fn table<'a>(lines: &[(usize, &'a str)], delimiter: u8) -> Option<Vec<Row<'a>>> {
    let fits = |line: &str| match line.split_once(char::from(delimiter)) {
        // NetworkX's attributes and tuples hold commas.
        Some((first, _)) => !first.contains('{') && (delimiter == b'\t' || !first.starts_with('(')),
        None => {
            line.starts_with('"') && line.matches('"').count() == 2
                || !line.contains([' ', '\t', ',', ';'])
        }
    };
    let has_delimiter = lines
        .iter()
        .any(|line| line.1.contains(char::from(delimiter)));
    if !has_delimiter || !lines.iter().all(|line| fits(line.1)) {
        return None;
    }
    let text = Vec::from_iter(lines.iter().map(|line| line.1)).join("\n");
    let mut reader = (csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter))
    .from_reader(text.as_bytes());
    let row = |(record, &line): (csv::Result<csv::StringRecord>, _)| {
        Some(Row::new(line, record.ok()?.iter().map(unquoted), false))
    };
    let rows: Vec<Row<'_>> = reader
        .records()
        .zip(lines)
        .map(row)
        .collect::<Option<_>>()?;
    // Two names with a space between them, and then a weight, are no name and a number.
    let is_weighted = |row: &Row<'_>| matches!(&row.cells[..], [pair, weight] if pair.matches(' ').count() == 1 && weight.parse::<f64>().is_ok());
    // A quote that is left open joins lines.
    (rows.len() == lines.len() && !rows.iter().all(is_weighted)).then_some(rows)
}

/// Takes a table's header off, and puts first the two columns that it names.
fn take_header(rows: &mut Vec<Row<'_>>) {
    let Some(ends) = rows.first().and_then(Row::headed_columns) else {
        return;
    };
    rows.remove(0);
    for row in rows {
        row.cells = ends
            .iter()
            .filter_map(|&end| row.cells.get(end).cloned())
            .collect();
    }
}

fn rows(text: &str) -> Vec<Row<'_>> {
    let lines = Vec::from_iter(statements(text));
    let mut rows = match b"\t,;"
        .iter()
        .find_map(|&delimiter| table(&lines, delimiter))
    {
        Some(mut rows) => {
            rows.retain(|row| !row.cells.is_empty());
            take_header(&mut rows);
            rows
        }
        None => lines.into_iter().map(Row::loose).collect(),
    };
    rows.retain(|row| !row.cells.is_empty());
    rows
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
    let (rows, mut draft, mut names) = (rows(text), Draft::new(), Names::default());
    let Some(first) = rows.first() else {
        return Ok(draft);
    };
    if let Some(format) = foreign::format_of(text, &rows) {
        bail!("the board is no edge list: it looks like {format}, which is not read; {REMEDY}");
    }
    let others = || rows[1..].iter().map(Row::cells);
    let doubt = |what: &str| {
        anyhow!(
            "line {} of the edge list: {} may be {what}; if it is, put # before it, and if not, move it down",
            first.number,
            quoted(first.text)
        )
    };
    ensure!(!may_be_title(&first.cells(), others()), doubt("a title"));
    let mut tabled = rows.iter().take(10).filter(|row| !row.is_spaced);
    if let Some(Row { number, text, .. }) = tabled.find(|row| row.headed_columns().is_some()) {
        bail!(
            "line {number} of the edge list: {} is a header, which must be the first line of a table; put # before any title",
            quoted(text)
        );
    }
    let has_links = rows.iter().any(|row| row.cells.len() > 1);
    for row in &rows {
        let (cells, shown) = (row.cells(), || quoted(row.text));
        let line = || format!("line {} of the edge list", row.number);
        // Each of these would pass for the names of points.
        let is_something_else = match cells[..] {
            ["", ..] | [_, "", ..] => true,
            [name] => name.starts_with("```") || !has_links && name.contains(['-', '>', '|']),
            [_, arrow, _, ..] => arrow.chars().all(|letter| "-<>=:|".contains(letter)),
            _ => false,
        };
        ensure!(
            !is_something_else,
            "{}: expected two names with a space or a comma between them, not {}",
            line(),
            shown()
        );
        let is_weight = |cell: &&str| cell.starts_with('{') || cell.parse::<f64>().is_ok();
        let is_split = cells
            .iter()
            .take(2)
            .any(|name| name.contains(',') || name.matches('"').count() == 1);
        ensure!(
            !row.is_spaced || !is_split && cells.get(2).is_none_or(is_weight),
            "{}: {} is not plainly two names and a weight; if names hold spaces or commas, convert it to CSV with quotes, TSV or GraphML",
            line(),
            shown()
        );
        let ends: Result<Vec<Point>> = cells
            .iter()
            .take(2)
            .map(|name| names.point(&mut draft, name))
            .collect();
        if let [one, other] = ends.with_context(line)?[..] {
            draft.link(one, other);
        }
    }
    ensure!(
        has_links,
        "the board is no edge list, as no line has two names; {REMEDY}"
    );
    // Only now are the names known to be few.
    ensure!(!may_be_counts(&first.cells(), others()), doubt("a count"));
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
