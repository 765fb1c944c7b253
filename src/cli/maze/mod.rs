//! `anyply maze`: show, route, explore and generate mazes, and run scenario files.

mod animation;
mod explore;
mod scen;
mod source;

use anyhow::{Result, ensure};
use clap::{Subcommand, ValueEnum};
use serde::Serialize;
use serde_json::{Value, json};

use crate::game::{Spec, read_size};
use crate::games::maze::{Canvas, Design, Maze, Point, Route, Router, write_svg};
use crate::io::output::{json_number, say, stream};
use source::Source;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(Subcommand)]
enum Tool {
    /// Print a maze with * for walls and . for all else, and then its ends
    Show {
        #[command(flatten)]
        source: Source,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print the length of a shortest route, and draw it
    Route(RouteArguments),
    /// Watch robots that see only the cells next to them
    Explore(explore::Arguments),
    /// Print a random maze
    Generate(GenerateArguments),
    /// Route every problem of a Moving AI scenario file, and check its length
    Scen(scen::Arguments),
}

#[derive(clap::Args)]
struct RouteArguments {
    #[command(flatten)]
    source: Source,
    /// Allow diagonal steps, which cost the root of 2 and cut no corner
    #[arg(long)]
    diagonals: bool,
    /// Print the drawing as SVG
    #[arg(long, conflicts_with = "json")]
    svg: bool,
    /// Print one JSON object, with the length and the route's cells
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct GenerateArguments {
    /// N or WIDTHxHEIGHT, walls included
    #[arg(long, default_value = "21", value_parser = |text: &str| read_size(text, 3))]
    size: (u32, u32),
    /// Remove this share of the inner walls: 0 is a perfect maze, 100 an empty one
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = share)]
    loops: f64,
    /// Where B stands; A is in the top left corner
    #[arg(long, value_enum, default_value = "corner")]
    goal: Place,
    /// The same seed gives the same maze
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Place {
    Corner,
    Middle,
}

fn share(text: &str) -> Result<f64> {
    let percent: f64 = text.trim_end_matches('%').parse()?;
    ensure!((0.0..=100.0).contains(&percent), "expected 0 to 100");
    Ok(percent / 100.0)
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    match &arguments.tool {
        Tool::Show { source, json } => show(&source.load(game)?, *json),
        Tool::Route(arguments) => route(game, arguments)?,
        Tool::Explore(arguments) => explore::run(game, arguments)?,
        Tool::Generate(arguments) => generate(arguments)?,
        Tool::Scen(arguments) => return scen::run(game, arguments),
    }
    Ok(true)
}

fn show(maze: &Maze, as_json: bool) {
    let canvas = Canvas::new(maze, b'*', b'.');
    let [start, rival] = [maze.start, maze.rival].map(|end| end.map(|cell| maze.point(cell)));
    let goals = Vec::from_iter(maze.goals.iter().map(|&goal| maze.point(goal)));
    if as_json {
        let report = json!({
            "width": maze.width,
            "height": maze.height,
            "start": start,
            "goals": goals,
            "rival": rival,
            "rows": Vec::from_iter(canvas.rows()),
        });
        return say(&report.to_string());
    }
    stream(|out| canvas.write(out));
    for (label, points) in [
        ("start(A)", start.as_slice()),
        ("end(B)", &goals),
        ("rival(C)", rival.as_slice()),
    ] {
        for Point { row, column } in points {
            say(&format!("{label} row {row} col {column}"));
        }
    }
}

fn length_value(length: Option<f64>) -> Value {
    length.map_or(Value::Null, json_number)
}

fn length_text(length: Option<f64>) -> String {
    match length {
        Some(whole) if whole.fract() == 0.0 => format!("length {whole}"),
        Some(length) => format!("length {length:.8}"),
        None => "no route".to_owned(),
    }
}

/// Prints one line of JSON without building it first: a route may have millions of cells.
fn stream_json(report: &impl Serialize) {
    stream(|out| {
        serde_json::to_writer(&mut *out, report)?;
        writeln!(out)
    });
}

#[derive(Serialize)]
struct RouteReport {
    length: Value,
    route: Option<Route>,
}

fn route(game: Option<&Spec>, arguments: &RouteArguments) -> Result<()> {
    let mut maze = arguments.source.load_with_ends(game)?;
    if arguments.diagonals {
        maze.allow_diagonals();
    }
    let route = Router::default().route(&maze, maze.checked_start()?, &maze.goals);
    let length = route.as_ref().map(Route::length);
    if arguments.json {
        let length = length_value(length);
        stream_json(&RouteReport { length, route });
    } else if arguments.svg {
        stream(|out| write_svg(out, &maze, route.as_ref(), &length_text(length)));
    } else {
        say(&length_text(length));
        let mut canvas = Canvas::with_ends(&maze);
        if let Some(route) = &route {
            canvas.trace(route, b'.');
        }
        stream(|out| canvas.write(out));
    }
    Ok(())
}

fn generate(arguments: &GenerateArguments) -> Result<()> {
    let design = Design {
        width: arguments.size.0 as usize,
        height: arguments.size.1 as usize,
        loops: arguments.loops,
        goal_in_middle: arguments.goal == Place::Middle,
        seed: arguments.seed,
    };
    let maze = design.build()?;
    stream(|out| Canvas::with_ends(&maze).write(out));
    Ok(())
}
