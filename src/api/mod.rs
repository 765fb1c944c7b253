//! The library's public face. All of it is a promise, so it shows no type from further in.

mod added;
mod engine;
#[cfg(web)]
mod wasm;

use std::fmt;

pub use added::Game;
pub use engine::{Analysis, Engine, Limit, Score};

/// Why a spec, a position, a move or an option was refused, in words for the user.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: anyhow::Error,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A game spec, or a file that it names.
    Spec,
    /// An option's name or value, or a file that it names.
    Option,
    /// A fen or a list of moves.
    Position,
    /// A move that is malformed or illegal, or an undo with no move to take back.
    Move,
    /// The system refused the memory or the threads for a search.
    Resources,
}

impl ErrorKind {
    fn because(self, cause: anyhow::Error) -> Error {
        Error { kind: self, cause }
    }
}

impl Error {
    /// What was refused, for a program to act on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:#}", self.cause)
    }
}

impl std::error::Error for Error {}

/// As [`run`](crate::run), with `G` added as the default game.
///
/// `G` thereby gets the protocol, `solve`, `match`, `play`, `analyze`, `render` and `gui`. A process
/// can call this once.
#[cfg(not(target_family = "wasm"))]
pub fn run_with<G: Game>() -> std::process::ExitCode {
    use crate::{cli, games};

    match games::add(added::entry::<G>()) {
        Ok(()) => cli::run(),
        Err(error) => cli::exit_code(Err(error)),
    }
}
