use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::board::{Board, Stone};
use super::graph::{Graph, NOWHERE, Point};
use super::rules::{Go, PASS};
use super::{ENTRIES, start};
use crate::game::{Notation, Random, Rules, Settings};

pub fn open(spec: &str) -> Go {
    let spec = spec.parse().unwrap();
    start(&Settings::new(&spec, ENTRIES[0].parameters).unwrap()).unwrap()
}

fn position(spec: &str, fen: &str) -> Go {
    open(spec).with_fen(fen).unwrap()
}

/// The colourings of the points from `next` on in which every chain has a liberty.
fn legal_colourings(board: &Board, next: Point) -> u32 {
    if next == board.graph.points().end {
        return u32::from(board.chains().all(|head| board.has_liberty(head)));
    }
    let with = |colour| {
        let mut board = board.clone();
        board.put(next, colour);
        legal_colourings(&board, next + 1)
    };
    legal_colourings(board, next + 1) + with(Stone::Black) + with(Stone::White)
}

#[test]
fn boards_have_the_known_numbers_of_legal_positions() {
    let table = include_str!("../../../tests/data/go-legal-positions.tsv");
    for row in table.lines().skip(1) {
        let (spec, count) = row.split_once('\t').unwrap();
        let found = legal_colourings(&open(spec).board, 1);
        assert_eq!(found.to_string(), count, "{spec}");
    }
}

#[test]
fn incremental_liberties_equal_counted_ones_through_moves_and_undos() {
    for spec in ["go:size=13", "go:board=triangular,size=5,suicide=true"] {
        let mut game = open(spec);
        let mut random = Random::seed_from_u64(3);
        for ply in 0..500 {
            let moves = game.legal_moves();
            let Some(&mv) = moves[..moves.len() - 1].choose(&mut random) else {
                break;
            };
            let undo = game.make(mv);
            if ply % 3 == 0 {
                game.undo(mv, undo);
            }
            let board = &game.board;
            assert_eq!(game.stones_key, board.key());
            for head in board.chains() {
                let mut liberties: Vec<Point> =
                    board.chain(head).flat_map(|at| board.links(at)).collect();
                liberties.retain(|&at| board.stone(at) == Stone::Empty);
                liberties.sort_unstable();
                liberties.dedup();
                assert_eq!(board.liberty_count(head) as usize, liberties.len());
                assert_eq!(board.two_liberties(head), liberties[..].try_into().ok());
                assert_eq!(board.in_atari(head), liberties.len() == 1);
            }
        }
    }
}

fn degrees(graph: &Graph) -> Vec<usize> {
    graph.points().map(|at| graph.links(at).len()).collect()
}

#[test]
fn the_named_lattices_have_their_sizes_and_degrees() {
    for (board, points, degree, links) in [
        ("honeycomb", 98, 3, 49 + 2 * 42),
        ("triangular", 81, 6, 2 * 72 + 64),
        ("diamond", 128, 4, 64 + 3 * 48),
        ("cube", 98, 4, 6 * 40 - 12 * 4),
    ] {
        let degrees = degrees(open(&format!("go:board={board}")).graph());
        let found = (
            degrees.len(),
            degrees.iter().max(),
            degrees.iter().sum::<usize>() / 2,
        );
        assert_eq!(found, (points, Some(&degree), links), "{board}");
    }
}

#[test]
fn grid_surroundings_are_found_from_the_links() {
    for (board, without) in [
        ("grid,size=9", 0),
        ("klein,size=7", 0),
        ("cube", 8),
        ("diamond", 128),
    ] {
        let game = open(&format!("go:board={board}"));
        let graph = game.graph();
        let ringless = graph.points().filter(|&at| graph.ring(at).is_none());
        let inner = graph
            .points()
            .filter(|&at| graph.ring(at).is_some_and(|ring| !ring.contains(&NOWHERE)));
        match board {
            "cube" => assert_eq!(inner.count(), graph.size() - without),
            _ => assert_eq!(ringless.count(), without, "{board}"),
        }
    }
}

#[test]
fn a_computed_layout_keeps_linked_points_near_and_others_apart() {
    let cycle: Vec<String> = (0..12).map(|n| format!("p{n}-p{}", (n + 1) % 12)).collect();
    let game = open(&format!("go:edges={}+alone", cycle.join("+")));
    let graph = game.graph();
    for one in graph.points() {
        for other in 1..one {
            let [x, y] = graph.place(one);
            let [u, v] = graph.place(other);
            let distance = (x - u).hypot(y - v);
            assert!(distance > 0.7);
            assert_eq!(distance < 1.6, graph.links(one).contains(&other));
        }
    }
}

#[test]
fn a_ladder_works_until_a_stone_stands_in_its_way() {
    for (row, works) in [("9", true), ("6o2", false)] {
        let mut game = position("go:size=9", &format!("9/9/{row}/9/9/9/1xo6/2xx5/9 x"));
        let prey = game.point_named("c3").unwrap();
        assert_eq!(game.board.ladder(prey).is_some(), works, "{row}");
    }
}

#[test]
fn a_long_playout_ends_when_it_is_stopped() {
    let moves = |is_stopped: bool| {
        let mut board = open("go:size=25").board;
        let mut random = Random::seed_from_u64(0);
        board.play_lightly(Stone::Black, &mut random, &|| is_stopped)
    };
    assert!(moves(false) > 600);
    assert_eq!(moves(true), 256);
}

/// Alpha-beta without a table, so that different histories cannot be confused.
fn plain_value(game: &mut Go, mut alpha: f64, beta: f64) -> f64 {
    if game.outcome().is_some() {
        return game.margin().unwrap();
    }
    let mut moves = game.legal_moves();
    moves.sort_by_key(|&mv| mv != PASS);
    for mv in moves {
        let undo = game.make(mv);
        alpha = alpha.max(-plain_value(game, -beta, -alpha));
        game.undo(mv, undo);
        if alpha >= beta {
            break;
        }
    }
    alpha
}

#[test]
fn the_solver_agrees_with_plain_minimax_whatever_the_history() {
    use crate::engine::{GameEngine, Options};
    use crate::search::{Goal, Limits, Score};

    let limits = Limits::solve(Goal::Score);
    for rules in [
        "size=2",
        "size=4x1,suicide=true",
        "size=2,superko=situational",
        "edges=a-b-c-a+c-d",
    ] {
        let start = open(&format!("go:komi=0,{rules}"));
        let mut engine = GameEngine::boxed(start.clone());
        let mut random = Random::seed_from_u64(0);
        for _ in 0..12 {
            let mut game = start.clone();
            engine.set_position(None, "").unwrap();
            while game.outcome().is_none() {
                let verdict = engine.think(&limits, &Options::default());
                let value = plain_value(&mut game, -4.0, 4.0);
                let score = verdict.unwrap().variations[0].score;
                assert_eq!(
                    score,
                    Score::Proven { value, plies: None },
                    "{rules} {:?}",
                    engine.history()
                );
                let mv = *game.legal_moves().choose(&mut random).unwrap();
                engine.play(&game.move_name(mv)).unwrap();
                game.make(mv);
            }
        }
    }
}
