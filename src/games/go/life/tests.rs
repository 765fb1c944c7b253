//! Settled shapes whose status is known by construction, built at random on several boards.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::judge;
use crate::engine::{Fate, GoBoard, Options, StoneStatus};
use crate::game::{Random, Side};
use crate::games::go::board::Stone;
use crate::games::go::graph::{Graph, Point};
use crate::games::go::rules::Go;
use crate::games::go::tests::open;
use crate::search::{Limits, Signals};

/// An eye space, the points of it that the attacker has taken, and the fate of the group around it.
struct Shape {
    name: &'static str,
    space: Vec<Point>,
    taken: Vec<Point>,
    status: StoneStatus,
}

/// Eye spaces of the square grid. `x` is the attacker's, and a space is outside the shape.
const PICTURES: [(&str, &str, StoneStatus); 9] = [
    ("square four", "../..", StoneStatus::Dead),
    ("pyramid four", ".x./ .", StoneStatus::Dead),
    ("bulky five", ".x./..", StoneStatus::Dead),
    ("bulky five, filling up", "xx./xx", StoneStatus::Dead),
    ("crossed five", " ./.x./ .", StoneStatus::Dead),
    ("rabbity six", "../.x./ .", StoneStatus::Dead),
    ("rabbity six, filling up", ".x/xxx/ .", StoneStatus::Dead),
    ("two eyes", ". .", StoneStatus::Alive),
    (
        "two eyes, one with a stone in it",
        ".x .",
        StoneStatus::Alive,
    ),
];

/// Eye spaces that are a path, on any graph.
const PATHS: [(&str, &str, StoneStatus); 8] = [
    ("two in a row", "..", StoneStatus::Dead),
    ("three in a row", ".x.", StoneStatus::Dead),
    ("four with two inside", ".xx.", StoneStatus::Dead),
    ("four in a row", "....", StoneStatus::Alive),
    ("five with one inside", ".x...", StoneStatus::Alive),
    ("six in a row", "......", StoneStatus::Alive),
    ("seki of five", ".xxx.", StoneStatus::Seki),
    ("seki of six", ".xxxx.", StoneStatus::Seki),
];

fn shape(name: &'static str, cells: Vec<(Point, char)>, status: StoneStatus) -> Shape {
    let taken = cells.iter().filter(|cell| cell.1 == 'x').map(|cell| cell.0);
    Shape {
        name,
        taken: taken.collect(),
        space: cells.iter().map(|cell| cell.0).collect(),
        status,
    }
}

/// The picture in any of its eight turns, so many points in from a corner along each side.
fn drawn(
    graph: &Graph,
    picture: &str,
    inset: [usize; 2],
    random: &mut Random,
) -> Vec<(Point, char)> {
    let (size, _) = graph.grid.unwrap();
    let [swaps, flips_x, flips_y] = [(); 3].map(|()| random.random_bool(0.5));
    let mut cells = Vec::new();
    for (row, line) in picture.split('/').enumerate() {
        for (column, cell) in line.chars().enumerate().filter(|&(_, cell)| cell != ' ') {
            let place = [column + inset[0], row + inset[1]];
            let [x, y] = if swaps { [place[1], place[0]] } else { place };
            let x = if flips_x { size - 1 - x } else { x };
            let y = if flips_y { size - 1 - y } else { y };
            cells.push(((1 + y * size + x) as Point, cell));
        }
    }
    cells
}

/// A random path that does not touch itself, if the walk finds one.
fn walked(graph: &Graph, picture: &str, random: &mut Random) -> Option<Vec<(Point, char)>> {
    let mut path = vec![random.random_range(graph.points())];
    while path.len() < picture.len() {
        let (&last, earlier) = path.split_last()?;
        let is_apart = |at: &Point| {
            !path.contains(at) && !graph.links(*at).iter().any(|link| earlier.contains(link))
        };
        let steps = Vec::from_iter(graph.links(last).iter().copied().filter(is_apart));
        path.push(*steps.choose(random)?);
    }
    // A path around a corner can be a ko.
    let is_walled = |at: &Point| graph.links(*at).iter().any(|link| !path.contains(link));
    path.iter()
        .all(is_walled)
        .then(|| path.iter().copied().zip(picture.chars()).collect())
}

/// The shape inside a solid group of `defender`, within a wall of the attacker, who has the rest of
/// the board. Up to three outside liberties are open. Gives the game and the group.
fn enclosed(
    empty: &Go,
    shape: &Shape,
    defender: Side,
    random: &mut Random,
) -> Option<(Go, Vec<Point>)> {
    let graph = empty.graph();
    let distances = graph.distances(shape.space.iter().copied());
    let ring = |from: u16, to: u16| {
        Vec::from_iter(
            graph
                .points()
                .filter(|&at| (from..=to).contains(&distances[usize::from(at)])),
        )
    };
    let is_one_chain = |points: &[Point]| {
        let stones = Vec::from_iter(points.iter().map(|&at| (at, Stone::Black)));
        (empty.set_up(&stones, defender)).is_ok_and(|game| game.board.chains().count() == 1)
    };
    let thickness = (1..=4).find(|&steps| is_one_chain(&ring(1, steps)))?;
    let group = ring(1, thickness);
    let mut wall = ring(thickness + 1, thickness + 3);
    if ring(thickness + 4, u16::MAX).len() < 20 {
        return None;
    }
    let mut outside = ring(thickness + 1, thickness + 1);
    outside.shuffle(random);
    // With an outside liberty the group could take four stones in a row, and so live.
    let is_tight = shape.status == StoneStatus::Seki && shape.taken.len() >= 4;
    outside.truncate(random.random_range(0..=if is_tight { 0 } else { 3 }));
    wall.retain(|at| !outside.contains(at));
    if !is_one_chain(&wall)
        || !outside
            .iter()
            .all(|&at| graph.links(at).iter().any(|link| wall.contains(link)))
    {
        return None;
    }
    let own = group.iter().map(|&at| (at, Stone::of(defender)));
    let enemy = (wall.iter().chain(&shape.taken)).map(|&at| (at, Stone::of(defender.other())));
    let game = empty
        .set_up(&Vec::from_iter(own.chain(enemy)), defender)
        .ok()?;
    Some((game, group))
}

/// The defender's lead before komi.
fn expected_lead(game: &Go, shape: &Shape, group: &[Point], defender: Side) -> i32 {
    let [stones, space, taken] =
        [group.len(), shape.space.len(), shape.taken.len()].map(|count| count as i32);
    let graph = game.graph();
    let is_empty = |at: &Point| game.board.stone(*at) == Stone::Empty;
    let is_dame = |at: &Point| {
        !shape.space.contains(at) && graph.links(*at).iter().any(|link| group.contains(link))
    };
    let empty = graph.points().filter(is_empty).count() as i32;
    let dame = graph.points().filter(is_empty).filter(is_dame).count() as i32;
    let outside = empty - dame - (space - taken);
    let wall = i32::from(game.board.stone_counts()[defender.other().index()]) - taken;
    match (shape.status, game.counts_territory()) {
        (StoneStatus::Dead, false) => -(graph.size() as i32),
        (StoneStatus::Dead, true) => -(empty + 2 * stones),
        (StoneStatus::Alive, false) => stones + space - wall - outside,
        (StoneStatus::Alive, true) => space + taken - outside,
        (StoneStatus::Seki, false) => stones - taken - wall - outside,
        (StoneStatus::Seki, true) => -outside,
    }
}

fn check(empty: &Go, shape: &Shape, random: &mut Random) -> Option<()> {
    let defender = *Side::BOTH.choose(random)?;
    let (game, group) = enclosed(empty, shape, defender, random)?;
    let shown = format!("{}\n{}", shape.name, crate::game::View::diagram(&game));
    let mut dead = match shape.status {
        StoneStatus::Dead => group.clone(),
        StoneStatus::Alive => shape.taken.clone(),
        StoneStatus::Seki => Vec::new(),
    };
    dead.sort_unstable();
    let names = Vec::from_iter(dead.iter().map(|&at| game.graph().name(at)));
    assert_eq!(game.stones_with_status(StoneStatus::Dead), names, "{shown}");
    let in_seki = game.stones_with_status(StoneStatus::Seki).len();
    let expected =
        usize::from(shape.status == StoneStatus::Seki) * (group.len() + shape.taken.len());
    assert_eq!(in_seki, expected, "{shown}");
    let lead = expected_lead(&game, shape, &group, defender) * Stone::of(defender).sign();
    assert_eq!(
        game.final_count().lead,
        f64::from(lead) - game.komi(),
        "{shown}"
    );

    // No network, however it is trained, changes the verdict.
    for guess in [-1.0, 1.0] {
        let verdict = judge(
            &game.board,
            &|| vec![guess; game.graph().size() + 1],
            &|| false,
        );
        let mut stones =
            Vec::from_iter(verdict.dead.iter().flat_map(|&head| game.board.chain(head)));
        stones.sort_unstable();
        assert_eq!(stones, dead, "guided by {guess}: {shown}");
    }
    Some(())
}

/// Checks a shape under every rule set, each time in another place that `place` finds.
fn check_everywhere(
    board: &str,
    place: impl Fn(&Graph, &mut Random) -> Option<Shape>,
    random: &mut Random,
) {
    for rules in ["area", "chinese", "aga", "japanese"] {
        let empty = open(&format!("go:{board},rules={rules}"));
        let fits = (0..500).any(|_| {
            place(empty.graph(), random)
                .and_then(|shape| check(&empty, &shape, random))
                .is_some()
        });
        assert!(fits, "the shape fits nowhere on {board}");
    }
}

#[test]
fn settled_shapes_are_judged_rightly_in_corners_and_on_sides() {
    let mut random = Random::seed_from_u64(1);
    for (name, picture, status) in PICTURES.into_iter().chain(PATHS) {
        // A cross in the corner would cut off the corner point.
        let corner = [usize::from(picture.starts_with(' ')), 0];
        for (board, inset) in [
            ("size=13", corner),
            ("size=19", [7, 0]),
            ("size=15", [5, 1]),
        ] {
            let place = |graph: &Graph, random: &mut Random| {
                Some(shape(name, drawn(graph, picture, inset, random), status))
            };
            check_everywhere(board, place, &mut random);
        }
    }
}

#[test]
fn settled_shapes_are_judged_rightly_on_lattices() {
    let mut random = Random::seed_from_u64(2);
    for (name, picture, status) in PATHS {
        for board in [
            "board=honeycomb,size=11",
            "board=triangular,size=13",
            "board=torus,size=15",
        ] {
            let place = |graph: &Graph, random: &mut Random| {
                Some(shape(name, walked(graph, picture, random)?, status))
            };
            check_everywhere(board, place, &mut random);
        }
    }
}

#[test]
fn bent_four_in_the_corner_is_dead() {
    let mut random = Random::seed_from_u64(3);
    for picture in ["xx./x/.", "xx./.", "xxx./."] {
        let status = StoneStatus::Dead;
        let place = |graph: &Graph, random: &mut Random| {
            Some(shape(
                "bent four",
                drawn(graph, picture, [0, 0], random),
                status,
            ))
        };
        check_everywhere("size=13", place, &mut random);
    }
}

#[test]
fn the_vital_point_of_three_in_a_row_is_found_on_lattices() {
    let mut random = Random::seed_from_u64(4);
    for board in ["honeycomb,size=9", "triangular,size=13", "torus,size=13"] {
        let empty = open(&format!("go:board={board}"));
        let posed = (0..500).find_map(|_| {
            let cells = walked(empty.graph(), "...", &mut random)?;
            let three = shape("three in a row", cells, StoneStatus::Dead);
            let (game, group) = enclosed(&empty, &three, Side::Second, &mut random)?;
            Some((game, group, three.space[1]))
        });
        let (mut game, group, middle) = posed.unwrap();
        for (mover, fate) in [(Side::Second, Fate::Live), (Side::First, Fate::Kill)] {
            game.give_turn(mover);
            let limits = Limits::nodes(2000);
            let answer = game.solve_problem(&[], &limits, &Options::default(), &Signals::default());
            let answer = answer.unwrap();
            assert_eq!(
                (answer.best.as_str(), answer.result),
                (game.graph().name(middle), fate),
                "{board}: {answer:?}"
            );
            // The capture of the torus's 20 stones opens more points than a proof can search.
            let is_too_large = board.starts_with("torus") && fate == Fate::Kill;
            assert!(answer.proven || is_too_large, "{board}: {answer:?}");
            assert_eq!(answer.group, game.list(group.iter().copied()));
        }
    }
}
