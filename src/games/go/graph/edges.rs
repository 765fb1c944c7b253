//! Any graph, from a list of its edges.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, bail, ensure};
use nom::bytes::complete::is_not;
use nom::character::complete::char;
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::{IResult, Parser};

use super::{Draft, MAX_POINTS, Point, foreign};
use crate::io::input::{is_word, quoted};

const REMEDY: &str = "convert it to an edge list, CSV or GraphML";
/// How many lines are parsed at a time. The first batch is the sample for detecting the format.
const BATCH: usize = 4 * MAX_POINTS;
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

/// The non-blank lines, numbered from 1, without their comments. Any `#` starts a comment, as in
/// NetworkX, and so does a `%` at the start of a line, as in KONECT.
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

/// Each point's original name in the file. In its move name, `_` replaces spaces, commas and `#`.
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
    /// Whether the row was split at spaces, in which case a name with a space became two cells.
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

    /// Splits a line of a file that has no consistent delimiter.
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

/// Strips the quotes that a CSV parser leaves on a cell when a space precedes them.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    let inside = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.unwrap_or(cell)
}

/// The rows, if the lines are CSV or TSV with this delimiter.
fn table<'a>(lines: &[(usize, &'a str)], delimiter: u8) -> Option<Vec<Row<'a>>> {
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
    // A quote that is left open joins lines.
    (rows.len() == lines.len()).then_some(rows)
}

/// The statements in batches. A dense graph has millions, which are never all held at once.
fn batches(text: &str) -> impl Iterator<Item = Vec<(usize, &str)>> {
    let mut lines = statements(text);
    std::iter::repeat_with(move || Vec::from_iter(lines.by_ref().take(BATCH)))
        .take_while(|batch| !batch.is_empty())
}

fn is_table(text: &str, delimiter: u8) -> bool {
    let fits = |line: &str| match line.split_once(char::from(delimiter)) {
        // NetworkX's attributes and tuples hold commas.
        Some((first, _)) => !first.contains('{') && (delimiter == b'\t' || !first.starts_with('(')),
        None => {
            line.starts_with('"') && line.matches('"').count() == 2
                || !line.contains([' ', '\t', ',', ';'])
        }
    };
    // In `a b,1.5` the first cell is two names before a weight, not one name with a space.
    let is_weighted = |row: Row<'_>| matches!(&row.cells[..], [pair, weight] if pair.matches(' ').count() == 1 && weight.parse::<f64>().is_ok());
    let tables = || batches(text).map(|lines| table(&lines, delimiter));
    text.contains(char::from(delimiter))
        && statements(text).any(|line| line.1.contains(char::from(delimiter)))
        && statements(text).all(|line| fits(line.1))
        && (!text.contains('"') || tables().all(|rows| rows.is_some()))
        && !tables().flatten().flatten().all(is_weighted)
}

/// A file's rows, which are parsed anew for each pass over them.
struct Rows<'a> {
    text: &'a str,
    delimiter: Option<u8>,
    /// In a table with a header, the columns of a link's two ends.
    ends: Option<[usize; 2]>,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str) -> Self {
        let delimiter = b"\t,;"
            .iter()
            .copied()
            .find(|&delimiter| is_table(text, delimiter));
        let mut rows = Self {
            text,
            delimiter,
            ends: None,
        };
        let header = delimiter.and_then(|_| rows.iter().next());
        rows.ends = header.and_then(|header| header.headed_columns());
        rows
    }

    /// The rows after any header. With a header, each holds only the two columns of the link's ends.
    fn iter(&self) -> impl Iterator<Item = Row<'a>> {
        let parse = |lines: Vec<(usize, &'a str)>| match self.delimiter {
            Some(delimiter) => table(&lines, delimiter).unwrap_or_default(),
            None => lines.into_iter().map(Row::loose).collect(),
        };
        let pick_ends = |mut row: Row<'a>| {
            if let Some(ends) = self.ends {
                row.cells = ends
                    .iter()
                    .filter_map(|&end| row.cells.get(end).cloned())
                    .collect();
            }
            row
        };
        let has_cells = |row: &Row<'_>| !row.cells.is_empty();
        let rows = batches(self.text).flat_map(parse).filter(has_cells);
        (rows.skip(usize::from(self.ends.is_some())).map(pick_ends)).filter(has_cells)
    }
}

/// Whether the `first` row looks like a title or a header, which would be misread as a link.
fn may_be_title<'a>(first: &Row<'_>, others: impl Iterator<Item = Row<'a>>) -> bool {
    let ends = &first.cells[..first.cells.len().min(2)];
    let is_number = |name: &String| name.parse::<f64>().is_ok();
    let mut is_new = vec![true; ends.len()];
    let mut lines = 0;
    let mut widest = 0;
    let mut are_numbered = true;
    for other in others {
        let names = &other.cells[..other.cells.len().min(2)];
        for (is_new, name) in is_new.iter_mut().zip(ends) {
            *is_new &= !names.contains(name);
        }
        if !is_new.contains(&true) {
            return false;
        }
        lines += 1;
        widest = widest.max(other.cells.len());
        are_numbered &= names.iter().all(is_number);
    }
    let has_digit = |name: &String| name.contains(|letter: char| letter.is_ascii_digit());
    let looks_like_headings = ends.iter().any(|name| is_word(name))
        || ends.len() == 2 && are_numbered && !ends.iter().any(is_number)
        || ends.len() == 2 && !first.is_spaced && !ends.iter().any(has_digit);
    let is_alone = !is_new.contains(&false) && looks_like_headings;
    let is_wordier =
        first.cells.len() > widest.max(2) && first.cells[2..].iter().any(|name| is_word(name));
    lines > 1 && (is_alone || is_wordier)
}

/// Whether the `first` line counts the points, or the points and the links, as many formats begin.
fn may_be_counts<'a>(first: &[String], others: impl Iterator<Item = Row<'a>>) -> bool {
    let Ok(numbers) = first
        .iter()
        .map(|word| word.parse())
        .collect::<Result<Vec<usize>, _>>()
    else {
        return false;
    };
    let mut lines = 0;
    let mut names = HashSet::new();
    for other in others {
        lines += 1;
        names.extend(other.cells.into_iter().take(2));
    }
    lines > 1
        && match numbers[..] {
            [count] => [lines, names.len()].contains(&count) && !names.contains(&first[0]),
            [points, .., links] => points >= names.len() && links == lines,
            _ => false,
        }
}

/// Two names a line, or one for a point that may have no link. Further columns are ignored.
pub(super) fn from_file(text: &str) -> Result<Draft> {
    let rows = Rows::new(text);
    let mut draft = Draft::new();
    let mut names = Names::default();
    let sample = Vec::from_iter(rows.iter().take(BATCH));
    let Some(first) = sample.first() else {
        return Ok(draft);
    };
    if let Some(format) = foreign::format_of(text, &sample) {
        bail!("the board is no edge list: it looks like {format}, which is not read; {REMEDY}");
    }
    let others = || rows.iter().skip(1);
    let ambiguity = |what: &str| {
        anyhow!(
            "line {} of the edge list: {} may be {what}; if it is, put # before it, and if not, move it down",
            first.number,
            quoted(first.text)
        )
    };
    ensure!(!may_be_title(first, others()), ambiguity("a title"));
    let mut tabled = sample.iter().take(10).filter(|row| !row.is_spaced);
    if let Some(Row { number, text, .. }) = tabled.find(|row| row.headed_columns().is_some()) {
        bail!(
            "line {number} of the edge list: {} is a header, which must be the first line of a table; put # before any title",
            quoted(text)
        );
    }
    let has_links = rows.iter().any(|row| row.cells.len() > 1);
    for row in rows.iter() {
        let (cells, shown) = (row.cells(), || quoted(row.text));
        let line = || format!("line {} of the edge list", row.number);
        // Reject lines in other notations, which would otherwise be misread as names of points.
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
    // This check collects all names, so it waits until `MAX_POINTS` has bounded their number.
    ensure!(!may_be_counts(&first.cells, others()), ambiguity("a count"));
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
