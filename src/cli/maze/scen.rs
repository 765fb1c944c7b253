//! `anyply maze scen`: route the problems of a scenario file, and check their lengths.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::source::{Given, read_maze};
use super::{length_text, length_value};
use crate::game::Spec;
use crate::games::maze::{Maze, Problem, Router};
use crate::io::input::{quoted, read_text};
use crate::io::output::{complain, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A Moving AI .scen file [default: stdin]
    file: Option<PathBuf>,
    /// The maze, in any format [default: the map that each line names, beside the scenario file]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Take no diagonal steps, unlike the published scenarios
    #[arg(long)]
    no_diagonals: bool,
    /// Print one JSON object, with each problem's length and seconds
    #[arg(long)]
    json: bool,
}

/// The map in use, which stays as long as the problems name the same one.
struct Maps<'a> {
    folder: &'a Path,
    diagonals: bool,
    /// The maze, and its name unless it was given for all problems.
    current: Option<(Option<&'a str>, Maze)>,
}

impl<'a> Maps<'a> {
    fn adopt(&mut self, name: Option<&'a str>, mut maze: Maze) -> &Maze {
        if self.diagonals {
            maze.allow_diagonals();
        }
        &self.current.insert((name, maze)).1
    }

    fn named(&mut self, name: &'a str) -> Result<&Maze> {
        let fits = |(known, _): &(Option<&str>, Maze)| known.is_none_or(|known| known == name);
        if let Some(current) = self.current.take().filter(fits) {
            return Ok(&self.current.insert(current).1);
        }
        // The published files name folders that their archives do not have.
        let bare_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let places = [
            self.folder.join(name),
            self.folder.join(bare_name),
            name.into(),
        ];
        let path = places
            .iter()
            .find(|path| path.is_file())
            .with_context(|| format!("cannot find the map {}; name it with --map", quoted(name)))?;
        Ok(self.adopt(Some(name), read_maze(path)?))
    }
}

/// The length that was found, and the seconds that the search took.
fn solve(router: &mut Router, maze: &Maze, problem: &Problem<'_>) -> Result<(Option<f64>, f64)> {
    ensure!(
        (problem.width, problem.height) == (maze.width, maze.height),
        "the problem is for a map of {}x{}, but the map is {}x{}",
        problem.width,
        problem.height,
        maze.width,
        maze.height
    );
    let start = maze.open_cell(problem.start).context("the start")?;
    let goal = maze.open_cell(problem.goal).context("the goal")?;
    let started = Instant::now();
    let length = router
        .route(maze, start, &[goal])
        .map(|route| route.length());
    Ok((length, started.elapsed().as_secs_f64()))
}

fn maps<'a>(game: Option<&Spec>, arguments: &'a Arguments) -> Result<Maps<'a>> {
    let given = Given::by(game)?;
    let mut maps = Maps {
        folder: arguments
            .file
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new("")),
        diagonals: !arguments.no_diagonals && given.diagonals != Some(false),
        current: None,
    };
    let named = arguments.map.as_deref().map(read_maze).transpose()?;
    if let Some(maze) = named.or(given.maze) {
        maps.adopt(None, maze);
    }
    Ok(maps)
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let text = read_text(arguments.file.as_deref())?;
    let mut maps = maps(game, arguments)?;
    let mut router = Router::default();
    let mut total = 0;
    let mut right = 0;
    let mut total_seconds = 0.0;
    let mut results = Vec::new();
    for problem in Problem::all(&text)? {
        total += 1;
        let Ok(problem) = problem.map_err(|error| complain(&format!("error: {error:#}"))) else {
            continue;
        };
        let line = problem.line;
        let fault = |message: String| complain(&format!("error: line {line}: {message}"));
        let maze = maps
            .named(problem.map)
            .with_context(|| format!("line {line}"))?;
        let solved = solve(&mut router, maze, &problem);
        let Ok((length, seconds)) = solved.map_err(|error| fault(format!("{error:#}"))) else {
            continue;
        };
        let is_right = problem.accepts(length);
        if !is_right {
            fault(format!(
                "found {}, but the file has {}",
                length_text(length),
                length_text(problem.length)
            ));
        }
        (right, total_seconds) = (right + u32::from(is_right), total_seconds + seconds);
        if arguments.json {
            results.push(json!({
                "line": line,
                "length": length_value(length),
                "expected": length_value(problem.length),
                "right": is_right,
                "seconds": seconds,
            }));
        }
    }
    if arguments.json {
        let report = json!({ "problems": total, "right": right, "seconds": total_seconds, "results": results });
        say(&report.to_string());
    } else {
        say(&format!(
            "{right} of {total} lengths are right; the searches took {total_seconds:.3} s"
        ));
    }
    Ok(right == total)
}
