//! Game records.

mod game;
mod go;
pub mod pgn;
pub mod sgf;
#[cfg(feature = "gui")]
mod tree;
mod twig;

pub use game::{Format, RecordedGame};
#[cfg(feature = "gui")]
pub use tree::Tree;
use twig::Twig;
