//! `anyply nboard`, and the match runner's side of that protocol.

use serde_json::Value;

use crate::support::{Conversation, run};

/// A game as NBoard writes it, up to the moves.
const HEADER: &str = "(;GM[Othello]PC[NBoard]DT[2014-02-21 20:52:27 GMT]PB[me]PW[anyply]RE[?]TI[15:00]TY[8]\
    BO[8 ---------------------------O*------*O--------------------------- *]";
/// Black wipes White out.
const SHORTEST: &str = "B[E6]W[F4]B[E3]W[F6]B[G5]W[D6]B[E7]W[F5]B[C5]";

fn answers(script: &str) -> Vec<String> {
    let run = run(&["nboard", "--hash", "2", "--no-book"], script);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    run.stdout.lines().map(str::to_owned).collect()
}

fn starting<'a>(lines: &'a [String], word: &str) -> Vec<Vec<&'a str>> {
    let fields = lines.iter().map(|line| Vec::from_iter(line.split(' ')));
    fields.filter(|fields| fields[0] == word).collect()
}

#[test]
fn a_session_of_the_gui_is_answered_in_its_formats() {
    let mut gui = Conversation::start(&["nboard", "--hash", "2", "--no-book"]);
    gui.send(&format!(
        "nboard 2\nset game {HEADER}B[F5//1.5]W[D6/0.25/0.031];)\nset contempt 100\nset depth 4\nping 1\nhint 3"
    ));
    assert_eq!(gui.read_until("pong"), ["set myname anyply", "pong 1"]);
    let lines = gui.read_until("nodestats");
    let hints = starting(&lines, "search");
    for hint in &hints[hints.len() - 3..] {
        assert!(["C3", "C4", "C5", "C6", "C7"].contains(&&hint[1][..2]));
        assert!(hint[2].parse::<f64>().unwrap().abs() < 20.0, "{hint:?}");
        assert_eq!(hint[3..], ["0", "4"]);
    }
    // It is asked twice, since `go` plays nothing.
    for ping in [2, 3] {
        let step = if ping == 2 {
            "move C3//2.0"
        } else {
            "nonsense"
        };
        gui.send(&format!("{step}\nping {ping}\ngo"));
        let answer = gui.read_until("===").pop().unwrap();
        let fields = Vec::from_iter(answer[4..].split('/'));
        assert!(["D3", "F3", "F4", "G5"].contains(&fields[0]), "{answer}");
        assert!(fields[1..].iter().all(|field| field.parse::<f64>().is_ok()));
    }
    gui.send("set depth 60\nhint 1");
    gui.read_until("search");
    gui.send("ping 4\nlearn\nquit");
    let (lines, status) = gui.finish();
    assert!(status == 0 && lines.ends_with(&["pong 4".into(), "learned".into()]));
}

#[test]
fn analyze_gives_blacks_lead_after_each_move_and_keeps_the_game() {
    let lines = answers(&format!(
        "set depth 2\nset game {HEADER}{SHORTEST};)\nanalyze\ngo"
    ));
    let analysis = starting(&lines, "analysis");
    assert_eq!(analysis.len(), 10);
    assert_eq!(analysis[0], ["analysis", "9", "64.00"]);
    assert_eq!(analysis[1], ["analysis", "8", "64.00"]);
    assert!(lines.last().unwrap().starts_with("=== PA//"));
}

#[test]
fn an_ending_is_solved_and_a_pass_is_pa() {
    let board = format!("-*O{}", "O".repeat(61));
    let lines = answers(&format!(
        "set game (;GM[Othello]TY[8]BO[8 {board} *];)\ngo\nmove PA\nhint 2"
    ));
    assert!(starting(&lines, "===")[0][1].starts_with("PA/-64.00/"));
    let hint = starting(&lines, "search").pop().unwrap();
    assert_eq!(hint, ["search", "A1", "64.00", "0", "100%"]);
}

#[test]
fn the_clock_limits_any_depth_and_bad_input_is_named() {
    let hurried = HEADER.replace("15:00", "10");
    let lines = answers(&format!(
        "set depth 60\nset game {hurried}B[F5]W[D6//0.5];)\nmove C3\nmove D3//1\nmove C4\n\
         move A1\nset depth x\nset game (;SZ[9];B[aa])\nset game {HEADER}B[A1];)\ngo"
    ));
    let errors = lines.iter().filter(|line| line.starts_with("status error"));
    assert_eq!(errors.count(), 4, "{lines:?}");
    assert!(lines.last().unwrap().starts_with("=== "));
}

#[test]
fn the_runner_sets_the_depth_and_records_scores_and_times() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("results").display().to_string();
    let line = "match --game othello:size=6 --rounds 2 --engine nodes=50 option.Hash=1 \
                --engine name=peer proto=nboard depth=3 --out";
    let played = run(&Vec::from_iter(line.split(' ').chain([out.as_str()])), "");
    assert_eq!(played.status, 0, "{}", played.stderr);
    let results = std::fs::read_to_string(out).unwrap();
    assert_eq!(results.lines().count(), 5);
    for game in results.lines().skip(1) {
        let game: Value = serde_json::from_str(game).unwrap();
        let starts =
            (game["first"] == "peer") == game["opening"].as_u64().unwrap().is_multiple_of(2);
        let note = &game["notes"][usize::from(!starts)];
        assert_eq!(game["termination"], "normal");
        assert!(
            note["depth"] == 3 && note["cp"].is_i64() && note["ms"].is_u64(),
            "{game}"
        );
    }
    for (line, reason) in [
        ("match --engine --engine proto=nboard", "is for othello"),
        (
            "match --engine --engine proto=nboard st=1",
            "no way to set st",
        ),
    ] {
        let refused = run(&Vec::from_iter(line.split(' ')), "");
        assert!(refused.stderr.contains(reason), "{}", refused.stderr);
    }
}
