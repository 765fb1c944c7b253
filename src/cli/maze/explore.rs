//! `anyply maze explore`: run robots side by side, and report how each fared.

use std::io::{self, IsTerminal, Write, stdout};
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::Serialize;

use super::source::Source;
use super::{animation, stream_json};
use crate::game::Spec;
use crate::games::maze::{Ending, Robot, Route, Run, Step};
use crate::io::output::stream;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The robot; name several to run them side by side
    #[arg(long = "robot", value_name = "NAME", default_value = "remembering")]
    #[arg(value_delimiter = ',', ignore_case = true)]
    robots: Vec<Robot>,
    /// Milliseconds between steps, on a terminal
    #[arg(long, value_name = "MS", default_value_t = 50)]
    delay: u32,
    /// End a robot's run after this many steps
    #[arg(long, value_name = "STEPS", default_value_t = 100_000_000)]
    limit: u64,
    /// The seed of the random robot
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print a JSON object for each robot
    #[arg(long)]
    json: bool,
    /// As --json, but first print an object for each step
    #[arg(long)]
    steps: bool,
}

impl ValueEnum for Robot {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<()> {
    let maze = arguments.source.load_with_ends(game)?;
    let start = |(seed, &robot): (u64, &Robot)| {
        let run = Run::new(
            &maze,
            robot,
            arguments.limit,
            arguments.seed.wrapping_add(seed),
        )?;
        Ok((robot, run))
    };
    let mut runs: Vec<(Robot, Run<'_>)> = (0..)
        .zip(&arguments.robots)
        .map(start)
        .collect::<Result<_>>()?;
    let as_json = arguments.json || arguments.steps;
    if arguments.steps {
        stream(|out| write_steps(out, &mut runs));
    } else if !as_json && stdout().is_terminal() {
        animation::play(
            &maze,
            &mut runs,
            Duration::from_millis(arguments.delay.into()),
        );
    }
    for (robot, mut run) in runs {
        run.by_ref().for_each(drop);
        if as_json {
            stream_json(&Report::of(robot, &run));
        } else {
            stream(|out| write_text(out, robot, &run));
        }
    }
    Ok(())
}

/// The robots take turns, a step each.
fn write_steps(out: &mut dyn Write, runs: &mut [(Robot, Run<'_>)]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Named {
        robot: &'static str,
        #[serde(flatten)]
        step: Step,
    }
    while runs.iter().any(|(_, run)| run.ending().is_none()) {
        for (robot, run) in runs.iter_mut() {
            if let Some(step) = run.next() {
                let robot = robot.name();
                serde_json::to_writer(&mut *out, &Named { robot, step })?;
                writeln!(out)?;
            }
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Report<'a> {
    robot: &'static str,
    steps: u64,
    cells_seen: usize,
    ending: &'static str,
    length: Option<usize>,
    shortest: bool,
    route: Option<Route>,
    rut: Option<&'a Route>,
}

impl<'a> Report<'a> {
    fn of(robot: Robot, run: &'a Run<'_>) -> Self {
        let route = run.route();
        let (ending, rut) = match run.ending() {
            Some(Ending::Arrived) => ("arrived", None),
            Some(Ending::Explored) => ("explored", None),
            Some(Ending::NoRoute) => ("no-route", None),
            Some(Ending::Rut(rut)) => ("rut", Some(rut)),
            Some(Ending::Limit) | None => ("limit", None),
        };
        Self {
            robot: robot.name(),
            steps: run.steps_taken(),
            cells_seen: run.cells_seen(),
            ending,
            length: route.as_ref().map(|route| route.steps.len()),
            shortest: run.ending() == Some(&Ending::Explored),
            route,
            rut,
        }
    }
}

fn write_moves(out: &mut dyn Write, label: &str, route: &Route) -> io::Result<()> {
    write!(
        out,
        "  {label} of {} steps from {}:",
        route.steps.len(),
        route.start
    )?;
    route
        .steps
        .iter()
        .try_for_each(|step| write!(out, " {}", step.name()))?;
    writeln!(out)
}

fn write_text(out: &mut dyn Write, robot: Robot, run: &Run<'_>) -> io::Result<()> {
    let report = Report::of(robot, run);
    let ending = match run.ending() {
        Some(Ending::Arrived) => "reached the goal",
        Some(Ending::Explored) => "tried every way",
        Some(Ending::NoRoute) => "found that there is no route",
        Some(Ending::Rut(_)) => "stuck in a rut",
        Some(Ending::Limit) | None => "stopped by the step limit",
    };
    let Report {
        steps, cells_seen, ..
    } = report;
    writeln!(
        out,
        "{}: {steps} steps taken, {cells_seen} cells seen, {ending}",
        report.robot
    )?;
    match (&report.route, report.rut) {
        (Some(route), _) if report.shortest => write_moves(out, "shortest route", route),
        (Some(route), _) => write_moves(out, "route", route),
        (None, Some(rut)) => write_moves(out, "rut", rut),
        (None, None) => writeln!(out, "  no route found"),
    }
}
