//! Matches: engine processes, referee, openings and statistics.

mod adjudication;
mod check;
mod compilation;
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
mod outputs;
mod page;
mod pgn_file;
mod pool;
mod process;
pub mod programs;
mod ratings;
mod record_file;
mod records;
mod referee;
mod report;
mod results;
mod resume;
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
pub use compilation::Compilation;
#[cfg(any(test, feature = "fuzzing"))]
pub use driver::uci::hear;
pub use engine_config::{EngineConfig, Protocol};
#[cfg(feature = "gui")]
pub use exhibition::{Exhibition, Happening};
pub use key_values::file_word;
pub use openings::OpeningSource;
pub use outputs::{Outputs, Session};
pub use ratings::Anchor;
pub use records::load_collection;
#[cfg(feature = "gui")]
pub use records::read_collection;
pub use runner::play;
pub use schedule::{Format, Shard};
pub use selection::Selection;
pub use setup::Setup;
pub use sprt::Sprt;
pub use supervisor::Supervisor;
pub use tune::Tuning;
