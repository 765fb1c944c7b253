//! One engine that plays, solves and analyses board games over a UCI-style protocol.
//!
//! Imports point one way: front ends → games → engine → learn → search → game.

mod arena;
mod bits;
mod cli;
mod cpu;
mod engine;
mod game;
mod games;
#[cfg(feature = "gui")]
mod gui;
mod input;
mod learn;
mod output;
mod protocol;
mod record;
mod search;
mod stored;
mod svg;
mod terminal;

pub use cli::run;
