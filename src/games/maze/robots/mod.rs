//! Robots that explore a maze. A run is an iterator of steps, for any front end to play.

mod strategies;

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::compass::{Direction, Exits, Point};
use super::grid::{Cell, Maze};
use super::route::Route;

const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Robot {
    Forgetful,
    Remembering,
    WallFollower,
    Random,
    FloodFill,
}

impl Robot {
    pub const ALL: [Self; 5] = [
        Self::Forgetful,
        Self::Remembering,
        Self::WallFollower,
        Self::Random,
        Self::FloodFill,
    ];

    pub fn name(self) -> &'static str {
        [
            "forgetful",
            "remembering",
            "wall-follower",
            "random",
            "flood-fill",
        ][self as usize]
    }
}

/// All that a robot learns of the maze in one step.
#[derive(Clone, Copy)]
struct Sight {
    here: Cell,
    exits: Exits,
    on_goal: bool,
}

trait Strategy {
    fn choose(&mut self, sight: Sight) -> ControlFlow<Ending, Direction>;

    /// The number that the robot writes on the cell that it has just chosen.
    fn mark(&self) -> Option<u32> {
        None
    }

    /// The robot's whole memory as a number below 8, if it is that small. Used to detect loops.
    fn state(&self) -> Option<u8> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    #[serde(rename = "move")]
    pub name: &'static str,
    pub to: Point,
    /// What the robot writes there: its distance from home, or the one that it expects to the goal.
    pub mark: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Arrived,
    /// The robot has tried every way, so the route that it found is a shortest one.
    Explored,
    NoRoute,
    /// The robot would walk this loop for ever.
    Rut(Route),
    Limit,
}

pub struct Run<'a> {
    maze: &'a Maze,
    strategy: Box<dyn Strategy>,
    here: Cell,
    limit: u64,
    steps: u64,
    cells_seen: usize,
    ending: Option<Ending>,
    /// For each cell, the fewest steps from the start along the ways taken so far.
    distances: Vec<u32>,
    /// For each cell, a bit for each state in which the robot has been there.
    states: Vec<u8>,
}

impl<'a> Run<'a> {
    pub fn new(maze: &'a Maze, robot: Robot, limit: u64, seed: u64) -> Result<Self> {
        ensure!(!maze.has_diagonals(), "the robots take no diagonal steps");
        let start = maze.checked_start()?;
        let mut distances = vec![UNSEEN; maze.cells()];
        distances[start] = 0;
        Ok(Self {
            maze,
            strategy: strategies::of(robot, maze, seed),
            here: start,
            limit,
            steps: 0,
            cells_seen: 1,
            ending: None,
            distances,
            states: vec![0; maze.cells()],
        })
    }

    pub fn place(&self) -> Point {
        self.maze.point(self.here)
    }

    pub fn steps_taken(&self) -> u64 {
        self.steps
    }

    /// The cells that the robot has stood on.
    pub fn cells_seen(&self) -> usize {
        self.cells_seen
    }

    /// Why the steps have ended, once they have.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The way to a goal without the robot's detours, once it has been on one.
    pub fn route(&self) -> Option<Route> {
        let distance = |cell: Cell| self.distances[cell];
        let goals = self.maze.goals.iter().copied();
        let mut cell = goals
            .min_by_key(|&goal| distance(goal))
            .filter(|&goal| distance(goal) != UNSEEN)?;
        let mut steps = Vec::new();
        while distance(cell) > 0 {
            let neighbours = self.maze.neighbours(cell);
            let (back, nearer) = neighbours.min_by_key(|&(_, next)| distance(next))?;
            steps.push(back.opposite());
            cell = nearer;
        }
        steps.reverse();
        let start = self.maze.point(cell);
        Some(Route { start, steps })
    }

    fn ask(&mut self, here: Cell) -> ControlFlow<Ending, Direction> {
        self.strategy.choose(Sight {
            here,
            exits: self.maze.exits(here),
            on_goal: self.maze.goals.contains(&here),
        })
    }

    /// Follows the robot's choices once around the loop that it is stuck in, without moving it.
    fn rut(&mut self) -> Route {
        let mut cell = self.here;
        let state = self.strategy.state();
        let mut steps = Vec::new();
        while let Continue(direction) = self.ask(cell) {
            steps.push(direction);
            cell = self.maze.step(cell, direction);
            if (cell, self.strategy.state()) == (self.here, state) {
                break;
            }
        }
        let start = self.place();
        Route { start, steps }
    }

    fn decide(&mut self) -> ControlFlow<Ending, Direction> {
        if let Some(state) = self.strategy.state() {
            if self.states[self.here] & 1 << state != 0 {
                return Break(Ending::Rut(self.rut()));
            }
            self.states[self.here] |= 1 << state;
        }
        let direction = self.ask(self.here)?;
        if self.steps == self.limit {
            return Break(Ending::Limit);
        }
        Continue(direction)
    }
}

impl Iterator for Run<'_> {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.ending.is_some() {
            return None;
        }
        let direction = match self.decide() {
            Continue(direction) => direction,
            Break(ending) => {
                self.ending = Some(ending);
                return None;
            }
        };
        let next = self.maze.step(self.here, direction);
        self.cells_seen += usize::from(self.distances[next] == UNSEEN);
        self.distances[next] = self.distances[next].min(self.distances[self.here] + 1);
        (self.here, self.steps) = (next, self.steps + 1);
        Some(Step {
            name: direction.name(),
            to: self.place(),
            mark: self.strategy.mark(),
        })
    }
}
