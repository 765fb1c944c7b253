//! A match's files: its results and its records, and putting several of them together.

pub mod finished_game;
pub mod json_lines;
pub mod merge;
pub mod outputs;
pub mod pgn_file;
pub mod pool;
pub mod record_file;
pub mod records;
pub mod results;
