//! Game records.
//!
//! A file is a [`Collection`], which is parsed a game at a time. A game is a [`GameTree`], which
//! keeps all that the file says. A [`Record`] adds the rules that it is played by, and is replayed
//! as a main line ([`RecordedGame`]) or with its variations (`Outline`).

mod annotation;
mod collection;
mod format;
mod game;
mod ggf;
mod meaning;
mod model;
mod opened;
#[cfg(feature = "gui")]
mod outline;
pub mod pgn;
mod replay;
pub mod sgf;
mod transcripts;
mod tree;
mod wthor;

#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};

pub use annotation::{Annotation, Sign};
pub use collection::Collection;
pub use format::Format;
pub use game::RecordedGame;
pub use model::{Record, Step};
pub use opened::Opened;
#[cfg(feature = "gui")]
pub use outline::OutlineNode;
pub use replay::force;
pub use tree::{GameTree, Node};

/// The most moves or nodes in one game, which bounds the memory that reading it takes.
const MAX_NODES: usize = 10_000_000;
const MAX_GAMES: usize = 5_000_000;
const MAX_NESTING: usize = 1_000_000;

/// Refuses a game that has grown past the limits, with `depth` variations open.
fn check_size(nodes: usize, depth: usize) -> Result<()> {
    ensure!(
        nodes <= MAX_NODES,
        "the game is over the limit of {MAX_NODES} moves"
    );
    ensure!(
        depth <= MAX_NESTING,
        "the variations are nested over the limit of {MAX_NESTING} deep"
    );
    Ok(())
}
