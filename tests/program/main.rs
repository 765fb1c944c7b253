//! The built program, driven as its users drive it.

mod selfplay;
mod support;

mod arena;
mod book;
mod connect4;
mod files;
mod go;
mod gtp;
#[cfg(feature = "gui")]
mod gui;
mod library;
mod maze;
mod protocol;
mod quoridor;
mod records;
mod release;
mod repetition;
mod reversi;
mod scene;
#[cfg(unix)]
mod scripts;
mod terminal;
mod train;
