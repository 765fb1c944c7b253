//! A* in four directions. It runs through corridors without marking or queueing their cells, and
//! drops dead ends as it meets them.

use super::super::compass::{Direction, Exits};
use super::super::grid::{Cell, Maze};
use super::{Effort, Interrupted, Settled};

/// A detour grows by at most one for each step, so runs shorter than this stay within the buckets.
const BUCKETS: usize = 128;
const LONGEST_RUN: usize = BUCKETS - 4;

/// The A* open list as a bucket queue, keyed by detour: the steps taken away from the goal. Each
/// bucket is last in, first out, so the search crosses open ground without spreading over it.
struct Frontier {
    buckets: [Vec<(u32, Direction)>; BUCKETS],
    detour: usize,
}

impl Frontier {
    #[inline]
    fn push(&mut self, extra_detour: usize, cell: Cell, arrival: Direction, settled: &Settled) {
        let bucket = &mut self.buckets[(self.detour + extra_detour) % BUCKETS];
        if bucket.len() == bucket.capacity() {
            // On open ground most waiting cells get settled another way, and would pile up.
            bucket.retain(|&(cell, _)| !settled.contains(cell as Cell));
            bucket.reserve(bucket.len().max(16));
        }
        bucket.push((cell as u32, arrival));
    }

    #[inline]
    fn pop(&mut self) -> Option<(Cell, Direction)> {
        for _ in 0..BUCKETS {
            if let Some((cell, arrival)) = self.buckets[self.detour % BUCKETS].pop() {
                return Some((cell as Cell, arrival));
            }
            self.detour += 1;
        }
        None
    }
}

struct Corridors<'a> {
    maze: &'a Maze,
    /// Indexed by heading and a cell's exits: the only way on, and its offset. One lookup for both
    /// halves the chain of dependent loads, which limits the speed of a run.
    onward: [[Option<(Direction, i32)>; 16]; 4],
}

impl<'a> Corridors<'a> {
    fn new(maze: &'a Maze) -> Self {
        let onward = Direction::STRAIGHT.map(|heading| {
            std::array::from_fn(|exits| {
                let way = Exits(exits as u8).without(heading.opposite()).single()?;
                Some((way, maze.step(0, way) as i32))
            })
        });
        Self { maze, onward }
    }

    #[inline]
    fn way_on(&self, cell: Cell, heading: Direction) -> Option<(Direction, i32)> {
        self.onward[heading as usize % 4][usize::from(self.maze.exits(cell).0 % 16)]
    }

    /// Leaves `cell` and goes on while there is no choice. Gives the end, the heading and the steps.
    #[inline]
    fn run(&self, cell: Cell, mut heading: Direction, goal: Cell) -> (Cell, Direction, usize) {
        let mut cell = self.maze.step(cell, heading);
        let mut steps = 1;
        while steps < LONGEST_RUN && cell != goal {
            // In most mazes every other cell is straight, so this branch is predicted and free.
            if self.maze.exits(cell) == Exits::only(heading).with_if(heading.opposite(), true) {
                (cell, steps) = (self.maze.step(cell, heading), steps + 1);
                if cell == goal {
                    break;
                }
            }
            let Some((way, offset)) = self.way_on(cell, heading) else {
                break;
            };
            (cell, heading, steps) = (cell.wrapping_add_signed(offset as isize), way, steps + 1);
        }
        (cell, heading, steps)
    }

    /// Walks back from the goal. Only junctions say where the route came from.
    fn retrace(&self, start: Cell, goal: Cell, settled: &Settled) -> Vec<Direction> {
        let mut cell = goal;
        let mut back = settled.arrival(goal).opposite();
        let mut steps = Vec::new();
        while cell != start {
            steps.push(back.opposite());
            cell = self.maze.step(cell, back);
            back = match self.way_on(cell, back) {
                Some((way, _)) => way,
                None => settled.arrival(cell).opposite(),
            };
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
    let corridors = Corridors::new(maze);
    let target = maze.point(goal);
    let distance = |cell| maze.point(cell).steps_to(target, false).0;
    let mut frontier = Frontier {
        buckets: std::array::from_fn(|_| Vec::new()),
        detour: 0,
    };
    // The start has no way back, and a diagonal arrival rules none out.
    frontier.push(0, start, Direction::NorthEast, settled);
    while let Some((cell, arrival)) = frontier.pop() {
        if !settled.insert(cell, arrival) {
            continue;
        }
        if cell == goal {
            return Ok(Some(corridors.retrace(start, goal, settled)));
        }
        effort.check()?;
        let before = distance(cell);
        for way in maze.exits(cell).without(arrival.opposite()).iter() {
            let (end, heading, steps) = corridors.run(cell, way, goal);
            effort.cells += steps as u64;
            let is_dead_end = maze.exits(end) == Exits::only(heading.opposite());
            if end == goal || !(is_dead_end || settled.contains(end)) {
                frontier.push((steps + distance(end) - before) / 2, end, heading, settled);
            }
        }
    }
    Ok(None)
}
