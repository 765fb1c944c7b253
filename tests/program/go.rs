use crate::support::{best_move, check_perft, check_solved, reply, run};

/// Both sides are alive, and Black leads by 7 once the white stone at a1 is gone.
const DEAD_STONE: &str = "1x1xo1o/xxxxoo1/3xooo/3xo1o/3xooo/3xo1o/o2xoo1";
/// Neither side can fill d1 or d5: both groups in the middle live in seki.
const SEKI: &str = "1xo1xo1/xxoxxoo/1xooxo1/xxoxxoo/1xo1xo1";

fn error(game: &str, script: &str) -> String {
    let run = run(&["--game", game], script);
    assert_eq!(run.status, 1, "{game}: {script}\n{}", run.stdout);
    run.stdout + &run.stderr
}

fn with_file(text: &str) -> (tempfile::NamedTempFile, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let spec = format!("go:file={}", file.path().display());
    (file, spec)
}

#[test]
fn perft_matches_the_reference() {
    check_perft(&["go"]);
}

#[test]
fn tiny_boards_are_solved() {
    check_solved(&["go"], &[]);
    let run = run(&["solve", "--game", "go:size=2,komi=1.5"], "startpos");
    assert_eq!(run.stdout.trim(), "startpos -0.5");
}

#[test]
fn seams_link_the_points_that_the_spec_says() {
    for (board, links) in [
        ("board=grid", "a3 b2 a1"),
        ("board=cylinder", "a3 b2 d2 a1"),
        ("board=mobius", "a3 d3 b2 a1"),
        ("join=W-N", "c4 a3 b2 a1"),
        ("twist=w-w", "a3 b2 a1"),
    ] {
        let reply = reply(&format!("go:size=4,{board}"), "neighbours A2");
        assert_eq!(reply.trim(), format!("neighbours {links}"), "{board}");
    }
}

#[test]
fn the_example_boards_can_be_played() {
    for (name, points) in [("petersen", 10), ("kagome", 75), ("cubic", 64)] {
        let spec = format!(
            "go:file={}/docs/examples/{name}.txt",
            env!("CARGO_MANIFEST_DIR")
        );
        let reply = reply(&spec, "go perft 1\nd\ngo nodes 50");
        assert!(reply.contains(&format!("Nodes searched: {}\n", points + 1)));
        assert_eq!(reply.matches(":.").count(), points, "{reply}");
    }
}

#[test]
fn an_edge_list_keeps_its_names_and_ignores_further_columns() {
    let (_file, spec) = with_file(
        "# NetworkX\nRome Oslo {'weight': 2}\r\nOslo 1.5 {}\n1.5 1.5\nElba # an island\n",
    );
    let reply = reply(
        &spec,
        "position startpos moves 1.5 ROME\nlegal\nneighbours oslo\nneighbours Elba",
    );
    assert_eq!(reply, "legal Oslo pass\nneighbours Rome 1.5\nneighbours\n");
}

#[test]
fn a_star_of_2048_points_is_the_limit() {
    let star = |points: usize| {
        (1..points)
            .map(|n| format!("hub p{n}\n"))
            .collect::<String>()
    };
    let (_file, spec) = with_file(&star(2048));
    let reply = reply(&spec, "position startpos moves p1 hub\nfen\ngo nodes 2");
    assert!(reply.starts_with("fen o2047/ x 0\n"), "{reply}");
    let (_file, spec) = with_file(&star(2049));
    assert!(error(&spec, "d").contains("more than 2048 points"));
}

#[test]
fn bad_boards_are_refused_with_the_cause() {
    for (spec, cause) in [
        ("go:size=5x3,join=N-E", "5 and 3 points"),
        ("go:twist=N-X", "'N-X'"),
        ("go:edges=a-Pass", "protocol word"),
        ("go:edges=a-b+B-c", "differ only in case"),
        ("go:edges=a-", "expected links"),
        ("go:edges=a-b,board=torus", "board= does not go with"),
        ("go:board=diamond,size=11", "more than 2048"),
        ("go:size=3,handicap=5", "at most 4"),
    ] {
        assert!(error(spec, "d").contains(cause), "{spec}");
    }
    for (text, cause) in [
        ("", "no points"),
        ("a b\nc d,e\n", "line 2"),
        ("vector 1 0\npoint a 0 0\n", "needs 2 vectors"),
        (
            "vector 1 0\nvector 2 0\npoint a 0 0\n",
            "different directions",
        ),
        ("vector 1 0\nvector 0 1\npoint a 0 0\nlink a b 1 0\n", "'b'"),
        ("vector 1 0\nvector 0 1 0\n", "expected 2 numbers"),
    ] {
        let (_file, spec) = with_file(text);
        assert!(error(&spec, "d").contains(cause), "{text}");
    }
}

#[test]
fn a_ko_survives_the_fen() {
    let fen = reply(
        "go:size=4",
        "position startpos moves b3 c3 a2 d2 b1 c1 c2 b2\nfen",
    );
    assert_eq!(fen, "fen 4/1xo1/xo1o/1xo1 x 0 c2\n");
    assert!(error("go:size=4", &format!("position {} moves c2", fen.trim())).contains("(ko)"));
}

#[test]
fn only_situational_superko_lets_a_position_recur_with_the_other_side_to_move() {
    let script = "position fen 1x1/ o moves a1\nfen";
    let spec = "go:size=3x1,suicide=true,superko";
    assert_eq!(
        reply(&format!("{spec}=situational"), script),
        "fen 1x1/ x 0\n"
    );
    assert!(error(&format!("{spec}=positional"), script).contains("repeats"));
}

#[test]
fn handicap_stones_stand_on_the_star_points() {
    let fen = reply("go:size=9,handicap=5", "fen");
    assert_eq!(fen, "fen 9/9/2x3x2/9/4x4/9/2x3x2/9/9 o 0\n");
}

#[test]
fn dead_stones_are_reported_and_captured_before_the_pass() {
    let (spec, mut moves) = ("go:size=7,komi=0.5", String::from("pass"));
    let script =
        |moves: &str, rest: &str| format!("position fen {DEAD_STONE} o moves {moves}\n{rest}");
    assert_eq!(
        reply(spec, &script("", "status dead\nscore")),
        "status a1\nscore B+6.5\n"
    );
    let mut played = 0;
    while let mv = best_move(spec, &script(&moves, "go nodes 600"))
        && mv != "pass"
    {
        (moves, played) = (format!("{moves} {mv} pass"), played + 1);
    }
    assert_eq!(played, 2, "{moves}");
    assert!(reply(spec, &script(&moves, "undo\nd")).contains(" 1 . X"));
}

#[test]
fn a_seki_is_left_alone_by_winner_and_loser() {
    for side in ["x", "o"] {
        let script = format!("position fen {SEKI} {side}\n");
        assert_eq!(
            best_move("go:size=7x5", &(script.clone() + "go nodes 600")),
            "pass"
        );
        let reply = reply("go:size=7x5", &(script + "status dead\nstatus seki"));
        assert_eq!(
            reply,
            "status\nstatus c5 e5 c4 d4 e4 c3 d3 e3 c2 d2 e2 c1 e1\n"
        );
    }
}

#[test]
fn the_vital_point_is_found_on_any_thread_count() {
    for threads in [1, 3] {
        let script = format!(
            "setoption name Threads value {threads}\nposition fen 3ox2/oooox2/xxxxx2/7/7 x\ngo nodes 1500"
        );
        assert_eq!(best_move("go:size=7x5,komi=25", &script), "b5");
    }
}

#[test]
fn a_full_tree_is_pruned_and_the_search_goes_on() {
    let reply = reply("go:size=5", "setoption name Hash value 1\ngo nodes 20000");
    let last = reply.lines().rev().nth(1).unwrap();
    assert!(
        last.contains("nodes 20000") && last.contains("pv c3"),
        "{last}"
    );
}

#[test]
fn a_depth_limit_ends_under_every_strategy() {
    for strategy in [
        "auto",
        "alphabeta",
        "mcts",
        "hybrid",
        "classic",
        "greedy",
        "random",
    ] {
        let script = format!("setoption name Strategy value {strategy}\ngo depth 3");
        assert_ne!(best_move("go:size=7", &script), "pass", "{strategy}");
    }
}

#[test]
fn playouts_end_at_their_time_or_on_stop() {
    let played = |line: &str| line.split(' ').nth(1).unwrap().parse::<u64>().unwrap();
    assert_eq!(played(&reply("go", "playouts 4000000000 movetime 0\n")), 1);
    let mut engine = crate::support::Conversation::start(&["--game", "go"]);
    engine.send("playouts 4000000000\nisready");
    engine.read_until("readyok");
    engine.send("stop");
    assert!(played(&engine.read_until("playouts ")[0]) < 4_000_000_000);
}

/// The words after `prefix` in the last line that starts with it.
fn last_words<'a>(reply: &'a str, prefix: &str) -> Vec<&'a str> {
    let line = reply
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix(prefix));
    line.unwrap().split_whitespace().collect()
}

#[test]
fn a_report_has_visits_the_lead_and_on_request_the_owners() {
    let script = format!("position fen {DEAD_STONE} x\ngo nodes 200\n");
    assert!(!reply("go:size=7,komi=0.5", &script).contains("ownership"));
    let reply = reply(
        "go:size=7,komi=0.5",
        &format!("setoption name Ownership value true\n{script}"),
    );
    let number = |word: &str| word.parse::<f64>().unwrap();
    let [_, "visits", visits, "prior", _, "lead", lead] =
        last_words(&reply, "info string move ")[..]
    else {
        panic!("{reply}");
    };
    assert!(
        (20.0..=200.0).contains(&number(visits)) && (number(lead) - 6.5).abs() < 2.0,
        "{reply}"
    );
    let owners = last_words(&reply, "info string ownership ");
    assert!(
        owners.len() == 49 && number(owners[42]) > 0.5 && number(owners[48]) < -0.5,
        "{reply}"
    );
}

#[test]
fn a_search_goes_on_with_the_tree_until_a_new_game() {
    let visits = |script: &str| {
        let reply = reply(
            "go:size=7",
            &format!("{script}go searchmoves d4 nodes 100\n"),
        );
        last_words(&reply, "info string move d4 visits ")[0].to_owned()
    };
    assert_eq!(visits(""), "100");
    assert_eq!(visits("go searchmoves d4 nodes 100\n"), "200");
    assert_eq!(visits("go nodes 100\nucinewgame\n"), "100");
}

#[test]
fn the_opening_on_19x19_is_in_a_corner() {
    let name = best_move("go", "go nodes 50");
    let (file, rank) = name.split_at(1);
    assert!(
        "cdqr".contains(file) && ["3", "4", "16", "17"].contains(&rank),
        "{name}"
    );
}

#[test]
fn a_grid_given_as_an_edge_list_is_judged_as_the_grid() {
    let names = |x: usize, y: usize| format!("{}{}", ["a", "b", "c", "d", "e"][x], y + 1);
    let mut edges = Vec::new();
    for (x, y) in (0..20).map(|link| (link % 4, link / 4)) {
        edges.push(format!(
            "{}-{}+{}-{}",
            names(x, y),
            names(x + 1, y),
            names(y, x),
            names(y, x + 1)
        ));
    }
    let [grid, list] = ["size=5".to_owned(), format!("edges={}", edges.join("+"))].map(|board| {
        let reply = reply(
            &format!("go:{board}"),
            "position startpos moves b2 c4\ngo searchmoves c3 nodes 1\n",
        );
        last_words(&reply, "info string move ").join(" ")
    });
    assert_eq!(grid, list);
}

#[test]
fn every_named_board_is_won_against_plain_uct_and_played_to_the_end() {
    for board in [
        "torus,size=5",
        "klein,size=5",
        "honeycomb,size=4",
        "triangular,size=5",
        "cube,size=3",
        "diamond,size=2",
    ] {
        let command = format!(
            "match --game go:board={board},komi=0.5 --engine name=net nodes=100 \
             --engine name=uct option.Strategy=mcts nodes=30 --each option.Hash=1 --openings plies=0 --rounds 3 --json"
        );
        let run = run(&Vec::from_iter(command.split(' ')), "");
        let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(
            report["pairings"][0]["elo"]
                .as_f64()
                .is_none_or(|elo| elo > 100.0),
            "{board}: {report}"
        );
        assert_eq!(report["engines"][0]["name"], "net", "{board}: {report}");
    }
}

#[test]
fn each_rule_set_counts_the_handicap_in_its_own_way() {
    for (rules, result) in [
        ("area", "B+48.5"),
        ("chinese", "B+45.5"),
        ("aga", "B+46.5"),
        ("japanese", "B+45.5"),
    ] {
        let spec = format!("go:size=7,handicap=3,komi=0.5,rules={rules}");
        let reply = reply(&spec, "position startpos moves pass pass\nd\n");
        assert!(
            reply.ends_with(&format!("game over: {result}\n")),
            "{rules}: {reply}"
        );
    }
}

#[test]
fn by_territory_dead_stones_count_uncaptured_and_the_engine_passes() {
    let spec = "go:size=7,komi=0.5,rules=japanese";
    // Black has 17 points and a dead stone; White has 5 points and 2 prisoners.
    let position = format!("position fen {DEAD_STONE} x prisoners=0:2");
    let reply = reply(
        spec,
        &format!("{position} moves pass pass\nscore\nquery result\n"),
    );
    assert_eq!(reply, "score B+10.5\nresponse p1win\n");
    for moves in ["", "moves pass"] {
        assert_eq!(
            best_move(spec, &format!("{position} {moves}\ngo nodes 300")),
            "pass"
        );
    }
}

#[test]
fn prisoners_survive_the_fen_and_an_undo() {
    let script = "position startpos moves b1 a1 a2\nfen\nundo\nfen\n";
    assert_eq!(
        reply("go:size=3,rules=japanese", script),
        "fen 3/x2/1x1 o 0 prisoners=1:0\nfen 3/3/ox1 x 0 prisoners=0:0\n"
    );
    assert!(
        error(
            "go:size=3,rules=japanese",
            "position fen 3/3/3 x prisoners=2"
        )
        .contains("BLACK:WHITE")
    );
}

#[test]
fn the_eyes_of_a_seki_are_no_territory() {
    // Each chain has one eye, and they share c1.
    let script = "position fen xxxoo/1x1o1 x 2\nscene marked=\n";
    assert!(
        reply("go:size=5x2,komi=0,rules=japanese", script)
            .matches("\"0 territory\"")
            .count()
            == 2
    );
    assert!(reply("go:size=5x2,komi=0", script).contains("by 1 point"));
}
