//! A robot's run through the maze, for a front end to animate.

use anyhow::Result;

use super::super::grid::Maze;
use super::super::robots::{Ending, Robot, Run};
use super::{robot, spot};
use crate::scene::{Colour, Offer, Outline, Shape, Stop, Tour, Viewpoint, counted};

const MOST_STEPS: u64 = 20_000;

/// The robots take no diagonal steps.
pub fn offers(maze: &Maze) -> Vec<Offer> {
    let offer = |robot: Robot| Offer {
        name: robot.name(),
        label: match robot {
            Robot::Forgetful => "Forgetful robot",
            Robot::Remembering => "Remembering robot",
            Robot::WallFollower => "Wall follower",
            Robot::Random => "Random walker",
            Robot::FloodFill => "Flood-fill robot",
        },
    };
    let robots = Robot::ALL.into_iter().filter(|_| !maze.has_diagonals());
    robots.map(offer).collect()
}

fn summary(run: &Run<'_>) -> String {
    let steps = counted(run.steps_taken(), "step");
    let route = counted(run.route().map_or(0, |route| route.steps.len()), "step");
    match run.ending() {
        Some(Ending::Arrived) => format!("It took {steps}, and found a route of {route}."),
        Some(Ending::Explored) => {
            format!("It tried every way in {steps}. The shortest route has {route}.")
        }
        Some(Ending::NoRoute) => format!("After {steps} it knows that there is no route."),
        Some(Ending::Rut(_)) => {
            format!("After {steps} it is in a rut, and would go round for ever.")
        }
        Some(Ending::Limit) | None => format!("It was stopped after {steps}."),
    }
}

pub fn of(maze: &Maze, viewpoint: &Viewpoint) -> Result<Option<Tour>> {
    let is_wanted = |robot: &Robot| viewpoint.tour.as_deref() == Some(robot.name());
    let Some(wanted) = Robot::ALL.into_iter().find(is_wanted) else {
        return Ok(None);
    };
    let mut run = Run::new(maze, wanted, MOST_STEPS, 0)?;
    let mut stops = vec![Stop {
        at: spot(run.place()),
        mark: None,
    }];
    stops.extend(run.by_ref().map(|step| Stop {
        at: spot(step.to),
        mark: step.mark,
    }));
    let route = match run.ending() {
        Some(Ending::Rut(round)) => Some(round.clone()),
        _ => run.route(),
    };
    let line =
        route.map(|route| Shape::path("found-route", Outline::line(route.points().map(spot))));
    Ok(Some(Tour {
        walker: robot(Colour::Blue, [0.0; 2]),
        stops,
        finale: Vec::from_iter(line),
        summary: summary(&run),
    }))
}
