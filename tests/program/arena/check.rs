//! `anyply check`.

use super::Bench;

#[test]
fn our_engine_passes_without_a_warning() {
    let report = Bench::new().report("check PROGRAM --proto ugi --strict --timeout 20000");
    let situations = report["situations"].as_array().unwrap();
    assert!(
        situations.len() > 15 && situations.iter().all(|row| row["verdict"] == "ok"),
        "{report}"
    );
}

#[test]
fn faulty_engines_fail_for_the_right_reasons() {
    let bench = Bench::new();
    for (fault, situation, reason) in [
        ("options", "handshake", "malformed 'option name Hash"),
        ("illegal", "search", "'bestmove z9', which is no legal move"),
        ("twice", "search", "two bestmoves"),
        ("crash", "search", "out of cheese"),
        ("slow", "time-limits", "ms for 'go movetime 100'"),
        ("zero", "zero-limits", "no bestmove after 'go movetime 0'"),
        ("busy", "ping", "no readyok"),
        ("hasty", "infinite", "bestmove before stop"),
        ("deaf", "infinite", "no bestmove after 'stop'"),
        ("hasty", "ponder", "bestmove before ponderhit"),
        ("forgetful", "finished-game", "in a finished game"),
        (
            "forgetful",
            "bad-position",
            "after 'position startpos moves zz99zz'",
        ),
        ("fragile", "bad-command", "ended"),
        ("stubborn", "quit", "kept running after quit"),
        (
            "lingering",
            "lost-gui",
            "kept running after the end of input",
        ),
    ] {
        let run = bench.run(&format!(
            "check 'sh FAULTY {fault} PROGRAM' --only {situation}"
        ));
        let is_right =
            run.stdout.starts_with(&format!("fail {situation}")) && run.stdout.contains(reason);
        assert!(
            run.status == 1 && is_right,
            "{fault}: {}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn the_rules_test_shows_the_shortest_position_that_an_engine_gets_wrong() {
    let bench = Bench::new();
    for (game, its_own, mistake) in [
        (
            "connect4:size=4x4",
            "connect4:size=4x5",
            "the column is full",
        ),
        (
            "quoridor:size=5",
            "quoridor:size=5,jumps=false",
            "left the legal",
        ),
        ("go:size=3", "go:size=3,suicide=true", "it is suicide"),
    ] {
        let line = format!("check PROGRAM --game {game} --for match --only rules --timeout 20000");
        assert_eq!(bench.report(&line)["situations"][0]["verdict"], "ok");
        let run = bench.run(&format!("{line} --option Game={its_own}"));
        let is_right =
            run.stdout.contains(mistake) && run.stdout.contains("For a match: fails rules");
        assert!(run.status == 1 && is_right, "{}", run.stdout);
        let position = run.stdout.lines().nth(1).unwrap();
        assert!(position.split_whitespace().count() <= 4 + 6, "{position}");
    }
}

#[test]
fn a_quirk_fails_only_a_strict_check() {
    let bench = Bench::new();
    let line = "check 'sh FAULTY ponder PROGRAM' --only search --timeout 20000";
    assert_eq!(bench.report(line)["situations"][0]["verdict"], "warn");
    let strict = bench.run(&format!("{line} --strict"));
    assert!(
        strict.status == 1 && strict.stdout.contains("second token"),
        "{}",
        strict.stdout
    );
}

#[test]
fn the_protocol_is_found_by_trying() {
    let bench = Bench::new();
    let report = bench.report("check 'sh FAULTY ugi PROGRAM' --only handshake --timeout 500");
    assert_eq!(report["protocol"], "ugi");
    bench.refuses(
        "check 'sh FAULTY mute PROGRAM' --timeout 200",
        1,
        "no uciok after 'uci', and sent no ugiok",
    );
    bench.refuses("check @/missing", 1, "cannot run");
}
