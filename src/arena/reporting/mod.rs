//! Reports on finished games: standings, ratings, and the page.

#[cfg(not(target_family = "wasm"))]
pub mod compilation;
#[cfg(not(target_family = "wasm"))]
pub mod page;
pub mod ratings;
pub mod report;
pub mod selection;
pub mod standings;
