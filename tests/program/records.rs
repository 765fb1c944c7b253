//! Records and graphs as other programs write them.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, run};

pub const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/cases/");

/// In the command and the input, `@` stands for `folder`.
pub fn run_in(folder: &str, command: &str, input: &str) -> Run {
    let words = Vec::from_iter(command.split(' ').map(|word| word.replace('@', folder)));
    run(
        &Vec::from_iter(words.iter().map(String::as_str)),
        input.replace('@', folder),
    )
}

pub fn output(folder: &str, command: &str, input: &str) -> String {
    let run = run_in(folder, command, input);
    assert_eq!(run.status, 0, "{command}: {}{}", run.stdout, run.stderr);
    run.stdout
}

pub fn scratch() -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = format!("{}/", folder.path().display());
    (folder, path)
}

fn played(folder: &str, record: &str, script: &str) -> String {
    output(folder, &format!("play @{record} --second human"), script)
}

fn gtp(script: &str) -> Vec<String> {
    let replies = output(CASES, "gtp --game go:size=9", script);
    (replies
        .split_terminator("\n\n")
        .map(|reply| reply.trim_start_matches("= ").to_owned()))
    .collect()
}

#[test]
fn each_record_has_all_its_moves_or_says_why_not() {
    for (record, moves, remark) in [
        (
            "othello-names-1.pgn",
            "e6 f4 e3 f6 g5 d6 e7 f5 c5",
            "those of othello",
        ),
        ("othello-quote-1.pgn --number 2", "f5 f6", "game 2 of 2"),
        ("othello-1.ggf", "f5 d6", "othello"),
        ("othello-2.ggf", "d3 c5 f6", "othello"),
        ("othello.wtb", "f5 d6 c3", "othello"),
        ("sgf-bracket-1.sgf", "e5 c7", ""),
        ("sgf-bracket-2.sgf", "e5 c7", ""),
        ("sgf-lost-moves-1.sgf", "e5 c7 g3", ""),
        ("sgf-white-first.sgf", "o17 p15", ""),
        ("sgf-ko-1.sgf", "(none)", "retakes a ko"),
        ("quoridor-prefix-1.txt", "e2 e8 e3h d6v", ""),
        ("quoridor-repeat.txt", "(none)", "third repetition"),
    ] {
        let said = played(CASES, record, "history");
        assert!(
            said.trim_end().ends_with(moves) && said.contains(remark),
            "{record}: {said}"
        );
    }
    for (record, position) in [
        ("quoridor-repeat.txt --ply 3", "quoridor e2 e8 e1"),
        ("othello-quote-1.pgn --number 2", "othello f5 f6"),
    ] {
        let picture = output(CASES, &format!("render --record @{record}"), "");
        assert!(
            picture == output(CASES, &format!("render --game {position}"), ""),
            "{record}"
        );
    }
}

#[test]
fn black_is_the_player_of_black() {
    let report = output(CASES, "analyze @othello-names-1.pgn --nodes 200 --json", "");
    let report: Value = serde_json::from_str(&report).unwrap();
    let black = &report["players"][0];
    assert_eq!(
        json!([black["side"], black["name"], report["result"]]),
        json!(["Black", "Ann", "1-0"])
    );
}

#[test]
fn go_records_are_counted_by_their_own_rules() {
    for (record, score) in [
        ("fox-komi-1", "B+1.5"),
        ("japanese-1", "W+0.5"),
        ("japanese-2", "W+0.5"),
    ] {
        assert_eq!(
            gtp(&format!("loadsgf @{record}.sgf\nfinal_score"))[1],
            score,
            "{record}"
        );
    }
    for (record, komi) in [("fox-komi-2", "6.5"), ("sgf-late-komi", "0.5")] {
        let replies = gtp(&format!("loadsgf @{record}.sgf\nclear_board\nprintsgf"));
        assert!(
            replies[2].contains(&format!("KM[{komi}]")),
            "{}",
            replies[2]
        );
    }
    assert_eq!(
        gtp("loadsgf @sgf-ko-1.sgf\nmove_history")[1],
        "white B4\nblack C4"
    );
}

#[test]
fn a_controller_chooses_the_rules_and_the_record_names_them() {
    for (command, name, bonus) in [
        ("komi 7.5", "Tromp-Taylor", "0"),
        ("kgs-rules chinese", "Chinese", "N"),
        ("kata-set-rules Japanese", "Japanese", "0"),
        (
            r#"kata-set-rules {"ko":"SITUATIONAL","whiteHandicapBonus":"N-1"}"#,
            "AGA",
            "N-1",
        ),
    ] {
        let replies = gtp(&format!("{command}\nprintsgf\nclear_board\nkata-get-rules"));
        assert!(
            replies[1].contains(&format!("RU[{name}]")) && !replies[1].contains("XG"),
            "{}",
            replies[1]
        );
        assert_eq!(
            serde_json::from_str::<Value>(&replies[3]).unwrap()["whiteHandicapBonus"],
            bonus
        );
    }
    for command in [
        "kgs-rules ing",
        r#"kata-set-rules {"tax":"ALL"}"#,
        "kata-set-rules {",
    ] {
        assert!(gtp(command)[0].starts_with('?'), "{command}");
    }
    let walls = String::from_iter((1..=9).map(|rank| format!("play w f{rank}\nplay b e{rank}\n")));
    let script = format!(
        "kgs-rules chinese\nset_free_handicap c3 c7\n{walls}play w pass\nplay b pass\nfinal_score\nkgs-rules aga\nfinal_score"
    );
    assert!(gtp(&script).ends_with(&["W+0.5", "", "B+0.5"].map(String::from)));
}

#[test]
fn play_saves_all_that_it_opened_and_a_new_move_as_a_variation() {
    let (_kept, folder) = scratch();
    let other = "(;GM[1]SZ[3]C[another game])";
    let game = "(;SZ[9]DT[2001]RU[Japanese]RE[B+3.5];B[ee]LB[aa:x](;W[cc])(;C[why]W[dd]))";
    fs::write(format!("{folder}in.sgf"), format!("{other}{game}")).unwrap();
    played(
        &folder,
        "in.sgf",
        "load @in.sgf --number 2\nsave @same.sgf\nundo\ng3\nsave @tried.sgf",
    );
    let text = |name: &str| {
        fs::read_to_string(format!("{folder}{name}"))
            .unwrap()
            .replace('\n', "")
    };
    assert_eq!(text("same.sgf"), text("in.sgf"));
    assert_eq!(
        text("tried.sgf"),
        text("in.sgf").replace("W[dd]))", "W[dd])(;W[gg]))")
    );
}

#[test]
fn a_match_reads_any_record_and_its_results_open_as_games() {
    let (_kept, folder) = scratch();
    let engines = "--engine name=Ann --engine name=Bob --each option.Strategy=random --rounds 1";
    for (game, openings, moves) in [
        ("othello", "othello.wtb", ["f5", "d6"]),
        ("othello", "othello-2.ggf", ["d3", "c5"]),
        ("go:size=9", "sgf-bracket-1.sgf", ["e5", "c7"]),
    ] {
        let (out, extension) = (
            format!("{folder}{openings}"),
            if game == "othello" { "pgn" } else { "sgf" },
        );
        let command = format!(
            "match --game {game} {engines} --openings @{openings} --out {out}.jsonl --pgnout {out}.{extension}"
        );
        output(CASES, &command, "");
        let written = fs::read_to_string(format!("{out}.{extension}")).unwrap();
        assert!(
            written.contains("[White \"Bob\"]\n[Black \"Ann\"]")
                || written.contains("PB[Ann]PW[Bob]RE["),
            "{written}"
        );
        output(CASES, &command, "");
        assert_eq!(
            fs::read_to_string(format!("{out}.{extension}")).unwrap(),
            written
        );
        let [results, record] = ["jsonl", extension]
            .map(|end| played(&folder, &format!("{openings}.{end} --number 2"), "history"));
        assert_eq!(results, record);
        assert!(
            results.lines().last().unwrap().contains(&moves.join(" ")),
            "{results}"
        );
    }
    for (rest, cause) in [
        (
            "--game go:size=5 --openings @sgf-bracket-1.sgf".to_owned(),
            "another board",
        ),
        (format!("--pgnout {folder}games.sgf"), "only Go"),
    ] {
        assert!(
            run_in(CASES, &format!("match {engines} {rest}"), "")
                .stderr
                .contains(cause),
            "{rest}"
        );
    }
}

#[test]
fn a_file_of_version_1_is_not_given_its_games_again() {
    let (_kept, folder) = scratch();
    let release = format!("{CASES}../release/");
    fs::copy(format!("{release}match.pgn"), format!("{folder}match.pgn")).unwrap();
    output(
        &release,
        &format!("results @results.jsonl --pgnout {folder}match.pgn"),
        "",
    );
    let [before, after] =
        [release, folder].map(|folder| fs::read_to_string(folder + "match.pgn").unwrap());
    assert_eq!(before, after);
}

#[test]
fn graphs_are_read_or_refused_as_what_they_are() {
    let cities = "legal New_York Boston New_Haven pass\nneighbours New_York New_Haven";
    for (file, point, expected) in [
        ("graph-1.graphml", "a", "legal a b pass\nneighbours b"),
        ("graph-spaces-1.tsv", "boston", cities),
        ("graph-quoted.csv", "boston", cities),
        (
            "graph-header-2.csv",
            "b",
            "legal a b c pass\nneighbours a c",
        ),
        ("graph-percent.txt", "1", "legal 1 2 3 pass\nneighbours 2 3"),
    ] {
        let said = output(
            CASES,
            &format!("--game go:file=@{file}"),
            &format!("legal\nneighbours {point}"),
        );
        assert_eq!(
            said.replace("neighbours ", "").trim_end(),
            expected.replace("neighbours ", "")
        );
    }
    for (file, kind) in [
        ("graph-2.gml", "GML"),
        ("graph-3.g6", "graph6"),
        ("graph-5.adjlist", "adjacency list"),
        ("graph-6.net", "Pajek"),
        ("graph-dimacs.col", "DIMACS"),
        ("graph.dot", "DOT"),
        ("graph-spaces-2.txt", "not plainly two names"),
        ("graph-tuples.txt", "not plainly two names"),
    ] {
        let said = run_in(CASES, &format!("render --game go:file=@{file}"), "").stderr;
        assert!(
            said.contains(kind) && said.contains("convert it to"),
            "{file}: {said}"
        );
    }
}

#[test]
fn a_kind_of_file_that_is_not_read_is_refused_as_that() {
    for (command, kind) in [
        ("analyze @game.gib", "GIB"),
        ("analyze @c4-uci-1.data", "list of cells"),
        ("solve @c4-uci-1.data", "list of cells"),
        ("analyze @maze.png", ".png"),
        ("solve @maze.png", ".png"),
        ("render --game maze:file=@maze.png", ".png"),
        ("render --game maze:file=@maze.maz", "binary data"),
    ] {
        let run = run_in(CASES, command, "");
        let said = run.stdout + &run.stderr;
        assert!(
            run.status == 1 && said.contains(kind) && !said.contains("UTF-8"),
            "{command}: {said}"
        );
    }
}
