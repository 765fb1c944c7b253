//! Game records.

mod game;
mod go;
pub mod pgn;
pub mod sgf;

pub use game::{Format, RecordedGame};
