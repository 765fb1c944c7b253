//! No output replaces a file of another kind, or an input.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::support::{Run, run};

const MATCH: &str = "match --engine --engine --each option.Strategy=random nodes=1 --rounds 1";
const TUNE: &str = "tune --engine nodes=1 option.Hash=1 --param Hash min=1 max=2 --rounds 1";
const BOOK: &str = "book --game connect4:size=4x4 --stones 1 --beyond 0 --hash 1";
const SEARCHED_BOOK: &str = "book --game othello:size=4 --positions 1 --nodes 100 --hash 1";
const SELFPLAY: &str = "selfplay --game connect4:size=4x4 --games 1 --nodes 1";
const TRAIN: &str = "train --game connect4:size=4x4 --minutes 0.001 --rounds 0 --threads 1";
const SGF: &str = "(;FF[4]GM[1]SZ[5];B[cc])\n";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `@` stands for the folder, in the command and in its input.
    fn run(&self, command: &str, input: &str) -> Run {
        let place = |text: &str| text.replace('@', self.0.path().to_str().unwrap());
        let words = Vec::from_iter(command.split_whitespace().map(place));
        run(
            &Vec::from_iter(words.iter().map(String::as_str)),
            place(input),
        )
    }

    fn succeeds(&self, command: &str, input: &str) {
        let run = self.run(command, input);
        assert_eq!(run.status, 0, "{command}: {}", run.stderr);
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = (self.0.path().read_dir().unwrap()).map(|entry| entry.unwrap().path());
        paths
            .map(|path| (path.clone(), fs::read(path).unwrap()))
            .collect()
    }

    /// Checks that a command gives this `cause`, and that it changes and makes no file.
    fn refuses(&self, command: &str, input: &str, cause: &str) {
        let before = self.files();
        let run = self.run(command, input);
        let said = run.stdout + &run.stderr;
        assert!(said.contains(cause), "{command} {input}: {said}");
        // A session reports an error and goes on.
        assert!(run.status == 1 || !input.is_empty(), "{command}");
        assert!(self.files() == before, "{command} {input}");
    }
}

/// For each writer, the kind of file that it writes as `@/FILE`, its command and its input.
fn writers() -> Vec<(&'static str, String, &'static str)> {
    let log = "setoption name Debug Log File value @/FILE\nfen";
    vec![
        ("results", format!("{MATCH} --out @/FILE"), ""),
        ("record", format!("{MATCH} --pgnout @/FILE"), ""),
        ("page", format!("{MATCH} --html @/FILE"), ""),
        ("log", format!("{MATCH} --log @/FILE"), ""),
        ("log", String::new(), log),
        ("tuning", format!("{TUNE} --out @/FILE"), ""),
        ("picture", "render --out @/FILE".to_owned(), ""),
        ("record", "play".to_owned(), "save! @/FILE"),
        ("record", "gtp".to_owned(), "printsgf @/FILE"),
        ("book", format!("{BOOK} --out @/FILE"), ""),
        ("book", format!("{SEARCHED_BOOK} --out @/FILE"), ""),
        ("journal", format!("{BOOK} --shard 1/1 --out @/FILE"), ""),
        ("games", format!("{SELFPLAY} --out @/FILE"), ""),
        ("weights", format!("{TRAIN} --out @/FILE"), ""),
    ]
}

#[test]
fn no_writer_touches_a_file_of_another_kind() {
    let mut samples = vec![
        ("png", include_bytes!("../data/cases/maze.png").to_vec()),
        ("ggf", include_bytes!("../data/cases/othello-1.ggf").into()),
        ("wthor", include_bytes!("../data/cases/othello.wtb").into()),
        ("notes", b"My notes\nof the day\n".to_vec()),
    ];
    for (kind, command, input) in writers() {
        let folder = Folder::new();
        folder.succeeds(&command, input);
        samples.push((kind, folder.read("FILE")));
        if kind == "weights" {
            samples.push(("checkpoint", folder.read("FILE.checkpoint")));
        }
    }
    for (held, bytes) in samples {
        let folder = Folder::new();
        folder.write("FILE", bytes);
        for (kind, command, input) in writers() {
            if kind != held && (kind, held) != ("log", "notes") {
                folder.refuses(&command, input, "FILE");
            }
        }
    }
}

#[test]
fn every_writer_takes_its_own_file_again() {
    for (_, command, input) in writers() {
        let folder = Folder::new();
        for _ in 0..2 {
            let run = folder.run(&command, input);
            let said = run.stdout + &run.stderr;
            assert!(run.status == 0 && !said.contains("cannot"), "{said}");
        }
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = Folder::new();
    folder.refuses("render 4453 --out @/b.png", "", "end it in .svg");
    for (_, command, input) in writers() {
        for name in ["b.png", "b.PDF", "b.csv", "b.jsonl.gz"] {
            let [command, input] = [&*command, input].map(|text| text.replace("FILE", name));
            folder.refuses(&command, &input, "the name promises");
        }
    }
    for command in [
        format!("{MATCH} --out @/a.pgn"),
        format!("{MATCH} --out @/a.jsonl --pgnout @/b.jsonl"),
        format!("{MATCH} --out @/a.jsonl --html @/a.svg"),
        format!("{SELFPLAY} --out @/a.json"),
        format!("{BOOK} --out @/a.jsonl"),
    ] {
        folder.refuses(&command, "", "the name promises");
    }
    folder.refuses("gtp", "printsgf @/a.pgn", "end it in .sgf");
}

#[test]
fn no_output_is_written_to_an_input() {
    let folder = Folder::new();
    folder.succeeds(&format!("{MATCH} --out @/a.jsonl --pgnout @/a.pgn"), "");
    folder.write("b.jsonl", folder.read("a.jsonl"));
    folder.write("g.sgf", SGF);
    folder.write("moves", "d d e\n");
    folder.write("graph", "a b\nb c\n");
    folder.refuses(
        "results --html @/a.jsonl @/b.jsonl",
        "",
        "it holds a match's results",
    );
    for command in [
        "render --record @/g.sgf --out @/g.sgf".to_owned(),
        "render --record @/moves --out @/./moves".to_owned(),
        format!("{MATCH} --openings @/a.pgn plies=2 --pgnout @/a.pgn"),
        format!("{MATCH} --openings @/moves --log @/moves"),
        format!("{MATCH} --log @/graph --game go:file=@/graph"),
    ] {
        folder.refuses(&command, "", "it is an input");
    }
    folder.refuses("play go:file=@/graph", "save! @/graph", "it is an input");
    folder.refuses("play @/a.jsonl", "save! @/a.jsonl", "a match's results");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("moves", folder.0.path().join("link")).unwrap();
        let command = format!("{MATCH} --openings @/moves --log @/link");
        folder.refuses(&command, "", "it is an input");
    }
}

#[test]
fn a_record_is_saved_over_the_file_that_it_came_from() {
    let folder = Folder::new();
    let text = |name| String::from_utf8(folder.read(name)).unwrap();
    folder.write("g.sgf", SGF);
    folder.succeeds("gtp", "loadsgf @/g.sgf\nplay w a5\nprintsgf @/g.sgf");
    folder.succeeds("play @/g.sgf --second human", "b5\nsave! @/g.sgf");
    assert!(text("g.sgf").replace('\n', "").contains(";W[aa];B[ba]"));
    folder.write("moves.txt", "d d e\n");
    folder.succeeds("play @/moves.txt --second human", "a\nsave! @/moves.txt");
    assert!(text("moves.txt").contains("1. d d 2. e a"));
}

#[test]
fn the_lock_of_a_training_run_removes_no_other_file() {
    let folder = Folder::new();
    folder.write("Cargo.lock", "version = 4\n");
    folder.refuses(&format!("{TRAIN} --out @/Cargo"), "", "Cargo.lock");
}
