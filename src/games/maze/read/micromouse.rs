//! Micromouse mazes, whose walls stand between the cells: as numbers, and as a drawing.

use anyhow::{Context, Result, bail, ensure};

use super::super::compass::{Direction, Point};
use super::super::grid::{Maze, Picture};
use super::{Line, Lines};
use crate::io::input::{items, quoted};

/// Each goal costs a search.
const MAX_GOALS: usize = 256;

pub fn is_post(letter: char) -> bool {
    matches!(letter, 'o' | 'O' | '+')
}

/// Sets the ends. The defaults are the contest's: from the bottom left corner to the centre.
fn with_ends(picture: Picture, start: Option<Point>, mut goals: Vec<Point>) -> Result<Maze> {
    let mut maze = Maze::of_thin_walls(picture);
    if goals.is_empty() {
        let middle = |size: usize| (size - 1) / 2..=size / 2;
        for row in middle(maze.height) {
            goals.extend(middle(maze.width).map(|column| Point::new(row, column)));
        }
    }
    maze.start = Some(maze.open_cell(start.unwrap_or(Point::new(maze.height - 1, 0)))?);
    let goals = goals.into_iter().map(|goal| maze.open_cell(goal));
    maze.goals = goals.collect::<Result<_>>()?;
    Ok(maze)
}

/// A line `X Y N E S W`, with y counted from the bottom.
struct Listed<'a> {
    x: usize,
    y: usize,
    walls: [&'a str; 4],
}

impl<'a> Listed<'a> {
    fn read(line: Line<'a>) -> Result<Self> {
        let words: Vec<&str> = items(line.text).take(7).collect();
        let [x, y, north, east, south, west] = words[..] else {
            return Err(line.fault(0, "expected six numbers, X Y N E S W"));
        };
        let walls = [north, east, south, west];
        if let Some(word) = walls.iter().find(|word| !["0", "1"].contains(word)) {
            let message = format!("expected 1 for a wall or 0, not {}", quoted(word));
            return Err(line.fault_in(word, message));
        }
        Ok(Self {
            x: line.number_in(x, "a column")?,
            y: line.number_in(y, "a row")?,
            walls,
        })
    }
}

pub fn numbers<'a>(lines: impl Lines<'a>) -> Result<Maze> {
    let lines = lines.filter(|line| !line.is_blank());
    let mut last_x = 0;
    let mut last_y = 0;
    for line in lines.clone() {
        let Listed { x, y, .. } = Listed::read(line)?;
        (last_x, last_y) = (last_x.max(x), last_y.max(y));
    }
    let squares = |last: usize| last.saturating_mul(2).saturating_add(3);
    let mut picture = Picture::solid(squares(last_x), squares(last_y))?;
    let width = picture.width;
    let index = |square: Point| square.row * width + square.column;
    let square_of = |x: usize, y: usize| Point::new(2 * (last_y - y) + 1, 2 * x + 1);
    for line in lines {
        let Listed { x, y, walls } = Listed::read(line)?;
        let square = square_of(x, y);
        // A cell stays wall until it has been listed.
        if !std::mem::take(&mut picture.walls[index(square)]) {
            return Err(line.fault(0, format!("cell {x} {y} is listed twice")));
        }
        for (direction, word) in Direction::STRAIGHT.into_iter().zip(walls) {
            let side = square.towards(direction);
            let is_wall = word == "1";
            let beyond = side.towards(direction);
            let is_settled = beyond.row < picture.height
                && beyond.column < width
                && !picture.walls[index(beyond)];
            if is_settled && picture.walls[index(side)] != is_wall {
                return Err(line.fault_in(word, "the cell beyond disagrees about this wall"));
            }
            picture.walls[index(side)] = is_wall;
        }
    }
    let mut cells = (0..=last_x).flat_map(|x| (0..=last_y).map(move |y| (x, y)));
    if let Some((x, y)) = cells.find(|&(x, y)| picture.walls[index(square_of(x, y))]) {
        bail!("no line lists cell {x} {y}, though the cells go up to {last_x} {last_y}");
    }
    with_ends(picture, None, Vec::new())
}

/// A drawing with posts, as far as it has been read.
struct Drawing {
    /// The characters from one post to the next.
    pitch: usize,
    picture: Picture,
    start: Option<Point>,
    goals: Vec<Point>,
}

impl Drawing {
    fn read_row(&mut self, row: usize, line: Line<'_>, indent: usize) -> Result<()> {
        let text = line.text.trim_end().as_bytes();
        let has_posts = row.is_multiple_of(2);
        if let Some(offset) = text.iter().take(indent).position(|&letter| letter != b' ') {
            return Err(line.stray(offset, "the indent of the first line"));
        }
        self.picture.row_mut(row).fill(false);
        for (offset, &letter) in text.iter().enumerate().skip(indent) {
            let cell = (offset - indent) / self.pitch;
            let within = (offset - indent) % self.pitch;
            let column = 2 * cell + usize::from(within > 0);
            if column >= self.picture.width {
                return Err(line.fault(offset, "this line is longer than the first"));
            }
            let is_wall = match (has_posts, within, letter.to_ascii_uppercase()) {
                (true, 1.., b' ' | b'-') if within > 1 && letter != text[offset - 1] => {
                    return Err(line.stray(offset, "a whole wall of - or none"));
                }
                (true, 0, b'O' | b'+') | (true, 1.., b'-') | (false, 0, b'|') => true,
                (_, _, b' ') => false,
                (false, 1.., end @ (b'S' | b'G')) => {
                    self.place(end, Point::new(row / 2, cell))
                        .map_err(|reason| line.fault(offset, reason))?;
                    false
                }
                (_, _, b'S' | b'G') => return Err(line.fault(offset, "this end is inside a wall")),
                (true, 0, _) => return Err(line.stray(offset, "a post, o or +")),
                (true, ..) => return Err(line.stray(offset, "- or a space")),
                (false, 0, _) => return Err(line.stray(offset, "| or a space")),
                (false, ..) => return Err(line.stray(offset, "S, G or a space")),
            };
            self.picture.row_mut(row)[column] = is_wall;
        }
        Ok(())
    }

    fn place(&mut self, end: u8, point: Point) -> Result<()> {
        if end == b'S' {
            ensure!(self.start.replace(point).is_none(), "a second S");
        } else {
            ensure!(
                self.goals.len() < MAX_GOALS,
                "over the limit of {MAX_GOALS} goals"
            );
            self.goals.push(point);
        }
        Ok(())
    }
}

pub fn drawing<'a>(lines: impl Lines<'a>) -> Result<Maze> {
    let rows = lines.take_while(|line| !line.text.is_empty());
    let first = rows.clone().next().context("there is no maze")?;
    // A row of cells without walls may be blank, but the last row is one of posts.
    let filled = (1..).zip(rows.clone()).filter(|(_, line)| !line.is_blank());
    let (height, last) = filled.last().unwrap_or((1, first));
    let top = first.text.trim();
    let indent = first.text.find(is_post).unwrap_or(0);
    let pitch = top[1..].find(is_post).map(|gap| gap + 1);
    let Some(pitch) = pitch.filter(|&pitch| pitch > 1) else {
        return Err(first.stray(indent, "a picture, or posts and walls as in o---o"));
    };
    let mut drawing = Drawing {
        pitch,
        picture: Picture::solid((top.len() - 1).div_ceil(pitch) * 2 + 1, height)?,
        start: None,
        goals: Vec::new(),
    };
    for (row, line) in rows.take(height).enumerate() {
        drawing.read_row(row, line, indent)?;
    }
    if height < 3 || height.is_multiple_of(2) {
        return Err(last.fault(
            0,
            "the maze ends here, without a row of cells and then one of posts",
        ));
    }
    with_ends(drawing.picture, drawing.start, drawing.goals)
}
