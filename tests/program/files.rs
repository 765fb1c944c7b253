//! Every reader, on files as people save them, on files past the limits, and on a full disk.

use std::fs;

use crate::support::{Run, run};

/// Runs `command`, in which `FILE` is a file of these bytes. Without one they are stdin.
fn read(command: &str, bytes: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    fs::write(&path, &bytes).unwrap();
    let path = path.to_str().unwrap();
    let words = Vec::from_iter(
        command
            .split_whitespace()
            .map(|word| word.replace("FILE", path)),
    );
    let input = if command.contains("FILE") {
        &[]
    } else {
        bytes.as_ref()
    };
    run(&Vec::from_iter(words.iter().map(String::as_str)), input)
}

fn result(command: &str, bytes: impl AsRef<[u8]>) -> String {
    let run = read(command, &bytes);
    let shown = String::from_utf8_lossy(bytes.as_ref());
    assert_eq!(
        run.status, 0,
        "{command} on {shown:?}: {}{}",
        run.stdout, run.stderr
    );
    run.stdout
}

fn refusal(command: &str, bytes: impl AsRef<[u8]>) -> String {
    let run = read(command, bytes);
    assert_eq!(run.status, 1, "{command}: {}", run.stdout);
    run.stdout + &run.stderr
}

const OPENINGS: &str =
    "match --engine --engine --each option.Strategy=random --rounds 2 --json --openings FILE";
const RECORD: &str = "render --record FILE";
const GRAPH: &str = "render --game go:file=FILE";
const MAZE: &str = "maze show FILE";
const PGN: &str = "[Game \"othello\"]\n[White \"a\"]\n1. f5 d6\n2. c3 *\n";
const SGF: &str = "(;SZ[5]KM[0]\n;B[cc]\n;W[bb])\n";
const EDGES: &str = "a b\nb c\nc a\nc d\n";

/// A command, a clean file, and whether its letters may be capitals and its lines have comments.
const READERS: [(&str, &str, bool, bool); 12] = [
    (
        "",
        "setoption name Game value othello\nposition startpos moves f5\nfen\n",
        true,
        true,
    ),
    ("gtp", "boardsize 5\nplay b c3\nshowboard\n", true, true),
    ("solve --all-moves FILE", "4455\n44553\n", true, true),
    (OPENINGS, "a b c\ng g f\n", true, true),
    (OPENINGS, "[Event \"x\"]\n1. a b *\n1. g g *\n", true, true),
    (RECORD, PGN, true, true),
    (RECORD, SGF, true, false),
    (GRAPH, EDGES, false, true),
    (
        GRAPH,
        "size 2\nvector 1 0\nvector 0 1\npoint a 0 0\nlink a a 1 0\n",
        true,
        true,
    ),
    (
        MAZE,
        "type octile\nheight 2\nwidth 2\nmap\n.@\n..\n",
        true,
        true,
    ),
    (MAZE, "0 0 0 1 1 1\n0 1 1 1 0 1\n", true, true),
    (MAZE, "o---o---o\n| S   G |\no---o---o\n", true, true),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let picture = (MAZE, "xxxx\nxa x\nx bx\n", true, false);
    for (command, clean, any_case, comments) in READERS.into_iter().chain([picture]) {
        let is_drawn = clean.starts_with(['x', 'o']);
        let mut saved: Vec<Vec<u8>> = vec![
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            clean
                .replace('\n', " \t\n")
                .replace('\t', if is_drawn { " " } else { "\t" })
                .into(),
            format!("\u{feff}\n{clean}\n\n").into(),
            clean.trim_end().into(),
            utf16(&clean.replace('\n', "\r\n"), u16::to_le_bytes),
            utf16(clean, u16::to_be_bytes),
        ];
        saved.extend((!is_drawn).then(|| clean.replace('\n', "\n\n").into()));
        saved.extend(any_case.then(|| clean.to_uppercase().into()));
        let commented = format!("# My file\n{}", clean.replace('\n', " # why\n# so\n"));
        saved.extend(comments.then(|| commented.into()));
        let expected = result(command, clean);
        for bytes in saved {
            let shown = String::from_utf8_lossy(&bytes);
            assert_eq!(result(command, &bytes), expected, "{command} on {shown:?}");
        }
    }
}

#[test]
fn commas_and_titles_give_the_same_result_where_they_cannot_mislead() {
    for (command, clean, saved) in [
        (
            "",
            "position startpos moves a b\nfen",
            "position startpos moves a, b,\nfen",
        ),
        (
            "solve --check FILE",
            "4455 18\nd d e e 18",
            "4455,18\n,,\nd d e e, 18",
        ),
        (OPENINGS, "a b\ng g", "a,b\n,\ng, g"),
        (
            OPENINGS,
            "[Event \"x\"] a b *",
            "My openings\n[Event \"x\"] a, b *",
        ),
        (
            RECORD,
            PGN,
            &format!("Club night, 3 May\n\n{}", PGN.replace("f5", "f5,")),
        ),
        (RECORD, SGF, &format!("Club night\n{SGF}")),
        (GRAPH, EDGES, "a,b,1\nb, c\n,,\n\"c\";\"a\"\nc\td\n"),
        (
            MAZE,
            "0 0 0 1 1 1\n0 1 1 1 0 1",
            "0,0,0,1,1,1\n0, 1, 1, 1, 0, 1",
        ),
    ] {
        assert_eq!(result(command, saved), result(command, clean), "{saved}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    let titled = |title: &str| format!("\n{title}\n{EDGES}");
    for (command, text, line, cause) in [
        ("solve FILE", "\nMy positions\n4455", 2, "needs # before it"),
        (OPENINGS, "My openings\na b", 1, "needs # before it"),
        (GRAPH, &titled("Petersen graph"), 2, "may be a title"),
        (GRAPH, &titled("source,target"), 2, "may be a title"),
        (GRAPH, &titled("a small graph"), 2, "may be a title"),
        (GRAPH, "v2\nSource,Target\na,b", 2, "is a header"),
        (GRAPH, "3 2\n1 2\n2 3", 1, "may be a count"),
        (GRAPH, "3\n0 1\n1 2", 1, "may be a count"),
        (GRAPH, "a b\nb -> c", 2, "expected two names"),
        (GRAPH, "a,b,1\nTotal,,1", 2, "expected two names"),
        (GRAPH, "```\na b\n```", 1, "expected two names"),
        (GRAPH, "a-b\nb-c", 1, "expected two names"),
        (GRAPH, "(0, 0) (0, 1) {}", 1, "commas"),
        (GRAPH, "vector 1 0\nvector 0,5 1", 2, "cannot read"),
        (MAZE, "My maze\nXAB", 1, "stray"),
        (MAZE, "##q\n#AB", 1, "stray"),
        (RECORD, &PGN.replace("c3", "a1"), 4, "would flip no disc"),
        ("results FILE", "\nMy match\n{}", 2, "no results file"),
        (RECORD, "d\nd\0", 2, "NUL"),
        ("solve FILE", "4\u{0}4\u{0}", 1, "NUL"),
    ] {
        let said = refusal(command, text);
        assert!(
            said.contains(&format!("line {line}")) && said.contains(cause),
            "{text:?}: {said}"
        );
    }
    for graph in [
        "x y\na b\nb c",
        "alice bob\nbob carol\ncarol dave",
        "alone\na b",
        "1 2\n2 3\n3 4",
    ] {
        result(GRAPH, graph);
    }
}

#[test]
fn an_unreadable_line_leaves_no_answer_about_the_position_before() {
    let overlong = format!("position startpos moves {}", "d ".repeat(9 << 20));
    for line in [
        b"position startpos moves \xff",
        &b"setoption name Game value go\0"[..],
        overlong.as_bytes(),
    ] {
        let said = refusal("", [line, b"\ngo depth 1"].concat());
        assert!(said.ends_with("bestmove 0000\n"), "{said}");
    }
    assert!(!refusal("", b"\xc3(\ngo depth 1").ends_with("bestmove 0000\n"));
}

#[test]
fn a_path_keeps_its_hash_sign() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board #2");
    fs::write(&path, EDGES).unwrap();
    let script = format!(
        "setoption name Game value go:file={}\nlegal",
        path.display()
    );
    assert_eq!(result("", script), "legal a b c d pass\n");
    let script = format!(
        "setoption name Debug Log File value {} # my log",
        path.display()
    );
    assert!(refusal("", script).contains("may end in a comment"));
}

#[test]
fn past_each_limit_comes_a_refusal() {
    let lattice = format!(
        "vector 1 0\nvector 0 1\npoint a 0 0\n{}",
        "link a a 1 0\n".repeat(10_001)
    );
    let engines = format!("match{}", " --engine".repeat(257));
    for (command, text, cause) in [
        ("", "x".repeat(17 << 20), "limit of 16 MiB"),
        (RECORD, "(;".repeat(1_000_002), "limit of 1000000 deep"),
        (
            RECORD,
            format!("d {}", "(".repeat(1_000_002)),
            "limit of 1000000 deep",
        ),
        (
            RECORD,
            format!("(;AB{})", "[aa:ss]".repeat(30)),
            "over 10000 points",
        ),
        (
            GRAPH,
            (0..2048)
                .map(|point| format!("{point} {}\n", point + 1))
                .collect(),
            "2048 points",
        ),
        (GRAPH, lattice, "at most 10000"),
        (
            "",
            "setoption name Threads value 129".to_owned(),
            "1 to 128",
        ),
        ("", "go perft 121".to_owned(), "up to 120"),
    ] {
        let said = refusal(command, text);
        assert!(said.contains(cause), "{cause}: {said}");
    }
    assert!(read(&engines, "").stderr.contains("at most 256 engines"));

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    let run = run(&["render", "--record", file.path().to_str().unwrap()], "");
    assert!(run.stderr.contains("limit of 256 MiB"), "{}", run.stderr);
}

#[test]
fn a_stop_is_heard_behind_any_number_of_commands() {
    let script = format!("go depth 120\n{}stop\n", "debug\n".repeat(20_000));
    assert!(result("--game quoridor", script).contains("bestmove"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let game = "match --engine --engine --each nodes=1 --rounds 1";
    for (command, input) in [
        ("render --out /dev/full", ""),
        (&format!("{game} --out /dev/full"), ""),
        (&format!("{game} --pgnout /dev/full"), ""),
        (&format!("{game} --log /dev/full"), ""),
        (
            "book --game connect4:size=4x4 --stones 1 --shard 1/1 --out /dev/full",
            "",
        ),
        ("", "setoption name Debug Log File value /dev/full\nfen"),
    ] {
        let said = refusal(command, input);
        assert!(said.contains("No space left"), "{command}: {said}");
    }
    for (command, input) in [("gtp", "printsgf /dev/full"), ("play", "save /dev/full")] {
        assert!(
            result(command, input).contains("No space left"),
            "{command}"
        );
    }
}

/// A limit on the size of files stands in for a disk that fills up in the middle of a write.
#[cfg(unix)]
#[test]
fn a_write_that_breaks_off_leaves_whole_records() {
    let folder = tempfile::tempdir().unwrap();
    let limited = |arguments: &str| {
        let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        let shell = shell
            .args(["-c", &script, crate::support::PROGRAM])
            .current_dir(&folder);
        assert_eq!(
            shell.output().unwrap().status.code(),
            Some(1),
            "{arguments}"
        );
    };
    let text = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let game = "match --engine --engine --each option.Strategy=random";
    limited(&format!("{game} --pgnout games.pgn"));
    assert!(text("games.pgn").ends_with("\n\n"));
    limited(&format!("{game} --out games.jsonl"));
    assert!(text("games.jsonl").ends_with("}\n"));
    fs::write(folder.path().join("board.svg"), "<svg/>").unwrap();
    limited("render --out board.svg");
    assert_eq!(
        (text("board.svg"), folder.path().read_dir().unwrap().count()),
        ("<svg/>".to_owned(), 3)
    );
}
