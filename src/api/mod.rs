//! The library's public face. All of it is a promise, so it shows no type from further in.

mod added;
mod analysis;
#[cfg(not(target_family = "wasm"))]
mod batch;
mod engine;
mod limits;
#[cfg(web)]
mod wasm;

use std::fmt;

pub use added::Game;
pub use analysis::{Analysis, Score, Variation};
pub use engine::Engine;
pub use limits::{Limit, Limits, Stop};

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

    fn context(self, place: String) -> Self {
        self.kind.because(self.cause.context(place))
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

/// As [`run`](crate::run), where the process's executable is another program, such as Python.
///
/// `arguments` are those after the program's name. A match starts its engines by `command`, which
/// must lead here again. It tells builds apart by `library`, the file that holds this code. A process
/// can call this once, and may exit inside the call.
#[cfg(not(target_family = "wasm"))]
pub fn run_hosted(
    arguments: Vec<std::ffi::OsString>,
    command: std::path::PathBuf,
    library: std::path::PathBuf,
) -> std::process::ExitCode {
    use crate::cli;
    use crate::driver::launch::Installation;

    match (Installation { command, library }).declare() {
        Ok(()) => cli::run_on([vec!["anyply".into()], arguments].concat()),
        Err(error) => cli::exit_code(Err(error)),
    }
}
