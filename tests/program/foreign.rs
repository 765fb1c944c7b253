//! The spellings and habits of other programs, in records and in protocols.

use std::fs;

use crate::records::{CASES, output, run_in, scratch};
use crate::support::{best_move, reply, run};

/// The score of a record, and the notes on it.
fn scored(folder: &str, record: &str) -> (String, String) {
    let run = run_in(folder, "gtp", &format!("loadsgf @{record}\nfinal_score\n"));
    let score = run.stdout.trim_end().rsplit("= ").next().unwrap();
    (score.to_owned(), run.stderr)
}

/// The moves of a game of a file, and all that `play` prints.
fn history(folder: &str, record: &str, number: usize) -> (String, String) {
    let played = output(
        folder,
        &format!("play @{record} --number {number} --second human"),
        "history",
    );
    (played.lines().last().unwrap().to_owned(), played)
}

#[test]
fn rules_and_komi_are_counted_as_their_writers_meant() {
    for (record, score, note) in [
        ("katago-rules.sgf", "W+0.5", ""),
        ("komi-stones.sgf", "W+0.5", "3.75 is taken to mean 7.5"),
        ("komi-sgfc.sgf", "0", "700 is taken to mean 7 "),
        ("fox-zero-komi.sgf", "W+1.5", "0 is taken to mean 6.5"),
        ("komi-ko-tag.sgf", "B+4.5", ""),
        (
            "komi-missing.sgf",
            "B+4.5",
            "no komi, so it is taken to be 0.5",
        ),
    ] {
        let (found, notes) = scored(CASES, record);
        assert_eq!(found, score, "{record}");
        assert!(
            notes.contains(note) && notes.is_empty() == note.is_empty(),
            "{record}: {notes}"
        );
    }
}

#[test]
fn katagos_short_spelling_sets_the_rules() {
    let rules = |text: &str| output("", "gtp", &format!("kata-set-rules {text}\nkata-get-rules"));
    assert_eq!(
        rules("koSIMPLEscoreTERRITORYtaxSEKIsui0"),
        rules("japanese")
    );
    assert_eq!(
        rules("koSITUATIONALscoreAREAtaxNONEsui0whbN-1fpok1"),
        rules("aga")
    );
    assert_eq!(
        rules("koPOSITIONALscoreAREAtaxNONEsui1"),
        rules("tromp-taylor")
    );
    assert!(
        rules("koSIMPLEscoreAREAtaxALLsui0").starts_with("? expected AREA scoring with no tax")
    );
}

#[test]
fn records_of_other_programs_have_their_moves() {
    for (record, number, moves, remark) in [
        ("sgf-named-points.sgf", 1, "e5 c3 g7", ""),
        ("othello-sgf.sgf", 1, "c4 e3 f6", ""),
        ("othello-setup.pgn", 1, "d6", ""),
        (
            "othello-lines.txt",
            2,
            "f5 d6 c5 f4 e7 f6 g5 e6 e3",
            "game 2 of 3",
        ),
        ("quoridor-mirrored.txt", 1, "e2 e8 e3 e7", "mirrored"),
    ] {
        let (found, played) = history(CASES, record, number);
        assert!(
            found == moves && played.contains(remark),
            "{record}: {played}"
        );
    }
    let after_f5 = reply("othello", "position startpos moves f5\nfen");
    assert_eq!(
        reply(
            "othello",
            "position fen 8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1\nfen"
        ),
        after_f5
    );
    let refusal = run(&["--game", "quoridor"], "position startpos moves e8").stdout;
    assert!(refusal.contains("mirrored"), "{refusal}");
}

#[test]
fn lines_and_tables_of_games_are_collections() {
    let (_folder, folder) = scratch();
    let after_f5 = format!("{}OX------XXX{} O", "-".repeat(27), "-".repeat(26));
    for (text, number, moves) in [
        (format!("{after_f5};d6c3\n"), 1, "d6 c3"),
        (format!("F5F6E6F4\n{after_f5};D6C3\n"), 2, "d6 c3"),
        (
            "game_id,winner,game_moves\n1234,1,f5d6c3\n4321,-1,d3c3b3\n".to_owned(),
            2,
            "d3 c3 b3",
        ),
        (
            "Black;Moves\r\n\"A;b\";f5 d6 c3\r\n".to_owned(),
            1,
            "f5 d6 c3",
        ),
        (
            "sep=,\nClub night,\nid,moves\n1,f5d6c3\n".to_owned(),
            1,
            "f5 d6 c3",
        ),
        ("moves\nf5d6c3\nd3c3b3\n".to_owned(), 2, "d3 c3 b3"),
        ("17\tf5d6c3\n18\td3c3b3\n".to_owned(), 1, "f5 d6 c3"),
        ("e2 e8 e3\ne2 e8 e3h\n".to_owned(), 2, "e2 e8 e3h"),
        // One game over several lines stays one.
        ("f5d6c3\nd3c4f4\n".to_owned(), 1, "f5 d6 c3 d3 c4 f4"),
        ("4453\n2211\n".to_owned(), 1, "d d e c b b a a"),
    ] {
        fs::write(format!("{folder}games"), &text).unwrap();
        assert_eq!(history(&folder, "games", number).0, moves, "{text}");
    }
    fs::write(format!("{folder}games"), "f5d6c3\nf5f5\nd3c3b3\n").unwrap();
    let fault = run_in(&folder, "play @games --number 2", "").stderr;
    assert!(
        fault.contains("game 2 of 3") && fault.contains("move 2"),
        "{fault}"
    );
}

#[test]
fn an_othello_sgf_keeps_its_names_comments_and_variations() {
    let (_folder, folder) = scratch();
    let record =
        "(;GM[2]SZ[8]PB[Ann]PW[Ben]RE[B+4]XY[kept];B[fe]C[usual](;W[df])(;W[ff]N[diagonal]))";
    fs::write(format!("{folder}in.sgf"), record).unwrap();
    output(&folder, "play @in.sgf --second human", "save @out.pgn");
    let saved = fs::read_to_string(folder + "out.pgn").unwrap();
    for part in [
        "[Black \"Ann\"]",
        "[SGF_XY \"kept\"]",
        "1. f5 {usual} d6 ( 1... f6 {N: diagonal} ) 0-1",
    ] {
        assert!(saved.contains(part), "{saved}");
    }
}

#[test]
fn each_game_keeps_its_text_whatever_its_bytes() {
    let saved = |record: &str| run_in(CASES, "gtp", &format!("loadsgf @{record}\nprintsgf"));
    let damaged = saved("one-bad-byte.sgf");
    assert!(
        damaged.stdout.contains("PB[王小明]PW[李华]") && damaged.stdout.contains("C[这手\u{fffd}]")
    );
    assert!(damaged.stderr.contains("bad byte"), "{}", damaged.stderr);
    let mixed = saved("two-encodings.sgf");
    assert!(
        mixed.stdout.contains("PB[王小明]") && mixed.stdout.contains("PB[홍길동]"),
        "{}",
        mixed.stdout
    );
    assert_eq!(mixed.stdout.matches("CA[UTF-8]").count(), 2);
}

#[test]
fn a_short_header_is_not_taken_for_a_link() {
    let (_folder, folder) = scratch();
    let links = fs::read_to_string(format!("{CASES}short-header.csv")).unwrap();
    for text in [
        links.clone(),
        links.replace("u,v", "v1 v2").replace(',', " "),
        "x;y\nA;B\nB;C\n".to_owned(),
    ] {
        fs::write(format!("{folder}graph"), &text).unwrap();
        let refusal = run_in(&folder, "--game go:file=@graph", "legal").stderr;
        assert!(refusal.contains("may be a title"), "{text}: {refusal}");
    }
}

#[test]
fn a_move_with_analysis_reports_at_each_interval() {
    let script = fs::read_to_string(format!("{CASES}genmove-analyze.gtp")).unwrap();
    let reply = output("", "gtp --movetime 1500", &script);
    let reports = Vec::from_iter(reply.lines().filter(|line| line.starts_with("info")));
    assert!(reports.len() > 2, "{reply}");
    assert!(
        reports
            .iter()
            .all(|line| line.matches("info move").count() >= 5),
        "{reply}"
    );
    assert!(
        reply.ends_with("\n\n")
            && reply
                .trim_end()
                .lines()
                .last()
                .unwrap()
                .starts_with("play ")
    );

    // The reports do not change the move.
    let played = |command: &str| {
        let reply = output("", "gtp --game go:size=9 --nodes 300 --seed 1", command);
        reply.trim_end().rsplit(' ').next().unwrap().to_owned()
    };
    assert_eq!(
        played("kata-genmove_analyze b 1000 minmoves 9"),
        played("genmove b")
    );
}

#[test]
fn a_lag_as_long_as_the_clock_leaves_no_time_to_search() {
    let script = fs::read_to_string(format!("{CASES}lag.gtp")).unwrap();
    let script = script.replace("genmove b", "kata-genmove_analyze b minmoves 1");
    let reply = output("", "gtp --lag 3000", &script);
    assert!(
        reply.contains(" visits 0 ") && reply.contains("\nplay "),
        "{reply}"
    );
}

#[test]
fn unknown_words_are_skipped_and_named() {
    let answers = reply(
        "connect4",
        "joho isready\nregister later\nisready now\ngo movetime 50 foo",
    );
    let lines = Vec::from_iter(
        answers
            .lines()
            .filter(|line| !line.contains(" score ") && !line.contains("solved")),
    );
    assert_eq!(
        lines[..5],
        [
            "info string skipped the unknown 'joho'",
            "readyok",
            "info string skipped the unknown 'now'",
            "readyok",
            "info string skipped the unknown 'foo'"
        ]
    );
    assert!(lines[5].starts_with("bestmove "), "{answers}");
    assert_eq!(
        best_move(
            "connect4",
            "joho position startpos moves a b a b a b\ngo depth 1"
        ),
        "a"
    );
    assert_eq!(
        reply("go:edges=go-stop", "neighbours go"),
        "neighbours stop\n"
    );
    let typo = run(&[], "go movetme 50");
    assert!(typo.status == 1 && typo.stdout.contains("cannot take 'movetme'"));
}

#[test]
fn after_ugi_the_book_is_off_until_it_is_asked_for() {
    let nodes = |script: &str| {
        let reply = reply("othello", &format!("{script}\ngo nodes 300"));
        let last = reply
            .lines()
            .rfind(|line| line.contains(" nodes "))
            .unwrap();
        last.split(" nodes ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert!(reply("othello", "ugi").contains("OwnBook type check default false"));
    assert!(reply("othello", "uci").contains("OwnBook type check default true"));
    assert!(nodes("ugi") > 0);
    for script in [
        "uci",
        "ugi\nsetoption name OwnBook value true",
        "setoption name OwnBook value true\nugi",
    ] {
        assert_eq!(nodes(script), 0, "{script}");
    }
}
