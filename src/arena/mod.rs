//! Matches: engine processes, referee, openings and statistics.

mod adjudication;
mod check;
pub mod driver;
mod engine_config;
#[cfg(feature = "gui")]
mod exhibition;
mod finished_game;
mod json_lines;
mod key_values;
mod launch;
mod merge;
mod openings;
mod page;
mod pgn_file;
mod process;
mod ratings;
mod records;
mod referee;
mod report;
mod results;
mod runner;
mod schedule;
mod scoring;
mod selection;
mod setup;
mod signals;
mod sprt;
mod standings;
mod statistics;
mod supervisor;
mod swiss;
mod tune;
mod workers;

pub use adjudication::Adjudication;
pub use check::{Audience, Checker, situation_names};
#[cfg(any(test, feature = "fuzzing"))]
pub use driver::uci::hear;
pub use engine_config::{EngineConfig, Protocol};
#[cfg(feature = "gui")]
pub use exhibition::{Exhibition, Happening};
pub use key_values::file_word;
pub use merge::Compilation;
pub use openings::OpeningSource;
pub use ratings::Anchor;
pub use records::load_collection;
#[cfg(feature = "gui")]
pub use records::read_collection;
pub use runner::{Outputs, Session, play};
pub use schedule::{Format, Shard};
pub use selection::Selection;
pub use setup::Setup;
pub use sprt::Sprt;
pub use supervisor::Supervisor;
pub use tune::Tuning;
