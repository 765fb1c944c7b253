//! Mazes: the games `maze` and `mazerace`, and what the `anyply maze` tools are built from.

mod compass;
mod draw;
mod explorer;
mod generate;
mod grid;
mod navigator;
mod race;
mod read;
mod robots;
mod route;
mod scene;
#[cfg(test)]
mod tests;
mod wanderer;

use anyhow::{Context, Result};

use super::Entry;
use crate::engine::{Engine, GameEngine};
use crate::game::{Kind, Parameter, Settings};
pub use compass::Point;
pub use draw::{Canvas, write_svg};
use explorer::Explorer;
pub use generate::Design;
pub use grid::Maze;
use navigator::Navigator;
pub use read::Problem;
pub use robots::{Ending, Robot, Run, Step};
pub use route::{Route, Router};

pub const ENTRIES: &[Entry] = &[
    Entry {
        name: "maze",
        summary: "lead a lone explorer from A to B",
        players: 1,
        parameters: &[
            Parameter {
                name: "file",
                kind: Kind::File,
                default: "",
                help: "a picture with X for walls, A for the start and B for the goal, or a micromouse maze; without it, the built-in maze",
            },
            Parameter {
                name: "diagonals",
                kind: Kind::Flag,
                default: "false",
                help: "allow diagonal steps, which cost the root of 2 and cut no corner",
            },
        ],
        presets: scene::explorer::PRESETS,
        examples: &["maze", "maze:diagonals=true,data=QS4uLi4KLi5YLi4KLi4uLkI"],
        bench_depth: 1,
        open: open_explorer,
    },
    Entry {
        name: "mazerace",
        summary: "race another robot to B, and drop blocks in its way",
        players: 2,
        parameters: &[
            Parameter {
                name: "file",
                kind: Kind::File,
                default: "",
                help: "a maze of at most 64x64, with X for walls, A and C for the robots and B for the goal; without it, the built-in maze",
            },
            Parameter {
                name: "blocks",
                kind: Kind::Integer(0, 99),
                default: "3",
                help: "the blocks that each side may drop",
            },
        ],
        presets: race::PRESETS,
        examples: &["mazerace", "mazerace:blocks=1,data=QS4uLi4KLi5YLi4KLi4uLkI"],
        bench_depth: 9,
        open: |settings| race::open(file_of(settings)?, settings.integer("blocks") as u8),
    },
];

fn file_of(settings: &Settings<'_>) -> Result<Maze> {
    match settings.file_text()? {
        Some(text) => Maze::read(&text).context("bad maze"),
        None => Ok(Maze::built_in()),
    }
}

fn open_explorer(settings: &Settings<'_>) -> Result<Box<dyn Engine>> {
    let mut maze = file_of(settings)?;
    if settings.flag("diagonals") {
        maze.allow_diagonals();
    }
    let home = maze.checked_start()?;
    let explorer = Explorer::at(maze.into(), home);
    Ok(Box::new(GameEngine::new(explorer, Navigator::default())))
}
