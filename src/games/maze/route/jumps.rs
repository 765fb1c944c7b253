//! Jump-point search (Harabor and Grastien, 2011). Of equally short routes it follows only the one
//! that takes its diagonals first, so it need stop only where a wall ends beside the way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::repeat_n;

use super::super::compass::{Direction, Exits};
use super::super::grid::{Cell, Maze};
use super::{Effort, Interrupted, Settled};

/// Step costs in fixed point, so that routes of equal length tie exactly.
const STRAIGHT: u64 = 1 << 32;
const DIAGONAL: u64 = (STRAIGHT as f64 * std::f64::consts::SQRT_2).round() as u64;

/// Without a bound, one jump would scan all of an open map before A* could prefer a direction.
const LONGEST_JUMP: u64 = 48;

/// The fields are in the order of priority: the least estimate, then the furthest along.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    estimate: Reverse<u64>,
    cost: u64,
    cell: u32,
    /// An index into the jump points.
    parent: u32,
    arrival: u8,
}

struct Search<'a> {
    maze: &'a Maze,
    goal: Cell,
    settled: &'a mut Settled,
    frontier: BinaryHeap<Candidate>,
    /// Each settled cell, with the index of the one that it was reached from.
    jump_points: Vec<(u32, u32)>,
    scanned: u64,
}

/// Forced neighbours: the turns from `here` that no diagonal step from the cell `behind` replaces.
#[inline]
fn forced_turns(behind: Exits, here: Exits, heading: Direction) -> Exits {
    let (left, right) = (heading.turned(3), heading.turned(1));
    let mut turns = Exits::default();
    for (side, diagonal) in [(left, left.veered()), (right, heading.veered())] {
        let is_forced = !behind.has(diagonal);
        turns = turns.with_if(side, is_forced).with_if(diagonal, is_forced);
    }
    Exits(turns.0 & here.0)
}

/// The two straight directions that a diagonal is made of.
fn parts(diagonal: Direction) -> [Direction; 2] {
    [diagonal.turned(0), diagonal.turned(1)]
}

impl Search<'_> {
    fn ways_on(&self, cell: Cell, arrival: Direction) -> Exits {
        let here = self.maze.exits(cell);
        let ahead = Exits::only(arrival);
        let ways = if arrival.is_diagonal() {
            let [first, second] = parts(arrival);
            ahead.with_if(first, true).with_if(second, true).0
        } else {
            let behind = self.maze.exits(self.maze.step(cell, arrival.opposite()));
            ahead.0 | forced_turns(behind, here, arrival).0
        };
        Exits(ways & here.0)
    }

    fn offer(&mut self, cell: Cell, arrival: Direction, cost: u64) {
        if self.settled.contains(cell) {
            return;
        }
        let (straight, diagonal) = self
            .maze
            .point(cell)
            .steps_to(self.maze.point(self.goal), true);
        self.frontier.push(Candidate {
            estimate: Reverse(cost + straight as u64 * STRAIGHT + diagonal as u64 * DIAGONAL),
            cost,
            cell: cell as u32,
            parent: self.jump_points.len() as u32 - 1,
            arrival: arrival as u8,
        });
    }

    fn jump_straight(&mut self, mut cell: Cell, heading: Direction, cost: u64) {
        let mut behind = self.maze.exits(cell);
        let mut steps = 0;
        while behind.has(heading) {
            (cell, steps) = (self.maze.step(cell, heading), steps + 1);
            let here = self.maze.exits(cell);
            // Open ground on all sides is the common case, and forces nothing.
            let must_turn = behind != Exits(u8::MAX) && forced_turns(behind, here, heading).0 != 0;
            if must_turn || cell == self.goal || steps == LONGEST_JUMP {
                self.offer(cell, heading, cost + steps * STRAIGHT);
                break;
            }
            behind = here;
        }
        self.scanned += steps;
    }

    fn jump_diagonally(&mut self, mut cell: Cell, heading: Direction, mut cost: u64) {
        for steps in 1..=LONGEST_JUMP {
            if !self.maze.exits(cell).has(heading) {
                return;
            }
            (cell, cost) = (self.maze.step(cell, heading), cost + DIAGONAL);
            self.scanned += 1;
            if cell == self.goal || steps == LONGEST_JUMP {
                return self.offer(cell, heading, cost);
            }
            for part in parts(heading) {
                self.jump_straight(cell, part, cost);
            }
        }
    }

    /// The steps to the last jump point. Each jump is a diagonal and then a straight line.
    fn retrace(&self) -> Vec<Direction> {
        let mut index = self.jump_points.len() - 1;
        let mut steps = Vec::new();
        while index > 0 {
            let (cell, parent) = self.jump_points[index];
            index = parent as usize;
            let to = self.maze.point(cell as Cell);
            let from = self.maze.point(self.jump_points[index].0 as Cell);
            let rows = to.row as isize - from.row as isize;
            let columns = to.column as isize - from.column as isize;
            let (straight, diagonal) = from.steps_to(to, true);
            let slant = (rows.signum(), columns.signum());
            let rest = (
                (rows - slant.0 * diagonal as isize).signum(),
                (columns - slant.1 * diagonal as isize).signum(),
            );
            for (shift, count) in [(rest, straight), (slant, diagonal)] {
                let way = Direction::ALL.into_iter().find(|way| way.shift() == shift);
                steps.extend(way.into_iter().flat_map(|way| repeat_n(way, count)));
            }
        }
        steps.reverse();
        steps
    }
}

pub fn search(
    maze: &Maze,
    start: Cell,
    goal: Cell,
    settled: &mut Settled,
    effort: &mut Effort<'_>,
) -> Result<Option<Vec<Direction>>, Interrupted> {
    settled.insert(start, Direction::North);
    let mut search = Search {
        maze,
        goal,
        settled,
        frontier: BinaryHeap::new(),
        jump_points: vec![(start as u32, 0)],
        scanned: 0,
    };
    let mut cell = start;
    let mut cost = 0;
    let mut ways = maze.exits(start);
    while cell != goal {
        effort.check()?;
        for way in ways.iter() {
            if way.is_diagonal() {
                search.jump_diagonally(cell, way, cost);
            } else {
                search.jump_straight(cell, way, cost);
            }
        }
        effort.cells += std::mem::take(&mut search.scanned);
        let mut candidates = std::iter::from_fn(|| search.frontier.pop());
        let Some(next) = candidates.find(|next| !search.settled.contains(next.cell as Cell)) else {
            return Ok(None);
        };
        let arrival = Direction::numbered(next.arrival.into());
        (cell, cost) = (next.cell as Cell, next.cost);
        ways = search.ways_on(cell, arrival);
        search.settled.insert(cell, arrival);
        search.jump_points.push((next.cell, next.parent));
    }
    Ok(Some(search.retrace()))
}
