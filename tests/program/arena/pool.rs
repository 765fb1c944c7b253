//! Which games, engines and rules a pool takes for the same.

use serde_json::Value;

use super::{Bench, RANDOM};

fn names(report: &Value) -> Vec<&str> {
    let engines = report["engines"].as_array().unwrap().iter();
    let mut names = Vec::from_iter(engines.map(|engine| engine["name"].as_str().unwrap()));
    names.sort_unstable();
    names
}

#[test]
fn records_give_as_many_games_as_their_results() {
    let bench = Bench::new();
    // The second run differs from the first only in its second round.
    let line = format!("match {RANDOM} --rounds 2 --maxplies 12");
    bench.report(&format!("{line} --out @/a.jsonl --pgnout @/a.pgn"));
    let mut lines = Vec::from_iter(
        bench
            .read("a.jsonl")
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()),
    );
    lines[0].as_object_mut().unwrap().remove("run");
    for key in ["moves", "notes", "opening", "result", "termination"] {
        lines[4][key] = lines[1][key].clone();
    }
    bench.write(
        "b.jsonl",
        String::from_iter(lines.iter().map(|line| format!("{line}\n"))),
    );
    bench.report("results @/b.jsonl --pgnout @/b.pgn");
    bench.write("joined.pgn", bench.read("a.pgn") + &bench.read("b.pgn"));
    bench.report("results --pool @/a.jsonl @/b.jsonl --pgnout @/pooled.pgn");
    for files in [
        "@/a.jsonl @/b.jsonl",
        "@/a.pgn @/b.pgn",
        "@/joined.pgn",
        "@/pooled.pgn",
        "@/b.pgn @/a.jsonl @/joined.pgn @/b.jsonl",
    ] {
        assert_eq!(
            bench.report(&format!("results --pool {files}"))["games"],
            8,
            "{files}"
        );
    }
}

#[test]
fn different_engines_with_one_default_name_are_kept_apart() {
    let bench = Bench::new();
    for (file, engine, seed) in [
        ("a", "depth=1", 0),
        ("b", "depth=3", 0),
        ("c", "depth=1", 1),
    ] {
        bench.report(&format!(
            "match --engine {engine} --engine name=named {engine} --each option.Hash=1 --rounds 1 \
             --seed {seed} --out @/{file}.jsonl --pgnout @/{file}.pgn"
        ));
    }
    for files in ["@/a.jsonl @/b.jsonl @/c.jsonl", "@/a.pgn @/b.pgn @/c.jsonl"] {
        let report = bench.report(&format!("results --pool {files}"));
        assert_eq!(names(&report), ["anyply", "anyply (2)", "named"]);
        let listed = bench.report(&format!("results --pool {files} --list --player anyply"));
        assert_eq!(listed.as_array().unwrap().len(), 4);
        let report = bench.report(&format!("results --pool {files} --allow-changes"));
        assert_eq!(names(&report), ["anyply", "named"]);
    }
}

#[cfg(unix)]
#[test]
fn a_bot_is_known_by_its_contents_and_not_by_its_folder() {
    let bench = Bench::new();
    for (folder, comment) in [("a", "Ann's"), ("b", "Bob's"), ("c", "Ann's")] {
        std::fs::create_dir(bench.0.path().join(folder)).unwrap();
        bench.write(
            &format!("{folder}/bot.sh"),
            format!("exec '{}' # {comment}", super::PROGRAM),
        );
        bench.report(&format!(
            "match --engine cmd=sh args=bot.sh dir=@/{folder} --engine --each option.Strategy=random \
             nodes=1 --rounds 1 --out @/{folder}.jsonl"
        ));
    }
    assert_eq!(
        names(&bench.report("results --pool @/a.jsonl @/c.jsonl")),
        ["random", "sh"]
    );
    assert_eq!(
        names(&bench.report("results --pool @/a.jsonl @/b.jsonl")),
        ["random", "sh", "sh (2)"]
    );
}

#[test]
fn a_pool_goes_by_the_rules_in_force_and_not_by_their_spelling() {
    for (one, other, is_same) in [
        (
            "size=3,rules=japanese",
            "size=3,rules=japanese,superko=positional",
            false,
        ),
        (
            "size=3,rules=japanese",
            "size=3,rules=japanese,superko=situational",
            true,
        ),
        (
            "size=3,rules=aga",
            "size=3,rules=aga,superko=positional",
            false,
        ),
        ("size=3", "size=3x3,superko=positional,handicap=1", true),
        ("size=3", "size=3,board=torus", false),
        ("size=3,join=E-W+N-S", "size=3,board=torus", true),
        ("size=3", "size=3,komi=0.5", false),
    ] {
        let bench = Bench::new();
        for (file, game) in [("a", one), ("b", other)] {
            bench.report(&format!(
                "match {RANDOM} --game go:{game} --rounds 1 --maxplies 2 --openings plies=0 --out @/{file}"
            ));
        }
        match is_same {
            true => assert_eq!(bench.report("results --pool @/a @/b")["games"], 4),
            false => bench.refuses("results --pool @/a @/b", 1, "a pool is of one game"),
        }
    }
}
