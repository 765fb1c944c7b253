//! `anyply book`, and playing from a book.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::tempdir;

use crate::support::{Run, best_move, reply, run};

const SMALL: &str = "connect4:size=5x4";

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn build(out: &Path, more: &[&str]) -> Run {
    let usual = [
        "book", "--game", SMALL, "--stones", "4", "--beyond", "0", "--hash", "1",
    ];
    run(&[&usual[..], &["--out", text(out)], more].concat(), "")
}

/// Every way to drop `stones` discs into `width` columns, as digits.
fn openings(width: u32, stones: u32) -> impl Iterator<Item = String> {
    let digits =
        move |n: u32| (0..stones).map(move |place| (n / width.pow(place) % width + 1).to_string());
    (0..width.pow(stones)).map(move |number| digits(number).collect::<String>() + "\n")
}

#[test]
fn a_book_gives_the_solver_s_scores_with_no_search() {
    let folder = tempdir().unwrap();
    let book = folder.path().join("small.book");
    assert_eq!(build(&book, &[]).status, 0);
    let positions = String::from_iter((1..=4).flat_map(|stones| openings(5, stones)));
    let solved = |flags: &[&str], positions: &str| {
        run(&[&["solve", "--game", SMALL], flags].concat(), positions).stdout
    };
    let by_book = solved(&["--book", text(&book)], &positions);
    assert_eq!(by_book.lines().count(), 780);
    assert_eq!(by_book, solved(&["--no-book"], &positions));

    let report = solved(&["--book", text(&book), "--json", "--all-moves"], "331");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert!(
        report["nodes"] == 0 && report["moves"][4].is_object(),
        "{report}"
    );
    // At the book's edge, its score guides the search for the moves.
    let edge = String::from_iter(openings(5, 4).step_by(23));
    for goal in [&["--all-moves"][..], &["--all-moves", "--weak"]] {
        let words = |flags: &[&str]| {
            let output = solved(&[goal, flags].concat(), &edge);
            let sorted = |line: &str| {
                std::collections::BTreeSet::from_iter(line.split(' ').map(str::to_owned))
            };
            Vec::from_iter(output.lines().map(sorted))
        };
        assert_eq!(words(&["--book", text(&book)]), words(&["--no-book"]));
    }

    let load = format!("setoption name BookFile value {}\n", text(&book));
    let proves = |more: &str| reply(SMALL, &format!("{load}{more}\ngo nodes 1")).contains("solved");
    assert!(proves(""));
    assert!(!proves("setoption name OwnBook value false"));
    assert!(!proves("setoption name BookFile value <empty>"));
    assert!(!proves("setoption name Skill Level value 19"));
    assert!(!proves("setoption name Game value connect4:size=6x4"));
}

#[test]
fn threads_shards_and_a_broken_off_run_all_give_the_same_book() {
    let folder = tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    let built = |name: &str, more: &[&str]| {
        let run = build(&file(name), more);
        assert_eq!(run.status, 0, "{}", run.stderr);
        fs::read(file(name)).unwrap()
    };
    let whole = built("whole", &["--threads", "1"]);
    assert_eq!(built("threads", &["--threads", "3"]), whole);

    built("one", &["--shard", "1/2"]);
    built("two", &["--shard", "2/2"]);
    assert_eq!(
        built("merged", &[text(&file("one")), text(&file("two"))]),
        whole
    );
    let added = fs::read_to_string(file("merged.journal")).unwrap();
    assert!(
        added.lines().skip(1).all(|line| line.contains(';')),
        "the shards left work"
    );

    // A line that lacks its end may lack its sign or a digit.
    let solved = run(&["solve", "--game", SMALL], "3333\nc c c b").stdout;
    fs::write(file("resumed.journal"), solved.clone() + "3332 7").unwrap();
    assert_eq!(built("resumed", &[]), whole);
    let journal = fs::read_to_string(file("resumed.journal")).unwrap();
    assert!(journal.starts_with(&solved) && !journal.contains("\n3333 "));
    assert!(!journal.contains("3332 7"), "{journal}");
    assert_eq!(built("resumed", &[]), whole);
    assert_eq!(
        fs::read_to_string(file("resumed.journal")).unwrap(),
        journal
    );
}

#[test]
fn a_line_that_an_older_run_marked_as_cut_off_is_left_out() {
    let folder = tempdir().unwrap();
    let book = folder.path().join("book");
    assert_eq!(build(&book, &[]).status, 0);
    let whole = fs::read(&book).unwrap();
    fs::write(
        folder.path().join("book.journal"),
        "3333 7 (cut off)\n# mine",
    )
    .unwrap();
    assert_eq!(build(&book, &[]).status, 0);
    assert_eq!(fs::read(&book).unwrap(), whole);
    let journal = fs::read_to_string(folder.path().join("book.journal")).unwrap();
    assert!(
        journal.starts_with("3333 7 (cut off)\n# mine\n"),
        "{journal}"
    );
}

#[test]
fn slow_moves_beyond_the_edge_are_stored_for_both_mirror_images() {
    let folder = tempdir().unwrap();
    let book = folder.path().join("lines.book");
    let game = "connect4:size=4x4";
    let flags = [
        "--stones", "0", "--beyond", "3", "--slow", "0", "--hash", "1",
    ];
    let built = run(
        &[&["book", "--game", game, "--out", text(&book)], &flags[..]].concat(),
        "",
    );
    assert_eq!(built.status, 0, "{}", built.stderr);
    for moves in ["a", "d"] {
        let position = format!("position startpos moves {moves}");
        let load = format!("setoption name BookFile value {}", text(&book));
        let stored = reply(game, &format!("{load}\n{position}\ngo nodes 1"));
        let solved = stored
            .lines()
            .find(|line| line.contains("solved"))
            .expect(&stored);
        let name = solved.split(' ').nth(3).unwrap();
        assert!(reply(game, &format!("{position}\ngo solve searchmoves {name}")).contains(solved));
    }
}

#[test]
fn a_wrong_journal_or_book_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    let (book, journal) = (
        folder.path().join("book"),
        folder.path().join("book.journal"),
    );
    for (contents, cause) in [
        (
            "# anyply book connect4:size=7x6,connect=4\n",
            "line 1: it is for",
        ),
        ("3333 0\n3333 1\n", "line 2: the score 1 contradicts"),
        ("3333 40\n", "impossible"),
        ("3336 0\n", "no such column"),
        ("a letter\n", "expected a position and its score"),
        ("a letter", "no whole line"),
        (
            "3333 0\nmy own notes",
            "line 2: 'my own notes' is no result",
        ),
    ] {
        fs::write(&journal, contents).unwrap();
        let run = build(&book, &[]);
        assert!(
            run.status == 1 && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
        assert_eq!(fs::read_to_string(&journal).unwrap(), contents);
    }
    assert!(
        build(&journal, &[text(&journal)])
            .stderr
            .contains("holds something else than a book")
    );

    fs::remove_file(&journal).unwrap();
    build(&book, &[]);
    let refusal = |game: &str| run(&["solve", "--game", game, "--book", text(&book)], "").stderr;
    assert!(refusal("connect4").contains("the file is for 'connect4:size=5x4,connect=4'"));
    assert!(refusal("go").contains("no books"));
    fs::write(&book, &fs::read(&book).unwrap()[..100]).unwrap();
    assert!(refusal(SMALL).contains("damaged"));
}

#[test]
fn the_built_in_book_opens_in_the_centre_and_knows_eight_stones() {
    assert_eq!(best_move("connect4", "go nodes 1"), "d");
    let report = run(&["solve", "--all-moves", "--json"], "startpos").stdout;
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["nodes"], 0);
    assert_eq!(
        run(&["solve", "--all-moves"], "startpos").stdout,
        "startpos 1 d:1 c:0 e:0 b:-1 f:-1 a:-2 g:-2\n"
    );
    let positions = "44444433\n35565662\n";
    assert_eq!(
        run(&["solve"], positions).stdout,
        run(&["solve", "--no-book"], positions).stdout
    );
}

#[test]
fn a_book_that_would_be_too_large_is_refused_before_anything_is_written() {
    let folder = tempfile::TempDir::new().unwrap();
    let out = folder.path().join("large.book").display().to_string();
    let run = run(&["book", "--stones", "30", "--out", &out], "");
    assert!(
        run.status == 1 && run.stderr.contains("fewer stones"),
        "{}",
        run.stderr
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
