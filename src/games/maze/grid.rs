//! A maze: a picture of its walls, and for each cell the ways out.

use anyhow::{Context, Result, ensure};

use super::compass::Direction::{self, *};
use super::compass::{Exits, Point};

/// A little over 11,585 x 11,585.
pub const MAX_SQUARES: usize = 1 << 27;

/// A cell's number, row by row.
pub type Cell = usize;

/// Squares that are wall or open, as a maze is drawn.
#[derive(Clone)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub walls: Vec<bool>,
}

impl Picture {
    pub fn solid(width: usize, height: usize) -> Result<Self> {
        ensure!(
            width.saturating_mul(height) <= MAX_SQUARES,
            "a maze of {width}x{height} is over the limit of {MAX_SQUARES} cells"
        );
        Ok(Self {
            width,
            height,
            walls: vec![true; width * height],
        })
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [bool] {
        &mut self.walls[row * self.width..][..self.width]
    }
}

#[derive(Clone)]
pub struct Maze {
    pub width: usize,
    pub height: usize,
    pub start: Option<Cell>,
    /// Where a second robot starts.
    pub rival: Option<Cell>,
    pub goals: Vec<Cell>,
    picture: Picture,
    /// Whether walls stand between the cells, which are then every other square of the picture.
    thin_walls: bool,
    diagonals: bool,
    /// No exit leads off the grid, so a walk needs no check of the edges.
    exits: Vec<Exits>,
    offsets: [isize; 8],
}

impl Maze {
    fn without_exits(picture: Picture, thin_walls: bool) -> Self {
        let pitch = 1 + usize::from(thin_walls);
        let (width, height) = (picture.width / pitch, picture.height / pitch);
        Self {
            width,
            height,
            start: None,
            rival: None,
            goals: Vec::new(),
            picture,
            thin_walls,
            diagonals: false,
            exits: vec![Exits::default(); width * height],
            offsets: Direction::ALL.map(|direction| {
                let (rows, columns) = direction.shift();
                rows * width as isize + columns
            }),
        }
    }

    /// A maze in which every square of the picture is a cell.
    pub fn of_blocks(picture: Picture) -> Self {
        let mut maze = Self::without_exits(picture, false);
        let width = maze.width;
        let walls = &maze.picture.walls;
        let link = |exits: &mut [Exits], direction: Direction, gap: usize| {
            for ((exits, near), far) in exits.iter_mut().zip(walls).zip(&walls[gap..]) {
                *exits = exits.with_if(direction, !(near | far));
            }
        };
        link(&mut maze.exits, East, 1);
        link(&mut maze.exits[1..], West, 1);
        link(&mut maze.exits, South, width);
        link(&mut maze.exits[width..], North, width);
        for row in maze.exits.chunks_exact_mut(width) {
            row[0] = row[0].without(West);
            row[width - 1] = row[width - 1].without(East);
        }
        maze
    }

    /// A maze whose cells are the squares of odd row and column, with walls and posts between.
    pub fn of_thin_walls(picture: Picture) -> Self {
        let mut maze = Self::without_exits(picture, true);
        for cell in 0..maze.cells() {
            let point = maze.point(cell);
            let square = maze.square(maze.point(cell));
            for direction in Direction::STRAIGHT {
                let is_open = maze.contains(point.towards(direction))
                    && !maze.is_wall(square.towards(direction));
                maze.exits[cell] = maze.exits[cell].with_if(direction, is_open);
            }
        }
        maze
    }

    /// Allows a diagonal step wherever both ways round the corner are open.
    pub fn allow_diagonals(&mut self) {
        self.diagonals = true;
        for top_left in 0..self.cells().saturating_sub(self.width + 1) {
            let bottom_left = top_left + self.width;
            let first = self.exits[top_left];
            let last = self.exits[bottom_left + 1];
            if first.has(East) & first.has(South) & last.has(North) & last.has(West) {
                self.exits[top_left].0 |= Exits::only(SouthEast).0;
                self.exits[top_left + 1].0 |= Exits::only(SouthWest).0;
                self.exits[bottom_left].0 |= Exits::only(NorthEast).0;
                self.exits[bottom_left + 1].0 |= Exits::only(NorthWest).0;
            }
        }
    }

    /// Open ground of the same size with the same goals: what a robot assumes before it has looked.
    pub fn without_walls(&self) -> Self {
        Self {
            goals: self.goals.clone(),
            ..Self::of_blocks(Picture {
                width: self.width,
                height: self.height,
                walls: vec![false; self.cells()],
            })
        }
    }

    /// Closes an exit from both sides. The picture does not show it.
    pub fn close(&mut self, cell: Cell, direction: Direction) {
        let beyond = self.step(cell, direction);
        self.exits[cell] = self.exits[cell].without(direction);
        self.exits[beyond] = self.exits[beyond].without(direction.opposite());
    }

    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    pub fn has_thin_walls(&self) -> bool {
        self.thin_walls
    }

    pub fn has_diagonals(&self) -> bool {
        self.diagonals
    }

    pub fn cells(&self) -> usize {
        self.exits.len()
    }

    #[inline]
    pub fn exits(&self, cell: Cell) -> Exits {
        self.exits[cell]
    }

    /// The cell beyond one of the exits of `cell`.
    #[inline]
    pub fn step(&self, cell: Cell, direction: Direction) -> Cell {
        cell.wrapping_add_signed(self.offsets[direction as usize])
    }

    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        let beyond = move |direction| (direction, self.step(cell, direction));
        self.exits(cell).iter().map(beyond)
    }

    #[inline]
    pub fn point(&self, cell: Cell) -> Point {
        // The router calls this at every junction, and 32-bit division is faster.
        let cell = cell as u32;
        let width = self.width as u32;
        Point::new((cell / width) as usize, (cell % width) as usize)
    }

    fn contains(&self, point: Point) -> bool {
        point.row < self.height && point.column < self.width
    }

    /// Where the picture shows a cell.
    pub fn square(&self, point: Point) -> Point {
        if self.thin_walls {
            Point::new(2 * point.row + 1, 2 * point.column + 1)
        } else {
            point
        }
    }

    fn is_wall(&self, square: Point) -> bool {
        self.picture.walls[square.row * self.picture.width + square.column]
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        !self.is_wall(self.square(self.point(cell)))
    }

    /// The cell at `point`, if a robot can stand there.
    pub fn open_cell(&self, point: Point) -> Result<Cell> {
        let Point { row, column } = point;
        ensure!(
            self.contains(point),
            "row {row} col {column} is outside the maze, which ends at row {} col {}",
            self.height - 1,
            self.width - 1
        );
        let cell = row * self.width + column;
        ensure!(
            self.is_open(cell),
            "row {row} col {column} is inside a wall"
        );
        Ok(cell)
    }

    /// The start, in a maze that has both of its ends.
    pub fn checked_start(&self) -> Result<Cell> {
        let start = self.start.context("the maze has no start (A)")?;
        ensure!(!self.goals.is_empty(), "the maze has no goal (B)");
        Ok(start)
    }
}
