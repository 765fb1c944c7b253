//! Text in and files out.

pub mod asset;
mod file_kind;
pub mod guard;
pub mod input;
pub mod journal;
pub mod output;
pub mod progress;
pub mod provenance;
pub mod stored;

pub use file_kind::{Contents, FileKind};
