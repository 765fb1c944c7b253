//! Command lines as people write them for fastchess and cutechess-cli.

use super::{Bench, PROGRAM, RANDOM};

fn case(name: &str) -> String {
    let line = std::fs::read_to_string(format!("tests/data/cases/{name}.args")).unwrap();
    format!("match {}", line.trim())
}

#[test]
fn more_than_two_games_are_rounds() {
    let bench = Bench::new();
    assert_eq!(bench.report(&case("fastchess-games"))["games"], 12);
    for (words, games) in [
        ("-games 3 -rounds 2", 6),
        ("-games 4 -rounds 3 -repeat 2", 12),
        ("-games 2 -rounds 3", 6),
    ] {
        assert_eq!(
            bench.report(&format!("match {RANDOM} {words}"))["games"],
            games
        );
    }
}

#[test]
fn a_concurrency_of_zero_or_less_counts_from_the_cores() {
    let bench = Bench::new();
    assert_eq!(bench.report(&case("fastchess-concurrency"))["games"], 2);
    assert_eq!(
        bench.report(&format!("match {RANDOM} -rounds 1 -concurrency -1000"))["games"],
        2
    );
}

#[test]
fn each_arg_is_one_argument() {
    let bench = Bench::new();
    let line = case("cutechess-arg").replace("cmd=anyply", &format!("'cmd={PROGRAM}'"));
    assert_eq!(bench.report(&line)["games"], 2);
    let line = line.replace("arg=connect4", "'arg=connect4: size=7x6' stderr=@/x");
    bench.report(&format!("{line} -debug -pgnout @/pgn min -out @/out"));
    assert!(
        bench
            .read("out")
            .contains(r#""args":["--game","connect4: size=7x6"]"#)
    );
}

#[test]
fn a_bare_pgnout_gets_a_name() {
    for words in ["-pgnout", "-pgnout notation=uci -log level=warn"] {
        let bench = Bench::new();
        let words = bench.words(&format!("match {RANDOM} {words} -rounds 1"));
        let mut command = assert_cmd::Command::new(PROGRAM);
        command.args(words).current_dir(&bench.0).assert().success();
        let files = bench.0.path().read_dir().unwrap();
        let names =
            Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
        assert!(names.len() == 1 && names[0].starts_with("anyply_") && names[0].ends_with(".pgn"));
        assert_eq!(bench.read(&names[0]).matches("[Event ").count(), 2);
    }
}

#[test]
fn append_false_begins_a_file_afresh_unless_it_is_of_another_kind() {
    let bench = Bench::new();
    for (append, runs) in [("false", 1), ("true", 2), ("false", 1)] {
        bench.report(&format!(
            "match {RANDOM} -rounds 1 -pgnout file=@/o.pgn append={append} -log file=@/log append={append}"
        ));
        assert_eq!(bench.read("o.pgn").matches("[Event ").count(), 2 * runs);
        let handshakes = bench.sent_to("a").into_iter().filter(|line| line == "uci");
        assert_eq!(handshakes.count(), 2 * runs);
    }
    bench.write("notes", "mine\n");
    for flag in ["-pgnout", "-log"] {
        bench.refuses(
            &format!("match {RANDOM} {flag} file=@/notes append=false"),
            1,
            "something else",
        );
        assert_eq!(bench.read("notes"), "mine\n");
    }
}
