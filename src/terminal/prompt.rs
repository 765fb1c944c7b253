//! Where lines come from: an editor with completion on a terminal, and plain lines in a pipe.

use std::io::{ErrorKind, IsTerminal, stdin, stdout};

use anyhow::{Result, anyhow};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::{Player, command};
use crate::io::input::Lines;

pub struct Completion {
    moves: Vec<String>,
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = line[..cursor].trim_start();
        let (first, last) = typed.split_once(' ').unwrap_or(("", typed));
        let moves = self.moves.iter().map(String::as_str);
        let last = last.trim_start();
        let words: Vec<&str> = match first {
            "save" | "save!" | "load" => {
                return FilenameCompleter::new().complete_path(line, cursor);
            }
            "first" | "second" => Player::names().collect(),
            "move" => moves.collect(),
            "" if last.is_empty() => moves.collect(),
            "" => moves
                .chain(command::names().map(|name| name as &str))
                .collect(),
            _ => Vec::new(),
        };
        let fits = |word: &&str| word.to_lowercase().starts_with(&last.to_lowercase());
        let pair = |word: &str| Pair {
            display: word.replace(char::is_control, " "),
            replacement: word.to_owned(),
        };
        let pairs = words.into_iter().filter(fits).map(pair);
        Ok((cursor - last.len(), pairs.collect()))
    }
}

impl Hinter for Completion {
    type Hint = String;
}
impl Highlighter for Completion {}
impl Validator for Completion {}
impl Helper for Completion {}

pub enum Prompt {
    Editing(Box<Editor<Completion, DefaultHistory>>),
    Plain(Lines),
}

impl Prompt {
    pub fn new() -> Result<Self> {
        if !stdin().is_terminal() || !stdout().is_terminal() {
            return Ok(Self::Plain(Lines::open(None)?));
        }
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List);
        Ok(Self::Editing(Box::new(Editor::with_config(
            config.build(),
        )?)))
    }

    /// The next non-blank line. The inner error is an unreadable line or Ctrl-C; `None` is the end of input.
    pub fn ask(&mut self, question: &str, moves: Vec<String>) -> Result<Option<Result<String>>> {
        let editor = match self {
            Self::Editing(editor) => editor,
            Self::Plain(lines) => return Ok(lines.next().map(|(_, line)| line)),
        };
        editor.set_helper(Some(Completion { moves }));
        let remark = loop {
            match editor.readline(question) {
                Ok(line) if line.trim().is_empty() => {}
                Ok(line) => return Ok(Some(Ok(line.trim().to_owned()))),
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Interrupted) => break "to leave, type quit or press Ctrl-D",
                Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                    break "the line is not UTF-8 text";
                }
                Err(error) => return Err(error.into()),
            }
        };
        Ok(Some(Err(anyhow!(remark))))
    }
}
