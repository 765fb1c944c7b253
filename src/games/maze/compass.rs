//! Directions and places on a grid. Rows and columns count from 0 at the top left.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow};
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, space0, usize as number};
use nom::combinator::all_consuming;
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};
use serde::{Serialize, Serializer};

use crate::io::input::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    North,
    East,
    South,
    West,
    NorthEast,
    SouthEast,
    SouthWest,
    NorthWest,
}

use Direction::*;

impl Direction {
    pub const STRAIGHT: [Self; 4] = [North, East, South, West];
    pub const ALL: [Self; 8] = [
        North, East, South, West, NorthEast, SouthEast, SouthWest, NorthWest,
    ];

    #[inline]
    pub const fn numbered(number: usize) -> Self {
        Self::ALL[number % 8]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        ["n", "e", "s", "w", "ne", "se", "sw", "nw"][self as usize]
    }

    #[inline]
    pub const fn opposite(self) -> Self {
        Self::numbered(self as usize ^ 2)
    }

    /// A straight direction after `quarters` turns to the right.
    #[inline]
    pub const fn turned(self, quarters: usize) -> Self {
        Self::numbered((self as usize + quarters) % 4)
    }

    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self as usize >= 4
    }

    /// The diagonal 45° to the right of a straight direction.
    #[inline]
    pub const fn veered(self) -> Self {
        Self::numbered(self as usize + 4)
    }

    /// The change of row and of column.
    #[inline]
    pub const fn shift(self) -> (isize, isize) {
        const ROWS: [isize; 8] = [-1, 0, 1, 0, -1, 1, 1, -1];
        const COLUMNS: [isize; 8] = [0, 1, 0, -1, 1, 1, -1, -1];
        (ROWS[self as usize], COLUMNS[self as usize])
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exits(pub u8);

impl Exits {
    #[inline]
    pub const fn only(direction: Direction) -> Self {
        Self(1 << direction as u8)
    }

    #[inline]
    pub const fn has(self, direction: Direction) -> bool {
        self.0 & Self::only(direction).0 != 0
    }

    /// Adds `direction` if `wanted`, without a branch.
    #[inline]
    pub const fn with_if(self, direction: Direction, wanted: bool) -> Self {
        Self(self.0 | (wanted as u8) << direction as u8)
    }

    #[inline]
    pub const fn without(self, direction: Direction) -> Self {
        Self(self.0 & !Self::only(direction).0)
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Direction> {
        std::iter::from_fn(move || {
            let lowest = (self.0 != 0).then(|| self.0.trailing_zeros())?;
            self.0 &= self.0 - 1;
            Some(Direction::numbered(lowest as usize))
        })
    }

    /// The one direction in the set, if there is exactly one.
    #[inline]
    pub const fn single(self) -> Option<Direction> {
        if self.0.is_power_of_two() {
            Some(Direction::numbered(self.0.trailing_zeros() as usize))
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub row: usize,
    pub column: usize,
}

impl Point {
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Beyond the top or left edge, the result lies far outside any maze.
    pub fn towards(self, direction: Direction) -> Self {
        let (rows, columns) = direction.shift();
        Self::new(
            self.row.wrapping_add_signed(rows),
            self.column.wrapping_add_signed(columns),
        )
    }

    /// The straight and the diagonal steps to `other` on open ground.
    #[inline]
    pub fn steps_to(self, other: Self, diagonals: bool) -> (usize, usize) {
        let rows = self.row.abs_diff(other.row);
        let columns = self.column.abs_diff(other.column);
        if diagonals {
            (rows.abs_diff(columns), rows.min(columns))
        } else {
            (rows + columns, 0)
        }
    }
}

pub fn length_of((straight, diagonal): (usize, usize)) -> f64 {
    straight as f64 + diagonal as f64 * SQRT_2
}

fn point(input: &str) -> IResult<&str, (usize, usize)> {
    let lettered = preceded(
        tag_no_case("r"),
        separated_pair(number, tag_no_case("c"), number),
    );
    let paired = separated_pair(number, (char(','), space0), number);
    all_consuming(lettered.or(paired)).parse(input)
}

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (_, (row, column)) = point(text.trim())
            .map_err(|_| anyhow!("expected a cell such as r3c7, not {}", quoted(text)))?;
        Ok(Self::new(row, column))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "r{}c{}", self.row, self.column)
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        [self.row, self.column].serialize(out)
    }
}
