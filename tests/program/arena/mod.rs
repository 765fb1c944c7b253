//! `anyply match`, `results` and `check`.

#[cfg(unix)]
mod check;
#[cfg(unix)]
mod faults;
mod files;
mod formats;
#[cfg(unix)]
mod go;
mod habits;
#[cfg(unix)]
mod league;
mod pool;
#[cfg(unix)]
mod resume;
#[cfg(unix)]
mod tune;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{PROGRAM, Run, run};

const RANDOM: &str = "--engine name=a --engine name=b --each option.Strategy=random nodes=1";

/// Runs command lines in which `@` is a fresh directory, and FAULTY, GTP and HILL are the test engines.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn words(&self, line: &str) -> Vec<String> {
        let engines = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines");
        let expand = |word: String| {
            word.replace("@/", &format!("{}/", self.0.path().display()))
                .replace("FAULTY", &format!("'{engines}/faulty.sh'"))
                .replace("GTP", &format!("'{engines}/gtp.sh'"))
                .replace("HILL", &format!("'{engines}/hill.sh'"))
                .replace("PROGRAM", &format!("'{PROGRAM}'"))
        };
        shlex::split(line)
            .unwrap()
            .into_iter()
            .map(expand)
            .collect()
    }

    fn run(&self, line: &str) -> Run {
        run(
            &self
                .words(line)
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
            "",
        )
    }

    fn report(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.status, 0, "{line}\n{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }

    fn refuses(&self, line: &str, status: i32, message: &str) {
        let run = self.run(line);
        assert!(
            run.status == status && run.stderr.contains(message),
            "{line}\n{}: {}",
            run.status,
            run.stderr
        );
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    /// The games of a results file in order, without their times.
    fn games(&self, name: &str) -> Vec<Value> {
        let text = self.read(name);
        let mut games: Vec<Value> = (text.lines().skip(1))
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        games.retain(|line| line["settings"].is_null());
        for game in &mut games {
            game["date"].take();
            for note in game["notes"].as_array_mut().unwrap() {
                note["ms"].take();
            }
        }
        games.sort_by_key(|game| game["number"].as_u64());
        games
    }

    /// The games of a match with these arguments.
    fn play(&self, arguments: &str) -> Vec<Value> {
        self.write("played", "");
        self.report(&format!("match {arguments} --out @/played"));
        self.games("played")
    }

    /// The lines that the log shows were sent to an engine.
    fn sent_to(&self, name: &str) -> Vec<String> {
        let log = self.read("log");
        let lines = log
            .lines()
            .filter(|line| line.contains(&format!(" {name}[")));
        lines
            .filter_map(|line| Some(line.split_once("] < ")?.1.to_owned()))
            .collect()
    }
}

fn opening(game: &Value) -> Vec<&str> {
    let moves = &game["moves"].as_array().unwrap()[..game["opening"].as_u64().unwrap() as usize];
    moves.iter().map(|name| name.as_str().unwrap()).collect()
}
