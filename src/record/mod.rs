//! Game records.

pub mod pgn;
pub mod sgf;
