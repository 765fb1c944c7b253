//! The two promises: files that version 0.1.0 wrote keep their meaning, and a change that is not
//! meant to alter a search does not.

use std::fs::File;
use std::path::PathBuf;

use flate2::read::GzDecoder;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{reply, run};

mod second;

const FOLDER: &str = "tests/data/release";
const CONNECT_THREE: &str = "connect4:size=4x4,connect=3";

/// The output of a command that must succeed. `@` stands for the folder of the files.
fn output(folder: &str, command: &str, input: &str) -> String {
    let words = Vec::from_iter(command.split(' ').map(|word| word.replace('@', folder)));
    let run = run(&Vec::from_iter(words.iter().map(String::as_str)), input);
    assert_eq!(run.status, 0, "{command}: {}", run.stderr);
    run.stdout
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// A copy of the files, for commands that write beside them.
fn copy() -> (TempDir, String) {
    copy_of(FOLDER)
}

fn copy_of(files: &str) -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    for file in PathBuf::from(files).read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let path = folder.path().display().to_string();
    (folder, path)
}

#[test]
fn weights_give_the_same_evaluation() {
    let script = format!(
        "setoption name EvalFile value {FOLDER}/connect3.weights\nposition startpos moves b c b\neval\n"
    );
    let terms = reply(CONNECT_THREE, &script);
    assert!(terms.ends_with(" -394  for the side to move\n"), "{terms}");
}

/// Unpacks a file of `copy`, which is kept compressed for its many zeros.
fn unpacked(folder: &str, name: &str) -> String {
    let path = format!("{folder}/{name}");
    let mut packed = GzDecoder::new(File::open(format!("{path}.gz")).unwrap());
    std::io::copy(&mut packed, &mut File::create(&path).unwrap()).unwrap();
    path
}

/// The evaluation by a weights file after so many of the `moves`.
fn evaluation(game: &str, weights: &str, moves: &str, plies: usize) -> i32 {
    let moves = Vec::from_iter(moves.split(' ').take(plies)).join(" ");
    let script =
        format!("setoption name EvalFile value {weights}\nposition startpos moves {moves}\neval\n");
    let terms = reply(game, &script);
    let total = terms.lines().last().unwrap().split_whitespace().nth(1);
    total.unwrap().parse().expect(&terms)
}

const HEX_MOVES: &str = "c5 e5 a2 a3 pass d5 pass a1";
const HEX_VALUES: [(usize, i32); 3] = [(2, -838), (5, 1025), (8, -1289)];

#[test]
fn weights_of_reversi_and_quoridor_give_the_same_evaluations() {
    let (_kept, folder) = copy();
    for (game, name, moves, values) in [
        (
            "othello:size=6",
            "othello6.weights",
            "e4 e3 f2 f3 f4 c5 d2 d1 c1 b1 c2 e1 b4 d5 d6 b3 c6 a4 a2 a3",
            &[(2, 94), (5, -659), (8, 34), (14, -110), (20, -1045)][..],
        ),
        ("hexreversi:side=3", "hex3.weights", HEX_MOVES, &HEX_VALUES),
        (
            "quoridor:size=5,walls=3",
            "quoridor5.weights",
            "c2 c4 c3 c2 c4",
            &[(2, 3), (5, 110)],
        ),
    ] {
        let weights = unpacked(&folder, name);
        for &(plies, value) in values {
            assert_eq!(evaluation(game, &weights, moves, plies), value, "{game}");
        }
    }
}

#[test]
fn a_checkpoint_of_reversi_gives_the_same_weights_again() {
    let ((_kept, folder), game) = (copy(), "hexreversi:side=3");
    unpacked(&folder, "hex3.weights.checkpoint");
    let train = "train --minutes 0.001 --threads 1 --rounds 0 --json --out @/hex3.weights";
    let status = parsed(&output(&folder, &format!("{train} --game {game}"), ""));
    assert_eq!([&status["games"], &status["positions"]], [361, 3487]);
    for (plies, value) in HEX_VALUES {
        let weights = format!("{folder}/hex3.weights");
        assert_eq!(evaluation(game, &weights, HEX_MOVES, plies), value);
    }
}

#[test]
fn a_checkpoint_resumes_with_its_games() {
    let (_kept, folder) = copy();
    let train = "train --minutes 0.005 --threads 1 --rounds 0 --json --out @/connect3.weights";
    let status = parsed(&output(
        &folder,
        &format!("{train} --game {CONNECT_THREE}"),
        "",
    ));
    assert_eq!([&status["games"], &status["positions"]], [498, 4417]);
    assert!(
        (status["loss"].as_f64().unwrap() - 0.0182).abs() < 1e-4,
        "{status}"
    );
}

#[test]
fn a_book_answers_without_a_search_and_its_journal_makes_it_again() {
    let game = "--game connect4:size=5x4";
    let solved = parsed(&output(
        FOLDER,
        &format!("solve {game} --book @/5x4.book --json"),
        "c",
    ));
    let found = json!([solved["best"], solved["score"], solved["nodes"]]);
    assert_eq!(found, json!(["c", 0, 0]));

    let (_kept, folder) = copy();
    std::fs::remove_file(format!("{folder}/5x4.book")).unwrap();
    let build = "book --stones 2 --beyond 1 --slow 10 --hash 8 --out @/5x4.book";
    output(&folder, &format!("{build} {game}"), "");
    for name in ["5x4.book", "5x4.book.journal"] {
        let bytes = |folder: &str| std::fs::read(format!("{folder}/{name}")).unwrap();
        assert_eq!(bytes(&folder), bytes(FOLDER), "{name}");
    }
}

#[test]
fn a_match_has_the_same_games_and_resumes() {
    let (_kept, folder) = copy();
    let resume = "match --game othello:size=4 --engine name=Ann --engine name=Bob \
                  option.Strategy=random --each nodes=200 --rounds 2 --out @/results.jsonl";
    for command in ["results @/results.jsonl", "results @/match.pgn", resume] {
        let report = parsed(&output(&folder, &format!("{command} --json"), ""));
        let ann = &report["engines"][0];
        let found = json!([report["game"], ann["name"], ann["wins"], ann["pairs"]]);
        assert_eq!(
            found,
            json!(["othello:size=4", "Ann", 2, [0, 0, 2, 0, 0]]),
            "{command}"
        );
    }
    let text = |folder: &str| std::fs::read_to_string(format!("{folder}/results.jsonl")).unwrap();
    assert_eq!(text(&folder), text(FOLDER));
}

#[test]
fn records_reach_the_same_positions() {
    for (record, position) in [
        ("quoridor.pgn", "quoridor e2 e8 e3h"),
        (
            "match.pgn",
            "othello:size=4 a2 a1 b1 c1 d1 a3 a4 c4 pass d2 d3 pass b4 d4",
        ),
        (
            "game.sgf",
            "go:size=9,board=torus,komi=0.5,handicap=2 e5 c6 pass d4",
        ),
    ] {
        let picture = output(FOLDER, &format!("render --record @/{record}"), "");
        assert_eq!(
            picture,
            output(FOLDER, &format!("render --game {position}"), ""),
            "{record}"
        );
    }
    let script = format!("loadsgf {FOLDER}/game.sgf\nprintsgf\n");
    assert!(output(FOLDER, "gtp", &script).contains("KM[0.5]"));
}
