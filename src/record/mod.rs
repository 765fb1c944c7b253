//! Game records.

mod game;
mod go;
mod node;
pub mod pgn;
pub mod sgf;
#[cfg(feature = "gui")]
mod tree;

use anyhow::{Context, Result, ensure};

#[cfg(any(test, feature = "gui", feature = "fuzzing"))]
pub use game::Format;
pub use game::RecordedGame;
use node::MoveNode as Twig;
#[cfg(feature = "gui")]
pub use tree::Tree;

/// The most moves or nodes in one file, which bounds the memory that reading it takes.
const MAX_NODES: usize = 10_000_000;
/// The most variations within one another.
const MAX_NESTING: usize = 1_000_000;

/// Refuses a file that has grown past the limits, with `depth` variations open.
fn check_size(nodes: usize, depth: usize) -> Result<()> {
    ensure!(
        nodes <= MAX_NODES,
        "the file is over the limit of {MAX_NODES} moves"
    );
    ensure!(
        depth <= MAX_NESTING,
        "the variations are nested over the limit of {MAX_NESTING} deep"
    );
    Ok(())
}

/// Game `number`, from 1.
pub fn numbered<T>(games: &[T], number: usize) -> Result<&T> {
    ensure!(!games.is_empty(), "there is no game in the file");
    (games.get(number.wrapping_sub(1)))
        .with_context(|| format!("there is no game {number}; the file has {}", games.len()))
}
