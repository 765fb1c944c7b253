#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]
// Much of the core is there for the command line, which WebAssembly lacks.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod api;
mod arena;
mod driver;
mod engine;
mod game;
mod games;
mod io;
mod learn;
mod platform;
mod protocol;
mod record;
mod review;
mod scene;
mod search;

#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "gui")]
mod gui;
#[cfg(not(target_family = "wasm"))]
mod selfplay;
#[cfg(not(target_family = "wasm"))]
mod terminal;
#[cfg(not(target_family = "wasm"))]
mod web;

pub use api::{Analysis, Engine, Error, ErrorKind, Game, Limit, Limits, Score, Stop, Variation};
pub use game::{Outcome, Side};
#[cfg(not(target_family = "wasm"))]
pub use {api::run_hosted, api::run_with, cli::run};
