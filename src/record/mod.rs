//! Game records.

mod game;
mod go;
pub mod pgn;
pub mod sgf;
#[cfg(feature = "gui")]
mod tree;
mod twig;

pub use game::RecordedGame;
use twig::Twig;
#[cfg(feature = "gui")]
pub use {game::Format, tree::Tree};
