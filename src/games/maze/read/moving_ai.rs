//! The maps and scenarios of the Moving AI benchmarks.

use anyhow::{Context, Result, ensure};
use nom::Offset;

use super::super::compass::Point;
use super::super::grid::{Maze, Picture};
use super::{Legend, Line, Lines, Stated};
use crate::io::input::quoted;

/// The height and the width, from the lines between `type` and `map`.
fn header<'a>(lines: &mut impl Lines<'a>) -> Result<(Stated<'a>, Stated<'a>)> {
    let (mut height, mut width) = (None, None);
    for line in lines.skip(1).filter(|line| !line.is_blank()) {
        let text = line.text.trim();
        let (key, value) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        match key.to_ascii_lowercase().as_str() {
            "height" => height = Some(Stated::new(line, value.trim_start(), "the height")?),
            "width" => width = Some(Stated::new(line, value.trim_start(), "the width")?),
            "map" => {
                let incomplete = || line.fault_in(key, "height and width must come before map");
                return height.zip(width).ok_or_else(incomplete);
            }
            _ => {
                let message = format!("expected height, width or map, not {}", quoted(key));
                return Err(line.fault_in(key, message));
            }
        }
    }
    None.context("the header has no line that says map")
}

pub fn map<'a>(mut lines: impl Lines<'a>) -> Result<Maze> {
    let (height, width) = header(&mut lines)?;
    let rows = lines.filter(|line| !line.is_blank());
    height.agrees("height", rows.clone().count())?;
    let first = rows.clone().next().context("the map has no rows")?;
    width.agrees("width", first.text.trim_end().chars().count())?;
    let mut picture = Picture::solid(width.value, height.value)?;
    // In the warehouses of the League of Robot Runners, E and S are stations on the floor.
    let legend = Legend::new(b"@OTW", b".GSE");
    for (row, line) in rows.enumerate() {
        let text = line.text.trim_end();
        legend.fill(picture.row_mut(row), text, |column, _| {
            Err(line.stray(column, "., G, S or E (open), or @, O, T or W (wall)"))
        })?;
        if text.len() != width.value {
            let stated = width.value;
            let found = text.chars().count();
            let message =
                format!("the header gives the width as {stated}, but this row has {found}");
            return Err(line.fault(stated.min(found), message));
        }
    }
    Ok(Maze::of_blocks(picture))
}

/// One line of a scenario file.
pub struct Problem<'a> {
    pub line: usize,
    pub map: &'a str,
    pub width: usize,
    pub height: usize,
    pub start: Point,
    pub goal: Point,
    /// `None` where the file says that there is no route.
    pub length: Option<f64>,
    /// How far the file's rounding may have moved the length.
    tolerance: f64,
}

impl<'a> Problem<'a> {
    /// The problems of a scenario file. A bad line is an error, and the next ones still come.
    pub fn all(text: &'a str) -> Result<impl Iterator<Item = Result<Self>>> {
        let mut lines = (Line::all(text).filter_map(Line::uncommented))
            .filter(|line| !line.is_blank())
            .peekable();
        let first = lines.peek().context("the scenario file is empty")?;
        if first
            .text
            .trim_start()
            .to_lowercase()
            .starts_with("version")
        {
            lines.next();
        } else {
            Self::read(*first).context("this is not a scenario file")?;
        }
        ensure!(lines.peek().is_some(), "the scenario file has no problems");
        Ok(lines.map(Self::read))
    }

    fn read(line: Line<'a>) -> Result<Self> {
        let words: Vec<&str> = line.text.split_whitespace().collect();
        // A map's name may hold spaces, so the numbers are counted from the end.
        let [
            _bucket,
            map,
            ..,
            width,
            height,
            x,
            y,
            goal_x,
            goal_y,
            length,
        ] = words[..]
        else {
            let fields = "bucket, map, width, height, start x and y, goal x and y, length";
            return Err(line.fault(0, format!("expected nine fields: {fields}")));
        };
        let number = |word| line.number_in(word, "a whole number");
        let point = |x, y| number(x).and_then(|x| Ok(Point::new(number(y)?, x)));
        let start = point(x, y)?;
        let goal = point(goal_x, goal_y)?;
        let value = length.parse().ok().filter(|value: &f64| value.is_finite());
        let value = value.ok_or_else(|| {
            line.fault_in(length, format!("expected a length, not {}", quoted(length)))
        })?;
        let decimals = length.split_once('.').map_or(0, |(_, digits)| digits.len());
        Ok(Self {
            line: line.number,
            map: line.text[line.text.offset(map)..line.text.offset(width)].trim_end(),
            width: number(width)?,
            height: number(height)?,
            start,
            goal,
            length: (value > 0.0 || (value == 0.0 && start == goal)).then_some(value),
            tolerance: 0.51 * 0.1_f64.powi(decimals.clamp(2, 4) as i32),
        })
    }

    pub fn accepts(&self, length: Option<f64>) -> bool {
        match (self.length, length) {
            (Some(expected), Some(found)) => (expected - found).abs() <= self.tolerance,
            (expected, found) => expected == found,
        }
    }
}
