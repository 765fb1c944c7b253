//! Where a tool's maze comes from: a file, the game spec, stdin, or else the built-in one.

use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::game::{Settings, Spec};
use crate::games;
use crate::games::maze::{Maze, Point};
use crate::io::input::{quoted, read_text};
use crate::io::output::complain;

#[derive(clap::Args)]
pub struct Source {
    /// A picture, a Moving AI map or a micromouse maze [default: stdin, else the built-in maze]
    file: Option<PathBuf>,
    /// Start here instead of at A; rows and columns count from 0 at the top left
    #[arg(long, value_name = "ROW,COL")]
    from: Option<Point>,
    /// End here instead of at B
    #[arg(long, value_name = "ROW,COL")]
    to: Option<Point>,
}

/// What `--game` says about the maze.
#[derive(Default)]
pub struct Given {
    pub maze: Option<Maze>,
    pub diagonals: Option<bool>,
}

impl Given {
    pub fn by(game: Option<&Spec>) -> Result<Self> {
        let Some(spec) = game else {
            return Ok(Self::default());
        };
        ensure!(
            games::maze::ENTRIES
                .iter()
                .any(|entry| entry.name == spec.name()),
            "the maze tools need --game maze or mazerace, not {}",
            quoted(spec.name())
        );
        let settings = Settings::new(spec, games::find(spec)?.parameters)?;
        Ok(Self {
            maze: settings
                .file_text()?
                .map(|text| Maze::read(&text))
                .transpose()?,
            diagonals: settings
                .is_given("diagonals")
                .then(|| settings.flag("diagonals")),
        })
    }
}

pub fn read_maze(path: &Path) -> Result<Maze> {
    Maze::read(&read_text(Some(path))?).with_context(|| path.display().to_string())
}

fn piped_or_built_in() -> Result<Maze> {
    if stdin().is_terminal() {
        return Ok(Maze::built_in());
    }
    let text = read_text(None)?;
    if text.is_empty() {
        complain("stdin is empty, so this is the built-in maze");
        return Ok(Maze::built_in());
    }
    Maze::read(&text)
}

impl Source {
    pub fn load(&self, game: Option<&Spec>) -> Result<Maze> {
        let given = Given::by(game)?;
        let mut maze = match (&self.file, given.maze) {
            (Some(_), Some(_)) => {
                return Err(anyhow!("give the maze as a file or in --game, not both"));
            }
            (Some(file), None) => read_maze(file)?,
            (None, Some(maze)) => maze,
            (None, None) => piped_or_built_in()?,
        };
        if given.diagonals == Some(true) {
            maze.allow_diagonals();
        }
        if let Some(point) = self.from {
            maze.start = Some(maze.open_cell(point).context("--from")?);
        }
        if let Some(point) = self.to {
            maze.goals = vec![maze.open_cell(point).context("--to")?];
        }
        Ok(maze)
    }

    pub fn load_with_ends(&self, game: Option<&Spec>) -> Result<Maze> {
        let maze = self.load(game)?;
        let flag = if maze.start.is_none() {
            "--from"
        } else {
            "--to"
        };
        maze.checked_start()
            .map_err(|missing| anyhow!("{missing}; give one with {flag} ROW,COL"))?;
        Ok(maze)
    }
}
