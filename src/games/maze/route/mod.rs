//! Shortest routes. Both searches are A* that stops only where a route can branch; they keep one
//! byte a cell and do not recurse.

mod corridors;
mod jumps;

use serde::{Serialize, Serializer};

use super::compass::{Direction, Point, length_of};
use super::grid::{Cell, Maze};

/// How many cells a search passes between checks of whether to give up.
const CELLS_PER_STOP_CHECK: u64 = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub start: Point,
    pub steps: Vec<Direction>,
}

impl Route {
    pub fn length(&self) -> f64 {
        let diagonal = self.steps.iter().filter(|step| step.is_diagonal()).count();
        length_of((self.steps.len() - diagonal, diagonal))
    }

    /// Every cell on the way, both ends included.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let mut steps = self.steps.iter();
        std::iter::successors(Some(self.start), move |point| {
            steps.next().map(|&step| point.towards(step))
        })
    }
}

impl Serialize for Route {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.points())
    }
}

pub struct Interrupted;

/// Counts the cells that searches pass, and now and then asks `give_up` with that count.
pub struct Effort<'a> {
    pub cells: u64,
    next_check: u64,
    give_up: &'a dyn Fn(u64) -> bool,
}

impl<'a> Effort<'a> {
    pub fn new(give_up: &'a dyn Fn(u64) -> bool) -> Self {
        Self {
            cells: 0,
            next_check: CELLS_PER_STOP_CHECK,
            give_up,
        }
    }

    #[inline]
    fn check(&mut self) -> Result<(), Interrupted> {
        if self.cells >= self.next_check {
            self.next_check = self.cells + CELLS_PER_STOP_CHECK;
            if (self.give_up)(self.cells) {
                return Err(Interrupted);
            }
        }
        Ok(())
    }
}

/// The A* closed set, one byte a cell. The high bits hold the search's stamp, so that most searches
/// need not clear it, and the two lowest bits hold the straight direction of arrival.
#[derive(Default)]
struct Settled {
    bytes: Vec<u8>,
    stamp: u8,
}

impl Settled {
    fn clear(&mut self, cells: usize) {
        self.stamp = self.stamp.wrapping_add(4);
        if self.stamp == 0 || self.bytes.len() != cells {
            // Fresh zeroed memory costs nothing until it is touched.
            (self.bytes, self.stamp) = (vec![0; cells], 4);
        }
    }

    #[inline]
    fn contains(&self, cell: Cell) -> bool {
        self.bytes[cell] >= self.stamp
    }

    /// Says whether the cell is new.
    #[inline]
    fn insert(&mut self, cell: Cell, arrival: Direction) -> bool {
        let is_new = !self.contains(cell);
        if is_new {
            self.bytes[cell] = self.stamp | (arrival as u8 % 4);
        }
        is_new
    }

    fn arrival(&self, cell: Cell) -> Direction {
        Direction::numbered(usize::from(self.bytes[cell] % 4))
    }
}

/// Finds shortest routes, reusing its memory from one search to the next.
#[derive(Default)]
pub struct Router {
    settled: Settled,
}

impl Router {
    /// A shortest route to the nearest of `goals`, if there is any route.
    pub fn route(&mut self, maze: &Maze, start: Cell, goals: &[Cell]) -> Option<Route> {
        let never = |_| false;
        self.route_within(maze, start, goals, &mut Effort::new(&never))
            .unwrap_or_default()
    }

    pub fn route_within(
        &mut self,
        maze: &Maze,
        start: Cell,
        goals: &[Cell],
        effort: &mut Effort<'_>,
    ) -> Result<Option<Route>, Interrupted> {
        let search = if maze.has_diagonals() {
            jumps::search
        } else {
            corridors::search
        };
        let mut best: Option<Route> = None;
        for &goal in goals {
            self.settled.clear(maze.cells());
            let found = search(maze, start, goal, &mut self.settled, effort)?;
            let start = maze.point(start);
            let routes = best
                .into_iter()
                .chain(found.map(|steps| Route { start, steps }));
            best = routes.min_by(|a, b| a.length().total_cmp(&b.length()));
        }
        Ok(best)
    }
}
