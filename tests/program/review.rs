//! `anyply analyze`: how it grades moves, and the records that it writes.

use std::fs;

use serde_json::{Value, json};

use crate::records::{CASES, output, run_in, scratch};
use crate::support::run;

/// Yellow does not block, and Red then misses the win.
const MISSED_WIN: &str = "[FEN \"7/7/7/x6/x2o3/x2o3 o\"] 1... d 2. b *";
/// Black to move, with six squares left.
const ENDING: &str = "xoooxo2/xooooxxo/xoxxxxxo/xooxxxxo/xoxoxxoo/xoxoooo1/xooxxo2/xoooooo1 x";
/// Black's first move, in the corner, throws the game away.
const CORNER: &str = "(;SZ[5]KM[0.5]PB[Lee]XY[kept];B[aa]C[Mine \\] too]LB[bb:A](;W[cc])(;W[dd]))";

fn reports(arguments: &[&str], input: &str) -> Vec<Value> {
    let run = run(&[&["analyze", "--json"], arguments].concat(), input);
    assert_eq!(run.status, 0, "{}", run.stderr);
    let lines = run.stdout.lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn analysis(game: &str, record: &str) -> Value {
    reports(&["-", "--game", game, "--nodes", "3000"], record).remove(0)
}

fn column(report: &Value, field: &str) -> Value {
    let moves = report["moves"].as_array().unwrap().iter();
    moves.map(|mv| mv[field].clone()).collect()
}

/// The record that `analyze` writes for this one.
fn reviewed(extension: &str, record: &str) -> String {
    let (_folder, folder) = scratch();
    output(
        &folder,
        &format!("analyze - --nodes 300 --out @out.{extension}"),
        record,
    );
    fs::read_to_string(format!("{folder}out.{extension}")).unwrap()
}

#[test]
fn each_mistake_is_named_with_its_loss_and_the_better_move() {
    let record = format!("[White \"A\x1b[2J\"] {MISSED_WIN}");
    let report = analysis("connect4", &record);
    assert_eq!(column(&report, "fault"), json!(["blunder", "blunder"]));
    assert_eq!(report["moves"][0]["best"]["move"], "a");
    assert_eq!(report["players"][0]["worst"], json!([2]));
    let text = run(&["analyze", "-", "--nodes", "3000"], record).stdout;
    let lines = Vec::from_iter(text.lines());
    assert_eq!(lines[0], "connect4: Red (A [2J) against Yellow, 2 plies, *");
    assert_eq!(
        lines[2],
        "2. b        blunder     loses 100%: Yellow wins in 1; better was a (Red wins in 1: a)"
    );
    assert_eq!(
        lines[4],
        "Yellow: 0 inaccuracies, 0 mistakes, 1 blunder; mean loss 100%; worst move 1... d (100%)"
    );
}

#[test]
fn go_is_graded_by_points_even_where_the_game_is_decided() {
    // With this komi Black wins whatever happens, so no move loses any winning chances.
    let report = analysis("connect4", "(;SZ[5]KM[-30]PB[Lee];B[aa];W[cc])");
    assert_eq!(
        (&report["unit"], &report["players"][0]["name"]),
        (&json!("points"), &json!("Lee"))
    );
    let first = &report["moves"][0];
    assert!(first["played"]["chances"].as_f64() > Some(0.9), "{first}");
    assert!(
        first["fault"].is_string() && first["loss"].as_f64() >= Some(3.0),
        "{first}"
    );
    assert_eq!(column(&report, "number"), json!([1, 2]));
}

#[test]
fn a_detour_in_a_maze_is_a_mistake() {
    let walk = analysis("maze:data=QS4uQg", "e w e e e");
    assert_eq!(
        column(&walk, "fault"),
        json!([null, "mistake", null, null, null])
    );
}

#[test]
fn reversi_is_graded_by_discs() {
    let record = format!("[Game \"othello\"] [FEN \"{ENDING}\"] 1. g1 *");
    let reviewed = &analysis("othello", &record)["moves"][0];
    assert_eq!(
        (&reviewed["fault"], &reviewed["discs_lost"]),
        (&json!("mistake"), &json!(8.0))
    );
    let text = run(&["analyze", "-"], record).stdout;
    assert!(text.contains("-8  from +14 to +6; best was h"), "{text}");
}

#[test]
fn the_losses_of_an_othello_ending_are_the_solvers() {
    let start = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X";
    let mut position = format!("fen {start} moves");
    let mut expected = Vec::new();
    let mut placements = Vec::new();
    // Both sides play their worst move, to the end of the game.
    loop {
        let solved = run(&["solve", "othello", "--all-moves", "--json"], &position).stdout;
        let solved: Value = serde_json::from_str(&solved).unwrap();
        let Some(worst) = solved["moves"].as_array().unwrap().last() else {
            break;
        };
        expected.push(solved["score"].as_f64().unwrap() - worst["score"].as_f64().unwrap());
        position += &format!(" {}", worst["move"].as_str().unwrap());
        placements.push(worst["move"] != "pass");
    }
    let report = reports(&["othello", &position], "").remove(0);
    assert!(expected.len() >= 12 && expected[0] == 42.0, "{expected:?}");
    assert_eq!(column(&report, "loss"), json!(expected));
    assert_eq!(column(&report, "exact"), json!(vec![true; expected.len()]));
    let last = &report["moves"][expected.len() - 1];
    assert_eq!(
        last["number"],
        placements.iter().filter(|&&is_disc| is_disc).count()
    );
}

#[test]
fn a_short_search_blames_no_move() {
    let record = "[Game \"quoridor\"] 1. a1v e8 2. d1v e7 3. e1h *";
    let faults = |limit: [&str; 2]| {
        let run = run(&[&["analyze", "-"], &limit[..]].concat(), record);
        (run.stdout.matches("better was").count(), run.stderr)
    };
    let (marked, note) = faults(["--nodes", "100"]);
    assert!(marked == 0 && note.contains("too short to judge"), "{note}");
    assert!(faults(["--nodes", "30000"]).0 > 0 && faults(["--depth", "4"]).0 > 0);
}

#[test]
fn under_a_limit_of_nodes_the_threads_change_nothing() {
    for (game, moves) in [
        ("go:size=7", "a1 d4 b1 c3 g7 e5"),
        ("quoridor", "a1v e8 d1v e7 e1h"),
    ] {
        let with = |threads| reports(&[game, moves, "--nodes", "600", "--threads", threads], "");
        assert_eq!(with("1"), with("3"), "{game}");
    }
}

#[test]
fn a_review_is_saved_in_sgf_beside_all_that_was_there() {
    let saved = reviewed("sgf", CORNER);
    let first = saved
        .lines()
        .position(|line| line.starts_with("(;B[aa]"))
        .expect(&saved);
    let node = String::from_iter(saved.lines().skip(first).take(2));
    for part in [
        "C[Mine \\] tooBlunder: loses ",
        "Better was c3.",
        "LB[bb:A]",
        "BM[2]",
        "SBKV[",
        "V[-",
    ] {
        assert!(node.contains(part), "{part} in {saved}");
    }
    for part in [
        "XY[kept]",
        "Reviewed by anyply. Black: mean loss",
        "(;W[dd])",
        "(;B[cc]",
    ] {
        assert!(saved.contains(part), "{part} in {saved}");
    }
    assert_eq!(reviewed("sgf", &saved), saved);
    let soft = reviewed("sgf", &reviewed("sgf", "(;SZ[5]C[a\\\n b];B[cc])"));
    assert!(soft.contains("C[a\\\n b\nReviewed"), "{soft}");
}

#[test]
fn a_second_review_keeps_what_people_have_written_or_changed() {
    let theirs = reviewed("sgf", &CORNER.replace("LB[", "TE[2]SBKV[1.25]LB["));
    assert!(
        theirs.contains("TE[2]SBKV[1.25]") && !theirs.contains("BM["),
        "{theirs}"
    );
    let edited = reviewed("sgf", CORNER)
        .replace("Better was c3.", "Better was c3, she says.")
        .replace("(;B[cc]", "(;B[cc]C[Try this]");
    let again = reviewed("sgf", &edited);
    for part in ["she says", "Try this", "Better was c3.", "(;B[cc]"] {
        assert_eq!(again.matches(part).count(), 1, "{part} in {again}");
    }
}

#[test]
fn a_review_is_saved_in_pgn_as_suffixes_comments_and_variations() {
    let saved = reviewed("pgn", &MISSED_WIN.replace("2. b", "{mine} 2. b!?"));
    for part in [
        "1... d?? {mine} {Blunder: loses 100%. Better was a. Red wins.}",
        "2. b!? {Blunder",
        "( 2. a )",
    ] {
        assert!(saved.contains(part), "{part} in {saved}");
    }
    assert_eq!(reviewed("pgn", &saved), saved);
}

#[test]
fn folders_and_collections_are_reviewed_past_a_bad_file_and_a_bad_game() {
    let (_folder, folder) = scratch();
    let bad_game = "(;SZ[5];B[aa];W[aa])";
    fs::create_dir_all(format!("{folder}in/old")).unwrap();
    fs::write(format!("{folder}in/a.sgf"), "nonsense here").unwrap();
    fs::write(
        format!("{folder}in/b.sgf"),
        [CORNER, bad_game, CORNER].concat(),
    )
    .unwrap();
    fs::write(format!("{folder}in/notes.txt"), "no record").unwrap();
    fs::copy(
        format!("{CASES}othello-1.ggf"),
        format!("{folder}in/old/c.ggf"),
    )
    .unwrap();
    // The second run must not take the first one's reviews for records to review.
    for _ in 0..2 {
        let run = run_in(
            &folder,
            "analyze @in --out @in/out --depth 1 --nodes 50 --json",
            "",
        );
        let errors = Vec::from_iter(run.stderr.lines().filter(|line| line.starts_with("error")));
        assert!(run.status == 1 && errors.len() == 2, "{}", run.stderr);
        assert!(errors[0].contains("a.sgf") && errors[1].contains("b.sgf: game 2 of 3"));
        let number = |line| serde_json::from_str::<Value>(line).unwrap()["number"].clone();
        assert_eq!(
            Value::from_iter(run.stdout.lines().map(number)),
            json!([1, 3, 1])
        );
    }
    let read = |name: &str| fs::read_to_string(format!("{folder}in/out/{name}")).unwrap();
    assert_eq!(read("b.sgf").matches("Reviewed by anyply").count(), 2);
    assert!(read("b.sgf").contains(bad_game) && read("old/c.pgn").contains("discs"));
    assert_eq!(fs::read_dir(format!("{folder}in/out")).unwrap().count(), 2);
}

#[test]
fn a_review_replaces_no_input_and_no_other_review() {
    let (_folder, folder) = scratch();
    fs::create_dir(format!("{folder}more")).unwrap();
    for name in ["a.sgf", "b.sgf", "more/a.sgf"] {
        fs::write(format!("{folder}{name}"), CORNER).unwrap();
    }
    fs::write(format!("{folder}notes"), "Dear diary").unwrap();
    for (words, refusal) in [
        ("@a.sgf --out @a.sgf", "it is an input"),
        ("@more/a.sgf @a.sgf --out @", "it is an input"),
        ("@a.sgf --out @notes", "something else"),
        ("@a.sgf --out @c.pgn", "promises a .pgn"),
        ("@a.sgf @b.sgf --out @c.sgf", "must be a folder"),
        ("@a.sgf @more/a.sgf --out @new", "another file of that name"),
        ("@missing.sgf --out @c.sgf", "there is no such file"),
    ] {
        let run = run_in(&folder, &format!("analyze --nodes 5 {words}"), "");
        assert!(
            run.status == 1 && run.stderr.contains(refusal),
            "{words}: {}",
            run.stderr
        );
        assert_eq!(
            fs::read_to_string(format!("{folder}a.sgf")).unwrap(),
            CORNER
        );
    }
}

#[test]
fn a_list_of_moves_is_the_operand() {
    let (_folder, folder) = scratch();
    for (words, name, saved) in [
        ("4453", "a.pgn", "[Game \"connect4\"]"),
        ("f5d6c3", "b.pgn", "[Game \"othello\"]"),
        ("go:size=5 a1 c3", "c.sgf", ";B[ae]"),
    ] {
        output(
            &folder,
            &format!("analyze {words} --nodes 50 --out @{name}"),
            "",
        );
        let text = fs::read_to_string(format!("{folder}{name}")).unwrap();
        assert!(text.contains(saved) && text.contains("Reviewed"), "{text}");
    }
    let refused = run(&["analyze", "d", "z"], "");
    assert!(refused.status == 1 && refused.stderr.contains("move 2"));
}
