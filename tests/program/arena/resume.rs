//! A resumed match is the same match: changed programs, mended bots, and shards that grow.

use serde_json::{Value, json};

use super::{Bench, PROGRAM, RANDOM};

/// `bot` is a script for an interpreter. Once mended, it beats its opponent in every game.
const DUEL: &str = "match --engine name=bot cmd=sh args=@/bot.sh depth=6 \
                    --engine name=weak option.Strategy=random nodes=1 \
                    --each option.Hash=1 --openings plies=0 --rounds 3";
const FILES: &str = "--out @/out --pgnout @/pgn";

fn break_bot(bench: &Bench) {
    let faulty = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/faulty.sh");
    bench.write("bot.sh", format!("exec sh '{faulty}' crash '{PROGRAM}'"));
}

fn mend_bot(bench: &Bench) {
    bench.write("bot.sh", format!("exec '{PROGRAM}'"));
}

/// The wins and losses of `bot` by a file, in which no game may be twice.
fn score(bench: &Bench, file: &str) -> Value {
    let report = bench.report(&format!("results --pool @/{file}"));
    let mut engines = report["engines"].as_array().unwrap().iter();
    let bot = engines.find(|engine| engine["name"] == "bot").unwrap();
    json!([bot["wins"], bot["losses"]])
}

fn delete_games(bench: &Bench) {
    bench.write("out", bench.read("out").lines().next().unwrap());
}

#[test]
fn a_changed_script_is_refused_and_replay_leaves_every_output_right() {
    let bench = Bench::new();
    let line = format!("{DUEL} {FILES} --html @/page.html");
    break_bot(&bench);
    bench.report(&line);
    assert_eq!(score(&bench, "pgn"), json!([0, 6]));
    let files = || ["out", "pgn", "page.html"].map(|name| bench.read(name));
    let before = files();
    mend_bot(&bench);
    bench.refuses(
        &line,
        1,
        "engine bot: the file bot.sh changed; add --replay bot",
    );
    bench.refuses(
        &format!("{line} --replay weak --replay boot"),
        1,
        "no engine is called 'boot'",
    );
    assert_eq!(files(), before);

    let report = bench.report(&format!("{line} --replay bot"));
    for file in ["out", "pgn"] {
        assert_eq!(score(&bench, file), json!([6, 0]));
    }
    let page = bench.read("page.html");
    assert!(page.contains(&report["pairings"].to_string()), "{report}");
    let mended = files();
    assert_eq!(bench.report(&line), report);
    assert_eq!(files(), mended);
}

#[test]
fn games_that_were_deleted_by_hand_leave_the_records_too() {
    let bench = Bench::new();
    let line = format!("{DUEL} {FILES}");
    break_bot(&bench);
    bench.report(&line);
    let forfeits = bench.read("pgn");
    mend_bot(&bench);
    delete_games(&bench);
    bench.report(&line);
    for file in ["out", "pgn"] {
        assert_eq!(score(&bench, file), json!([6, 0]));
    }
    // These records were not at hand when the games were played again.
    for command in [&*line, "results @/out --pgnout @/pgn"] {
        bench.write("pgn", &forfeits);
        bench.report(command);
        assert_eq!(score(&bench, "pgn"), json!([6, 0]));
    }
}

#[test]
fn replay_mends_sgf_too() {
    let bench = Bench::new();
    let line = format!("{DUEL} --game go:size=3 --out @/out --pgnout @/games.sgf")
        .replace("depth=6", "nodes=2");
    let counts = || ["GN[match", "crash"].map(|part| bench.read("games.sgf").matches(part).count());
    break_bot(&bench);
    bench.report(&line);
    assert_eq!(counts(), [6, 6]);
    mend_bot(&bench);
    bench.report(&format!("{line} --replay bot"));
    assert_eq!(counts(), [6, 0]);
    let whole = bench.read("games.sgf");
    for length in [1, 20, whole.len() / 2, whole.len() - 3, whole.len() - 2] {
        bench.write("games.sgf", &whole[..length]);
        bench.report(&line);
        assert_eq!(bench.read("games.sgf"), whole, "{length}");
    }
}

#[test]
fn other_runs_games_and_annotations_stay_in_the_records() {
    let bench = Bench::new();
    break_bot(&bench);
    bench.write("pgn", "My games\n\n[Event \"Club\"]\n\n1. a b");
    bench.report(&format!("{DUEL} --out @/other --pgnout @/pgn"));
    let others = bench.read("pgn");
    assert!(others.starts_with("My games\n\n[Event \"Club\"]\n\n1. a b\n\n[Event"));
    let line = format!("{DUEL} {FILES}");
    bench.report(&line);
    mend_bot(&bench);
    bench.report(&format!("{line} --replay bot"));
    let own = bench.read("pgn").strip_prefix(&others).unwrap().to_owned();
    assert_eq!(
        (own.matches("[Event ").count(), own.contains("crash")),
        (6, false)
    );

    let annotated = (others + &own.replace("s}", "s, well played}")).replace('\n', "\r\n");
    bench.write("pgn", &annotated);
    bench.report(&line);
    assert_eq!(bench.read("pgn"), annotated);
}

#[test]
fn a_torn_record_is_cut_even_without_results() {
    let bench = Bench::new();
    let line = format!("match {RANDOM} --rounds 1 --pgnout @/pgn");
    bench.report(&line);
    let whole = bench.read("pgn");
    let second = whole.rfind("[Event ").unwrap();
    for length in [second + 3, second + 60, whole.len() - 9] {
        bench.write("pgn", &whole[..length]);
        bench.report(&format!("{line} --seed 1"));
        assert_eq!(bench.report("results --pool @/pgn")["games"], 3);
    }
}

#[test]
fn replay_keeps_the_games_of_other_engines_and_in_a_swiss_those_of_earlier_rounds() {
    for (format, kept) in [("roundrobin", 18), ("swiss", 2)] {
        let bench = Bench::new();
        let more = "--engine name=c depth=1 --engine name=d depth=2";
        let line = format!("{DUEL} {more} --tournament {format} {FILES}");
        break_bot(&bench);
        bench.report(&line);
        mend_bot(&bench);
        let run = bench.run(&format!("{line} --replay bot"));
        assert!(
            run.stderr.contains(&format!("resuming after {kept} games")),
            "{}",
            run.stderr
        );
        bench.report(&line.replace(FILES, "--out @/fresh"));
        assert_eq!(bench.games("out"), bench.games("fresh"));
        assert_eq!(score(&bench, "pgn"), score(&bench, "fresh"));
    }
}

#[test]
fn executables_modules_and_the_files_of_options_count_and_logs_do_not() {
    use std::os::unix::fs::PermissionsExt;
    let bench = Bench::new();
    let script = format!("#!/bin/sh\necho started >>\"$2\"\nexec '{PROGRAM}'\n");
    bench.write("bot", &script);
    std::fs::set_permissions(bench.0.path().join("bot"), PermissionsExt::from_mode(0o755)).unwrap();
    bench.write(
        "module.py",
        format!("import os\nos.execv('{PROGRAM}', ['anyply'])\n"),
    );
    bench.write("debug", ">> uci\n");
    let train = "train --minutes 0.001 --rounds 0 --threads 1";
    for seed in 1..=2 {
        bench.report(&format!("{train} --seed {seed} --out @/weights{seed}"));
    }
    let line = "match --engine cmd=@/bot 'args=--state @/state' 'option.Debug Log File=@/debug' \
                --engine name=module cmd=python3 'args=-m module' dir=@/ \
                --engine name=learned option.EvalFile=@/weights1 --each nodes=1 option.Hash=1 --out @/out";
    for rounds in 1..=3 {
        bench.report(&format!("{line} --rounds {rounds}"));
    }
    let line = format!("{line} --rounds 3");
    let read = |name| std::fs::read(bench.0.path().join(name)).unwrap();
    for (file, changed, cause) in [
        (
            "bot",
            (script + "\n").into_bytes(),
            "engine bot: the program changed",
        ),
        (
            "module.py",
            [read("module.py"), vec![b'\n']].concat(),
            "the file module.py changed",
        ),
        ("weights1", read("weights2"), "the file weights1 changed"),
    ] {
        bench.write(file, changed);
        bench.refuses(&line, 1, cause);
        let games = bench.games("out");
        bench.report(&format!("{line} --allow-changes"));
        bench.report(&line);
        assert_eq!(bench.games("out"), games);
    }
}

#[test]
fn shards_merge_from_any_folder_but_not_with_different_programs() {
    let [here, there] = [Bench::new(), Bench::new()];
    let play = |bench: &Bench, shard: u32, more: &str| {
        let line = format!("{DUEL} --shard {shard}/2 --out {shard} {more}").replace("@/", "");
        let mut command = std::process::Command::new(PROGRAM);
        let output = command
            .args(bench.words(&line))
            .current_dir(&bench.0)
            .output();
        assert!(output.unwrap().status.success(), "{line}");
        here.write(&shard.to_string(), bench.read(&shard.to_string()));
    };
    break_bot(&here);
    mend_bot(&there);
    play(&here, 1, "");
    play(&there, 2, "");
    here.write("joined", here.read("1") + &here.read("2"));
    for files in ["@/1 @/2", "@/joined"] {
        here.refuses(&format!("results {files}"), 1, "engine bot is not the same");
        assert_eq!(
            here.report(&format!("results {files} --allow-changes"))["games"],
            6
        );
    }
    mend_bot(&here);
    play(&here, 1, "--replay bot");
    here.report("results @/1 @/2 --out @/merged");
    assert_eq!(score(&here, "merged"), json!([6, 0]));
}

#[test]
fn a_shard_that_could_no_longer_merge_is_refused_at_the_start() {
    let bench = Bench::new();
    let shard = |index: u32, rounds: u32, more: &str| {
        format!("match {RANDOM} {more} --rounds {rounds} --shard {index}/2 --out @/{index}")
    };
    let late = "--engine name=c";
    for (index, rounds) in [(1, 2), (2, 2), (1, 3), (2, 4)] {
        bench.report(&shard(index, rounds, ""));
    }
    let before = bench.read("1");
    bench.refuses(&shard(1, 5, late), 1, "would no longer merge with");
    bench.report(&shard(2, 5, late));
    bench.refuses(&shard(1, 5, late), 1, "would no longer merge with");
    bench.refuses(&shard(1, 5, ""), 1, "would no longer merge with");
    assert_eq!(bench.read("1"), before);
    bench.report(&shard(1, 4, ""));
    bench.report(&shard(1, 5, late));
    assert_eq!(bench.report("results @/1 @/2")["games"], 30);
}

#[test]
fn results_are_not_merged_into_those_of_another_run() {
    let bench = Bench::new();
    let line = format!("match {RANDOM} --rounds 2");
    bench.report(&format!("{line} --out @/a"));
    let a = bench.read("a");
    bench.write(
        "b",
        a.replacen("\"result\":\"1-0\"", "\"result\":\"1/2-1/2\"", 1),
    );
    bench.write("copy", &a);
    bench.refuses("results @/b --out @/copy", 1, "it is from another run");
    assert_eq!(bench.read("copy"), a);
    bench.write("copy", String::from_iter(a.split_inclusive('\n').take(2)));
    bench.report("results @/copy @/a --out @/copy");
    assert_eq!(bench.read("copy"), a);
}
