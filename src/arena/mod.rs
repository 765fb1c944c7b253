//! Matches between engines. Each of these folders imports only those above it:
//!
//! - `setup`: what a match is, and the rules by which its games and the match end
//! - `storing`: results files and records
//! - `reporting`: standings, ratings and the report page
//! - `playing`: the referee, and the runner that hands out the games
//! - `tune` and `check`: the other two commands that run engines

#[cfg(not(target_family = "wasm"))]
pub mod check;
pub mod playing;
pub mod reporting;
pub mod setup;
pub mod storing;
#[cfg(not(target_family = "wasm"))]
pub mod tune;
