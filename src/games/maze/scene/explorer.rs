//! The lone explorer, who steps towards wherever one clicks.

use anyhow::Result;

use super::super::compass::{Direction, Point};
use super::super::explorer::Explorer;
use super::super::grid::{Cell, Maze};
use super::super::route::{Route, Router};
use super::{
    DISTANCES, MOST_NUMBERED_CELLS, cell_targets, draw_distances, draw_goals, empty_maze, robot,
    spot, step_target, tour,
};
use crate::game::{Outcome, Side};
use crate::games::Preset;
use crate::scene::{
    Change, Colour, Editing, Editor, Ending, Motion, Offer, Outline, Party, Scene, Target, Tool,
    Viewpoint, counted,
};

pub const PRESETS: &[Preset] = &[("Maze", "maze"), ("Diagonal steps", "maze:diagonals=true")];

const ROUTE: Offer = Offer {
    name: "route",
    label: "Shortest route",
};
const COLOUR: Colour = Colour::Red;
const RULES: [&str; 3] = [
    "Lead the explorer to the flag.",
    "Steer with the arrow keys, or click or tap on the side that it should step to.",
    "Or watch a robot, which sees only the cells next to it, find its own way.",
];

/// Each direction takes the clicks in its wedge of the plane.
fn targets(maze: &Maze, here: Cell) -> Vec<Target> {
    let ways: &[Direction] = if maze.has_diagonals() {
        &Direction::ALL
    } else {
        &Direction::STRAIGHT
    };
    let from = maze.point(here);
    let reach = 2.0 * (maze.width + maze.height) as f32;
    let [x, y] = spot(from);
    let target = |&way: &Direction| {
        let (down, right) = way.shift();
        let bearing = (down as f32).atan2(right as f32);
        let spread = std::f32::consts::PI / ways.len() as f32;
        let [one, other] = [bearing - spread, bearing + spread]
            .map(|angle| [x + reach * angle.cos(), y + reach * angle.sin()]);
        let preview =
            (maze.exits(here).has(way)).then(|| robot(COLOUR, spot(from.towards(way))).faded(0.45));
        step_target(from, way, Outline::polygon([[x, y], one, other]), preview)
    };
    ways.iter().map(target).collect()
}

fn length_in_words(route: &Route) -> String {
    let steps = counted(route.steps.len(), "step");
    match route.steps.iter().any(|step| step.is_diagonal()) {
        true => format!(
            "The shortest route has {steps}, and a length of {:.2}.",
            route.length()
        ),
        false => format!("The shortest route has {steps}."),
    }
}

/// `walk` is every cell that the explorer has stood on, the present one last.
pub fn scene(
    maze: &Maze,
    walk: &[Cell],
    outcome: Option<Outcome>,
    viewpoint: &Viewpoint,
) -> Result<Scene> {
    let here = walk[walk.len() - 1];
    let steps = counted(walk.len() - 1, "step");
    let line = |points: &mut dyn Iterator<Item = Point>| [Outline::line(points.map(spot))];
    let mut scene = empty_maze(maze);
    // A robot on tour writes numbers of its own.
    if viewpoint.shows(DISTANCES.name) && viewpoint.tour.is_none() {
        draw_distances(&mut scene, maze, |_| true, &[here]);
    }
    if viewpoint.shows(ROUTE.name) {
        match Router::default().route(maze, here, &maze.goals) {
            Some(route) => {
                scene.draw("route", line(&mut route.points()));
                scene.note = length_in_words(&route);
            }
            None => scene.note = "There is no route to the flag.".to_owned(),
        }
    }
    scene.tour = tour::of(maze, viewpoint)?;
    if scene.tour.is_none() {
        scene.draw(
            COLOUR.on("trail"),
            line(&mut walk.iter().map(|&cell| maze.point(cell))),
        );
    }
    draw_goals(&mut scene, maze);
    if scene.tour.is_none() {
        scene.add(robot(COLOUR, spot(maze.point(here))).named("explorer", Motion::Slide));
    }
    scene.result = outcome.map(|outcome| match outcome {
        Outcome::Win(_) => Ending {
            winner: Some(Side::First.index()),
            text: format!("At the flag after {steps}"),
        },
        Outcome::Draw => Ending {
            winner: None,
            text: "The explorer is walled in".to_owned(),
        },
    });
    scene.sides = vec![Party::new(
        "Explorer",
        COLOUR,
        robot(COLOUR, [0.0; 2]),
        vec![steps],
    )];
    scene.targets = targets(maze, here);
    scene.layers.push(ROUTE);
    scene.tours = tour::offers(maze);
    scene.rules = RULES.map(str::to_owned).to_vec();
    Ok(scene)
}

impl Editing for Explorer {
    fn editor(&self) -> Option<Editor> {
        (self.maze.cells() <= MOST_NUMBERED_CELLS).then(|| Editor {
            hint: "Click the cell that the explorer starts from.",
            ..Editor::default()
        })
    }

    fn places(&self, _tool: Tool, _viewpoint: &Viewpoint) -> Vec<Target> {
        cell_targets(&self.maze, |at| robot(COLOUR, at))
    }

    fn changed(&self, change: &Change) -> Result<Self> {
        let here = match change {
            Change::Put(_, name) => self.maze.open_cell(name.parse()?)?,
            Change::Clear => self.maze.checked_start()?,
            Change::Turn(_) | Change::Stock(_) => self.here,
        };
        Ok(Self::at(self.maze.clone(), here))
    }
}
