//! The text protocols: each has a parser and a session.

pub mod analysis;
pub mod gtp;
pub mod katago;
pub mod nboard;
pub mod uci;
