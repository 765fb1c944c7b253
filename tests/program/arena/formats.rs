//! Schedules, openings, limits and the report.

use std::collections::HashSet;

use serde_json::json;

use super::{Bench, RANDOM, opening};

#[test]
fn every_two_player_game_gets_distinct_openings_played_with_both_colours() {
    let bench = Bench::new();
    for entry in bench.report("games").as_array().unwrap() {
        let name = entry["name"].as_str().unwrap();
        let arguments = format!("--game {name} {RANDOM} --rounds 3 --maxplies 30");
        if entry["players"] != 2 {
            bench.refuses(&format!("match {arguments}"), 1, "no game for two players");
            continue;
        }
        let games = bench.play(&format!("{arguments} --pgnout @/{name}.pgn"));
        for pair in games.chunks(2) {
            assert_eq!(opening(&pair[0]), opening(&pair[1]));
            assert_eq!(
                (&pair[0]["first"], &pair[1]["first"]),
                (&json!("a"), &json!("b"))
            );
            assert!(opening(&pair[0]).len() >= 4, "{name}");
        }
        assert_eq!(
            games.iter().map(opening).collect::<HashSet<_>>().len(),
            3,
            "{name}"
        );
        let [records, results] = [format!("{name}.pgn"), "played".to_owned()]
            .map(|file| bench.report(&format!("results @/{file}")));
        assert_eq!(records["engines"], results["engines"]);
        assert!(
            results["engines"]
                .as_array()
                .unwrap()
                .iter()
                .all(|engine| engine["faults"] == json!({}))
        );
    }
}

#[test]
fn openings_follow_the_seed_and_the_length() {
    let bench = Bench::new();
    let play = |arguments: &str| bench.play(&format!("{RANDOM} --rounds 2 {arguments}"));
    assert_eq!(play("--seed 1"), play("-srand 1"));
    assert_ne!(opening(&play("--seed 1")[0]), opening(&play("--seed 2")[0]));
    assert_eq!(play("--openings plies=3")[3]["opening"], 3);
    let bare = play("--openings plies=0");
    assert_eq!(bare[0]["opening"], 0);
    assert_ne!(
        bare[0]["moves"], bare[2]["moves"],
        "each game has its own Seed"
    );
    assert_eq!(
        play("--game connect4:size=3x3,connect=3 --openings plies=50").len(),
        4
    );
    let short = play("--game connect4:size=3x3,connect=3");
    assert!((1..=3).contains(&opening(&short[0]).len()), "{short:?}");
}

#[test]
fn openings_come_from_lines_or_records() {
    let bench = Bench::new();
    let fen = crate::support::reply("connect4", "position startpos moves a\nfen");
    bench.write(
        "lines",
        format!("\u{feff}# two\r\n4453\r\n\r\n{} moves b\r\n", fen.trim()),
    );
    let games = bench.play(&format!(
        "{RANDOM} --rounds 3 --openings file=@/lines --pgnout @/pgn"
    ));
    assert_eq!(opening(&games[0]), ["d", "d", "e", "c"]);
    assert_eq!(
        (opening(&games[2]), games[2]["fen"].as_str()),
        (vec!["b"], fen.trim().strip_prefix("fen "))
    );
    assert_eq!(opening(&games[4]), opening(&games[0]));
    assert!(bench.read("pgn").contains("\n1... b {book} 2. "));

    let again = bench.play(&format!(
        "{RANDOM} --rounds 3 --openings file=@/pgn format=pgn plies=1"
    ));
    assert_eq!(
        (opening(&again[0]), &again[4]["fen"]),
        (vec!["d"], &games[2]["fen"])
    );
    bench.refuses(
        &format!("match {RANDOM} --openings @/pgn"),
        1,
        "game 1: the game is already over",
    );
    bench.write("lines", "d\nd z\n");
    bench.refuses(
        &format!("match {RANDOM} --openings @/lines"),
        1,
        "line 2: move 2: cannot play 'z'",
    );
}

#[test]
fn tournaments_pair_the_right_engines_and_rate_them() {
    let bench = Bench::new();
    let line = "match --engine option.Strategy=greedy --engine option.Strategy=random \
                --engine name=deep option.Strategy=alphabeta --each depth=6 option.Hash=1 --rounds 8";
    let report = bench.report(line);
    assert_eq!(
        (
            &report["games"],
            report["pairings"].as_array().unwrap().len()
        ),
        (&json!(48), 3)
    );
    let ranked: Vec<_> = (report["engines"].as_array().unwrap().iter())
        .map(|engine| &engine["name"])
        .collect();
    assert_eq!(ranked, ["deep", "greedy", "random"]);

    let text = bench.run(&format!("{line} -tournament gauntlet")).stdout;
    let rows: Vec<Vec<&str>> = text
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!(rows[0], ["connect4:", "32", "of", "32", "games"]);
    assert_eq!(
        [rows[2][1], rows[2][4], rows[2][9], rows[3][4]],
        ["deep", "16", ".", "32"]
    );
}

#[test]
fn a_sequential_test_ends_the_match_and_stays_ended() {
    let bench = Bench::new();
    let line = "match -engine option.Strategy=random -engine option.Strategy=greedy -repeat \
                -concurrency 2 -sprt elo0=0 elo1=50 -out @/out";
    let report = bench.report(line);
    assert_eq!(report["sprt"]["accepted"], "H0");
    assert!(report["games"].as_u64() < Some(100));
    assert_eq!(bench.report(line), report);
    assert_eq!(bench.report("results @/out"), report);
}

#[test]
fn each_engine_gets_its_own_limits_protocol_and_notation() {
    let bench = Bench::new();
    bench.write("lines", "d a");
    let games = bench.play(
        "--engine name=a notation=digits0 proto=ugi --engine name=b st=0.5 depth=2 notation=drop \
         --each tc=2/1:00+0.5 option.Strategy=greedy --rounds 1 --openings @/lines --log @/log",
    );
    assert!(games.iter().all(|game| game["termination"] == "normal"));
    let [a, b] = ["a", "b"].map(|name| bench.sent_to(name).join("\n"));
    assert!(a.starts_with("ugi\nisready\nsetoption name Game value connect4:notation=digits0\n"));
    assert!(
        a.contains("moves 3 0\ngo p1time 60500 p1inc 500 p2time 60500 p2inc 500 movestogo 2\n"),
        "{a}"
    );
    assert!(
        a.contains("go p1time 121") || a.contains("go p1time 120"),
        "{a}"
    );
    assert!(
        b.contains("moves P@d1 P@a1\ngo movetime 500 depth 2\n"),
        "{b}"
    );

    bench.play("--engine name=c --engine --each option.Strategy=random --rounds 1 --log @/log");
    assert!(
        bench
            .sent_to("c")
            .contains(&"go wtime 1010 winc 10 btime 1010 binc 10".to_owned())
    );
}

#[test]
fn a_command_line_for_fastchess_runs_with_notes() {
    let bench = Bench::new();
    bench.write("book", "a\nb\nc\n");
    let run = bench.run(
        "match -engine name=a restart=on plies=2 -engine name=b -each tc=inf plies=1 proto=uci \
         -openings file=@/book format=epd order=sequential start=3 -rounds 2 -games 2 -repeat -recover \
         -event 'Club night' -site Here -pgnout notation=uci file=@/pgn nodes=true -use-affinity \
         -log file=@/log level=trace engine=true -report penta=false -tb /none -out @/out",
    );
    assert_eq!(run.status, 0, "{}", run.stderr);
    for note in [
        "-pgnout notation=uci is ignored",
        "-tb /none is ignored",
        "engine 1 keeps its own plies=2",
    ] {
        assert!(run.stderr.contains(note), "{}", run.stderr);
    }
    assert_eq!(
        Vec::from_iter(bench.games("out").iter().map(opening)).concat(),
        ["c", "c", "a", "a"]
    );
    assert!(
        bench
            .read("pgn")
            .starts_with("[Event \"Club night\"]\n[Site \"Here\"]\n[Date ")
    );
    let count = |name, line| {
        bench
            .sent_to(name)
            .iter()
            .filter(|sent| *sent == line)
            .count()
    };
    assert_eq!((count("a", "uci"), count("b", "uci")), (5, 2));
    assert!(count("a", "go depth 2") > 0 && count("b", "go depth 1") > 0);
    bench.refuses(
        "match -quick cmd=@/one cmd=@/two book=@/book",
        1,
        "engine one: cannot run",
    );
}

#[test]
fn games_are_capped_and_adjudicated() {
    let bench = Bench::new();
    let first = |arguments: &str| {
        let game = bench
            .play(&format!("{arguments} --rounds 1 --openings plies=0"))
            .swap_remove(0);
        json!([
            game["termination"],
            game["result"],
            game["moves"].as_array().unwrap().len()
        ])
    };
    assert_eq!(
        first(&format!("{RANDOM} -maxmoves 2")),
        json!(["ply cap", "1/2-1/2", 4])
    );
    assert_eq!(
        first(&format!("{RANDOM} --draw movenumber=3 movecount=2 score=0")),
        json!(["adjudication", "1/2-1/2", 6])
    );
    assert_eq!(
        first(&format!(
            "{RANDOM} --resign movecount=2 score=0 twosided=true"
        )),
        json!(["adjudication", "1-0", 4])
    );
    assert_eq!(first(&format!("{RANDOM} --resign score=1"))[0], "normal");
}

#[test]
fn mistakes_stop_the_match_before_its_first_game() {
    let bench = Bench::new();
    for (arguments, status, message) in [
        ("", 2, "at least twice"),
        ("--engine node=5", 2, "engine 2: unknown key 'node'"),
        ("--engine tc=fast", 2, "tc cannot be 'fast'"),
        ("--engine tc=1e99", 2, "tc cannot be"),
        ("--engine tc=1 st=1", 2, "not both"),
        ("--engine 'option.Hash=1\nquit'", 2, "control character"),
        (
            "--engine proto=gtp nodes=5",
            2,
            "GTP has no way to set nodes",
        ),
        ("--engine --sprt elo0=5 elo1=0", 2, "less than"),
        ("--engine --shard 0/4", 2, "I from 1 to N"),
        ("--engine --pgnout @/out", 1, "two outputs"),
        ("--engine cmd=@/missing", 1, "cannot run"),
        ("--engine dir=@/missing", 1, "no directory"),
        ("--engine notation=roman", 1, "notation cannot be 'roman'"),
        ("--engine option.Stratgy=random", 1, "no option 'Stratgy'"),
        ("--engine option.Game=chess", 1, "refused Game='chess'"),
    ] {
        bench.refuses(
            &format!("match --out @/out --engine {arguments}"),
            status,
            message,
        );
        assert_eq!(bench.read("out"), "");
    }
}
