//! Detects unsupported graph formats, whose lines would otherwise be misread as an edge list.

use std::collections::{HashMap, HashSet};

use super::edges::Row;

fn is_integer(cell: &str) -> bool {
    cell.parse::<i64>().is_ok()
}

/// Whether the line's length matches the number of points that its first byte encodes in graph6.
fn is_graph6(line: &str) -> bool {
    let points = usize::from(line.as_bytes()[0]).saturating_sub(63);
    let bits = points * points.saturating_sub(1) / 2;
    line.len() > 1
        && line.bytes().all(|byte| (63..=126).contains(&byte))
        && line.len() == 1 + bits.div_ceil(6)
}

/// Recognises a format by its first few lines.
fn by_opening(rows: &[Row<'_>]) -> Option<&'static str> {
    let opening =
        Vec::from_iter(rows.iter().take(4).map(|row| row.text.to_ascii_lowercase())).join("\n");
    let begins = |starts: &[&str]| starts.iter().any(|start| opening.starts_with(start));
    let has_line = |starts: &[&str]| {
        opening
            .lines()
            .any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    let words = Vec::from_iter(opening.split_whitespace());
    Some(match () {
        () if words.windows(2).any(|pair| pair == ["graph", "["]) || has_line(&["graph["]) => "GML",
        () if has_line(&["graph", "digraph", "strict "])
            && words.iter().take(5).any(|word| word.ends_with('{')) =>
        {
            "DOT"
        }
        () if has_line(&["*vertices", "*network", "*edges", "*arcs"]) => "Pajek's format",
        () if begins(&[">>graph6", ">>sparse6"]) || rows.iter().all(|row| is_graph6(row.text)) => {
            "graph6"
        }
        () if begins(&["{", "[[", "[{", "[\n", "[("]) => "JSON or a program's list",
        () if begins(&["nodedef>"]) => "GDF",
        () if begins(&["leda.graph"]) => "LEDA's format",
        () if begins(&["(tlp"]) => "Tulip's format",
        () if begins(&["dl n=", "dl n ", "dl\nn"]) => "UCINET's format",
        () => return None,
    })
}

fn is_dimacs(rows: &[Row<'_>]) -> bool {
    let is_link = |row: &Row<'_>| matches!(&row.cells[..], [kind, one, other, ..] if ["e", "a"].contains(&&**kind) && is_integer(one) && is_integer(other));
    let is_problem = |row: &Row<'_>| matches!(&row.cells[..], [p, _, points, links] if p == "p" && is_integer(points) && is_integer(links));
    // Without the problem line, a star around a point called `a` looks the same.
    rows.iter().any(is_link) && rows.iter().any(is_problem)
        || rows.iter().all(|row| is_link(row) && row.cells[0] == "e")
}

fn is_matrix(rows: &[Row<'_>]) -> bool {
    let is_number = |cell: &String| cell.parse::<f64>().is_ok();
    let is_row = |(place, row): (usize, &Row<'_>)| {
        row.cells.len() == rows.len()
            && row.cells.iter().all(is_number)
            && row.cells[place].parse() == Ok(0.0)
    };
    rows.len() > 2 && rows.iter().enumerate().all(is_row)
}

/// Whether each line may be a point and all its neighbours, and not a link and its weight.
fn is_adjacency_list(rows: &[Row<'_>]) -> bool {
    if rows.iter().all(|row| row.cells[0].ends_with(':')) {
        return true;
    }
    let lists: HashMap<&String, &[String]> = rows
        .iter()
        .map(|row| (&row.cells[0], &row.cells[1..]))
        .collect();
    let widths: HashSet<usize> = lists
        .values()
        .map(|list| list.len())
        .filter(|&width| width > 0)
        .collect();
    if lists.len() < rows.len() || widths.iter().all(|&width| width < 2) {
        return false;
    }
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let names: HashSet<&String> = rows
        .iter()
        .flat_map(|row| row.cells.iter().take(2))
        .collect();
    let pairs: HashSet<(&String, &String)> = (lists.iter())
        .flat_map(|(&point, list)| list.iter().map(move |other| (point, other)))
        .collect();
    let is_symmetric = pairs
        .iter()
        .all(|&(one, other)| one != other && pairs.contains(&(other, one)));
    is_symmetric
        || widths.len() > 1
            && (cells().all(|cell| names.contains(cell)) || cells().all(|cell| is_integer(cell)))
        || cells().all(|cell| lists.contains_key(cell))
            && lists.values().any(|list| list.is_empty())
}

/// Whether a list of numbered points comes before a line with only `#`.
fn is_tgf(text: &str) -> bool {
    text.split_once("\n#\n").is_some_and(|(points, _)| {
        let numbers = points.lines().map(|line| {
            line.split_whitespace()
                .next()
                .and_then(|word| word.parse().ok())
        });
        let has_labels = points.lines().all(|line| {
            line.split_whitespace()
                .nth(1)
                .is_some_and(|word| !is_integer(word))
        });
        has_labels
            && numbers
                .zip(1..)
                .all(|(number, place): (Option<usize>, _)| number == Some(place))
    })
}

/// Names the format of a file that is not an edge list. Needs at least one row, and no empty row.
pub(super) fn format_of(text: &str, rows: &[Row<'_>]) -> Option<&'static str> {
    by_opening(rows).or_else(|| match () {
        () if is_dimacs(rows) => Some("the DIMACS format"),
        () if is_matrix(rows) => Some("an adjacency matrix"),
        () if is_adjacency_list(rows) => Some("an adjacency list"),
        () => is_tgf(text).then_some("the Trivial Graph Format"),
    })
}
