//! Seeded mazes. The rooms are the squares of odd row and column.

use anyhow::{Result, ensure};
use arrayvec::ArrayVec;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::compass::{Direction, Point};
use super::grid::{Maze, Picture};
use crate::game::Random;

pub struct Design {
    /// An even width or height makes the last wall twice as thick.
    pub width: usize,
    pub height: usize,
    /// The share of the walls between rooms to remove again, from 0 to 1.
    pub loops: f64,
    pub goal_in_middle: bool,
    pub seed: u64,
}

impl Design {
    pub fn build(&self) -> Result<Maze> {
        let (width, height) = (self.width, self.height);
        ensure!(
            width.min(height) >= 3 && width.max(height) >= 5,
            "a maze of {width}x{height} has no room for both ends; the least is 5x3"
        );
        let mut site = Site {
            picture: Picture::solid(width, height)?,
            last: Point::new((height - 3) | 1, (width - 3) | 1),
            random: Random::seed_from_u64(self.seed),
        };
        site.carve();
        if self.loops > 0.0 {
            site.remove_walls(self.loops);
            site.remove_lone_posts();
        }
        let Site { picture, last, .. } = site;
        let middle = |last: usize| last.div_ceil(2) | 1;
        let goal = if self.goal_in_middle {
            Point::new(middle(last.row), middle(last.column))
        } else {
            last
        };
        let mut maze = Maze::of_blocks(picture);
        maze.start = Some(maze.open_cell(FIRST_ROOM)?);
        maze.goals = vec![maze.open_cell(goal)?];
        Ok(maze)
    }
}

const FIRST_ROOM: Point = Point::new(1, 1);

struct Site {
    picture: Picture,
    /// The bottom right room.
    last: Point,
    random: Random,
}

impl Site {
    fn wall(&mut self, square: Point) -> &mut bool {
        &mut self.picture.walls[square.row * self.picture.width + square.column]
    }

    /// Digs depth first, which leaves exactly one route between any two rooms.
    fn carve(&mut self) {
        let mut room = FIRST_ROOM;
        let mut trail = Vec::new();
        let next_room = |room: Point, direction| room.towards(direction).towards(direction);
        loop {
            *self.wall(room) = false;
            let mut choices = ArrayVec::<Direction, 4>::new();
            for direction in Direction::STRAIGHT {
                let next = next_room(room, direction);
                if next.row <= self.last.row && next.column <= self.last.column && *self.wall(next)
                {
                    choices.push(direction);
                }
            }
            if let Some(&direction) = choices.choose(&mut self.random) {
                *self.wall(room.towards(direction)) = false;
                trail.push(direction);
                room = next_room(room, direction);
            } else if let Some(direction) = trail.pop() {
                room = next_room(room, direction.opposite());
            } else {
                return;
            }
        }
    }

    /// Removes exactly `share` of the inner walls, by selection sampling.
    fn remove_walls(&mut self, share: f64) {
        let mut standing = ((self.last.row / 2) * (self.last.column / 2)) as u32;
        let mut due = (f64::from(standing) * share).round() as u32;
        for row in 1..=self.last.row {
            for column in (1 + row % 2..=self.last.column).step_by(2) {
                let square = Point::new(row, column);
                if *self.wall(square) {
                    let is_removed = self.random.random_range(0..standing) < due;
                    *self.wall(square) = !is_removed;
                    (standing, due) = (standing - 1, due - u32::from(is_removed));
                }
            }
        }
    }

    fn remove_lone_posts(&mut self) {
        for row in (2..self.last.row).step_by(2) {
            for column in (2..self.last.column).step_by(2) {
                let post = Point::new(row, column);
                let mut sides = Direction::STRAIGHT.into_iter();
                *self.wall(post) = sides.any(|side| *self.wall(post.towards(side)));
            }
        }
    }
}
