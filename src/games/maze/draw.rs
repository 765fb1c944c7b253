//! A maze as text and as SVG.

use std::io::{self, Write};

use super::compass::Point;
use super::grid::Maze;
use super::route::Route;
use crate::game::Ink;

/// The picture of a maze, with one ASCII character for each square.
pub struct Canvas<'a> {
    maze: &'a Maze,
    letters: Vec<u8>,
}

impl<'a> Canvas<'a> {
    pub fn new(maze: &'a Maze, wall: u8, open: u8) -> Self {
        let walls = maze.picture().walls.iter();
        let letters = walls.map(|&is_wall| if is_wall { wall } else { open });
        Self {
            maze,
            letters: letters.collect(),
        }
    }

    /// A canvas with the start and the goals, in the letters of the picture format.
    pub fn with_ends(maze: &'a Maze) -> Self {
        let mut canvas = Self::new(maze, b'X', b' ');
        canvas.put_ends();
        canvas
    }

    pub fn put_ends(&mut self) {
        let maze = self.maze;
        let goals = maze.goals.iter().map(|&goal| (Some(goal), b'B'));
        for (cell, letter) in [(maze.rival, b'C'), (maze.start, b'A')]
            .into_iter()
            .chain(goals)
        {
            if let Some(cell) = cell {
                self.put(maze.point(cell), letter);
            }
        }
    }

    pub fn put(&mut self, point: Point, letter: u8) {
        self.put_square(self.maze.square(point), letter);
    }

    fn put_square(&mut self, square: Point, letter: u8) {
        self.letters[square.row * self.maze.picture().width + square.column] = letter;
    }

    /// Draws a route under the letters of the ends.
    pub fn trace(&mut self, route: &Route, letter: u8) {
        for (point, &step) in route.points().zip(&route.steps) {
            self.put(point, letter);
            if self.maze.has_thin_walls() {
                self.put_square(self.maze.square(point).towards(step), letter);
            }
        }
        self.put_ends();
    }

    /// The ink of a letter in a game's diagram, which has notes under the picture.
    pub fn ink(maze: &Maze, line: usize, letter: char) -> Ink {
        match letter {
            _ if line * maze.picture().width >= maze.picture().walls.len() => Ink::Plain,
            'A' | '@' => Ink::Red,
            'C' => Ink::Blue,
            'B' => Ink::Goal,
            '#' => Ink::Wall,
            _ => Ink::Faint,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &str> {
        let rows = self.letters.chunks(self.maze.picture().width);
        rows.map(|row| str::from_utf8(row).unwrap_or_default())
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.rows().try_for_each(|row| writeln!(out, "{row}"))
    }
}

/// Writes an SVG file in which a square is one unit.
pub fn write_svg(
    out: &mut dyn Write,
    maze: &Maze,
    route: Option<&Route>,
    title: &str,
) -> io::Result<()> {
    let (width, height) = (maze.picture().width, maze.picture().height);
    let scale = (1200 / width.max(height)).clamp(1, 24);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}">"#,
        width * scale,
        height * scale
    )?;
    writeln!(out, "<title>{title}</title>")?;
    writeln!(
        out,
        r#"<rect width="{width}" height="{height}" fill="white"/>"#
    )?;
    write_walls(out, maze)?;
    writeln!(out, r#"<g transform="translate(.5 .5)">"#)?;
    if let Some(route) = route {
        write!(
            out,
            r#"<polyline fill="none" stroke="darkorange" stroke-width=".4" stroke-linejoin="round" points=""#
        )?;
        for square in route.points().map(|point| maze.square(point)) {
            write!(out, "{},{} ", square.column, square.row)?;
        }
        writeln!(out, r#""/>"#)?;
    }
    let goals = maze.goals.iter().map(|&goal| (goal, "crimson"));
    for (cell, colour) in goals.chain(maze.start.map(|start| (start, "seagreen"))) {
        let Point { row, column } = maze.square(maze.point(cell));
        writeln!(
            out,
            r#"<circle cx="{column}" cy="{row}" r=".45" fill="{colour}"/>"#
        )?;
    }
    writeln!(out, "</g>\n</svg>")
}

/// A path for each row, since XML readers limit the length of an attribute.
fn write_walls(out: &mut dyn Write, maze: &Maze) -> io::Result<()> {
    let picture = maze.picture();
    writeln!(
        out,
        r#"<g fill="darkslategray" shape-rendering="crispEdges">"#
    )?;
    for (row, walls) in picture.walls.chunks(picture.width).enumerate() {
        write!(out, r#"<path d=""#)?;
        let mut column = 0;
        for run in walls.chunk_by(|left, right| left == right) {
            if run[0] {
                write!(out, "M{column} {row}h{0}v1h-{0}z", run.len())?;
            }
            column += run.len();
        }
        writeln!(out, r#""/>"#)?;
    }
    writeln!(out, "</g>")
}
