//! A file of each format that the second release wrote. None records what its run depended on.

use std::fs;

use serde_json::json;

use super::{CONNECT_THREE, copy_of, evaluation, output, parsed, unpacked};
use crate::support::reply;

const FOLDER: &str = "tests/data/release-2";
const GO: &str = "go:size=3,komi=0.5";
const TRAIN: &str = "train --from none --threads 1 --rounds 0 --json";
const MATCH: &str = "match --game othello:size=4 --engine name=Ann --engine name=Bob \
                     option.Strategy=random --engine name=Cy option.Strategy=greedy \
                     --each nodes=200 --out @/results.jsonl --pgnout @/match.pgn --json";

fn bytes(folder: &str, name: &str) -> Vec<u8> {
    fs::read(format!("{folder}/{name}")).unwrap()
}

#[test]
fn weights_evaluate_as_before_and_their_checkpoint_resumes() {
    let (_kept, folder) = copy_of(FOLDER);
    let weights = unpacked(&folder, "connect3.weights");
    assert_eq!(evaluation(CONNECT_THREE, &weights, "b c b", 3), -266);
    unpacked(&folder, "connect3.weights.checkpoint");
    let train = format!("{TRAIN} --game {CONNECT_THREE} --channels 64 --out @/connect3.weights");
    let status = parsed(&output(&folder, &format!("{train} --minutes 0.001"), ""));
    assert_eq!([&status["games"], &status["positions"]], [71, 565]);
    assert_eq!(evaluation(CONNECT_THREE, &weights, "b c b", 3), -266);
    let status = parsed(&output(&folder, &format!("{train} --minutes 0.01"), ""));
    assert!(status["games"].as_u64() > Some(71), "{status}");
    assert!(bytes(&folder, "connect3.weights.checkpoint").starts_with(b"anyply checkpoint 3 "));
}

#[test]
fn a_network_is_read_whole_and_its_checkpoint_resumes() {
    let (_kept, folder) = copy_of(FOLDER);
    unpacked(&folder, "go3.network.checkpoint");
    let train = format!("{TRAIN} --game {GO} --blocks 1 --channels 16 --nodes 4");
    let again = format!("{train} --minutes 0.001 --out @/go3.network");
    let status = parsed(&output(&folder, &again, ""));
    assert_eq!([&status["games"], &status["positions"]], [26, 287]);
    assert_eq!(bytes(&folder, "go3.network"), bytes(FOLDER, "go3.network"));
    let longer = parsed(&output(&folder, &again.replace("0.001", "0.01"), ""));
    assert!(longer["games"].as_u64() > Some(26), "{longer}");
    assert!(bytes(&folder, "go3.network.checkpoint").starts_with(b"anyply checkpoint 3 go\n"));

    // As the previous evaluation, the stored network has the loss that its run ended with.
    let fit = format!("train --game {GO} --from {FOLDER}/go3.network --rounds 0 --json");
    fs::remove_file(format!("{folder}/go3.network")).unwrap();
    unpacked(&folder, "go3.network.checkpoint");
    let status = parsed(&output(
        &folder,
        &format!("{fit} --minutes 0.001 --out @/go3.network"),
        "",
    ));
    let loss = status["previous_loss"].as_f64().unwrap();
    assert!((loss - 2.6766).abs() < 1e-2, "{status}");
}

#[test]
fn files_of_selfplay_are_read_whole_and_grow() {
    for (name, game, nodes, games, positions) in [
        ("connect3.games", CONNECT_THREE, 20, 3, 25),
        ("go2.jsonl", "go:size=2,komi=0.5", 4, 2, 18),
    ] {
        let (_kept, folder) = copy_of(FOLDER);
        let fit = |out: &str| {
            let line =
                format!("{TRAIN} --game {game} --minutes 0.001 --data @/{name} --out @/{out}");
            parsed(&output(&folder, &line, ""))
        };
        let status = fit("before");
        assert_eq!([&status["games"], &status["positions"]], [games, positions]);
        let selfplay = format!("selfplay --game {game} --nodes {nodes} --out @/{name} --games");
        output(&folder, &format!("{selfplay} {games}"), "");
        assert_eq!(bytes(&folder, name), bytes(FOLDER, name));
        output(&folder, &format!("{selfplay} {}", games + 1), "");
        assert!(bytes(&folder, name).starts_with(&bytes(FOLDER, name)));
        assert_eq!(fit("after")["games"], games + 1);
    }
}

#[test]
fn a_searched_book_answers_and_its_journal_makes_it_again() {
    let script = format!(
        "setoption name BookFile value {FOLDER}/othello6.book\nposition startpos moves b3\ngo nodes 1"
    );
    let answer = reply("othello:size=6", &script);
    assert!(
        answer.contains("cp 280 nodes 0 ") && answer.contains("pv d2 e3 b4 d1"),
        "{answer}"
    );

    let (_kept, folder) = copy_of(FOLDER);
    let build = "book --game othello:size=6 --nodes 1000 --hash 1 --out @/othello6.book";
    output(&folder, &format!("{build} --minutes 0"), "");
    assert_eq!(
        bytes(&folder, "othello6.book"),
        bytes(FOLDER, "othello6.book")
    );
    output(&folder, &format!("{build} --positions 10"), "");
    let journal = String::from_utf8(bytes(&folder, "othello6.book.journal")).unwrap();
    assert!(
        journal
            .as_bytes()
            .starts_with(&bytes(FOLDER, "othello6.book.journal"))
    );
    assert_eq!(journal.matches(" ; ").count(), 10);
}

#[test]
fn a_tuning_run_resumes() {
    let (_kept, folder) = copy_of(FOLDER);
    let tune = "tune --game quoridor:size=5 --engine nodes=50 option.Hash=1 \
                --param QuoridorFutilityMargin --rounds 4 --out @/tune.jsonl --json";
    let whole = bytes(FOLDER, "tune.jsonl");
    let report = parsed(&output(&folder, tune, ""));
    assert_eq!(
        json!([report["rounds"], report["options"][0]["value"]]),
        json!([4, "92"])
    );
    assert_eq!(bytes(&folder, "tune.jsonl"), whole);
    fs::write(format!("{folder}/tune.jsonl"), &whole[..whole.len() - 70]).unwrap();
    for _ in 0..2 {
        assert_eq!(parsed(&output(&folder, tune, "")), report);
    }
}

#[test]
fn a_match_with_a_late_entrant_has_the_same_games_resumes_and_grows() {
    let (_kept, folder) = copy_of(FOLDER);
    let resume = format!("{MATCH} --rounds 1");
    for command in [
        "results @/results.jsonl --json",
        "results @/match.pgn --json",
        &resume,
    ] {
        let report = parsed(&output(&folder, command, ""));
        let engines = report["engines"].as_array().unwrap().iter();
        let scores =
            engines.map(|engine| json!([engine["name"], engine["wins"], engine["losses"]]));
        let expected = json!([["Ann", 2, 2], ["Bob", 2, 2], ["Cy", 2, 2]]);
        assert_eq!(json!(Vec::from_iter(scores)), expected, "{command}");
    }
    for name in ["results.jsonl", "match.pgn"] {
        assert_eq!(bytes(&folder, name), bytes(FOLDER, name));
    }
    output(&folder, &format!("{MATCH} --rounds 2"), "");
    for name in ["results.jsonl", "match.pgn"] {
        assert!(bytes(&folder, name).starts_with(&bytes(FOLDER, name)));
        let report = output(&folder, &format!("results --pool @/{name} --json"), "");
        assert_eq!(parsed(&report)["games"], 12);
    }
}

/// The records name no run, so where there are two nothing says whose a record is.
#[test]
fn deleted_games_leave_the_records_only_if_those_are_of_one_run() {
    let text = |name| String::from_utf8(bytes(FOLDER, name)).unwrap();
    for (runs, replay, records) in [
        (1, "", 6),
        (2, "", 14),
        (1, " --replay Cy", 6),
        (2, " --replay Cy", 12),
    ] {
        let (_kept, folder) = copy_of(FOLDER);
        fs::write(
            format!("{folder}/match.pgn"),
            text("match.pgn").repeat(runs),
        )
        .unwrap();
        if replay.is_empty() {
            let kept = String::from_iter(text("results.jsonl").split_inclusive('\n').take(6));
            fs::write(format!("{folder}/results.jsonl"), kept).unwrap();
        }
        output(&folder, &format!("{MATCH} --rounds 1{replay}"), "");
        let pgn = String::from_utf8(bytes(&folder, "match.pgn")).unwrap();
        assert_eq!(pgn.matches("[Event ").count(), records, "{runs}{replay}");
    }
}

#[test]
fn records_of_go_reach_the_same_positions() {
    for (record, position) in [
        (
            "torus.sgf",
            "go:size=5,board=torus,komi=0.5,rules=japanese e5 c3",
        ),
        ("graph.sgf", "go:edges=a-b+b-c+c-d,komi=0.5 a c"),
    ] {
        assert_eq!(
            output(FOLDER, &format!("render --record @/{record}"), ""),
            output(FOLDER, &format!("render --game {position}"), ""),
        );
    }
}
