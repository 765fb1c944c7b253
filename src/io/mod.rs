//! Text in and files out.

pub mod input;
pub mod output;
pub mod stored;
