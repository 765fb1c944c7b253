//! The public API, and the example that adds a game from outside the crate.

use std::path::Path;
use std::time::Duration;

use anyply::{Engine, ErrorKind, Limit, Limits, Outcome, Score, Side, Stop};

use crate::support::{PROGRAM, run_program};

fn tictactoe(arguments: &str, input: &str) -> String {
    let program = Path::new(PROGRAM)
        .with_file_name("examples")
        .join("tictactoe");
    let program = program.with_extension(std::env::consts::EXE_EXTENSION);
    assert!(
        program.exists(),
        "cargo test builds the example, unless --test is given"
    );
    let run = run_program(
        program.to_str().unwrap(),
        &Vec::from_iter(arguments.split_whitespace()),
        input,
    );
    run.stdout + &run.stderr
}

#[test]
fn an_added_game_gets_the_protocol_and_the_search() {
    let reply = tictactoe(
        "",
        "uci\ngo perft 9\nposition startpos moves B2 b3\ngo solve\nposition fen xx\n",
    );
    for expected in [
        "option name Game type string default tictactoe",
        "Nodes searched: 127872",
        "score mate 3",
        "bad fen 'xx': expected three rows",
    ] {
        assert!(reply.contains(expected), "{expected}: {reply}");
    }
    assert_eq!(
        tictactoe("solve", "startpos\nx../.o./..x moves a1\n"),
        "startpos 0\nx../.o./..x moves a1 1\n"
    );
    for strategy in ["alphabeta", "mcts", "hybrid", "classic", "greedy"] {
        let script = format!(
            "setoption name Strategy value {strategy}\nposition fen xx./oo./...\ngo nodes 3000"
        );
        assert!(
            tictactoe("", &script).ends_with("bestmove c3\n"),
            "{strategy}"
        );
    }
}

#[test]
fn an_added_game_gets_the_commands() {
    let report = tictactoe(
        "match --engine --engine option.Strategy=random --each depth=9 --rounds 10 --openings plies=0",
        "",
    );
    assert!(
        report.contains("tictactoe: 20 of 20 games") && report.contains(" 0 losses"),
        "{report}"
    );
    assert!(tictactoe("play --first auto --second auto", "").ends_with("It is a draw.\n"));
    assert!(tictactoe("render b2", "").contains(">x</text>"));
    assert!(tictactoe("--game othello", "legal").contains("f5"));
}

#[test]
fn an_error_tells_what_was_refused() {
    let mut engine = Engine::open("connect4").unwrap();
    for (refusal, kind) in [
        (Engine::open("chess").map(drop), ErrorKind::Spec),
        (engine.set_option("Hash", "0"), ErrorKind::Option),
        (engine.set_position("a z"), ErrorKind::Position),
        (engine.play("z"), ErrorKind::Move),
        (engine.undo(), ErrorKind::Move),
    ] {
        assert_eq!(refusal.unwrap_err().kind(), kind);
    }
}

#[test]
fn an_engine_refuses_bad_calls_and_stays_as_it_was() {
    assert!(
        Engine::open("chess")
            .unwrap_err()
            .to_string()
            .contains("unknown game 'chess'")
    );
    let mut engine = Engine::open("connect4:size=4x4").unwrap();
    engine.set_position("a b a b a b").unwrap();
    let fen = engine.fen();
    assert!(engine.set_position("a z").is_err() && engine.play("e").is_err());
    for (name, value) in [
        ("Hash", "0"),
        ("Game", "go"),
        ("Debug Log File", "x"),
        ("EvalFile", "missing"),
    ] {
        assert!(engine.set_option(name, value).is_err(), "{name}");
    }
    assert_eq!((engine.fen(), engine.side_to_move()), (fen, Side::First));

    for limit in [
        Limit::Depth(u32::MAX),
        Limit::Time(Duration::MAX),
        Limit::Solved,
    ] {
        let analysis = engine.search(limit).unwrap();
        assert_eq!(
            (&*analysis.line[0], analysis.score),
            ("a", Some(Score::Solved(5.0)))
        );
    }
    engine.play("a").unwrap();
    assert_eq!(engine.outcome(), Some(Outcome::Win(Side::First)));
    assert!(
        engine.legal_moves().is_empty() && engine.search(Limit::Nodes(1)).unwrap().line.is_empty()
    );
    engine.undo().unwrap();
    assert!(engine.to_string().ends_with("Red (x) to move"));
}

#[test]
fn actions_are_the_legal_moves_and_the_history_names_them() {
    for spec in [
        "connect4",
        "connect4:notation=drop",
        "quoridor:size=5",
        "othello:size=6",
        "hexreversi:side=3",
        "go:size=4",
        "maze",
        "mazerace",
    ] {
        let mut engine = Engine::open(spec).unwrap();
        let mut by_name = engine.clone();
        let mut known = std::collections::HashMap::new();
        let mut played = Vec::new();
        while engine.outcome().is_none() && played.len() < 60 {
            let names = engine.legal_moves();
            let actions = engine.legal_actions().to_vec();
            assert_eq!(names.len(), actions.len(), "{spec}");
            for (&action, name) in actions.iter().zip(&names) {
                let first = known.entry(action).or_insert_with(|| name.clone());
                assert!(first == name || !engine.has_fixed_names(), "{spec}");
            }
            let index = played.len() * 5 % names.len();
            engine.play_action(actions[index]).unwrap();
            by_name.play(&names[index]).unwrap();
            played.push(names[index].clone());
            assert_eq!(engine.fen(), by_name.fen(), "{spec}");
        }
        let refusal = engine.play_action(u16::MAX).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Move);
        assert_eq!(engine.clone().history(), played, "{spec}");
    }
}

#[test]
fn a_list_is_solved_in_order_unless_it_is_bad_or_stopped() {
    let engine = Engine::open("connect4:size=4x4").unwrap();
    let positions = ["startpos", "a b a b a b", "a b a b a b a"];
    let scores = |limits| {
        let solved = engine.solve_all(&positions, limits, Some(2)).unwrap();
        Vec::from_iter(solved.iter().map(|analysis| analysis.score))
    };
    let exact = [0.0, 5.0, -5.0].map(|score| Some(Score::Solved(score)));
    assert_eq!(scores(Limits::default()), exact);

    let stop = Stop::default();
    stop.stop();
    assert_eq!(scores(Limits::default().with_stop(&stop)), [None; 3]);

    let error = (engine.solve_all(&["a", "z"], Limits::default(), None)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Position);
    assert!(error.to_string().starts_with("the position at index 1: "));
}
