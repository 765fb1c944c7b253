//! The shell scripts that show the engine in a pipeline.

use crate::support::{PROGRAM, Run, reply, run_program};

fn script(name: &str, arguments: &[&str], input: &str) -> Run {
    let (program, script) = (format!("ANYPLY={PROGRAM}"), format!("scripts/{name}"));
    run_program(
        "env",
        &[&[&*program, "bash", &script], arguments].concat(),
        input,
    )
}

#[test]
fn each_line_gets_its_best_move() {
    let lines = "\u{feff}# wins at once\r\na b a b a b\r\n\n7/7/7/6x/o5x/oo4x x # wins\nstartpos moves 1212121";
    let run = script("best-moves", &["connect4", "depth 4"], lines);
    assert_eq!(
        (run.status, &*run.stdout),
        (0, "a\ng\n0000\n"),
        "{}",
        run.stderr
    );

    let run = script("best-moves", &["connect4", "depth 4"], "h\n121212\n");
    assert_eq!((run.status, &*run.stdout), (1, "0000\na\n"));
    assert!(
        run.stderr
            .starts_with("position 1: move 1: cannot play 'h'"),
        "{}",
        run.stderr
    );
}

#[test]
fn two_processes_play_a_whole_game() {
    for game in ["connect4", "othello:size=6", "quoridor:size=5", "maze"] {
        let run = script("play-game", &[game, "nodes 2000", "nodes 50"], "");
        assert_eq!(run.status, 0, "{game}: {}", run.stderr);
        let moves = Vec::from_iter(
            run.stdout
                .lines()
                .take_while(|line| !line.contains(' ') && !line.starts_with('X')),
        );
        let result = reply(
            game,
            &format!("position startpos moves {}\nquery result", moves.join(" ")),
        );
        assert_ne!(result, "response none\n");
        assert!(
            run.stdout.ends_with(&result["response".len() + 1..]),
            "{}",
            run.stdout
        );
    }
    let run = script("play-game", &["connect4", "depth x"], "");
    assert_eq!(run.status, 1);
    assert!(
        run.stderr.contains("needs a whole number"),
        "{}",
        run.stderr
    );
}
