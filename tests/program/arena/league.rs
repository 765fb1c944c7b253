//! Matches that grow, the Swiss format, rating lists and picking games.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Bench, opening};

fn field(count: usize) -> String {
    let engine = |number| format!("--engine name=e{number} depth={number} ");
    String::from_iter((1..=count).map(engine)) + "--each option.Hash=1 --game connect4:size=5x4"
}

fn meetings(games: &[Value]) -> HashSet<String> {
    let meeting = |game: &Value| json!([game["round"], game["first"], game["second"]]).to_string();
    games.iter().map(meeting).collect()
}

#[test]
fn an_engine_that_does_not_start_forfeits_and_the_others_play() {
    let bench = Bench::new();
    let broken = r#"--engine name=broken cmd=sh "args=-c 'echo no module >&2; exit 3'""#;
    let line = format!(
        "match {broken} --engine cmd=@/missing {} --rounds 1 --out @/out",
        field(2)
    );
    let run = bench.run(&line);
    assert_eq!(run.status, 0);
    assert!(run.stderr.contains("broken forfeits its games") && run.stderr.contains("| no module"));
    let games = bench.games("out");
    let gist = |game: &Value| json!([game["result"], game["termination"], game["stderr"]]);
    assert_eq!(gist(&games[0]), json!(["1/2-1/2", "crash", null]));
    assert_eq!(gist(&games[2]), json!(["0-1", "crash", "no module"]));
    assert_eq!(games[11]["termination"], "normal");
    bench.refuses(
        &format!(
            "match {} option.No=1",
            field(3).replace(" --game connect4:size=5x4", "")
        ),
        1,
        "no option",
    );
}

#[test]
fn a_match_takes_more_rounds_and_late_entrants_and_plays_only_what_is_missing() {
    let bench = Bench::new();
    let files = "--out @/out --pgnout @/pgn";
    bench.report(&format!("match {} --rounds 2 {files}", field(3)));
    let (before, records) = (bench.read("out"), bench.read("pgn"));
    bench.write("early", &before);
    let late = format!("match --engine name=late depth=1 {}", field(3));
    bench.report(&format!("{late} --rounds 2 {files}"));
    let report = bench.report(&format!("{late} --rounds 3 {files} --event Finals"));
    assert!(bench.read("out").starts_with(&before) && bench.read("pgn").starts_with(&records));
    let games = bench.games("out");
    assert_eq!((games.len(), meetings(&games).len()), (36, 36));
    assert!(
        (1..)
            .zip(&games)
            .all(|(number, game)| game["number"] == number)
    );
    let openings: HashSet<_> = games
        .iter()
        .map(|game| (game["round"].as_u64(), opening(game)))
        .collect();
    assert_eq!(openings.len(), 3);
    assert_eq!(bench.read("pgn").matches("[Event ").count(), 36);
    assert_eq!(bench.report("results @/early @/out @/pgn"), report);
    assert_eq!(bench.report(&format!("{late} --rounds 3 {files}")), report);
    bench.refuses(
        &format!("{late} --rounds 2 {files}"),
        1,
        "rounds is '3' there and '2' here",
    );
    bench.refuses(
        &format!("match {} --rounds 3 {files}", field(3)),
        1,
        "other settings",
    );
}

#[test]
fn a_swiss_pairs_like_scores_without_rematches_and_resumes() {
    let bench = Bench::new();
    let line = format!(
        "match {} --tournament swiss --concurrency 2 --out @/out",
        field(7)
    );
    assert_eq!(bench.report(&line)["games"], 5 * 3 * 2);
    let (games, text) = (bench.games("out"), bench.read("out"));
    let pairings: HashSet<_> = games
        .iter()
        .map(|game| (&game["first"], &game["second"]))
        .collect();
    assert_eq!(pairings.len(), games.len());
    let played = |name: String| games.iter().filter(|game| game["first"] == name).count();
    assert!(
        (1..=7).all(|number| played(format!("e{number}")) >= 4),
        "nobody has two byes"
    );

    bench.write(
        "out",
        String::from_iter(text.split_inclusive('\n').take(16)),
    );
    bench.report(&line);
    assert_eq!(bench.games("out"), games);
    let late = format!("{line} --engine name=late depth=1");
    bench.refuses(&format!("{late} --rounds 5"), 1, "more than 5 --rounds");
    assert_eq!(bench.report(&format!("{late} --rounds 6"))["games"], 38);
    bench.refuses(&format!("{line} --shard 1/2"), 2, "shards");
}

#[test]
fn a_gauntlet_may_have_several_seeds() {
    let report = Bench::new().report(&format!(
        "match {} -tournament gauntlet -seeds 2 -rounds 1",
        field(4)
    ));
    assert_eq!(report["games"], 10);
}

/// Writes a results file in which each pairing has so many wins, draws and losses.
fn invent(
    bench: &Bench,
    file: &str,
    [first, second]: [&str; 2],
    [wins, draws, losses]: [usize; 3],
) {
    let header = include_str!("../../data/release-match.jsonl")
        .lines()
        .next()
        .unwrap();
    let mut header: Value = serde_json::from_str(header).unwrap();
    header["settings"]["rounds"] = json!(1000);
    header["settings"]["engines"][0]["name"] = json!(first);
    header["settings"]["engines"][1]["name"] = json!(second);
    let results = [
        vec!["1-0"; wins],
        vec!["1/2-1/2"; draws],
        vec!["0-1"; losses],
    ]
    .concat();
    let games = (1..).zip(results).map(|(number, result)| {
        json!({ "number": number, "round": 1, "first": first, "second": second, "result": result,
            "termination": "adjudication", "opening": 0, "moves": [], "notes": [] })
    });
    bench.write(
        file,
        String::from_iter(
            [header]
                .into_iter()
                .chain(games)
                .map(|line| format!("{line}\n")),
        ),
    );
}

fn ratings(report: &Value) -> Vec<(&str, f64, Option<f64>)> {
    let engines = report["engines"].as_array().unwrap().iter();
    let rounded = |value: &Value| value.as_f64().map(f64::round);
    engines
        .map(|engine| {
            (
                engine["name"].as_str().unwrap(),
                rounded(&engine["rating"]).unwrap(),
                rounded(&engine["rating_error"]),
            )
        })
        .collect()
}

#[test]
fn a_pool_gives_one_rating_list() {
    let bench = Bench::new();
    // 76% is 202 points. Over 100 games without draws its error is 1.96 × 175.2 / √(100 × 0.76 × 0.24).
    invent(&bench, "ab", ["a", "b"], [76, 0, 24]);
    invent(&bench, "bc", ["b", "c"], [76, 0, 24]);
    invent(&bench, "cd", ["c", "d"], [10, 0, 0]);
    invent(&bench, "xy", ["x", "y"], [1, 1, 1]);
    let pool = "results --pool @/ab @/bc @/ab";
    assert_eq!(
        ratings(&bench.report(&format!("{pool} @/cd --anchor c=1000"))),
        [
            ("a", 1404.0, Some(114.0)),
            ("b", 1202.0, Some(80.0)),
            ("c", 1000.0, None),
            ("d", 466.0, None)
        ]
    );
    assert_eq!(
        ratings(&bench.report(pool)),
        [
            ("a", 202.0, Some(60.0)),
            ("b", 0.0, Some(38.0)),
            ("c", -202.0, Some(60.0))
        ]
    );
    bench.refuses("results @/ab @/bc", 1, "--pool");
    bench.refuses(
        &format!("{pool} --anchor q=1"),
        1,
        "'q' is not one of a, b, c",
    );
    bench.refuses(
        &format!("{pool} @/xy"),
        1,
        "no chain of games links 'x' with 'a'",
    );
    assert_eq!(
        bench.report(&format!("{pool} @/xy --anchor a=0 --anchor x=9"))["games"],
        203
    );
    bench.write(
        "bc",
        bench.read("bc").replace("connect4", "connect4:size=7x6"),
    );
    bench.report(pool);
    bench.write("bc", bench.read("bc").replace("7x6", "8x7"));
    bench.refuses(pool, 1, "a pool is of one game");
}

#[test]
fn games_are_listed_and_extracted_by_player_result_and_termination() {
    let bench = Bench::new();
    let engines = format!(
        "--engine name=gone cmd=@/missing --engine name=timed tc=40/90+0.5 depth=1 {}",
        field(2)
    );
    bench.report(&format!(
        "match {engines} --rounds 2 --out @/out --pgnout @/pgn"
    ));
    let count = |filter: &str| {
        let [results, records] = ["out", "pgn"].map(|file| {
            bench
                .report(&format!("results @/{file} --list {filter}"))
                .as_array()
                .unwrap()
                .len()
        });
        assert_eq!(results, records);
        results
    };
    assert_eq!(count(""), 24);
    assert_eq!(count("--player e1 --player e2"), 4);
    assert_eq!(count("--player e1 --result win --termination fault"), 4);
    assert_eq!(count("--player gone --result win,draw"), 0);
    assert_eq!(count("--result 0-1 --termination crash,time-forfeit"), 6);
    let text = bench
        .run("results @/pgn --player timed --termination normal --list --pgnout @/some")
        .stdout;
    assert_eq!(text.lines().count(), 9, "{text}");
    let some = bench.read("some");
    assert_eq!(some.matches("[Date \"20").count(), 8);
    assert_eq!(some.matches("TimeControl \"40/90+0.5\"]").count(), 8);
    bench.refuses(
        "results @/out --player e9",
        1,
        "the engines are e1, e2, gone, timed",
    );
    bench.refuses("results @/out --result win", 2, "--player");
    bench.refuses("results @/out --html @/out", 1, "is an input");
}
