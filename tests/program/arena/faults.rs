//! Foreign and misbehaving engines, and a runner that is cut short.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use super::{Bench, RANDOM};
use crate::support::PROGRAM;

const GOOD: &str = "--engine name=good option.Strategy=random nodes=1";

fn against(fault: &str, limits: &str) -> String {
    format!("{GOOD} --engine name=bad cmd=sh 'args=FAULTY {fault} PROGRAM' {limits} --rounds 1")
}

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn spawn(bench: &Bench, line: &str) -> Child {
    let mut command = Command::new(PROGRAM);
    command
        .args(bench.words(line))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

fn signal(name: &str, pid: &str) -> bool {
    let mut command = Command::new("sh");
    command.args(["-c", "kill -s \"$0\" \"$1\"", name, pid]);
    command.stderr(Stdio::null()).status().unwrap().success()
}

fn is_running(pid: &str) -> bool {
    // In a container nobody may collect an orphan that has ended.
    let status = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    signal("0", pid) && !status.contains(") Z ")
}

#[test]
fn each_fault_loses_that_game_and_the_match_goes_on() {
    let bench = Bench::new();
    for (fault, limits, termination, reason) in [
        ("illegal", "depth=1", "illegal move", "bad played 'z9'"),
        ("slow", "tc=0.05", "time forfeit", "no move in 50 ms"),
        (
            "slow",
            "st=0.05 timemargin=20",
            "time forfeit",
            "no move in 70 ms",
        ),
        ("hang", "depth=1 timeout=2", "hang", "no move in 2000 ms"),
        ("crash", "depth=1", "crash", "after 'out of cheese'"),
        ("flood", "depth=1", "flood", "lines"),
        ("endless", "depth=1", "flood", "a line of over 1 MiB"),
    ] {
        let games = bench.play(&against(fault, limits));
        assert_eq!(
            json!([games[0]["result"], games[1]["result"]]),
            json!(["1-0", "0-1"])
        );
        for game in &games {
            assert_eq!(game["termination"], termination, "{game}");
            assert!(game["reason"].as_str().unwrap().contains(reason), "{game}");
        }
        let text = bench.run("results @/played").stdout;
        assert!(
            text.contains(&format!("bad lost 2 by {termination}")),
            "{text}"
        );
        assert!(
            text.contains("100.0%") && text.contains("Elo above"),
            "{text}"
        );
    }
}

#[test]
fn no_process_outlives_the_runner_however_it_ends() {
    for name in ["INT", "KILL"] {
        let bench = Bench::new();
        let mut runner = spawn(
            &bench,
            &format!(
                "match {} --log @/log --out @/out",
                against("hang", "depth=1")
            ),
        );
        wait_until("the engine hangs", || {
            bench.read("log").contains("string child ")
        });
        let log = bench.read("log");
        let mut pids: Vec<&str> = log
            .lines()
            .filter_map(|line| line.split(['[', ']']).nth(1))
            .collect();
        pids.extend(log.split("string child ").nth(1).unwrap().lines().next());
        assert!(is_running(pids.last().unwrap()));
        assert!(signal(name, &runner.id().to_string()));
        assert!(!runner.wait().unwrap().success());
        pids.sort_unstable();
        pids.dedup();
        wait_until("all have ended", || !pids.iter().any(|pid| is_running(pid)));
        assert!(
            bench.games("out").is_empty(),
            "an interrupted game is no loss"
        );
    }
}

#[test]
fn a_suspended_game_is_played_again_and_nohup_survives_a_hangup() {
    let bench = Bench::new();
    let arguments = against("slow", "st=3 timemargin=0 depth=1");
    let line = format!("match {arguments} --openings plies=0 --maxplies 2 --log @/log --out @/out");
    let mut runner = (Command::new("nohup").arg(PROGRAM).args(bench.words(&line)))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the engine thinks", || {
        bench.read("log").contains("< go movetime")
    });
    let pid = runner.id().to_string();
    assert!(signal("STOP", &pid));
    std::thread::sleep(Duration::from_millis(3200));
    assert!(signal("HUP", &pid) && signal("CONT", &pid));
    let stderr = std::io::read_to_string(runner.stderr.take().unwrap()).unwrap();
    assert!(
        runner.wait().unwrap().success() && stderr.contains("game 1 is played again"),
        "{stderr}"
    );
    let endings = bench
        .games("out")
        .into_iter()
        .map(|game| game["termination"].clone());
    assert_eq!(Vec::from_iter(endings), ["ply cap", "ply cap"]);
}

#[test]
fn the_usual_slips_name_their_cure() {
    use std::os::unix::fs::PermissionsExt;
    let bench = Bench::new();
    for (name, text, mode) in [
        ("unmarked", "#!/bin/sh\n".to_owned(), 0o644),
        ("windows", "#!/bin/sh\r\n".to_owned(), 0o755),
        ("buffered", "#!/bin/sh\nsed s/uci/uciok/".to_owned(), 0o755),
        ("Engine1.exe", format!("#!/bin/sh\nexec '{PROGRAM}'"), 0o755),
    ] {
        bench.write(name, text);
        std::fs::set_permissions(bench.0.path().join(name), PermissionsExt::from_mode(mode))
            .unwrap();
    }
    let line = format!("match {GOOD} --rounds 1 --engine dir=@/ depth=1");
    for (keys, cure) in [
        ("'cmd=python3 bot.py'", "write cmd=python3 args=bot.py"),
        ("cmd=unmarked", "chmod +x unmarked"),
        ("cmd=./windows", "CRLF"),
        ("cmd=./buffered timeout=1", "flush the output"),
    ] {
        bench.refuses(&format!("{line} {keys}"), 1, cure);
    }
    assert_eq!(bench.report(&format!("{line} cmd=Engine1.exe"))["games"], 2);
}

#[test]
fn a_killed_match_resumes_and_a_running_one_keeps_its_file() {
    let bench = Bench::new();
    let arguments = format!("{RANDOM} --rounds 100 --concurrency 2");
    let line = format!("match {arguments} --out @/out");
    let mut runner = spawn(&bench, &line);
    wait_until("games are played", || bench.read("out").lines().count() > 3);
    signal("STOP", &runner.id().to_string());
    let second = bench.run(&line);
    runner.kill().unwrap();
    // On a loaded machine the first may have ended before it could be stopped.
    if !runner.wait().unwrap().success() && bench.read("out").lines().count() <= 200 {
        assert!(
            second.stderr.contains("another run is writing"),
            "{}",
            second.stderr
        );
    }
    bench.report(&line);
    assert_eq!(bench.games("out"), bench.play(&arguments));
}

#[test]
fn a_foreign_engine_hears_only_its_protocol_and_must_know_the_game() {
    let bench = Bench::new();
    let arguments = against("variants", "depth=1");
    bench.play(&format!("{arguments} --log @/log"));
    let known = [
        "uci",
        "isready",
        "position ",
        "go depth 1",
        "quit",
        "setoption name UCI_Variant value connect4",
    ];
    let sent = bench.sent_to("bad");
    assert!(
        known
            .iter()
            .all(|start| sent.iter().any(|line| line.starts_with(start)))
    );
    assert!(
        sent.iter()
            .all(|line| known.iter().any(|start| line.starts_with(start)))
    );
    for game in ["othello", "connect4:size=5x4"] {
        bench.refuses(
            &format!("match --game {game} {arguments}"),
            1,
            "UCI_Variant does not offer",
        );
    }
}

#[test]
fn a_gtp_engine_is_held_only_to_the_time_that_it_was_told() {
    let bench = Bench::new();
    let play = |commands: &str, limits: &str| {
        bench.write("log", "");
        let engine =
            format!("--engine name=gtp proto=gtp cmd=sh 'args=GTP {commands} 0.2 D3' {limits}");
        let games = bench.play(&format!(
            "--game othello {engine} {GOOD} --rounds 1 --openings plies=0 --log @/log"
        ));
        (
            games[0]["termination"].clone(),
            bench.sent_to("gtp").join(";"),
        )
    };
    let (ending, sent) = play("name", "tc=0.1");
    assert_eq!(ending, "resignation");
    assert!(
        sent.contains("boardsize 8;clear_board;genmove black;play white "),
        "{sent}"
    );
    assert!(!play("time_settings,time_left", "").1.contains("time_"));
    let (ending, sent) = play("time_settings,time_left", "tc=0.1");
    assert_eq!(ending, "time forfeit");
    assert!(
        sent.contains("time_settings 1 0 0;time_left black 0 0;genmove"),
        "{sent}"
    );
    let (ending, sent) = play("time_settings", "st=0.01 timemargin=5000");
    assert_eq!(ending, "resignation");
    assert!(sent.contains("time_settings 0 1 1;genmove"), "{sent}");
}

#[test]
fn an_othello_engine_over_gtp_is_told_a_clock_that_it_can_keep() {
    let bench = Bench::new();
    let engine = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/main_time.sh");
    let games = bench.play(&format!(
        "--game othello --engine name=like-edax proto=gtp cmd=sh \"args='{engine}' PROGRAM\" \
         --engine option.Strategy=random --each tc=4+0.1 timemargin=10000 --rounds 1 --maxplies 20 --log @/log"
    ));
    assert!(
        games.iter().all(|game| game["termination"] == "ply cap"),
        "{games:?}"
    );
    let sent = bench.sent_to("like-edax").join(";");
    assert!(
        sent.contains("time_settings 4 0 0;") && sent.contains("time_left black 4 0;"),
        "{sent}"
    );
}

#[test]
fn the_page_names_no_folder_of_a_traceback() {
    use base64::Engine;
    let bench = Bench::new();
    std::fs::create_dir(bench.0.path().join("secret class")).unwrap();
    bench.write("secret class/bot.py", "import json\njson.loads('x')\n");
    bench.report(&format!(
        "match {RANDOM} --engine name=c cmd=python3 \"args='@/secret class/bot.py'\" \
         --engine name=d 'cmd=@/secret class/missing' --rounds 1 --out @/out --html @/page.html"
    ));
    assert!(bench.read("out").contains("secret class/bot.py"));
    let page = bench.read("page.html");
    let batch = page
        .split_once("\"batches\":[\"")
        .unwrap()
        .1
        .split('"')
        .next();
    let packed = base64::engine::general_purpose::STANDARD
        .decode(batch.unwrap())
        .unwrap();
    let games = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    assert!(games.contains("File \\\"…/bot.py\\\", line 2"), "{games}");
    let folder = bench.0.path().file_name().unwrap().to_str().unwrap();
    for name in [folder, "secret", "lib/python"] {
        assert!(!page.contains(name) && !games.contains(name), "{name}");
    }
}
