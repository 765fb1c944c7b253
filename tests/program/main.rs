//! The built program, driven as its users drive it.

mod support;

mod arena;
mod connect4;
mod go;
mod gtp;
mod maze;
mod protocol;
mod quoridor;
mod reversi;
