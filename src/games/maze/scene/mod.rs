//! What the explorer's and the race's scenes share: the maze, its robots and their routes.

pub mod explorer;
mod tour;

use std::collections::VecDeque;

use anyhow::Result;

use super::compass::{Direction, Point};
use super::draw::Canvas;
use super::generate::Design;
use super::grid::{Cell, Maze};
use crate::scene::{Colour, Offer, Outline, Scene, Shape, Spot, Target};

pub const DISTANCES: Offer = Offer {
    name: "distances",
    label: "Distances",
};
/// Beyond this many cells their numbers could not be read, nor a cell be clicked.
const MOST_NUMBERED_CELLS: usize = 128 * 128;
/// The stroke around a wall fills the rest of its cell, and rounds its corners.
const BLOCK_CORE: f32 = 0.7;

pub fn spot(point: Point) -> Spot {
    [point.column as f32, point.row as f32]
}

/// The two colours differ in shape too.
pub fn robot(colour: Colour, at: Spot) -> Shape {
    let rounding = if colour == Colour::Red { 0.31 } else { 0.12 };
    let eyes = [-0.12, 0.12].map(|x| Outline::circle([x, 0.04], 0.055));
    let parts = [
        Shape::circle("shadow", [0.02, 0.1], 0.48),
        Shape::path(
            colour.on("flat"),
            Outline::slab([0.0, -0.3], [0.06, 0.2], 0.0),
        ),
        Shape::circle(colour.on("flat"), [0.0, -0.4], 0.07),
        Shape::path(
            colour.on("body"),
            Outline::slab([0.0, 0.06], [0.78, 0.66], rounding),
        ),
        Shape::path("visor", Outline::slab([0.0, 0.04], [0.54, 0.28], 0.14)),
        Shape::path("eyes", eyes.into_iter().collect()),
    ];
    Shape::group("piece", at, parts)
}

fn flag(at: Spot) -> Shape {
    let cloth = [[-0.13, -0.27], [0.25, -0.12], [-0.13, 0.04]];
    let pole = Outline::line([[-0.13, -0.26], [-0.13, 0.26]]);
    let parts = [
        Shape::circle("goal", [0.0; 2], 0.44),
        Shape::path(
            "flag",
            [pole, Outline::polygon(cloth)].into_iter().collect(),
        ),
    ];
    Shape::group("piece", at, parts)
}

/// Each unbroken run of wall squares, across and down, as one bar.
fn wall_bars(maze: &Maze) -> Outline {
    let picture = maze.picture();
    let (width, height) = (picture.width, picture.height);
    let place = |square: [usize; 2]| match maze.has_thin_walls() {
        true => square.map(|index| (index as f32 - 1.0) / 2.0),
        false => square.map(|index| index as f32),
    };
    let is_wall = |[x, y]: [usize; 2]| x < width && y < height && picture.walls[y * width + x];
    let bar = |from: Spot, to: Spot| {
        let girth = if maze.has_thin_walls() {
            0.0
        } else {
            BLOCK_CORE
        };
        let middle = [0, 1].map(|axis| f32::midpoint(from[axis], to[axis]));
        Outline::slab(
            middle,
            [0, 1].map(|axis| to[axis] - from[axis] + girth),
            0.0,
        )
    };
    let mut bars = Vec::new();
    for square @ [x, y] in (0..height).flat_map(|y| (0..width).map(move |x| [x, y])) {
        let ends = [[1, 0], [0, 1]].map(|[right, down]| {
            let is_first =
                is_wall(square) && !is_wall([x.wrapping_sub(right), y.wrapping_sub(down)]);
            let run = (0..).map(|step| [x + step * right, y + step * down]);
            run.take_while(|&next| is_first && is_wall(next)).last()
        });
        let is_alone = ends == [Some(square); 2];
        let ends = ends
            .into_iter()
            .flatten()
            .filter(|&end| is_alone || end != square);
        bars.extend(ends.map(|end| bar(place(square), place(end))));
    }
    bars.into_iter().collect()
}

pub fn empty_maze(maze: &Maze) -> Scene {
    let corner = [maze.width, maze.height].map(|cells| cells as f32 - 1.0);
    let margin = if maze.has_thin_walls() { 0.8 } else { 0.52 };
    let mut scene = Scene::spanning([0.0; 2], corner, margin);
    scene.lay_board("floor", 0.24);
    let class = if maze.has_thin_walls() {
        "hedge thin"
    } else {
        "hedge"
    };
    scene.draw(class, [wall_bars(maze)]);
    scene.generates = true;
    scene
        .layers
        .extend((maze.cells() <= MOST_NUMBERED_CELLS).then_some(DISTANCES));
    scene
}

/// Also brings the distances in front of the routes.
pub fn draw_goals(scene: &mut Scene, maze: &Maze) {
    scene
        .shapes
        .sort_by_cached_key(|shape| i32::from(shape.class == "distance"));
    let flags = maze.goals.iter().map(|&goal| flag(spot(maze.point(goal))));
    scene.shapes.extend(flags);
}

/// Writes on each cell its steps to the goal, on a tint that is the stronger the nearer. The cells
/// under `robots` stay blank.
pub fn draw_distances(
    scene: &mut Scene,
    maze: &Maze,
    is_free: impl Fn(Cell) -> bool,
    robots: &[Cell],
) {
    if maze.cells() > MOST_NUMBERED_CELLS {
        return;
    }
    let mut distances = vec![None; maze.cells()];
    let mut queue: VecDeque<(Cell, u32)> = maze.goals.iter().map(|&goal| (goal, 0)).collect();
    let mut furthest = 1;
    while let Some((cell, distance)) = queue.pop_front() {
        if distances[cell].is_none() && is_free(cell) {
            (distances[cell], furthest) = (Some(distance), furthest.max(distance));
            queue.extend(maze.neighbours(cell).map(|(_, next)| (next, distance + 1)));
        }
    }
    for (cell, distance) in distances.into_iter().enumerate() {
        let Some(distance @ 1..) = distance else {
            continue;
        };
        let at = spot(maze.point(cell));
        let warmth = 0.75 - 0.68 * distance as f32 / furthest as f32;
        scene.add(Shape::path("tint", Outline::slab(at, [0.84; 2], 0.2)).faded(warmth));
        // Up to three digits fit at the full size.
        let size = (1.1 / (distance.ilog10() + 1) as f32).min(0.36);
        (scene.shapes)
            .extend((!robots.contains(&cell)).then(|| Shape::text("distance", at, distance, size)));
    }
}

/// A target on each open cell, for a piece that is to be put there.
pub fn cell_targets(maze: &Maze, piece: impl Fn(Spot) -> Shape) -> Vec<Target> {
    let target = |point: Point| {
        let area = Outline::slab(spot(point), [1.0; 2], 0.0);
        let ghost = piece(spot(point)).faded(0.55);
        Target::new(point.to_string(), spot(point), area, vec![ghost])
    };
    let cells = (0..maze.cells()).filter(|&cell| maze.is_open(cell));
    cells.map(|cell| target(maze.point(cell))).collect()
}

/// A step by arrow key or by a click on `area`.
pub fn step_target(from: Point, way: Direction, area: Outline, preview: Option<Shape>) -> Target {
    let (down, right) = way.shift();
    let [x, y] = spot(from);
    let arrow = [right as i8, down as i8];
    let at = [x + right as f32, y + down as f32];
    Target {
        arrow: Some(arrow),
        ..Target::new(way.name(), at, area, Vec::from_iter(preview))
    }
}

/// A new maze as a picture. One for a race has loops, so that blocks can make detours.
pub fn generate(side: usize, seed: u64, for_race: bool) -> Result<String> {
    let design = Design {
        width: side,
        height: side,
        loops: if for_race { 0.3 } else { 0.05 },
        goal_in_middle: for_race && side >= 7,
        seed,
    };
    Ok(Vec::from_iter(Canvas::with_ends(&design.build()?).rows()).join("\n"))
}
