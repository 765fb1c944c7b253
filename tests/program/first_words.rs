//! What people type before they have read the manual.

use crate::support::{PROGRAM, run};

#[test]
fn a_game_a_level_and_a_position_need_no_flags() {
    let fen = "- / - / a4 i3 / 0 0 / 1";
    let picture = "-----ox--xo----- x";
    for (words, expected) in [
        (&["play", "othello"][..], "othello: Black is human"),
        (
            &["play", "Reversi:size=6", "--position", "e4"],
            "White plays",
        ),
        (&["play", "--skill", "3"], "Yellow is auto:3."),
        (&["play", "quoridor", "--position", fen], "White to move"),
        (&["solve", "4453"], "4453 -2"),
        (&["solve", "connect4", "d", "d", "e", "c"], "d d e c -2"),
        (&["solve", "--game", "quoridor", fen], "/ 1 -1"),
        (&["solve", "othello:size=4", picture], "- x -"),
        (&["render", "--game", "quoridor", fen], "<svg"),
        (&["analyse", "--help"], "mistakes"),
    ] {
        let run = run(words, "");
        assert!(
            run.status == 0 && run.stdout.contains(expected),
            "{words:?}: {}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn what_cannot_be_meant_says_what_to_type() {
    for (words, status, advice) in [
        (&["othello"][..], 2, "anyply play othello"),
        (
            &["solve", "nothing.txt"],
            1,
            "no such file, and it is no position",
        ),
        (&["play", "go", "--game", "othello"], 1, "name one game"),
        (
            &["play", "x.sgf", "--position", "d"],
            2,
            "cannot be used with",
        ),
        (&["play", "--clock", "soon"], 2, "such as 5+3"),
        (&["play", "--byoyomi", "0x5"], 2, "such as 3x30"),
    ] {
        let run = run(words, "");
        assert!(
            run.status == status && run.stderr.contains(advice),
            "{words:?}: {}",
            run.stderr
        );
    }
}

#[test]
fn a_file_of_the_same_name_wins() {
    let folder = tempfile::tempdir().unwrap();
    for (command, name, expected) in [("play", "othello", "connect4: "), ("solve", "4453", "44 1")]
    {
        std::fs::write(folder.path().join(name), "44").unwrap();
        let mut program = assert_cmd::Command::new(PROGRAM);
        let output = program.current_dir(&folder).args([command, name]).output();
        let stdout = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(stdout.starts_with(expected), "{stdout}");
    }
}
