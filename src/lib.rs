#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]

mod api;
mod arena;
mod cli;
mod driver;
mod engine;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod game;
mod games;
#[cfg(feature = "gui")]
mod gui;
mod io;
mod learn;
mod platform;
mod protocol;
mod record;
mod scene;
mod search;
mod selfplay;
mod terminal;
mod web;

pub use api::{Analysis, Engine, Error, Game, Limit, Score, run_with};
pub use cli::run;
pub use game::{Outcome, Side};
