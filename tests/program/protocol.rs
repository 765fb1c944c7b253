//! The UCI and UGI protocol, and the small commands beside it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use rand::seq::IndexedRandom;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::support::{Conversation, PROGRAM, best_move, reply, run};

fn count(lines: &[String], prefix: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(prefix)).count()
}

/// The first word of each line that is not a search's progress; `error` for an error.
fn outline(output: &str) -> String {
    let lines = output.lines().map(|line| {
        line.strip_prefix("info string error:")
            .map_or(line, |_| "error")
    });
    let words = lines.map(|line| {
        if line == "bestmove 0000" {
            "0000"
        } else {
            line.split(' ').next().unwrap()
        }
    });
    words
        .filter(|word| !["info", "id", "option"].contains(word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Whether `lines` fit `patterns`, in which `...` stands for any lines and `*` for any word.
fn fits(patterns: &[&str], lines: &[&str]) -> bool {
    match (patterns, lines) {
        (["...", rest @ ..], _) => (0..=lines.len()).any(|skipped| fits(rest, &lines[skipped..])),
        ([pattern, patterns @ ..], [line, lines @ ..]) => {
            let same_length = pattern.split(' ').count() == line.split(' ').count();
            let mut pairs = pattern.split(' ').zip(line.split(' '));
            same_length
                && pairs.all(|(wanted, word)| wanted == "*" || wanted == word)
                && fits(patterns, lines)
        }
        _ => patterns.is_empty() && lines.is_empty(),
    }
}

#[test]
fn the_transcripts_of_the_reference_hold() {
    let blocks: Vec<&str> = include_str!("../../protocol.md")
        .split("```transcript")
        .skip(1)
        .collect();
    assert!(blocks.len() >= 5);
    for block in blocks {
        let lines = block.split("```").next().unwrap().lines().skip(1);
        let (input, expected): (Vec<&str>, Vec<&str>) =
            lines.partition(|line| line.starts_with("> "));
        let output = run(
            &[],
            input
                .iter()
                .map(|line| format!("{}\n", &line[2..]))
                .collect::<String>(),
        )
        .stdout;
        assert!(
            fits(&expected, &output.lines().collect::<Vec<_>>()),
            "{input:?} gave\n{output}"
        );
    }
}

#[test]
fn each_situation_gets_its_answer_and_exit_status() {
    for (script, expected, status) in [
        (
            "go depth 3\nfen\ngo nodes 100\nlegal",
            "bestmove fen bestmove legal",
            0,
        ),
        (
            "go\ngo infinite depth 1\ngo ponder movetime 999999",
            "bestmove bestmove bestmove",
            0,
        ),
        (
            "go movetime 0\ngo depth 0\ngo nodes 0\ngo wtime -5 btime -5",
            "bestmove bestmove bestmove bestmove",
            0,
        ),
        (
            "position startpos moves 1212121\ngo infinite\ngo solve\nlegal",
            "0000 0000 legal",
            0,
        ),
        (
            "position startpos moves z\ngo depth 1\nquery p1turn\nfen\nucinewgame\nfen",
            "error error 0000 error error fen",
            1,
        ),
        (
            "position sideways\ngo perft 1\nposition startpos\ngo depth 1",
            "error error bestmove",
            1,
        ),
        (
            "setoption name Game value chess\nucinewgame\nposition startpos\ngo",
            "error error error 0000",
            1,
        ),
        (
            "setoption name Game value connect4:size=0\nsetoption name uci_variant value connect4\nfen",
            "error fen",
            1,
        ),
        (
            "debug on\nsetoption name UCI_Opponent value none\nstop\nponderhit\nisready",
            "readyok",
            0,
        ),
        (
            "go depth x\ngo sideways\ngo searchmoves z depth 1\nundo\nquery\nd d",
            "error error error error error error",
            1,
        ),
        (
            "setoption name Hash value 0\nsetoption name Threads value 9999\nsetoption name X\nsetoption",
            "error error error error",
            1,
        ),
        (
            "uci\ngo depth 99\ngo solve\nquit\nfen",
            "uciok bestmove bestmove",
            0,
        ),
        (
            "\u{feff}ugi\r\n\r\n\tquery \t gameover\r\n# note\r\nISREADY",
            "ugiok response readyok",
            0,
        ),
    ] {
        let run = run(&[], script);
        assert_eq!(
            (outline(&run.stdout).as_str(), run.status),
            (expected, status),
            "{script}"
        );
        assert!(run.stdout.lines().all(|line| line == line.trim_end()) && run.stderr.is_empty());
    }
}

#[test]
fn without_a_handshake_quit_lets_a_search_finish() {
    assert!(reply("connect4", "go depth 12\nquit").contains("info depth 12 "));
}

#[test]
fn an_open_ended_search_holds_its_move_and_answers_pings() {
    for (go, release) in [
        ("go infinite depth 2", "stop"),
        ("go ponder depth 2", "ponderhit"),
        ("go ponder depth 2", "stop"),
    ] {
        let mut engine = Conversation::start(&[]);
        engine.send(go);
        engine.read_until("info depth 2");
        for _ in 0..20 {
            engine.send("isready");
            assert_eq!(engine.read_until("readyok"), ["readyok"]);
        }
        engine.send(&format!("fen\nisready\n{release}"));
        assert_eq!(
            outline(&engine.read_until("readyok").join("\n")),
            "bestmove fen readyok"
        );
    }
}

#[test]
fn stop_ends_a_solve_and_a_perft_that_would_take_years() {
    let mut engine = Conversation::start(&["--game", "connect4:size=12x9"]);
    engine.send("go solve\nisready");
    engine.read_until("readyok");
    engine.send("go perft 40\nstop");
    let lines = engine.read_until("info string perft stopped");
    assert_eq!(
        (
            count(&lines, "bestmove"),
            count(&lines, "info string solved")
        ),
        (1, 0)
    );
}

#[test]
fn searchmoves_ponder_and_seed_shape_the_answer() {
    assert!(["a", "g"].contains(&best_move("connect4", "go searchmoves a g depth 4").as_str()));
    assert_eq!(
        best_move("connect4", "setoption name Ponder value true\ngo depth 4")
            .split(' ')
            .nth(1),
        Some("ponder")
    );
    let moves = |seed: u32| {
        let script = format!(
            "setoption name Strategy value random\nsetoption name Seed value {seed}\n{}",
            "go depth 1\n".repeat(12)
        );
        reply("connect4", &script)
            .lines()
            .filter(|line| line.starts_with("bestmove"))
            .collect::<String>()
    };
    assert_eq!(moves(1), moves(1));
    assert_ne!(moves(1), moves(2));
}

#[test]
fn a_closed_stdout_ends_the_program_quietly() {
    let mut child = Command::new(PROGRAM)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "isready").unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "go depth 99").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_debug_log_holds_both_directions() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a log.txt");
    reply(
        "connect4",
        &format!(
            "setoption name Debug Log File value {}\nquery p1turn",
            path.display()
        ),
    );
    assert_eq!(
        std::fs::read_to_string(path).unwrap(),
        ">> query p1turn\n<< response true\n"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_cannot_be_had_is_an_error() {
    let mut limited = assert_cmd::Command::new("sh");
    limited.args(["-c", "ulimit -v 1000000; exec \"$0\"", PROGRAM]);
    let output = limited
        .write_stdin("setoption name Hash value 4096\ngo depth 2")
        .output()
        .unwrap();
    assert_eq!(
        outline(&String::from_utf8(output.stdout).unwrap()),
        "error bestmove"
    );
}

#[test]
fn random_command_sequences_get_one_bestmove_for_each_go() {
    let commands = [
        "go depth 5",
        "go nodes 3000",
        "go movetime 2",
        "go infinite",
        "go ponder wtime 30 btime 30",
        "go solve",
        "go",
        "stop",
        "stop",
        "stop",
        "ponderhit",
        "isready",
        "isready",
        "ucinewgame",
        "undo",
        "position startpos moves 4453",
        "position startpos moves 1212121",
        "position startpos moves x",
        "setoption name Threads value 3",
        "setoption name Threads value 1",
        "setoption name MultiPV value 3",
        "setoption name Strategy value mcts",
        "setoption name Strategy value auto",
        "setoption name Strategy value hybrid",
    ];
    for seed in 0..8 {
        let (mut engine, mut random) = (
            Conversation::start(&[]),
            Xoshiro256PlusPlus::seed_from_u64(seed),
        );
        engine.send("setoption name Hash value 2");
        let mut sent = Vec::new();
        for _ in 0..250 {
            let command = *commands.choose(&mut random).unwrap();
            engine.send(command);
            sent.push(command.to_owned());
            std::thread::sleep(std::time::Duration::from_micros(
                *[0, 0, 100, 2000].choose(&mut random).unwrap(),
            ));
        }
        engine.send("stop");
        let (lines, _) = engine.finish();
        assert_eq!(count(&lines, "bestmove"), count(&sent, "go"), "seed {seed}");
        assert_eq!(
            count(&lines, "readyok"),
            count(&sent, "isready"),
            "seed {seed}"
        );
    }
}

#[test]
fn bench_repeats_its_node_count() {
    let nodes = || {
        let output = run(&["bench", "--game", "connect4:size=5x4"], "").stdout;
        let words: Vec<&str> = output.lines().last().unwrap().split(' ').collect();
        assert_eq!((words.len(), words[1], words[3]), (4, "nodes", "nps"));
        words[0].parse::<u64>().unwrap()
    };
    let json = run(&["bench", "--game", "connect4:size=5x4", "--json"], "").stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["games"][0]["nodes"], nodes());
}

#[test]
fn bench_without_a_game_searches_every_game() {
    let [bench, games] = ["bench", "games"].map(|command| {
        serde_json::from_str::<serde_json::Value>(&run(&[command, "--json"], "").stdout).unwrap()
    });
    let column = |rows: &serde_json::Value, key: &str| {
        Vec::from_iter(rows.as_array().unwrap().iter().map(|row| row[key].clone()))
    };
    assert_eq!(column(&bench["games"], "game"), column(&games, "name"));
}

#[test]
fn games_completions_and_usage_errors() {
    let games: serde_json::Value =
        serde_json::from_str(&run(&["games", "--json"], "").stdout).unwrap();
    assert_eq!(games[0]["parameters"][0]["default"], "7x6");
    assert!(run(&["games"], "").stdout.contains("connect=4"));
    assert!(
        run(&["completions", "bash"], "")
            .stdout
            .contains("--all-moves")
    );
    assert_eq!(run(&["solve", "--threads", "0"], "").status, 2);
    let unknown = run(&["--game", "connect4:colour=red"], "");
    assert!(
        unknown.status == 1 && unknown.stdout.is_empty() && unknown.stderr.contains("'colour'")
    );
}

#[test]
fn a_proof_that_is_cut_short_gives_its_bounds_and_says_so() {
    for (game, bounds) in [
        ("connect4:size=8x7", "-28 28"),
        ("othello", "-64 64"),
        ("quoridor", "-1 1"),
        ("mazerace", "-1 1"),
        ("go:size=9,komi=0", "-81 81"),
    ] {
        let reply = reply(game, "go solve nodes 50\n");
        let ending =
            format!("\ninfo string bounds {bounds}\ninfo string no proof was reached\nbestmove ");
        assert!(
            reply.starts_with("info nodes ") && reply.contains(&ending),
            "{game}: {reply}"
        );
    }
}

#[test]
fn a_long_proof_reports_while_it_runs() {
    let mut engine = Conversation::start(&["--game", "connect4:size=9x7"]);
    engine.send("go solve");
    let lines = engine.read_until("info string bounds ");
    assert!(lines[0].starts_with("info nodes "), "{lines:?}");
    engine.send("stop");
    engine.read_until("bestmove");
}

#[test]
fn go_mate_searches_that_far_and_answers() {
    let found = reply("connect4", "position startpos moves d d e e\ngo mate 2\n");
    assert!(found.contains("score mate 2 "), "{found}");
    let none = reply("quoridor:size=5", "go mate 2\n");
    let last = none.lines().rev().nth(1).unwrap();
    assert!(
        last.starts_with("info depth 3 ") && !none.contains("mate"),
        "{none}"
    );
}
