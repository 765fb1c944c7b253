use super::{Symmetry, areas, check_board, ladders};
use crate::game::{Notation, Rules};
use crate::games::go::rules::Go;
use crate::games::go::tests::open;
use crate::learn::katago::Inputs;
use crate::learn::katago::tests::{TINY, decoded};

fn after(spec: &str, moves: &str) -> Go {
    let mut game = open(spec);
    for name in moves.split_whitespace() {
        game.make(game.parse_move(name).unwrap());
    }
    game
}

fn inputs(game: &Go, symmetry: u8) -> Inputs {
    game.katago_inputs(&decoded(&TINY.file()).unwrap(), Symmetry(symmetry))
}

/// The points at which a plane is set.
fn plane(game: &Go, number: usize) -> String {
    let points = game.graph().points().zip(inputs(game, 0).points);
    let set = points.filter(|(_, planes)| planes >> number & 1 == 1);
    Vec::from_iter(set.map(|(point, _)| game.graph().name(point))).join(" ")
}

#[test]
fn a_ladder_is_seen_now_and_in_the_past_until_a_stone_breaks_it() {
    let start = "c4 c3 b3 pass d2 pass";
    let game = after("go:size=9", start);
    assert_eq!(
        [14, 15, 16].map(|number| plane(&game, number)),
        ["c3", "c3", ""]
    );
    assert_eq!(plane(&game, 17), "d3 c2");
    assert_eq!(
        [9, 10, 11, 12].map(|number| plane(&game, number)),
        ["", "d2", "", "b3"]
    );
    assert_eq!(inputs(&game, 0).globals[..5], [1.0, 0.0, 1.0, 0.0, 0.0]);
    let broken = after("go:size=9", "c4 c3 b3 g6 d2 pass");
    assert_eq!(plane(&broken, 17), "d3");
}

#[test]
fn a_stone_that_took_a_ko_is_marked_and_the_ko_is_banned() {
    let mut game = after("go:size=5", "b3 c3 c4 d4 c2 d2 a1 e3 d3");
    assert_eq!([3, 6].map(|number| plane(&game, number)), ["d3", "c3"]);
    let key = game.board.key();
    ladders::caught(&mut game.board);
    assert_eq!(
        (game.board.key(), game.graph().name(game.board.ko)),
        (key, "c3")
    );
}

#[test]
fn areas_leave_out_only_stones_that_are_proven_dead() {
    let owners = |fen: &str, suicide: bool| {
        let game = open("go:size=5x3").with_fen(fen).unwrap();
        areas::of(&game.board, suicide)[1..].iter().sum::<i32>()
    };
    assert_eq!(owners("1x1o1/xxxxx/xxxxx x 0", false), 15);
    // With one eye, Black is not safe from capture.
    assert_eq!(owners("xx1o1/xxxxx/xxxxx x 0", false), 11);
    // The corner touches no black stone. White can empty it only by suicide.
    assert_eq!(owners("1xx1o/xxxxo/xxxxx x 0", false), 15);
    assert_eq!(owners("1xx1o/xxxxo/xxxxx x 0", true), 10);
}

#[test]
fn each_rule_set_has_its_inputs() {
    // The komi, two for the superko, suicide, territory, seki, and the komi's parity.
    let rules = |spec: &str, moves: &str| {
        let globals = inputs(&after(spec, moves), 0).globals;
        [
            20.0 * globals[5],
            globals[6],
            globals[7],
            globals[8],
            globals[9],
            globals[10],
            globals[18],
        ]
    };
    assert_eq!(
        rules("go:size=9", ""),
        [-7.5, 1.0, 0.5, 0.0, 0.0, 0.0, -0.5]
    );
    assert_eq!(
        rules("go:size=8,suicide=true", "a1"),
        [7.5, 1.0, 0.5, 1.0, 0.0, 0.0, -0.5]
    );
    assert_eq!(
        rules("go:size=9,rules=japanese,komi=6.5", "e5"),
        [7.5, 1.0, -0.5, 0.0, 1.0, 1.0, 0.0]
    );
    assert_eq!(
        rules("go:size=9,rules=aga,handicap=3,komi=0.5", ""),
        [2.5, 1.0, -0.5, 0.0, 0.0, 0.0, -0.5]
    );
}

#[test]
fn outputs_are_turned_back_from_each_symmetry() {
    let network = decoded(&TINY.file()).unwrap();
    let raw = |name: &str, symmetry: u8| {
        let game = after("go:size=5", name);
        let outputs = network.evaluate_root(inputs(&game, symmetry), &|| false);
        game.katago_outputs(&outputs.unwrap().unwrap(), Symmetry(symmetry), 0.0)
    };
    let index = |name: &str| usize::from(open("go:size=5").parse_move(name).unwrap().0 - 1);
    for (symmetry, image) in (0..).zip(["b5", "b1", "d5", "d1", "a4", "e4", "a2", "e2"]) {
        let [turned, plain] = [raw("b5", symmetry), raw(image, 0)];
        assert_eq!(turned.win, plain.win);
        assert_eq!(turned.ownership[index("b5")], plain.ownership[index(image)]);
        assert_eq!(turned.policy[index("b5")], None);
    }
}

#[test]
fn only_plain_grids_are_played() {
    for (spec, is_played) in [
        ("go:size=2", true),
        ("go:size=25x7", true),
        ("go:size=9x1", false),
        ("go:size=9,board=torus", false),
        ("go:size=9,twist=E-W", false),
        ("go:board=honeycomb", false),
        ("go:edges=a-b", false),
    ] {
        assert_eq!(check_board(open(spec).graph()).is_ok(), is_played, "{spec}");
    }
}
