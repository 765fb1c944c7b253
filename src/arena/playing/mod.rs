//! Playing a match: the referee of one game, and the runner that hands the games out.

#[cfg(feature = "gui")]
pub mod exhibition;
pub mod openings;
pub mod referee;
mod resume;
pub mod runner;
mod signals;
mod swiss;
pub mod workers;
