//! What a player can type. A line that is no command is a move.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use nom::bytes::complete::take_till;
use nom::{IResult, Parser};

use super::Player;
use crate::game::Side;
use crate::io::input::without_comment;

/// Each command's name, what follows it, and what it does.
const COMMANDS: [(&str, &str, &str); 17] = [
    ("hint", "", "the engine's best move"),
    ("eval", "", "who is ahead, and the terms of the evaluation"),
    ("undo", "", "take back your last move, and the answer to it"),
    ("redo", "", "play them again"),
    (
        "dead",
        "POINT...",
        "at the end of a game of Go, take these chains off",
    ),
    ("alive", "POINT...", "leave them on the board"),
    ("legal", "", "the legal moves"),
    ("history", "", "the moves so far"),
    ("board", "", "show the board again"),
    (
        "save",
        "FILE",
        "write the game's record; save! replaces a file",
    ),
    (
        "load",
        "FILE",
        "go on from a record; --number N after it picks a game",
    ),
    ("new", "", "begin again"),
    (
        "first",
        "PLAYER",
        "hand over a side: human, auto, auto:5, mcts ...",
    ),
    ("second", "PLAYER", "the same for the other side"),
    ("move", "MOVE", "play a move that has the name of a command"),
    ("help", "", "this list"),
    ("quit", "", "leave, as Ctrl-D does"),
];

pub enum Command<'a> {
    Move(&'a str),
    Hint,
    Eval,
    Undo,
    Redo,
    Mark {
        points: &'a str,
        are_dead: bool,
    },
    Legal,
    History,
    Board,
    Save {
        path: PathBuf,
        replace: bool,
    },
    /// A file, and the number of a game in it.
    Load(PathBuf, usize),
    New,
    Seat(Side, Player),
    Help,
    Quit,
}

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(name, ..)| name)
}

pub fn help() -> String {
    let line = |(name, operand, job)| format!("\n  {:<16}{job}", format!("{name} {operand}"));
    "Type a move, or one of these. Tab completes both.".to_owned() + &COMMANDS.map(line).concat()
}

/// A path as it is typed or completed: perhaps in quotes, with `\ ` for a space, or from `~`.
fn path(text: &str) -> Result<PathBuf> {
    let word = shlex::split(text).filter(|words| words.len() == 1 && cfg!(unix));
    let text = word.map_or_else(|| text.to_owned(), |words| words.concat());
    ensure!(text != "-", "'-' is no file");
    Ok(match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    })
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Result<Self> {
        let has_path = ["save", "load"]
            .iter()
            .any(|name| line.to_ascii_lowercase().starts_with(name));
        let line = if has_path {
            line
        } else {
            without_comment(line)
        };
        let split: IResult<&str, &str> = take_till(char::is_whitespace).parse(line);
        let (rest, word) = split.unwrap_or_default();
        let word = word.to_ascii_lowercase();
        let rest = rest.trim();
        let known = COMMANDS
            .iter()
            .find(|known| known.0 == word.trim_end_matches('!'));
        if let Some((name, operand, _)) = known {
            let usage = format!("{name} {operand}");
            ensure!(
                operand.is_empty() == rest.is_empty(),
                "expected '{}'",
                usage.trim_end()
            );
        }
        Ok(match word.as_str() {
            "hint" => Self::Hint,
            "eval" => Self::Eval,
            "undo" => Self::Undo,
            "redo" => Self::Redo,
            "dead" | "alive" => Self::Mark {
                points: rest,
                are_dead: word == "dead",
            },
            "legal" => Self::Legal,
            "history" => Self::History,
            "board" => Self::Board,
            "save" | "save!" => Self::Save {
                path: path(rest)?,
                replace: word.ends_with('!'),
            },
            "load" => match rest.rsplit_once(" --number ") {
                Some((file, number)) => {
                    let number = number
                        .trim()
                        .parse()
                        .ok()
                        .context("expected 'load FILE --number N'")?;
                    Self::Load(path(file.trim_end())?, number)
                }
                None => Self::Load(path(rest)?, 1),
            },
            "new" => Self::New,
            "first" => Self::Seat(Side::First, rest.parse()?),
            "second" => Self::Seat(Side::Second, rest.parse()?),
            "move" => Self::Move(rest),
            "help" | "?" => Self::Help,
            "quit" | "exit" => Self::Quit,
            _ => Self::Move(line),
        })
    }
}
