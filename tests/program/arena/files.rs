//! Resuming, shards and records.

use super::{Bench, RANDOM};

#[test]
fn four_shards_merged_equal_the_whole_match() {
    let bench = Bench::new();
    let line = "match --engine nodes=300 --engine nodes=100 option.Strategy=mcts \
                --engine nodes=1 option.Strategy=random --each option.Hash=1 --rounds 7";
    let whole = bench.report(&format!("{line} --concurrency 2 --out @/whole"));
    for shard in 1..=4 {
        let report = bench.report(&format!("{line} --shard {shard}/4 --out @/{shard}"));
        assert_eq!(report["games"], report["planned"]);
    }
    assert_eq!(
        bench.report("results @/4 @/2 @/1 @/3 @/2 --out @/merged"),
        whole
    );
    assert_eq!(bench.games("merged"), bench.games("whole"));
    assert_eq!(bench.games("whole").len(), 42);

    bench.write(
        "joined",
        ["1", "2", "3", "4"].map(|name| bench.read(name)).concat(),
    );
    assert_eq!(bench.report("results @/joined"), whole);
    bench.report(&format!("{line} --shard 1/4 --seed 1 --out @/other"));
    bench.refuses("results @/1 @/other", 1, "seed is '1' there and '0' here");
}

#[test]
fn a_match_resumes_wherever_its_files_break_off() {
    let bench = Bench::new();
    let line = format!("match {RANDOM} --rounds 3 --out @/out --pgnout @/pgn").replace("=a", "=é");
    let report = bench.report(&line);
    let (games, out, pgn) = (bench.games("out"), bench.read("out"), bench.read("pgn"));
    let ends: Vec<usize> = out.match_indices('\n').map(|(at, _)| at).collect();
    let inside_letter = out.rfind('é').unwrap() + 1;
    let second_record = pgn.find("\n\n[").unwrap() + 2;
    for (out_length, pgn_length) in [
        (20, 0),
        (ends[1] + 1, second_record - 1),
        (ends[3], second_record + 3),
        (ends[3] + 30, second_record),
        (inside_letter, 50),
        (out.len(), pgn.len()),
    ] {
        bench.write("out", &out.as_bytes()[..out_length]);
        bench.write("pgn", &pgn.as_bytes()[..pgn_length]);
        assert_eq!(bench.report(&line), report);
        assert_eq!(bench.games("out"), games);
        assert_eq!(bench.read("pgn").matches("[Event ").count(), 6);
        assert_eq!(
            bench.report("results @/pgn")["pairings"],
            report["pairings"]
        );
    }
}

#[test]
fn files_of_the_first_release_resume_grow_and_merge() {
    let bench = Bench::new();
    let out = include_str!("../../data/release-match.jsonl");
    let pgn = include_str!("../../data/release-match.pgn");
    bench.write("old", out);
    bench.write("out", &out[..out.len() - 40]);
    bench.write("pgn", &pgn[..pgn.find("[GameNumber \"3").unwrap()]);
    let line = format!("match {RANDOM} --out @/out --pgnout @/pgn");
    let report = bench.report(&format!("{line} --rounds 2"));
    assert_eq!(bench.games("out"), bench.games("old"));
    assert_eq!(bench.report("results @/old @/pgn --pgnout @/copy"), report);
    assert_eq!(
        bench.read("copy"),
        pgn.replace("Version \"1", "Version \"2")
    );
    let grown = bench.report(&format!("{line} --rounds 3"));
    assert_eq!(bench.read("pgn").matches("[Event ").count(), 6);
    assert_eq!(bench.report("results @/copy @/old @/out @/pgn"), grown);
}

#[test]
fn records_are_added_to_a_file_of_any_size() {
    use std::io::{Read, Seek, SeekFrom};
    const SIZE: u64 = 257 << 20;
    let bench = Bench::new();
    bench.write("pgn", "[Event \"Club night\"]\n\n1. a b *\n\n".repeat(3000));
    let path = bench.0.path().join("pgn");
    let mut file = std::fs::File::options()
        .read(true)
        .write(true)
        .open(path)
        .unwrap();
    file.set_len(SIZE).unwrap();
    for rounds in [1, 2] {
        bench.report(&format!(
            "match {RANDOM} --rounds {rounds} --out @/out --pgnout @/pgn"
        ));
    }
    let mut added = String::new();
    file.seek(SeekFrom::Start(SIZE)).unwrap();
    file.read_to_string(&mut added).unwrap();
    assert_eq!(added.matches("\n\n[Event ").count(), 4);
}

#[test]
fn other_files_are_refused_and_left_as_they_are() {
    let bench = Bench::new();
    let line = format!("match {RANDOM} --rounds 1 --out @/out");
    bench.report(&line);
    let out = bench.read("out");
    for (text, message) in [
        (
            out.replace("\"nodes\":1,", "\"nodes\":2,") + "{\"num",
            "engines.1.nodes is '2' there and '1' here",
        ),
        (
            out.replace("\"version\":1", "\"version\":2"),
            "has version 2",
        ),
        (
            out.replace("\"number\":1,", "\"number\":0,"),
            "line 2: game 0 does not belong",
        ),
        (
            out.replace("\"number\":1,", "oops"),
            "line 2: this is no game",
        ),
        (out.clone() + "my notes", "line 4: this is no game"),
        (out.clone() + "{\"mine\": 1", "line 4: this is no game"),
        ("my notes".to_owned(), "no results file"),
    ] {
        bench.write("out", &text);
        bench.refuses(&line, 1, message);
        assert_eq!(bench.read("out"), text);
    }
}

#[test]
fn records_keep_odd_names_scores_and_times_and_are_checked() {
    let bench = Bench::new();
    let name = r#"a "b" ] {c} \"#;
    let line = format!(
        "match --engine 'name={name}' --engine depth=1 --each depth=2 option.Hash=1 --rounds 1"
    );
    let report = bench.report(&format!("{line} --pgnout file=@/pgn --out @/out"));
    assert_eq!(report["pairings"][0]["engine"], name);
    assert_eq!(
        bench.report("results @/pgn")["pairings"],
        report["pairings"]
    );
    assert_eq!(bench.report("results @/pgn @/out --pgnout @/copy"), report);
    let pgn = bench.read("pgn");
    assert_eq!(bench.read("copy"), pgn);
    for part in [
        "[Game \"connect4\"]",
        "[RecordVersion \"2\"]",
        "{book}",
        "/2 0.",
    ] {
        assert!(pgn.contains(part), "{pgn}");
    }
    bench.write("pgn", pgn.replacen("\n1. ", "\n1. q ", 1));
    bench.refuses(
        "results @/pgn",
        1,
        "game 1: line 16: move 1: cannot play 'q'",
    );
}
