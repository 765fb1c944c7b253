//! KataGo's networks through the program's commands, with a tiny network that the tests write.

#[allow(dead_code, reason = "the library's tests use the rest")]
#[path = "../../src/learn/katago/tests/author.rs"]
mod author;

use tempfile::TempDir;

use crate::support::{Conversation, reply, run};

/// The folder, and the network's path in it.
fn tiny() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tiny.bin");
    std::fs::write(&path, author::TINY.file()).unwrap();
    (folder, path.to_str().unwrap().to_owned())
}

#[test]
fn the_network_searches_on_two_threads_and_hears_stop() {
    let (_folder, path) = tiny();
    let load = format!("setoption name EvalFile value {path}\n");
    let score = |setup: &str| {
        let reply = reply("go:size=25x3", &format!("{setup}go nodes 50\n"));
        let score = reply.rsplit_once(" cp ").unwrap().1;
        score.split(' ').next().unwrap().to_owned()
    };
    assert_ne!(score(&load), score(""));
    assert_eq!(score(&load), score(&load));

    let mut engine = Conversation::start(&["--game", "go:size=9"]);
    engine.send(&format!(
        "{load}setoption name Threads value 2\ngo infinite"
    ));
    engine.read_until("info depth");
    engine.send("stop");
    assert_ne!(
        engine.read_until("bestmove").last().unwrap(),
        "bestmove 0000"
    );
}

#[test]
fn gtp_and_the_analysis_protocol_use_it_on_every_size() {
    let (_folder, path) = tiny();
    let script = "boardsize 7\nplay b c3\nkata-raw-nn 0\n";
    let raw = run(&["gtp", "-model", &path], script).stdout;
    assert!(
        raw.contains("whiteWin") && raw.matches("NAN").count() == 1,
        "{raw}"
    );
    assert_ne!(raw, run(&["gtp"], script).stdout);
    let models = run(
        &["analysis", "-model", &path],
        r#"{"id":"a","action":"query_models"}"#,
    );
    assert!(
        models.stdout.contains(r#""internalName":"tiny""#),
        "{}",
        models.stdout
    );
}

#[test]
fn a_review_counts_its_visits_and_not_its_time() {
    let (_folder, path) = tiny();
    let review = |limit: &[&str]| {
        let command = [
            "analyze",
            "go:size=7",
            "a1 d4 b1",
            "--json",
            "--weights",
            &path,
        ];
        run(&[&command[..], limit].concat(), "").stdout
    };
    assert!(review(&[]).contains("mean_loss"));
    assert_eq!(review(&[]), review(&["--nodes", "25"]));
}

#[test]
fn it_labels_positions_with_and_without_a_search() {
    let (folder, path) = tiny();
    for nodes in ["1", "8"] {
        let out = folder.path().join(format!("{nodes}.jsonl"));
        let flags = [
            "--games",
            "2",
            "--threads",
            "2",
            "--nodes",
            nodes,
            "--out",
            out.to_str().unwrap(),
        ];
        let command = ["selfplay", "--game", "go:size=4", "--from", &path];
        let run = run(&[&command[..], &flags].concat(), "");
        assert!(run.stdout.starts_with("2 games"), "{}", run.stderr);
        assert!(std::fs::read_to_string(out).unwrap().contains("ownership"));
    }
}

#[test]
fn what_it_cannot_do_is_refused() {
    let (folder, path) = tiny();
    let out = folder.path().join("out");
    let out = out.to_str().unwrap();
    let cut = folder.path().join("cut.bin");
    std::fs::write(&cut, &author::TINY.file()[..5000]).unwrap();
    for (arguments, cause) in [
        (
            &["gtp", "--game", "go:board=torus", "--weights", &path][..],
            "only on plain grids",
        ),
        (
            &[
                "selfplay",
                "--from",
                &path,
                "--out",
                out,
                "--mix",
                "go",
                "go:board=cube",
            ],
            "only on plain grids",
        ),
        (
            &["train", "--game", "go", "--from", &path, "--out", out],
            "cannot be trained",
        ),
        (
            &["gtp", "--weights", cut.to_str().unwrap()],
            "ends too early",
        ),
    ] {
        let run = run(arguments, "");
        assert!(
            run.status == 1 && run.stderr.contains(cause),
            "{arguments:?}: {}",
            run.stderr
        );
    }
}
