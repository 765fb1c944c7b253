//! The library's public face. All of it is a promise, so it shows no type from further in.

mod added;
mod engine;

use std::fmt;
use std::process::ExitCode;

use crate::{cli, games};

pub use added::Game;
pub use engine::{Analysis, Engine, Limit, Score};

/// Why a spec, a position, a move or an option was refused, in words for the user.
#[derive(Debug)]
pub struct Error(anyhow::Error);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:#}", self.0)
    }
}

impl std::error::Error for Error {}

/// As [`run`](crate::run), with `G` added as the default game.
///
/// `G` thereby gets the protocol, `solve`, `match`, `play`, `analyze`, `render` and `gui`. A process
/// can call this once.
pub fn run_with<G: Game>() -> ExitCode {
    match games::add(added::entry::<G>()) {
        Ok(()) => cli::run(),
        Err(error) => cli::exit_code(Err(error)),
    }
}
