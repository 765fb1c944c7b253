//! `anyply selfplay`, and `anyply train --data` on what it writes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{PROGRAM, Run, reply, run};

const GO: &str = "go:size=4,komi=1.5";

fn command(name: &str, game: &str, out: &Path, more: &[&str]) -> Run {
    let words = [name, "--game", game, "--out", out.to_str().unwrap()];
    run(&[&words, more].concat(), "")
}

fn selfplay(game: &str, out: &Path, more: &str) -> String {
    let run = command("selfplay", game, out, &Vec::from_iter(more.split(' ')));
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

fn refusal(run: Run) -> String {
    assert_eq!(run.status, 1, "{}", run.stdout);
    run.stderr
}

fn rows(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    (text.lines().map(|line| serde_json::from_str(line).unwrap())).collect()
}

#[test]
fn every_game_for_two_gives_rows_that_replay() {
    let folder = tempfile::tempdir().unwrap();
    let games = [
        GO,
        "connect4:size=5x4",
        "othello:size=4",
        "quoridor:size=3,walls=1",
        "mazerace",
    ];
    for (number, game) in games.into_iter().enumerate() {
        let out = folder.path().join(format!("{number}.jsonl"));
        selfplay(game, &out, "--games 3 --nodes 20");
        let rows = Vec::from_iter(rows(&out).into_iter().filter(|row| row["number"] == 2));
        let mut script = String::new();
        let mut moves = String::new();
        let mut fens = String::new();
        for row in &rows {
            script += &format!("position startpos moves{moves}\nfen\n");
            fens += &format!("fen {}\n", row["fen"].as_str().unwrap());
            moves += &format!(" {}", row["played"].as_str().unwrap());
            let shares = row["policy"].as_array().unwrap().iter();
            let total: f64 = shares.map(|entry| entry[1].as_f64().unwrap()).sum();
            assert!((total - 1.0).abs() < 0.02 && row["version"] == 1, "{row}");
            assert_eq!(
                row["ownership"].as_array().map(Vec::len),
                (game == GO).then_some(16)
            );
        }
        let result = match rows[0]["result"].as_f64() {
            Some(1.0) => "p1win",
            Some(0.5) => "draw",
            Some(_) => "p2win",
            None => "none",
        };
        script += &format!("position startpos moves{moves}\nquery result\n");
        assert_eq!(reply(game, &script), format!("{fens}response {result}\n"));
    }
    assert!(
        refusal(command("selfplay", "maze", &folder.path().join("x"), &[])).contains("two players")
    );
}

#[test]
fn a_run_that_was_cut_anywhere_resumes_to_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["games", "games.jsonl"] {
        let out = folder.path().join(name);
        let summary = selfplay(GO, &out, "--games 4 --nodes 4");
        assert!(summary.starts_with("4 games"), "{summary}");
        let whole = fs::read(&out).unwrap();
        for length in [
            0,
            7,
            whole.len() / 3,
            whole.len() / 2,
            whole.len() - 1,
            whole.len(),
        ] {
            fs::write(&out, &whole[..length]).unwrap();
            assert_eq!(selfplay(GO, &out, "--games 4 --nodes 4"), summary);
            assert!(fs::read(&out).unwrap() == whole, "{name} cut at {length}");
        }
        for (game, more) in [("go:size=5", &[][..]), (GO, &["--seed", "1"])] {
            assert!(refusal(command("selfplay", game, &out, more)).contains("another --out"));
            assert!(fs::read(&out).unwrap() == whole);
        }
    }
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("games");
    selfplay(GO, &out, "--games 3 --nodes 4");
    let whole = fs::read(&out).unwrap();
    let flipped = |at: usize| {
        let mut bytes = whole.clone();
        bytes[at] ^= 1;
        bytes
    };
    for (bytes, cause) in [
        (flipped(60), "damaged"),
        (flipped(20), "damaged"),
        (flipped(16), "another format version"),
        (b"my notes\n".to_vec(), "no file of anyply selfplay"),
        (b"{\"mine\": 1}\n".to_vec(), "missing field"),
        (b"{\"mine\": 1".to_vec(), "game 1"),
        ([&whole[..], b"my notes\n"].concat(), "damaged"),
        (
            [&whole[..whole.len() - 90], &whole[..60]].concat(),
            "damaged",
        ),
    ] {
        fs::write(&out, &bytes).unwrap();
        let error = refusal(command("selfplay", GO, &out, &[]));
        assert!(error.contains(cause), "{error}");
        assert!(fs::read(&out).unwrap() == bytes);
    }
}

#[test]
fn shards_and_threads_play_the_games_of_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let sorted = |runs: &[&str]| {
        let mut lines = Vec::new();
        for more in runs {
            let out = folder.path().join(more.replace('/', "-") + ".jsonl");
            selfplay(
                GO,
                &out,
                &format!("--mix {GO} go:size=3 --games 5 --nodes 4 {more}"),
            );
            lines.extend(rows(&out).iter().map(Value::to_string));
        }
        lines.sort();
        lines
    };
    let whole = sorted(&["--threads 1"]);
    assert!(whole.iter().any(|row| row.contains("go:size=3")));
    assert_eq!(sorted(&["--shard 1/2", "--shard 2/2"]), whole);
    assert_eq!(sorted(&["--threads 3"]), whole);
}

#[test]
fn a_uci_teacher_gives_the_move_and_the_score() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("games.jsonl");
    let teacher = format!("'{PROGRAM}'");
    let run = command(
        "selfplay",
        "connect4",
        &out,
        &["--games", "1", "--teacher", &teacher],
    );
    assert_eq!(run.status, 0, "{}", run.stderr);
    let first = &rows(&out)[0];
    assert_eq!(
        (&first["policy"], &first["value"]),
        (&json!([["d", 1.0]]), &json!(1.0))
    );
    let run = command(
        "selfplay",
        "connect4",
        &folder.path().join("other"),
        &["--teacher", "no-such-teacher -x"],
    );
    assert!(refusal(run).contains("cannot run 'no-such-teacher'"));
}

#[cfg(unix)]
#[test]
fn a_go_teachers_labels_are_turned_to_the_side_to_move() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("games.jsonl");
    let teacher = format!("'{}/tests/engines/raw_nn.py'", env!("CARGO_MANIFEST_DIR"));
    let taught = |game: &str, out: &Path, teacher: &str| {
        command(
            "selfplay",
            game,
            out,
            &["--games", "1", "--teacher", teacher],
        )
    };
    let run = taught("go:size=3x2", &out, &teacher);
    assert_eq!(run.status, 0, "{}", run.stderr);
    let rows = rows(&out);
    assert_eq!(rows[0]["policy"], json!([["a2", 0.5], ["pass", 0.5]]));
    for (row, sign) in rows.iter().zip([-1.0, 1.0]) {
        assert_eq!(row["value"], 0.5 + sign * 0.25);
        assert_eq!(row["score"], sign * 3.0);
        assert_eq!(
            row["ownership"],
            json!([0.9, 0.9, 0.9, -0.2, -0.2, -0.2].map(|white| sign * white))
        );
    }
    let other = folder.path().join("other");
    assert!(refusal(taught("go:size=3,board=torus", &other, &teacher)).contains("plain grids"));
    assert!(
        refusal(taught("go:size=3", &other, &(teacher + " short")))
            .contains("8 numbers for policy")
    );
}

#[test]
fn train_fits_to_files_of_either_form() {
    let folder = tempfile::tempdir().unwrap();
    let new_network = "--from none --blocks 1 --channels 16";
    for (name, game, more) in [
        ("go", GO, new_network),
        ("othello", "othello:size=6", "--seed 1"),
    ] {
        let [binary, lines] =
            ["games", "jsonl"].map(|ending| folder.path().join(format!("{name}.{ending}")));
        selfplay(game, &binary, "--games 40 --nodes 4");
        selfplay(game, &lines, "--games 24 --nodes 4 --seed 1");
        let mut words = vec!["--data", binary.to_str().unwrap(), lines.to_str().unwrap()];
        words.extend(
            "--minutes 0.01 --rounds 0 --json"
                .split(' ')
                .chain(more.split(' ')),
        );
        let out = folder.path().join(name);
        let run = command("train", game, &out, &words);
        assert_eq!(run.status, 0, "{}", run.stderr);
        let status: Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(
            status["games"] == 64 && status["loss"].as_f64().unwrap() > 0.0,
            "{status}"
        );
        let script = format!(
            "setoption name EvalFile value {}\ngo nodes 20\n",
            out.display()
        );
        assert!(reply(game, &script).contains("bestmove"));

        let error = refusal(command(
            "train",
            "connect4",
            &folder.path().join("x"),
            &words[..2],
        ));
        assert!(error.contains("game 1") && error.contains(game), "{error}");
    }
}

/// The games that `train --data` finds in a file.
fn games_in(game: &str, data: &Path) -> u64 {
    let more = [
        "--minutes",
        "0.001",
        "--rounds",
        "0",
        "--json",
        "--data",
        data.to_str().unwrap(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let run = command("train", game, &folder.path().join("weights"), &more);
    let status: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    status["games"].as_u64().unwrap()
}

#[test]
fn shards_that_cat_has_joined_are_read_whole_and_resume() {
    let folder = tempfile::tempdir().unwrap();
    let game = "connect4:size=5x4";
    for ending in ["games", "jsonl"] {
        let shard = |index| {
            let out = folder.path().join(format!("{index}.{ending}"));
            selfplay(
                game,
                &out,
                &format!("--games 9 --nodes 4 --shard {index}/3"),
            );
            fs::read(out).unwrap()
        };
        let all = [1, 2, 3].map(shard).concat();
        let joined = folder.path().join(format!("all.{ending}"));
        fs::write(&joined, &all).unwrap();
        assert_eq!(games_in(game, &joined), 9);
        assert!(selfplay(game, &joined, "--games 9 --nodes 4").starts_with("9 games"));
        assert!(fs::read(&joined).unwrap() == all);
        selfplay(game, &joined, "--games 10 --nodes 4");
        assert!(fs::read(&joined).unwrap().starts_with(&all));
        assert_eq!(games_in(game, &joined), 10);
    }
}

#[test]
fn lines_that_were_cut_inside_a_letter_resume() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("games.jsonl");
    let game = "go:edges=é-ß+ß-囲+囲-d";
    selfplay(game, &out, "--games 2 --nodes 4");
    let whole = fs::read_to_string(&out).unwrap();
    for length in [whole.find('é').unwrap() + 1, whole.rfind('囲').unwrap() + 2] {
        fs::write(&out, &whole.as_bytes()[..length]).unwrap();
        selfplay(game, &out, "--games 2 --nodes 4");
        assert_eq!(fs::read_to_string(&out).unwrap(), whole);
    }
}

#[test]
fn a_run_with_other_nodes_weights_or_teacher_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let game = "connect4:size=5x4";
    let file = |name: &str| folder.path().join(name);
    for (name, seed) in [("one", "1"), ("two", "2")] {
        let more = ["--minutes", "0.001", "--rounds", "0", "--seed", seed];
        assert_eq!(command("train", game, &file(name), &more).status, 0);
    }
    fs::copy(file("one"), file("copy")).unwrap();
    let from = |name| format!("--from {}", file(name).display());
    for out in ["games", "games.jsonl"].map(file) {
        selfplay(game, &out, &format!("--games 1 --nodes 4 {}", from("one")));
        selfplay(game, &out, &format!("--games 2 --nodes 4 {}", from("copy")));
        let before = fs::read(&out).unwrap();
        for (more, cause) in [
            (
                format!("--nodes 5 {}", from("one")),
                "--nodes was '4' and is now '5'",
            ),
            (format!("--nodes 4 {}", from("two")), "the weights changed"),
            ("--nodes 4".to_owned(), "the weights changed"),
            (
                format!("--nodes 4 --teacher {PROGRAM}"),
                "made with the weights",
            ),
        ] {
            let error = refusal(command(
                "selfplay",
                game,
                &out,
                &Vec::from_iter(more.split(' ')),
            ));
            assert!(
                error.contains(cause) && error.contains("another --out"),
                "{error}"
            );
            assert!(fs::read(&out).unwrap() == before);
        }
        selfplay(game, &out, "--games 3 --nodes 5 --allow-changes");
        assert!(selfplay(game, &out, "--games 4 --nodes 5").starts_with("4 games"));
    }
}

#[cfg(unix)]
#[test]
fn a_teacher_may_move_but_not_change() {
    let folder = tempfile::tempdir().unwrap();
    let taught = |place: &str, comment: &str, games: &str| {
        let script = folder.path().join(place).join("teacher.sh");
        fs::create_dir_all(script.parent().unwrap()).unwrap();
        fs::write(&script, format!("exec '{PROGRAM}' # {comment}")).unwrap();
        let teacher = format!("sh '{}'", script.display());
        let more = ["--games", games, "--nodes", "9", "--teacher", &teacher];
        command(
            "selfplay",
            "connect4:size=4x4",
            &folder.path().join("games"),
            &more,
        )
    };
    assert_eq!(taught("here", "old", "1").status, 0);
    assert_eq!(taught("there", "old", "2").status, 0);
    assert!(refusal(taught("here", "new", "3")).contains("the file teacher.sh changed"));
}
