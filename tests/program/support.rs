//! Running the program, and the reference tables.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_anyply");

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(240);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the program to its end on `input`.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    run_program(PROGRAM, arguments, input)
}

pub fn run_program(program: &str, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut command = assert_cmd::Command::new(program);
    let output = command
        .args(arguments)
        .write_stdin(input.as_ref())
        .timeout(PATIENCE)
        .output()
        .unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(!stderr.contains("panicked"), "{stderr}");
    Run {
        status: output.status.code().expect("killed"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr,
    }
}

/// The reply to a protocol script in which every command must be accepted.
pub fn reply(game: &str, script: &str) -> String {
    let run = run(&["--game", game], script);
    assert_eq!(
        run.status, 0,
        "{game}: {script}\n{}{}",
        run.stdout, run.stderr
    );
    run.stdout
}

/// The move that a script ending in one `go` leads to.
pub fn best_move(game: &str, script: &str) -> String {
    let reply = reply(game, script);
    reply
        .lines()
        .last()
        .unwrap()
        .strip_prefix("bestmove ")
        .unwrap()
        .to_owned()
}

/// The running program, for tests in which the order of events matters.
pub struct Conversation {
    child: Child,
    input: Option<ChildStdin>,
    output: Receiver<String>,
}

impl Conversation {
    pub fn start(arguments: &[&str]) -> Self {
        let mut child = Command::new(PROGRAM)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, output) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            input: child.stdin.take(),
            child,
            output,
        }
    }

    pub fn send(&mut self, lines: &str) {
        writeln!(self.input.as_mut().unwrap(), "{lines}").unwrap();
    }

    /// The lines up to and including the first that starts with `prefix`.
    pub fn read_until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            lines.push(
                self.output
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no {prefix} after {lines:?}")),
            );
        }
        lines
    }

    /// Ends the input, and gives the remaining lines and the exit status.
    pub fn finish(&mut self) -> (Vec<String>, i32) {
        self.input = None;
        let mut lines = Vec::new();
        loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("no exit after {lines:?}"),
                Err(_) => return (lines, self.child.wait().unwrap().code().expect("killed")),
            }
        }
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The rows of a table whose first field names one of `games`.
fn rows(table: &'static str, games: &[&str]) -> Vec<Vec<&'static str>> {
    let rows = table
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows
        .filter(|row| games.contains(&row[0].split(':').next().unwrap()))
        .collect();
    assert!(!rows.is_empty(), "no rows for {games:?}");
    rows
}

/// Checks every count in `perft.tsv` for `games`.
pub fn check_perft(games: &[&str]) {
    for row in rows(include_str!("../data/perft.tsv"), games) {
        let counts: Vec<&str> = row[2].split(' ').collect();
        let mut script = format!(
            "position startpos moves {}\n",
            if row[1] == "-" { "" } else { row[1] }
        );
        script.extend((1..=counts.len()).map(|depth| format!("go perft {depth}\n")));
        let reply = reply(row[0], &script);
        let totals: Vec<&str> = reply
            .lines()
            .filter_map(|line| line.strip_prefix("Nodes searched: "))
            .collect();
        assert_eq!(totals, counts, "{} after {}", row[0], row[1]);
    }
}

/// Checks the start positions in `solved.tsv` for `games`, but for the `slow` specs, which
/// `scripts/check-solved` covers.
pub fn check_solved(games: &[&str], slow: &[&str]) {
    for row in rows(include_str!("../data/solved.tsv"), games)
        .iter()
        .filter(|row| !slow.contains(&row[0]))
    {
        let run = run(&["solve", "--game", row[0]], "startpos");
        assert_eq!(
            run.stdout.trim(),
            format!("startpos {}", row[2]),
            "{}: {}",
            row[0],
            run.stderr
        );
    }
}
