//! Playing a match: the referee of one game, and the runner that hands the games out.

#[cfg(feature = "gui")]
pub mod exhibition;
pub mod openings;
pub mod referee;
#[cfg(not(target_family = "wasm"))]
mod resume;
#[cfg(not(target_family = "wasm"))]
pub mod runner;
#[cfg(not(target_family = "wasm"))]
mod signals;
mod swiss;
#[cfg(not(target_family = "wasm"))]
pub mod workers;
