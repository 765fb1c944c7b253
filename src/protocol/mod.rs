//! The text protocols: each has a parser and a session.

pub mod gtp;
pub mod nboard;
pub mod uci;
