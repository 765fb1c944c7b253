//! `anyply train`, and the option `EvalFile`.

use std::path::Path;

use serde_json::Value;

use crate::support::{Conversation, Run, reply, run};

const GAME: &str = "quoridor:size=5,walls=3";

/// A fraction of a second of training, on the game's default settings.
fn train(game: &str, out: &Path, more: &str) -> Run {
    let mut words = vec![
        "train",
        "--game",
        game,
        "--json",
        "--out",
        out.to_str().unwrap(),
    ];
    words.extend(more.split(' '));
    run(&words, "")
}

fn first_object(run: &Run) -> Value {
    assert_eq!(run.status, 0, "{}", run.stderr);
    serde_json::from_str(run.stdout.lines().next().unwrap()).unwrap()
}

fn load(file: &Path) -> String {
    format!("setoption name EvalFile value {}\n", file.display())
}

#[test]
fn every_trainable_family_gives_weights_that_its_engine_uses() {
    let folder = tempfile::tempdir().unwrap();
    for (name, game) in [
        ("a", GAME),
        ("b", "connect4:size=9x7,connect=5"),
        ("c", "hexreversi:side=3,pass=forced"),
        ("d", "othello:size=6"),
    ] {
        let out = folder.path().join(name);
        first_object(&train(game, &out, "--minutes 0.002 --rounds 0"));
        assert!(!reply(game, "eval\n").contains("learned"));
        let script = format!("{}eval\nucinewgame\neval\ngo depth 3\n", load(&out));
        assert_eq!(reply(game, &script).matches("learned").count(), 2, "{game}");
    }
}

#[test]
fn a_run_resumes_and_ends_with_a_match() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("my weights");
    let before = first_object(&train(GAME, &out, "--minutes 0.002 --rounds 0"));
    let again = first_object(&train(GAME, &out, "--minutes 0.001 --rounds 0"));
    assert_eq!(again, before);

    let longer = train(GAME, &out, "--minutes 0.05 --rounds 2 --movetime 1");
    assert!(longer.stderr.contains("resuming"));
    assert!(first_object(&longer)["games"].as_u64() > before["games"].as_u64());
    let report = longer.stdout.lines().nth(1).unwrap();
    assert!(
        report.contains("trained") && report.contains("previous"),
        "{report}"
    );
}

#[test]
fn a_run_of_so_many_steps_on_files_is_repeatable_and_can_be_extended() {
    for (game, shape) in [
        (GAME, "--channels 64"),
        ("go:size=3", "--blocks 3 --channels 16"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("data");
        let line = format!(
            "selfplay --game {game} --games 40 --nodes 4 --out {}",
            data.display()
        );
        assert_eq!(run(&Vec::from_iter(line.split(' ')), "").status, 0);
        let fit = |name: &str, steps: u64, threads: u32| {
            let out = folder.path().join(name);
            let more = format!(
                "--from none {shape} --data {} --steps {steps} --threads {threads} --rounds 0",
                data.display()
            );
            let status = first_object(&train(game, &out, &more));
            assert_eq!(status["steps"], steps);
            std::fs::read(out).unwrap()
        };
        let first = fit("first", 5, 1);
        assert!(fit("second", 5, 1) == first, "{game}");
        assert!(fit("first", 20, 3) != first, "{game}");
    }
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("played");
    assert_eq!(
        first_object(&train(GAME, &out, "--steps 20 --rounds 0"))["steps"],
        20
    );
    assert_ne!(train(GAME, &out, "--steps 20 --minutes 1").status, 0);
}

#[test]
fn a_run_overwrites_nothing_that_is_not_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("notes.txt");
    let refusal = |game: &str, out: &Path, more: &str| {
        let run = train(game, out, more);
        assert_eq!(run.status, 1);
        run.stderr
    };
    std::fs::write(&out, "mine").unwrap();
    assert!(refusal(GAME, &out, "--minutes 0.001").contains("something else than weights"));
    assert_eq!(std::fs::read(&out).unwrap(), b"mine");

    let out = folder.path().join("weights");
    first_object(&train(GAME, &out, "--minutes 0.001 --rounds 0"));
    assert!(refusal("othello", &out, "--minutes 0.002").contains("is for 'quoridor:size=5x5"));
    let from = format!("--from {}", out.display());
    assert!(refusal(GAME, &out, &from).contains("is an input"));
    let copy = folder.path().join("copy");
    std::fs::copy(&out, &copy).unwrap();
    assert!(refusal(GAME, &copy, "--minutes 0.001").contains("has no checkpoint"));
    assert!(refusal(GAME, &out.join("deeper"), "--minutes 60").contains("cannot write"));
    assert!(refusal("mazerace", &out, "--minutes 1").contains("no evaluation to train"));
    assert!(refusal(GAME, &out, "--blocks 2").contains("are for Go"));
    assert!(refusal(GAME, &out, "--channels 100").contains("steps of 64"));
    assert!(refusal("othello", &out, "--from none --channels 64").contains("has no network"));
    assert!(refusal("go", &out, "--blocks 2").contains("need --from none"));
    assert!(refusal("go", &out, "--from none --channels 20").contains("steps of 16"));
}

#[test]
fn a_second_run_on_the_same_out_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("weights");
    let words = [
        "train",
        "--game",
        GAME,
        "--threads",
        "1",
        "--out",
        out.to_str().unwrap(),
    ];
    let first = Conversation::start(&words);
    let started = std::time::Instant::now();
    while !folder.path().join("weights.checkpoint").exists() {
        assert!(started.elapsed() < crate::support::PATIENCE);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let second = train(GAME, &out, "--minutes 0.001 --rounds 0");
    assert!(
        second.status == 1 && second.stderr.contains("another run"),
        "{}",
        second.stderr
    );
    drop(first);
    first_object(&train(GAME, &out, "--minutes 0.001 --rounds 0"));
    assert!(!folder.path().join("weights.lock").exists());
}

#[test]
fn go_trains_on_one_board_resumes_and_its_network_plays_on_any() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("network");
    let game = "go:edges=a-b-c-a+c-d-e,komi=0.5";
    let before = first_object(&train(game, &out, "--minutes 0.01 --nodes 4 --rounds 0"));
    let longer = train(
        game,
        &out,
        "--minutes 0.05 --nodes 4 --rounds 1 --movetime 1",
    );
    assert!(first_object(&longer)["games"].as_u64() > before["games"].as_u64());
    assert!(longer.stdout.lines().nth(1).unwrap().contains("trained"));
    let ownership = |setting: &str| {
        reply(
            "go:size=5",
            &format!("{setting}position fen 5/5/2x2/5/5 o\nownership\n"),
        )
    };
    assert_ne!(ownership(&load(&out)), ownership(""));
    let plain = reply(
        "go:size=5",
        "setoption name EvalFile value none\ngo depth 2\n",
    );
    assert!(
        plain.contains("info depth 2") && !plain.contains("visits"),
        "{plain}"
    );
}

#[test]
fn a_damaged_file_or_one_for_another_game_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let good = folder.path().join("good");
    let bad = folder.path().join("bad");
    first_object(&train(GAME, &good, "--minutes 0.002 --rounds 0"));
    let mut bytes = std::fs::read(&good).unwrap();
    bytes[500] ^= 4;
    std::fs::write(&bad, bytes).unwrap();
    let checkpoint = folder.path().join("good.checkpoint");
    let expected = reply(GAME, &format!("{}eval\n", load(&good)));
    for (file, cause) in [(&bad, "damaged"), (&checkpoint, "'checkpoint'")] {
        let run = run(
            &["--game", GAME],
            format!("{}{}eval\n", load(&good), load(file)),
        );
        let (error, rest) = run.stdout.split_once('\n').unwrap();
        assert!(
            error.starts_with("info string error") && error.contains(cause),
            "{error}"
        );
        assert_eq!(rest, expected);
    }
    for (game, cause) in [
        ("quoridor:size=5,walls=4", "is for"),
        ("go", "not 'network'"),
        ("mazerace", "no weights"),
    ] {
        let run = run(&["--game", game], load(&good));
        assert!(
            run.status == 1 && run.stdout.contains(cause),
            "{}",
            run.stdout
        );
    }

    let switch = |game: &str| {
        reply(
            GAME,
            &format!("{}setoption name Game value {game}\neval\n", load(&good)),
        )
    };
    assert_eq!(switch("quoridor8:size=5x5,walls=3,jumps=true"), expected);
    let other = switch("connect4");
    assert!(other.starts_with("info string EvalFile is now <empty>") && !other.contains("learned"));
}

#[test]
fn the_embedded_weights_beat_the_hand_written_evaluation() {
    for game in [
        "quoridor",
        "quoridor8",
        "hexreversi",
        "hexreversi:pass=forced",
        "othello",
    ] {
        assert!(reply(game, "eval\n").contains("learned"));
        assert!(!reply(game, "setoption name EvalFile value none\neval\n").contains("learned"));
        let command = format!(
            "match --game {game} --engine name=learned --engine name=plain option.EvalFile=none \
             --each nodes=300 option.Hash=1 --rounds 25 --json"
        );
        let report = first_object(&run(&command.split(' ').collect::<Vec<_>>(), ""));
        assert!(
            report["pairings"][0]["elo"].as_f64().unwrap() > 50.0,
            "{game}: {report}"
        );
    }
}

#[test]
fn a_run_with_other_data_weights_or_nodes_is_refused() {
    for (game, shape) in [
        ("connect4:size=5x4", "--channels 64"),
        ("go:size=3", "--blocks 1 --channels 16"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str| folder.path().join(name);
        let trained = |out: &str, more: &str| {
            let more = more.replace('@', folder.path().to_str().unwrap());
            train(
                game,
                &file(out),
                &format!("--minutes 0.001 --rounds 0 --threads 1 {more}"),
            )
        };
        for seed in ["1", "2"] {
            let data = file(&format!("data{seed}"));
            let line = format!("selfplay --game {game} --games 3 --nodes 4 --seed {seed} --out");
            assert_eq!(
                run(&Vec::from_iter(line.split(' ').chain(data.to_str())), "").status,
                0
            );
            let more = format!("--from none {shape} --nodes 4 --seed {seed}");
            first_object(&trained(&format!("weights{seed}"), &more));
        }
        first_object(&trained("fit", "--from @/weights1 --data @/data1"));
        std::fs::rename(file("data1"), file("moved")).unwrap();
        first_object(&trained("fit", "--from @/weights1 --data @/moved"));
        let other_nodes = format!("--from none {shape} --nodes 5 --seed 1");
        for (out, more, cause) in [
            ("fit", "--from @/weights1 --data @/data2", "--data changed"),
            (
                "fit",
                "--from @/weights1 --data @/moved @/data2",
                "--data changed",
            ),
            ("fit", "--from @/weights1", "--data changed"),
            (
                "fit",
                "--from @/weights2 --data @/moved",
                "the weights of --from changed",
            ),
            ("weights1", &other_nodes, "--nodes was '4' and is now '5'"),
        ] {
            let files = || {
                [out, &format!("{out}.checkpoint")].map(|name| std::fs::read(file(name)).unwrap())
            };
            let before = files();
            let run = trained(out, more);
            let names_way_on = run.stderr.contains("another --out, or add --allow-changes");
            assert!(
                run.status == 1 && run.stderr.contains(cause) && names_way_on,
                "{}",
                run.stderr
            );
            assert!(files() == before);
        }
        first_object(&trained("next", "--from @/fit --data @/data2"));
        first_object(&trained(
            "fit",
            "--from @/weights1 --data @/data2 --allow-changes",
        ));
        first_object(&trained("fit", "--from @/weights1 --data @/data2"));
    }
}
