//! Any graph, from a list of its edges.

use anyhow::{Context, Result, anyhow};
use nom::bytes::complete::is_not;
use nom::character::complete::char;
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::{IResult, Parser};

use super::{Draft, Point};
use crate::input::quoted;

/// The lines that say something, numbered from 1, without their `#` comments.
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

/// Two names a line, or one for a point that may have no link. Further columns are ignored.
pub(super) fn from_file(text: &str) -> Result<Draft> {
    let mut draft = Draft::new();
    for (number, line) in statements(text) {
        add_path(&mut draft, line.split_whitespace().take(2))
            .with_context(|| format!("line {number} of the edge list"))?;
    }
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
