//! Connect Four, and `anyply solve`.

use crate::support::{best_move, check_perft, check_solved, reply, run};

/// Twelve discs, and a search of some thousand nodes.
const MIDGAME: &str = "444443335552";

#[test]
fn perft_matches_the_reference() {
    check_perft(&["connect4"]);
}

#[test]
fn small_boards_have_their_known_values() {
    check_solved(&["connect4"], &["connect4"]);
}

#[test]
fn every_notation_is_read_and_the_chosen_one_printed() {
    let fen = "fen 7/7/7/7/3o3/2oxx2 x\n";
    for moves in [
        "d d e c",
        "D1 P@d2 e1 p@C1",
        "4453",
        "4 4 5 3",
        "1. d d 2. e c",
        "d,d, e,c",
    ] {
        assert_eq!(
            reply("connect4", &format!("position startpos moves {moves}\nfen")),
            fen
        );
    }
    assert_eq!(
        reply(
            "connect4:notation=digits0",
            "position startpos moves 3342\nfen"
        ),
        fen
    );
    for (notation, legal) in [
        ("letters", "a b c"),
        ("digits", "1 2 3"),
        ("digits0", "0 1 2"),
        ("drop", "P@a1 P@b2 P@c1"),
    ] {
        let game = format!("connect4:size=3x3,notation={notation}");
        assert_eq!(
            reply(&game, "position startpos moves b\nlegal"),
            format!("legal {legal}\n")
        );
    }
    assert_eq!(
        reply("connect4:size=12x2", "position startpos moves 12\nfen"),
        "fen 12/11x o\n"
    );
}

#[test]
fn a_refused_position_gives_the_reason() {
    for (position, reason) in [
        ("startpos moves h", "no such column"),
        (
            "startpos moves 1111111",
            "move 7: cannot play '1': the column is full",
        ),
        ("startpos moves d2", "lands on rank 1"),
        ("startpos moves 12121212", "the game is over"),
        ("fen 7/7/7/7/x6/7 o", "floats"),
        ("fen 7/7/7/7/7/xx5 o", "2 discs against 0"),
        ("fen 7/7/7/7/7/x6 x", "o is to move"),
        ("fen 7/7/7/7/7/x7 o", "8 cells"),
        ("fen 7/7/7/7/ooo4/xxxx2o x", "ended before"),
    ] {
        let run = run(&[], format!("position {position}"));
        assert!(
            run.status == 1 && run.stdout.contains(reason),
            "{position}: {}",
            run.stdout
        );
    }
}

#[test]
fn searching_strategies_win_at_once_and_block() {
    for strategy in ["auto", "alphabeta", "mcts", "hybrid", "classic"] {
        for (moves, expected) in [("a b a b a b", "a"), ("g b g b g", "g")] {
            let script = format!(
                "setoption name Strategy value {strategy}\nposition startpos moves {moves}\ngo depth 3"
            );
            assert_eq!(best_move("connect4", &script), expected, "{strategy}");
        }
    }
}

#[test]
fn auto_proves_what_its_budget_allows_and_agrees_with_solve() {
    let solved = |go: &str| {
        let reply = reply(
            "connect4",
            &format!("position startpos moves {MIDGAME}\ngo {go}"),
        );
        reply
            .lines()
            .rfind(|line| line.starts_with("info string solved"))
            .map(|line| line.rsplit(' ').next().unwrap().to_owned())
    };
    assert!(solved("solve").is_some());
    assert_eq!(solved("nodes 5000000"), solved("solve"));
    assert_eq!(solved("nodes 50"), None);
}

#[test]
fn solve_reports_a_bad_line_by_number_and_goes_on() {
    let run = run(
        &["solve"],
        "# title\r\n112233\r\n\r\n19\r\n7/7/7/7/ooo4/xxx4 x\r\n1122334\r\n11223 5\r\n",
    );
    assert_eq!(run.status, 1);
    assert!(
        run.stderr
            .starts_with("error: line 4: move 2: cannot play '9'"),
        "{}",
        run.stderr
    );
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert_eq!(
        lines[..3],
        ["112233 18", "7/7/7/7/ooo4/xxx4 x 18", "1122334 -18"]
    );
    assert!(
        lines[3].starts_with("11223 ") && lines[3].split(' ').count() == 2,
        "5 is a score, not a move"
    );
}

#[test]
fn check_compares_scores_or_with_weak_their_signs() {
    assert_eq!(
        run(&["solve", "--check"], "112233 18\na a b b c c 18").status,
        0
    );
    let wrong = run(&["solve", "--check"], "112233 17\n112233");
    assert_eq!(wrong.status, 1);
    assert!(
        wrong
            .stderr
            .contains("line 1: the score is 18, but 17 was expected")
            && wrong.stderr.contains("line 2: --check needs")
    );
    let weak = run(&["solve", "--check", "--weak"], "112233 17");
    assert_eq!((weak.status, weak.stdout.as_str()), (0, "112233 1\n"));
}

#[test]
fn all_moves_are_scored_alike_on_any_number_of_threads_and_any_table() {
    let scores = |extra: &[&str]| {
        let output = run(
            &[&["solve", "--all-moves", "--json"], extra].concat(),
            MIDGAME,
        )
        .stdout;
        let report: serde_json::Value = serde_json::from_str(&output).unwrap();
        assert_eq!(report["score"], report["moves"][0]["score"]);
        let mut moves: Vec<String> = report["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(ToString::to_string)
            .collect();
        moves.sort();
        moves
    };
    assert_eq!(scores(&[]).len(), 7);
    assert_eq!(scores(&["--threads", "3", "--hash", "1"]), scores(&[]));
}

#[test]
fn classic_s_table_changes_no_value() {
    // To six plies it has none, so seven must be the minimax of those searches.
    let values = |moves: &str, depth: u32| {
        let script = format!(
            "setoption name Strategy value classic\nsetoption name MultiPV value 7\n\
             position startpos moves {moves}\ngo depth {depth}"
        );
        let reply = reply("connect4", &script);
        let deepest = reply
            .lines()
            .filter(|line| line.starts_with(&format!("info depth {depth} ")));
        let value = |line: &str| {
            let words = Vec::from_iter(line.split(' '));
            (
                words[words.len() - 1].to_owned(),
                words[9].parse::<i32>().unwrap(),
            )
        };
        Vec::from_iter(deepest.map(value))
    };
    let deep = values("d", 7);
    assert_eq!(deep.len(), 7);
    for (name, value) in deep {
        assert_eq!(value, -values(&format!("d {name}"), 6)[0].1, "{name}");
    }
}
