//! `anyply play`.

use crate::support::run;

/// What a game between two people prints, on piped `input`.
fn played(game: &str, input: &str) -> String {
    let arguments = [
        "play", "--game", game, "--second", "human", "--nodes", "2000",
    ];
    let run = run(&arguments, input);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{}", run.stdout);
    run.stdout
}

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap()
}

#[test]
fn engines_finish_every_game_and_a_pipe_gets_no_colour() {
    for game in [
        "connect4",
        "quoridor:size=5",
        "hexreversi:side=3",
        "othello:size=4",
        "go:size=4",
        "maze",
        "mazerace",
    ] {
        let players = ["--first", "auto:8", "--second", "greedy", "--seed", "1"];
        let run = run(
            &[&["play", "--game", game, "--nodes", "100"], &players[..]].concat(),
            "",
        );
        let endings = [" wins.", "It is a draw.", "The goal is reached."];
        let last = last_line(&run.stdout);
        assert!(
            endings.iter().any(|end| last.ends_with(end)),
            "{game}: {last}"
        );
        assert!(run.status == 0 && !run.stdout.contains('\x1b'), "{game}");
    }
}

#[test]
fn whatever_is_no_legal_move_gets_the_reason_and_another_try() {
    for (game, line, reason) in [
        ("connect4", "z", "no such column"),
        ("connect4", "hint me", "expected 'hint'"),
        ("connect4", "save", "expected 'save FILE'"),
        ("connect4", "second auto:21", "not from 0 to 20"),
        ("connect4", "second nobody", "unknown player 'nobody'"),
        ("connect4", "undo", "no move of yours"),
        ("connect4", "redo", "no move to redo"),
        (
            "connect4",
            "load /no/such/file",
            "cannot read /no/such/file",
        ),
        (
            "connect4",
            "save /no/such/file",
            "cannot write /no/such/file",
        ),
        ("connect4", "\x1b[2J", "'\\u{1b}[2J'"),
        ("maze", "second auto", "one player"),
        ("maze", "up", "not a direction"),
    ] {
        let output = played(game, &format!("{line}\nhistory"));
        let [history, refusal] = [0, 1].map(|back| output.lines().rev().nth(back).unwrap());
        assert!(
            refusal.contains(reason) && history == "(none)",
            "{line}: {output}"
        );
    }
    let crossed = played("quoridor", "e3h\ne3v\ne8\nhistory");
    assert!(crossed.contains("cannot play 'e3v'") && last_line(&crossed) == "e3h e8");
    let shadowed = played("go:edges=hint-a+a-b", "move hint\nhistory");
    assert_eq!(last_line(&shadowed), "hint");
}

#[test]
fn undo_and_redo_go_from_one_human_turn_to_the_next() {
    let script = "undo\nhistory\na\nhistory\nundo\nhistory\nredo\nhistory\nundo\ng\nredo";
    let output = run(
        &["play", "--first", "classic:0", "--second", "human"],
        script,
    )
    .stdout;
    let is_history = |line: &&str| line.split(' ').all(|word| word.len() == 1);
    let histories = Vec::from_iter(output.lines().filter(is_history));
    let lengths = Vec::from_iter(histories.iter().map(|line| line.split(' ').count()));
    assert_eq!(lengths, [1, 3, 1, 3], "{output}");
    assert_eq!(histories[1], histories[3]);
    assert_eq!(last_line(&output), "there is no move to redo");
}

#[test]
fn hint_and_eval_say_who_wins() {
    let output = played("connect4", "d\nd\ne\ne\nc\neval\nb\nhint\nf\nhint");
    assert!(
        output.contains("After a search: Red wins in 1."),
        "{output}"
    );
    assert!(output.contains("Hint: f (Red wins in 1: f)\n"), "{output}");
    assert!(
        output.ends_with("Red wins.\nthe game is over\n"),
        "{output}"
    );
    let maze = played("maze:data=QS4uQg", "hint");
    assert_eq!(last_line(&maze), "Hint: e (3 steps to go: e e e)");
}

#[test]
fn a_saved_game_loads_in_any_other_and_replaces_no_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    for (game, moves, begins) in [
        ("quoridor8", "e2 e7 c3h", "[White"),
        ("go:size=5,handicap=2", "a1 pass", "(;FF[4]"),
        ("maze:data=QS4uQg", "e e", "[White"),
    ] {
        let path = folder.path().join(format!("my {} game", &game[..2]));
        let (shown, lines) = (path.display(), moves.replace(' ', "\n"));
        let saved = played(game, &format!("save {shown}\n{lines}\nsave '{shown}'"));
        assert_eq!(last_line(&saved), format!("Saved {shown}."));
        assert!(std::fs::read_to_string(&path).unwrap().starts_with(begins));
        let loaded = played("connect4", &format!("save {shown}\nload {shown}\nhistory"));
        assert!(
            loaded.contains("exists") && last_line(&loaded) == moves,
            "{loaded}"
        );
        played("othello", &format!("save! {shown}"));
        assert!(std::fs::read_to_string(&path).unwrap().contains("othello"));
    }
}

#[test]
fn a_hint_in_reversi_is_in_discs() {
    let hint = played("othello", "hint");
    assert!(last_line(&hint).contains(" discs: "), "{hint}");
}

#[test]
fn a_depth_sets_how_far_the_engine_looks_ahead() {
    // Unless Yellow plays beside Red's two discs, Red wins four plies from here.
    let reply = |depth| {
        let position = ["--position", "c c d", "--seed", "1", "--depth", depth];
        run(&[&["play"], &position[..]].concat(), "history").stdout
    };
    let (short, long) = (reply("1"), reply("4"));
    assert!(short.contains("Yellow is auto."), "{short}");
    let defends = |said: &str| last_line(said).ends_with(['b', 'e']);
    assert!(!defends(&short) && defends(&long), "{short}{long}");
}

#[test]
fn clocks_are_shown_and_a_fallen_flag_ends_the_game() {
    let timed = |clock: &[&str], input: &str| {
        run(&[&["play", "--second", "human"], clock].concat(), input).stdout
    };
    let added = timed(&["--clock", "100+600"], "d");
    assert!(
        ["Clocks: Red 110:00", "Clocks: Red 109:"]
            .iter()
            .any(|start| last_line(&added).starts_with(start)),
        "{added}"
    );
    let overtime = timed(&["--byoyomi", "3x600"], "d");
    assert!(overtime.ends_with("Yellow 0:00 + 3x600 s\n"), "{overtime}");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.pgn");
    let script = format!("d\nd\nsave {}\nhistory", file.display());
    let lost = timed(&["--clock", "0:0.000000001"], &script);
    assert!(
        lost.contains("Yellow wins on time.\nthe game is over\n"),
        "{lost}"
    );
    assert_eq!(last_line(&lost), "(none)");
    assert!(std::fs::read_to_string(file).unwrap().contains("0-1"));
}

#[test]
fn an_engines_pass_is_announced() {
    let words = ["play", "othello:size=4", "--position", "1oxx/4/4/4 o"];
    let output = run(&words, "").stdout;
    assert_eq!(last_line(&output), "White has no move, and passes.");
}

#[cfg(unix)]
mod on_a_terminal {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::process::{Child, Command};
    use std::sync::mpsc::{self, Receiver};

    use nix::pty::{Winsize, openpty};

    use crate::support::{PATIENCE, PROGRAM};

    /// `anyply play` between two people, behind a pseudo-terminal.
    struct Screen {
        child: Child,
        keyboard: File,
        output: Receiver<Vec<u8>>,
        unread: Vec<u8>,
    }

    impl Screen {
        fn start(game: &str, environment: &[(&str, &str)]) -> Self {
            let size = Winsize {
                ws_row: 50,
                ws_col: 100,
                ws_xpixel: 0,
                ws_ypixel: 0,
            };
            let pty = openpty(&size, None).unwrap();
            let child = Command::new(PROGRAM)
                .args(["play", "--game", game, "--second", "human"])
                .env_clear()
                .env("TERM", "xterm")
                .envs(environment.iter().copied())
                .stdin(pty.slave.try_clone().unwrap())
                .stdout(pty.slave)
                .spawn()
                .unwrap();
            let keyboard = File::from(pty.master);
            let (mut display, (sender, output)) = (keyboard.try_clone().unwrap(), mpsc::channel());
            std::thread::spawn(move || {
                let mut bytes = [0; 4096];
                while let Ok(count @ 1..) = display.read(&mut bytes)
                    && sender.send(bytes[..count].to_vec()).is_ok()
                {}
            });
            Self {
                child,
                keyboard,
                output,
                unread: Vec::new(),
            }
        }

        /// Types `keys`, and gives what shows up to the end of each `awaited` text in turn.
        fn press(&mut self, keys: &str, awaited: &[&str]) -> String {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
            let mut shown = Vec::new();
            for text in awaited.iter().map(|text| text.as_bytes()) {
                let at = loop {
                    if let Some(at) = self
                        .unread
                        .windows(text.len())
                        .position(|seen| seen == text)
                    {
                        break at;
                    }
                    let more = self.output.recv_timeout(PATIENCE).unwrap_or_else(|_| {
                        panic!(
                            "no {awaited:?} in {:?}",
                            String::from_utf8_lossy(&self.unread)
                        )
                    });
                    self.unread.extend(more);
                };
                shown.extend(self.unread.drain(..at + text.len()));
            }
            String::from_utf8(shown).unwrap()
        }
    }

    impl Drop for Screen {
        fn drop(&mut self) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }

    #[test]
    fn lines_are_edited_completed_and_recalled() {
        let mut screen = Screen::start("quoridor", &[]);
        screen.press("", &["White> "]);
        // The left arrow, and a letter put before the digit.
        screen.press("2\x1b[De\r", &["White plays e2.", "Black> "]);
        screen.press("c3\t\t", &["c3h", "c3v", "Black> "]);
        screen.press("v\r", &["Black plays c3v.", "White> "]);
        // Beside that wall only the other kind fits.
        screen.press("c4\t\r", &["White plays c4h.", "Black> "]);
        screen.press("un\t\r", &["White to move", "White> "]);
        screen.press("\x1b[A\r", &["Black to move", "Black> "]);
        screen.press("a9\r", &["cannot play 'a9'", "Black> "]);
        screen.press("junk\x03", &["to leave, type quit", "Black> "]);
        screen.press("redo\rhistory\r", &["e2 c3v", "White> "]);
        screen.press("\x04", &[]);
        assert!(screen.child.wait().unwrap().success());
    }

    #[test]
    fn the_board_is_coloured_unless_no_color_is_set() {
        for (environment, is_coloured) in [(&[][..], true), (&[("NO_COLOR", "1")], false)] {
            let mut screen = Screen::start("connect4", environment);
            screen.press("", &["Red> "]);
            screen.press("d\r", &["Red plays d."]);
            let board = screen.press("", &["to move"]);
            assert_eq!(board.contains("mx\x1b[0m"), is_coloured, "{board:?}");
            assert_eq!(board.contains('\x1b'), is_coloured, "{board:?}");
        }
    }
}
