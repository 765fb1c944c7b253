//! Text in and files out.

pub mod input;
pub mod journal;
pub mod output;
pub mod stored;
