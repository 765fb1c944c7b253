//! The game `mazerace`: two robots race to the goal, and drop blocks in each other's way.

mod dead_ends;
mod eval;
mod field;
mod notation;
mod players;
mod rules;
mod scene;
mod solver;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, ensure};

use super::grid::{Cell, Maze};
use crate::engine::{Abilities, Engine, GameEngine, MazeGenerator};
use field::{FAR, Flood};
use rules::Race;
pub use scene::PRESETS;

const MAX_SIDE: usize = 64;

pub fn open(mut maze: Maze, blocks: u8) -> Result<Box<dyn Engine>> {
    ensure!(
        maze.width.max(maze.height) <= MAX_SIDE,
        "the maze is {}x{}; a race allows at most {MAX_SIDE}x{MAX_SIDE}",
        maze.width,
        maze.height
    );
    let start = maze.checked_start()?;
    let rival = match maze.rival {
        Some(rival) => rival,
        None => fair_start(&maze, start)?,
    };
    // The robots are drawn where they are, not where they began.
    (maze.start, maze.rival) = (None, None);
    Ok(GameEngine::boxed(Race::new(maze, [start, rival], blocks)?))
}

impl Abilities for Race {
    fn maze_generator(&self) -> Option<MazeGenerator> {
        Some(|side, seed| super::scene::generate(side, seed, true))
    }
}

/// Of the cells about as far from the goal as `start` is, the one furthest from `start`.
fn fair_start(maze: &Maze, start: Cell) -> Result<Cell> {
    let distances = |sources: &[Cell]| {
        let mut field = vec![FAR; maze.cells()];
        Flood::default().spread(maze, &mut field, sources, 0, |_, _| {});
        field
    };
    let to_goal = distances(&maze.goals);
    let to_start = distances(&[start]);
    ensure!(to_goal[start] != FAR, "A has no route to the goal");
    // The second robot moves later, so one step less is as fair as the same distance.
    let unfairness = |cell: Cell| (2 * (to_goal[cell] - to_goal[start]) + 1).abs();
    (0..maze.cells())
        .filter(|&cell| cell != start && (1..FAR).contains(&to_goal[cell]))
        .min_by_key(|&cell| (unfairness(cell), -to_start[cell]))
        .context("the maze has no free cell for a second robot")
}
