//! The robots' strategies. None is given the walls: each learns them through `Sight`.

use std::ops::ControlFlow::{self, Break, Continue};

use rand::SeedableRng;
use rand::seq::IteratorRandom;

use super::super::compass::{Direction, Exits};
use super::super::grid::{Cell, Maze};
use super::super::route::Router;
use super::{Ending, Robot, Sight, Strategy, UNSEEN};
use crate::game::Random;

type Choice = ControlFlow<Ending, Direction>;

pub fn of(robot: Robot, maze: &Maze, seed: u64) -> Box<dyn Strategy> {
    match robot {
        Robot::Forgetful => Box::new(Forgetful),
        Robot::Remembering => Box::new(Remembering {
            ground: maze.without_walls(),
            marks: vec![UNSEEN; maze.cells()],
            trail: Vec::new(),
            has_found_goal: false,
        }),
        Robot::WallFollower => Box::new(WallFollower {
            heading: Direction::North,
            has_met_wall: false,
        }),
        Robot::Random => Box::new(Wanderer(Random::seed_from_u64(seed))),
        Robot::FloodFill => Box::new(FloodFill {
            map: maze.without_walls(),
            walls_fill_cells: !maze.has_thin_walls(),
            router: Router::default(),
            plan: Vec::new(),
        }),
    }
}

/// The choice of a robot that stops on the goal, and has no `way` only where there is no route.
fn until_goal(sight: Sight, way: Option<Direction>) -> Choice {
    match way {
        _ if sight.on_goal => Break(Ending::Arrived),
        Some(way) => Continue(way),
        None => Break(Ending::NoRoute),
    }
}

/// Takes the first open way of north, east, south and west.
struct Forgetful;

impl Strategy for Forgetful {
    fn choose(&mut self, sight: Sight) -> Choice {
        until_goal(sight, sight.exits.iter().next())
    }

    fn state(&self) -> Option<u8> {
        Some(0)
    }
}

/// Goes depth first, and enters a cell again only by a shorter way than the one written on it.
struct Remembering {
    /// Without walls: it only tells which cell is next to which.
    ground: Maze,
    marks: Vec<u32>,
    /// The steps from home to here.
    trail: Vec<Direction>,
    has_found_goal: bool,
}

impl Strategy for Remembering {
    fn choose(&mut self, sight: Sight) -> Choice {
        let distance = self.trail.len() as u32;
        self.marks[sight.here] = distance;
        self.has_found_goal |= sight.on_goal;
        let is_shorter =
            |way: &Direction| self.marks[self.ground.step(sight.here, *way)] > distance + 1;
        if let Some(way) = sight.exits.iter().find(is_shorter) {
            self.trail.push(way);
            return Continue(way);
        }
        match self.trail.pop() {
            Some(way) => Continue(way.opposite()),
            None if self.has_found_goal => Break(Ending::Explored),
            None => Break(Ending::NoRoute),
        }
    }

    fn mark(&self) -> Option<u32> {
        Some(self.trail.len() as u32)
    }
}

/// Walks north to a wall, and from then on keeps its right hand on it.
struct WallFollower {
    heading: Direction,
    has_met_wall: bool,
}

impl Strategy for WallFollower {
    fn choose(&mut self, sight: Sight) -> Choice {
        let wall = (0..4)
            .map(|quarters| self.heading.turned(quarters))
            .find(|&side| !sight.exits.has(side));
        if !self.has_met_wall {
            let Some(wall) = wall else {
                return until_goal(sight, Some(self.heading));
            };
            (self.heading, self.has_met_wall) = (wall.turned(3), true);
        }
        let mut rightmost_first = [1, 0, 3, 2]
            .map(|quarters| self.heading.turned(quarters))
            .into_iter();
        self.heading = until_goal(sight, rightmost_first.find(|&way| sight.exits.has(way)))?;
        Continue(self.heading)
    }

    fn state(&self) -> Option<u8> {
        Some(self.heading as u8 + 4 * u8::from(self.has_met_wall))
    }
}

struct Wanderer(Random);

impl Strategy for Wanderer {
    fn choose(&mut self, sight: Sight) -> Choice {
        until_goal(sight, sight.exits.iter().choose(&mut self.0))
    }
}

/// Knows where the goal is, and takes all that it has not seen to be open. It always steps to a
/// cell nearer the goal on that map, and works the distances out again when a wall is in the way.
struct FloodFill {
    map: Maze,
    walls_fill_cells: bool,
    router: Router,
    /// The rest of the way down to the goal, last step first.
    plan: Vec<Direction>,
}

impl FloodFill {
    fn note_walls(&mut self, here: Cell, exits: Exits) {
        for way in Exits(self.map.exits(here).0 & !exits.0).iter() {
            self.map.close(here, way);
            if self.walls_fill_cells {
                let wall = self.map.step(here, way);
                for side in self.map.exits(wall).iter() {
                    self.map.close(wall, side);
                }
            }
        }
    }

    fn plan_holds(&self, mut cell: Cell) -> bool {
        let is_open = |&way: &Direction| {
            let is_open = self.map.exits(cell).has(way);
            cell = self.map.step(cell, way);
            is_open
        };
        !self.plan.is_empty() && self.plan.iter().rev().all(is_open)
    }
}

impl Strategy for FloodFill {
    fn choose(&mut self, sight: Sight) -> Choice {
        if self.map.exits(sight.here) != sight.exits || self.plan.is_empty() {
            self.note_walls(sight.here, sight.exits);
            if !self.plan_holds(sight.here) {
                let route = self.router.route(&self.map, sight.here, &self.map.goals);
                self.plan = route.map(|route| route.steps).unwrap_or_default();
                self.plan.reverse();
            }
        }
        until_goal(sight, self.plan.pop())
    }

    fn mark(&self) -> Option<u32> {
        Some(self.plan.len() as u32)
    }
}
