//! The flag `--weights`.

use crate::support::run;

const OTHELLO: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/src/games/reversi/othello.weights"
);

#[test]
fn every_command_refuses_a_file_that_does_not_fit() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("book");
    let book = ["book", "--positions", "1", "--out", book.to_str().unwrap()];
    for command in [
        &["gtp"][..],
        &["nboard"],
        &["play"],
        &["analyze", "-"],
        &book,
    ] {
        for (file, cause) in [("missing", "cannot read missing"), (OTHELLO, "othello")] {
            let flags = ["--game", "othello:size=6", "--weights", file];
            let run = run(&[command, &flags].concat(), "c2\n");
            assert!(
                run.status == 1 && run.stderr.contains(cause),
                "{command:?}: {}",
                run.stderr
            );
        }
    }
    if cfg!(feature = "gui") {
        let run = run(
            &["gui", "--port", "0", "--no-open", "--weights", "missing"],
            "",
        );
        assert!(run.stderr.contains("cannot read missing"), "{}", run.stderr);
    }
}

#[test]
fn the_weights_decide_the_scores() {
    let hint = |weights: &[&str]| {
        let script = "set depth 2\nmove f5\nhint 3\n";
        let reply = run(&[&["nboard"], weights].concat(), script).stdout;
        String::from_iter(reply.lines().filter(|line| line.starts_with("search ")))
    };
    assert!(hint(&[]).contains("search "));
    assert_eq!(hint(&["--weights", OTHELLO]), hint(&[]));
    assert_ne!(hint(&["--weights", "none"]), hint(&[]));
}

#[test]
fn a_later_game_that_the_file_does_not_fit_is_named() {
    let flags = [
        "gtp",
        "--game",
        "othello",
        "--nodes",
        "50",
        "--weights",
        OTHELLO,
    ];
    assert!(
        !run(&flags, "boardsize 8\ngenmove b\n")
            .stderr
            .contains("do not fit")
    );
    let smaller = run(&flags, "boardsize 6\ngenmove b\n");
    assert!(smaller.stderr.contains("do not fit") && !smaller.stdout.contains('?'));
}
