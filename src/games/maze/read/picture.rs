//! The picture, and its older form with four lines of numbers on top.

use anyhow::{Context, Result, ensure};

use super::super::compass::Point;
use super::super::grid::{Maze, Picture};
use super::{Legend, Lines, Stated};
use crate::io::input::without_comment;

const WALLS: &[u8] = b"X#*";
const EXPECTED: &str = "X, # or * (wall), a space or . (open), or A, B or C";

pub fn is_row(text: &str) -> bool {
    let is_drawn = |letter: u8| WALLS.contains(&letter) || b" .ABC".contains(&letter);
    text.bytes()
        .all(|letter| is_drawn(letter.to_ascii_uppercase()))
}

/// The width and the height. A line of spaces is a row, except at the end and under a whole wall.
fn measure<'a>(rows: impl Lines<'a>) -> (usize, usize) {
    let mut width = 0;
    let mut height = 0;
    let mut is_sealed = false;
    for (row, line) in rows.enumerate() {
        let drawn = line.text.trim_ascii_end().as_bytes();
        if !drawn.is_empty() {
            width = width.max(drawn.len());
            let is_wall = |letter: &u8| WALLS.contains(&letter.to_ascii_uppercase());
            is_sealed = drawn.len() == width && drawn.iter().all(is_wall);
        }
        if !(drawn.is_empty() && is_sealed) {
            height = row + 1;
        }
    }
    (width, height)
}

pub fn plain<'a>(lines: impl Lines<'a>) -> Result<Maze> {
    let rows = lines.take_while(|line| !line.text.is_empty());
    let (width, height) = measure(rows.clone());
    ensure!(
        width > 0,
        "there is no maze before the empty line that ends the picture"
    );
    let mut picture = Picture::solid(width, height)?;
    let legend = Legend::new(WALLS, b" .");
    let mut ends = [None; 3];
    for (row, line) in rows.take(height).enumerate() {
        legend.fill(picture.row_mut(row), line.text, |column, letter| {
            let letter = letter.to_ascii_uppercase();
            let end = ends
                .get_mut(usize::from(letter.wrapping_sub(b'A')))
                .ok_or_else(|| line.stray(column, EXPECTED))?;
            match end.replace((line.number, row * width + column)) {
                None => Ok(()),
                Some((first, _)) => Err(line.fault(
                    column,
                    format!("a second {}; the first is on line {first}", letter as char),
                )),
            }
        })?;
    }
    let [start, goal, rival] = ends.map(|end| end.map(|(_, cell)| cell));
    let mut maze = Maze::of_blocks(picture);
    (maze.start, maze.rival, maze.goals) = (start, rival, Vec::from_iter(goal));
    Ok(maze)
}

pub fn with_header<'a>(mut lines: impl Lines<'a>) -> Result<Maze> {
    let mut next = |meaning: &str| {
        let line = lines
            .find(|line| !line.is_blank())
            .with_context(|| format!("the header ends before {meaning}"))?;
        Stated::new(line, without_comment(line.text).trim(), meaning)
    };
    let (height, width) = (next("the height")?, next("the width")?);
    let (row, column) = (next("the start row")?, next("the start column")?);
    let mut maze = plain(lines.skip_while(|line| line.text.is_empty()))?;
    height.agrees("height", maze.height)?;
    width.agrees("width", maze.width)?;
    if let Some(drawn) = maze.start.map(|start| maze.point(start)) {
        row.agrees("start row", drawn.row)?;
        column.agrees("start column", drawn.column)?;
    }
    let is_column_at_fault = row.value < maze.height && column.value >= maze.width;
    let culprit = if is_column_at_fault { &column } else { &row };
    let start = maze
        .open_cell(Point::new(row.value, column.value))
        .map_err(|reason| culprit.fault(format!("the start at {reason}")))?;
    maze.start = Some(start);
    Ok(maze)
}
