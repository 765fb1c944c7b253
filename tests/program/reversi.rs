use crate::support::{Conversation, best_move, check_perft, check_solved, reply, run};

/// The shortest game of Othello, which Black wins with 13 discs to none.
const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";
/// After these moves Black has no disc to place.
const BEFORE_PASS: &str = "d3c3b3b2f5a3a1c1";

fn fen_after(game: &str, moves: &str) -> String {
    reply(game, &format!("position startpos moves {moves}\nfen"))
}

fn play(game: &str, strategy: &str, fen: &str) -> String {
    reply(
        game,
        &format!(
            "setoption name Strategy value {strategy}\nsetoption name MultiPV value 9\nposition fen {fen}\ngo depth 2"
        ),
    )
}

#[test]
fn perft_matches_the_reference() {
    check_perft(&["hexreversi", "othello"]);
}

#[test]
fn small_boards_have_their_known_values() {
    check_solved(&["hexreversi", "othello"], &["othello:size=6"]);
}

#[test]
fn transcripts_are_read_as_they_are() {
    let expected = fen_after("othello", "f5 d6 c3");
    assert_eq!(expected, "fen 8/8/2x5/3xx3/3oxx2/3o4/8/8 o\n");
    for transcript in ["f5d6c3", "F5D6C3", "F5d6 C3", "1.f5d6 2. c3"] {
        assert_eq!(fen_after("othello", transcript), expected);
    }
    let tenth_rank = "position fen 10/10/10/10/10/10/10/xx8/oo8/10 x moves A10b7\nfen";
    let after = reply("othello:size=10", tenth_rank);
    assert!(after.ends_with("/1o8/xo8/xo8/x9 x\n"), "{after}");
    assert_eq!(
        fen_after("hexreversi", "f4passC3"),
        fen_after("hexreversi", "f4 pass c3")
    );
}

#[test]
fn a_forced_pass_may_be_written_or_left_out() {
    let script = format!("position startpos moves {BEFORE_PASS}\nlegal");
    assert_eq!(reply("othello", &script), "legal pass\n");
    let expected = fen_after("othello", &format!("{BEFORE_PASS} pass e3"));
    for rest in ["e3", "passe3", "PAE3", "--e3"] {
        assert_eq!(
            fen_after("othello", &format!("{BEFORE_PASS}{rest}")),
            expected
        );
    }
}

#[test]
fn two_free_passes_end_the_game() {
    let script = "position startpos moves f4 pass\nquery gameover\nposition startpos moves f4 pass pass\nquery result";
    assert_eq!(
        reply("hexreversi", script),
        "response false\nresponse p1win\n"
    );
}

#[test]
fn only_othello_gives_the_empty_cells_to_the_winner() {
    assert_eq!(
        run(&["solve", "--game", "othello"], WIPE_OUT).stdout,
        format!("{WIPE_OUT} -64\n")
    );
    let solved = run(&["solve", "--game", "hexreversi:side=3"], "3/4/1xo2/4/3 x");
    assert_eq!(solved.stdout, "3/4/1xo2/4/3 x 3\n");
}

#[test]
fn obf_lines_are_solved_and_checked() {
    let start = "-----OX--XO----- X";
    let lines = format!("{start}; B1:-10; A2:-10;\n{start}; A2:+4;\n{start}; A2=4\n");
    let run = run(&["solve", "--game", "othello:size=4", "--check"], lines);
    assert_eq!(run.stdout, format!("{start} -10\n").repeat(2));
    assert!(
        run.stderr
            .contains("line 2: the score is -10, but 4 was expected"),
        "{}",
        run.stderr
    );
    assert!(
        run.stderr.contains("1 of 3 positions are right"),
        "{}",
        run.stderr
    );
    let script = format!("position fen {start}; B1:-10;\nfen");
    assert_eq!(reply("othello:size=4", &script), "fen 4/1ox1/1xo1/4 x\n");
}

#[test]
fn bad_input_names_its_cause() {
    for (command, cause) in [
        ("position startpos moves f5d6zz", "'zz'"),
        ("position startpos moves f5f5", "the cell is taken"),
        ("position startpos moves a1", "it would flip no disc"),
        ("position startpos moves a10", "no such cell"),
        ("position startpos moves pass", "must do so"),
        ("position fen 8/8 x", "expected 8 rows"),
        ("position fen 8/8/8/9/8/8/8/8 x", "9 cells, not 8"),
        ("position fen 8/8/8/8/8/8/8/8", "the side to move"),
        ("position fen 8/8/8/8/8/8/8/8 x 1", "expected nothing"),
        ("position fen 8/8/8/8/8/8/8/8 x; A1", "expected scores"),
        ("setoption name Game value othello:size=5", "4, 6, 8 or 10"),
    ] {
        let run = run(&["--game", "othello"], command);
        assert!(
            run.status == 1 && run.stdout.contains(cause),
            "{command}: {}",
            run.stdout
        );
    }
}

#[test]
fn a_random_start_follows_its_seed_and_lets_red_place_a_disc() {
    let start = |seed: u32| {
        reply(
            &format!("hexreversi:start=random,seed={seed}"),
            "legal\nfen",
        )
    };
    let starts: Vec<String> = (0..12).map(start).collect();
    assert!(starts.iter().all(|start| !start.starts_with("legal pass")));
    assert!(starts.iter().all(|start| {
        start
            .replace('o', "x")
            .contains("5/6/3x3/3xx3/3xxx3/2xxxx2/7")
    }));
    assert_ne!(starts[0], starts[1]);
    assert_eq!(starts[0], start(0));
}

#[test]
fn the_hexagon_is_drawn_as_one() {
    let drawing = "           a   b   c
     1   .   *   .   d
   2   *   x   o   *   e
 3   .   o   .   x   .
   4   *   x   o   *
     5   .   *   .
Red (x) 3, Blue (o) 3
Red (x) to move
";
    assert_eq!(reply("hexreversi:side=3,start=ring", "d"), drawing);
}

#[test]
fn every_search_sees_that_a_pass_wins() {
    // Red's only placement lets Blue flip the whole row.
    let position = "position fen 5/6/7/8/oxxxo4/8/7/6/5 x 1";
    for limit in ["depth 1", "nodes 5000", "solve"] {
        assert_eq!(
            best_move("hexreversi", &format!("{position}\ngo {limit}")),
            "pass"
        );
    }
    let solved = run(&["solve", "--game", "hexreversi", "--all-moves"], position);
    assert!(
        solved.stdout.ends_with(" 1 pass:1 f5:-7\n"),
        "{}",
        solved.stdout
    );
    assert!(reply("hexreversi", &format!("{position}\neval")).contains("winning pass"));
}

#[test]
fn auto_proves_an_endgame_that_fits_its_budget() {
    let reply = reply("othello:size=4", "go nodes 200000");
    assert!(
        reply.contains("info string solved") && reply.contains(" -10\n"),
        "{reply}"
    );
}

#[test]
fn a_hopeless_proof_can_be_stopped() {
    let mut engine = Conversation::start(&["--game", "hexreversi:side=7"]);
    engine.send("setoption name Threads value 2\ngo solve\nisready");
    engine.read_until("readyok");
    engine.send("stop");
    let lines = engine.read_until("bestmove");
    assert!(
        !lines.concat().contains("solved") && !lines.concat().contains("0000"),
        "{lines:?}"
    );
}

#[test]
fn classic_tallies_positions_and_cells() {
    // After a4 Black has gained and White is shut out, in three positions; and a4 is on the edge.
    // After e4 Black gains once and then loses everything.
    let reply = play("othello", "classic", "8/8/8/1oxo4/8/8/8/8 x");
    let lines: Vec<&str> = reply.lines().collect();
    assert!(
        lines[0].contains("cp 69 ") && lines[0].ends_with("pv a4"),
        "{reply}"
    );
    assert!(
        lines[1].contains("cp 0 ") && lines[1].ends_with("pv e4"),
        "{reply}"
    );

    let deeper =
        "setoption name Strategy value classic\nposition fen 8/8/8/1oxo4/8/8/8/8 x\ngo depth 1";
    assert!(crate::support::reply("othello", deeper).contains("cp 66 "));
    assert!(play("othello", "classic", "1ox5/8/8/8/8/8/8/8 x").contains("cp 3 "));
    assert!(play("othello", "classic", "2ox4/8/8/8/8/8/8/8 x").contains("cp -57 "));
    assert!(play("othello", "classic", "1oxo4/8/8/8/8/8/8/8 x").ends_with("bestmove a1\n"));
}

#[test]
fn classic_passes_when_it_is_ahead_and_has_only_bad_moves() {
    let (ahead, level) = ("5/6/2o4/3x4/4x4/8/7/6/5 x", "5/6/2o4/3x4/9/8/7/6/5 x");
    assert!(play("hexreversi", "classic", ahead).ends_with("bestmove pass\n"));
    assert!(play("hexreversi", "classic", level).ends_with("bestmove b2\n"));
    assert!(play("hexreversi:pass=forced", "classic", ahead).contains("cp -117 "));
}

#[test]
fn greedy_takes_the_most_discs() {
    let reply = play("othello", "greedy", "1oxooo2/8/8/8/8/8/8/8 x");
    assert!(reply.ends_with("bestmove g1\n"), "{reply}");
}

#[test]
fn an_estimate_near_the_end_is_close_to_the_solved_score() {
    let mut moves = String::new();
    for _ in 0..40 {
        let script = format!("position startpos moves {moves}\ngo depth 4");
        moves += &format!(" {}", best_move("othello", &script));
    }
    let solved = run(&["solve", "--game", "othello"], &moves).stdout;
    let exact: i32 = solved.split_whitespace().last().unwrap().parse().unwrap();
    let searched = reply(
        "othello",
        &format!("position startpos moves {moves}\ngo depth 26"),
    );
    let last = searched.rsplit_once(" score cp ").unwrap().1;
    let estimate: i32 = last.split(' ').next().unwrap().parse().unwrap();
    assert!(
        exact != 0 && (estimate - 100 * exact).abs() <= 400,
        "{exact}: {searched}"
    );
}
