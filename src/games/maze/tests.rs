//! The routers and the robots against a plain search that reads the picture for itself.

use std::collections::VecDeque;

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::compass::Direction;
use super::grid::Picture;
use super::*;
use crate::game::Random;

/// Whether a step is legal, by the picture alone.
fn can_step(maze: &Maze, from: Point, way: Direction) -> bool {
    if way.is_diagonal() {
        let (first, second) = (way.turned(0), way.turned(1));
        let by = |a, b| can_step(maze, from, a) && can_step(maze, from.towards(a), b);
        return maze.has_diagonals() && by(first, second) && by(second, first);
    }
    let picture = maze.picture();
    let gap = maze.square(from).towards(way);
    maze.open_cell(from.towards(way)).is_ok()
        && !picture.walls[gap.row * picture.width + gap.column]
}

/// Breadth-first search. With diagonals it visits a cell again when it finds a shorter way.
fn plain_length(maze: &Maze) -> Option<f64> {
    let start = maze.start.unwrap();
    let mut lengths = vec![f64::INFINITY; maze.cells()];
    let mut queue = VecDeque::from([start]);
    lengths[start] = 0.0;
    while let Some(cell) = queue.pop_front() {
        let point = maze.point(cell);
        for way in Direction::ALL
            .into_iter()
            .filter(|&way| can_step(maze, point, way))
        {
            let next = maze.open_cell(point.towards(way)).unwrap();
            let length = lengths[cell] + if way.is_diagonal() { 2_f64.sqrt() } else { 1.0 };
            if length < lengths[next] - 1e-9 {
                lengths[next] = length;
                queue.push_back(next);
            }
        }
    }
    let nearest = maze
        .goals
        .iter()
        .map(|&goal| lengths[goal])
        .reduce(f64::min);
    nearest.filter(|length| length.is_finite())
}

fn assert_leads_to_goal(maze: &Maze, route: &Route) {
    assert_eq!(route.start, maze.point(maze.start.unwrap()));
    for (point, &way) in route.points().zip(&route.steps) {
        assert!(can_step(maze, point, way), "{point} {way:?}");
    }
    let end = maze.open_cell(route.points().last().unwrap()).unwrap();
    assert!(maze.goals.contains(&end));
}

fn place_ends(maze: &mut Maze, random: &mut Random) {
    let mut pick = || {
        (0..maze.cells())
            .filter(|&cell| maze.is_open(cell))
            .choose(random)
            .unwrap()
    };
    let start = pick();
    let goals = [pick(), pick()];
    (maze.start, maze.goals) = (Some(start), goals[..random.random_range(1..=2)].to_vec());
}

/// By turns a generated maze, scattered blocks, and scattered thin walls; the last two with open borders.
fn some_maze(seed: u64, largest: usize) -> Maze {
    let mut random = Random::seed_from_u64(seed);
    let [width, height] = [(); 2].map(|()| random.random_range(5..=largest) | 1);
    let density = [0.0, 0.003, 0.03, 0.15, 0.3, 0.45][random.random_range(0..6)];
    let is_thin = seed % 3 == 2;
    let is_cell = |square: usize| square / width % 2 == 1 && square % width % 2 == 1;
    let is_kept_open = |square| square == 0 || (is_thin && is_cell(square));
    let walls =
        (0..width * height).map(|square| random.random_bool(density) && !is_kept_open(square));
    let picture = Picture {
        width,
        height,
        walls: walls.collect(),
    };
    let design = Design {
        width,
        height,
        loops: density,
        goal_in_middle: false,
        seed,
    };
    let mut maze = match seed % 3 {
        0 => design.build().unwrap(),
        1 => Maze::of_blocks(picture),
        _ => Maze::of_thin_walls(picture),
    };
    place_ends(&mut maze, &mut random);
    maze
}

fn assert_routed(router: &mut Router, maze: &Maze) -> bool {
    let route = router.route(maze, maze.start.unwrap(), &maze.goals);
    let rounded = |length: f64| (length * 1e6).round();
    assert_eq!(
        route.as_ref().map(Route::length).map(rounded),
        plain_length(maze).map(rounded),
        "\n{}",
        Vec::from_iter(Canvas::with_ends(maze).rows()).join("\n")
    );
    route
        .inspect(|route| assert_leads_to_goal(maze, route))
        .is_some()
}

#[test]
fn routes_are_as_short_as_those_of_a_plain_search() {
    let mut router = Router::default();
    let mut without_route = 0;
    for seed in 0..3000 {
        let mut maze = some_maze(seed, if seed % 20 == 0 { 160 } else { 25 });
        without_route += u32::from(!assert_routed(&mut router, &maze));
        maze.allow_diagonals();
        assert_routed(&mut router, &maze);
    }
    assert!(without_route > 50);
}

#[test]
fn one_router_finds_the_short_way_round_a_long_ring_again_and_again() {
    let edge = ".".repeat(200);
    let inside = "X".repeat(198);
    let mut maze = Maze::read(&format!("{edge}\n.{inside}.\n{edge}")).unwrap();
    let mut router = Router::default();
    let mut random = Random::seed_from_u64(0);
    for _ in 0..500 {
        place_ends(&mut maze, &mut random);
        assert!(assert_routed(&mut router, &maze));
    }
}

#[test]
fn generated_mazes_have_the_walls_that_were_asked_for() {
    for (loops, expected_loops) in [(0.0, 0), (0.15, 12), (1.0, 81)] {
        let design = Design {
            width: 21,
            height: 21,
            loops,
            goal_in_middle: true,
            seed: 5,
        };
        let mut maze = design.build().unwrap();
        assert_eq!(maze.point(maze.goals[0]), Point::new(11, 11));
        let is_door = |cell: &usize| (cell / 21 + cell % 21) % 2 == 1 && maze.is_open(*cell);
        assert_eq!(
            (0..maze.cells()).filter(is_door).count(),
            99 + expected_loops
        );
        for room in (1..20)
            .step_by(2)
            .flat_map(|row| (1..20).step_by(2).map(move |column| row * 21 + column))
        {
            maze.goals = vec![room];
            assert!(plain_length(&maze).is_some());
        }
    }
}

#[test]
fn robots_walk_legally_and_claim_only_what_is_true() {
    for (seed, robot) in (0..300).flat_map(|seed| Robot::ALL.map(|robot| (seed, robot))) {
        let maze = some_maze(seed, 13);
        let shortest = plain_length(&maze);
        let mut run = Run::new(&maze, robot, 20_000, seed).unwrap();
        let mut here = run.place();
        for step in run.by_ref() {
            let way = Direction::named(step.name).unwrap();
            assert!(can_step(&maze, here, way) && step.to == here.towards(way));
            here = step.to;
        }
        let route = run
            .route()
            .inspect(|route| assert_leads_to_goal(&maze, route));
        match (robot, run.ending().unwrap()) {
            (Robot::Remembering, Ending::Explored) => {
                assert_eq!(Some(route.unwrap().length()), shortest)
            }
            (_, Ending::Arrived) => assert_eq!(route.unwrap().points().last(), Some(here)),
            (_, Ending::NoRoute) => assert_eq!(shortest, None),
            (Robot::Forgetful | Robot::WallFollower, Ending::Rut(rut)) => {
                assert_eq!((rut.start, rut.points().last()), (here, Some(here)));
                assert!(rut.steps.len() >= 2 && route.is_none());
            }
            (Robot::Random, Ending::Limit) => assert_eq!(run.steps_taken(), 20_000),
            other => panic!("seed {seed}: {other:?}"),
        }
    }
}

#[test]
fn the_wall_follower_solves_every_perfect_maze() {
    for seed in 0..50 {
        let design = Design {
            width: 15,
            height: 11,
            loops: 0.0,
            goal_in_middle: true,
            seed,
        };
        let mut maze = design.build().unwrap();
        place_ends(&mut maze, &mut Random::seed_from_u64(seed));
        let mut run = Run::new(&maze, Robot::WallFollower, u64::MAX, 0).unwrap();
        run.by_ref().for_each(drop);
        assert_eq!(run.ending(), Some(&Ending::Arrived));
    }
}

#[test]
fn no_robot_reacts_to_a_wall_that_it_has_not_been_next_to() {
    let [open, walled] =
        ["A.......B\n.........", "A......XB\n........."].map(|text| Maze::read(text).unwrap());
    for robot in Robot::ALL {
        let steps = |maze| {
            let run = Run::new(maze, robot, 1000, 0).unwrap();
            Vec::from_iter(run.take_while(|step| step.to.column < 6))
        };
        assert_eq!(steps(&open), steps(&walled), "{robot:?}");
    }
}

#[test]
fn a_last_line_of_spaces_is_a_row_unless_a_wall_shuts_it_off() {
    let height = |text| Maze::read(text).unwrap().height;
    assert_eq!(height("A.B\nXXX\n   \n"), 2);
    assert_eq!(height("AXB\n   \n"), 2);
    assert_eq!(height("A..\nXXX\n   \n..B"), 4);
}

#[test]
fn damaged_files_are_refused_or_read_but_never_panic() {
    let samples = [
        "XXXX\nXA B\nX\n",
        "2\n3\n0\n1\nX B\nXXX\n",
        "type octile\nheight 2\nwidth 2\nmap\n.@\n..\n",
        "0 0 1 0 1 1\n1 0 1 1 1 0\n",
        "o---o---o\n| S   G |\no---o---o\n",
        "version 1\n0\ta.map\t2\t2\t0\t0\t1\t1\t2\n",
    ];
    let scraps = [
        "",
        "\n",
        "\n\n",
        " ",
        "0",
        "9",
        "99999999999",
        "é",
        "\u{a0}",
        "o",
        "G",
        "A",
        "-",
        "\t",
    ];
    let mut random = Random::seed_from_u64(0);
    let mut read = 0;
    for sample in samples.iter().cycle().take(30_000) {
        let mut letters = Vec::from_iter(sample.split_inclusive(|_| true));
        for _ in 0..random.random_range(1..4) {
            letters[random.random_range(0..sample.len())] =
                scraps[random.random_range(0..scraps.len())];
        }
        let text = letters.concat();
        if let Ok(problems) = Problem::all(&text) {
            problems.for_each(drop);
        }
        if let Some(maze) = Maze::read(&text)
            .ok()
            .filter(|maze| maze.checked_start().is_ok())
        {
            assert_routed(&mut Router::default(), &maze);
            read += 1;
        }
    }
    assert!(read > 100);
}
