//! How a game of Go ends: dead stones, one count in every front end, and the engine's passes.

use serde_json::Value;

use crate::records::{CASES, output, run_in, scratch};
use crate::support::{best_move, reply};

/// Black's three stones and the white group around them live in seki.
const SEKI: &str = "1xxx1ox2/oooooox2/xxxxxxx2/9/5xxxx/xxxxxxooo/ooooooo2/9/9";
const JAPANESE: &str = "go:size=9,komi=6.5,rules=japanese";
/// With the white stone at a9 off Black leads by 19.5, and with it White leads by 26.5.
const DEAD_STONE: &str = "o4xo2/5xo2/5xo2/5xo2/5xo2/5xo2/5xo2/5xo2/5xo2";

fn last_gtp_reply(script: &str) -> String {
    let replies = output(CASES, "gtp", script);
    replies.trim_end().rsplit("\n\n").next().unwrap()[1..]
        .trim()
        .to_owned()
}

#[test]
fn a_seki_with_stones_inside_is_alive_and_proves_nothing() {
    assert_eq!(
        last_gtp_reply("loadsgf @seki.sgf\nfinal_status_list dead"),
        ""
    );
    assert_eq!(last_gtp_reply("loadsgf @seki.sgf\nfinal_score"), "W+6.5");
    let ended = format!("position fen {SEKI} x moves pass pass\nquery result");
    assert_eq!(reply(JAPANESE, &ended), "response p2win\n");

    let solved = reply(
        JAPANESE,
        &format!("position fen {SEKI} x 1\ngo solve searchmoves pass depth 2"),
    );
    assert!(
        solved.contains("no proof was reached") && !solved.contains("solved"),
        "{solved}"
    );
    let listed = run_in(
        "",
        &format!("solve --game {JAPANESE}"),
        &format!("{SEKI} x 2"),
    );
    assert!(
        listed.status == 1 && listed.stderr.contains("no proof"),
        "{}",
        listed.stdout
    );
}

#[test]
fn a_japanese_result_that_is_shown_by_search_is_proven() {
    let solved = output(
        "",
        "solve --game go:size=3x1,komi=0,rules=japanese",
        "1x1/ o 1",
    );
    assert_eq!(solved.trim(), "1x1/ o 1 -2");
}

#[test]
fn winner_and_loser_pass_in_a_seki_that_the_network_misjudges() {
    for side in ["x", "o"] {
        let script = format!("position fen {SEKI} {side} 1\ngo nodes 100");
        assert_eq!(best_move(JAPANESE, &script), "pass", "{side}");
    }
}

#[test]
fn the_engine_does_not_pass_an_open_game_away() {
    for (spec, moves) in [
        ("go:handicap=4,komi=0.5", "c6 pass"),
        ("go:handicap=9,komi=0.5,rules=japanese", "c6 pass"),
        ("go:size=9,handicap=5,komi=0.5,rules=chinese", "e3 pass"),
        ("go:size=9,komi=0.5", "e5 c3 g3 pass c7 g7 pass"),
        ("go:board=torus,size=9,handicap=6", "a1 pass"),
    ] {
        for option in [
            "Skill Level value 20",
            "Skill Level value 3",
            "Strategy value mcts",
        ] {
            let script =
                format!("setoption name {option}\nposition startpos moves {moves}\ngo nodes 60");
            assert_ne!(best_move(spec, &script), "pass", "{spec}, {option}");
        }
    }
}

#[test]
fn every_front_end_counts_with_the_dead_stones_off() {
    let (_folder, folder) = scratch();
    let play = format!("play {CASES}dead-stone.sgf --second auto --nodes 300");
    let played = output(&folder, &play, "pass\nsave @game.pgn");
    assert!(
        played.contains("game over: B+19.5\nDead, and taken off: a9.")
            && played.contains("Black wins."),
        "{played}"
    );
    assert_eq!(
        last_gtp_reply("loadsgf @dead-stone.sgf\nfinal_score"),
        "B+19.5"
    );
    let review: Value =
        serde_json::from_str(&output(&folder, "analyze @game.pgn --nodes 20 --json", "")).unwrap();
    assert_eq!(review["result"], "1-0");

    // A program that plays by the protocol's area rules still gets those.
    let script = format!("position fen {DEAD_STONE} x moves pass pass\nquery result\nscore");
    assert_eq!(
        reply("go:size=9", &script),
        "response p2win\nscore B+19.5\n"
    );
}

#[test]
fn players_correct_the_dead_stones() {
    let (_folder, folder) = scratch();
    let play = format!("play {CASES}dead-stone.sgf --second human");
    let script = "dead a9\npass\npass\nalive b2\nalive A9\nsave @kept.sgf\ndead a9 g5\nundo\npass";
    let played = output(&folder, &play, script);
    let counts = played
        .lines()
        .filter_map(|line| line.strip_prefix("game over: "));
    assert_eq!(
        Vec::from_iter(counts),
        ["B+19.5", "W+26.5", "B+73.5", "B+73.5"],
        "{played}"
    );
    assert!(played.contains("once both sides have passed") && played.contains("no stone at 'b2'"));
    assert!(
        std::fs::read_to_string(folder + "kept.sgf")
            .unwrap()
            .contains("RE[W+26.5]")
    );
}

#[test]
fn a_pass_that_leaves_dead_stones_is_no_mistake() {
    let review = output(CASES, "analyze @final-pass.sgf --nodes 400", "");
    assert_eq!(
        review
            .matches("0 inaccuracies, 0 mistakes, 0 blunders")
            .count(),
        2,
        "{review}"
    );
}

#[test]
fn an_opening_run_of_black_moves_is_a_handicap() {
    let script = std::fs::read_to_string(format!("{CASES}handicap-plays.gtp")).unwrap();
    assert_eq!(last_gtp_reply(&script), "W+1.5");
    let with_pass = script.replace("play b c4", "play w pass\nplay b c4");
    assert_eq!(last_gtp_reply(&with_pass), "W+1.5");
    let (_folder, folder) = scratch();
    let saved = format!(
        "{with_pass}\nprintsgf {folder}a.sgf\nclear_board\nloadsgf {folder}a.sgf\nfinal_score"
    );
    assert_eq!(last_gtp_reply(&saved), "W+1.5");
    let undone = script.replace(
        "play b c4\nplay w d3",
        "play b c4\nundo\nplay w d3\nplay b c4",
    );
    assert_eq!(last_gtp_reply(&undone), "B+0.5");
}
