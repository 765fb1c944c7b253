//! Matches: engine processes, referee, openings and statistics.

mod adjudication;
mod archive;
mod check;
mod contestant;
mod driver;
#[cfg(feature = "gui")]
mod exhibition;
mod merge;
mod openings;
mod played;
mod process;
mod referee;
mod report;
mod results;
mod runner;
mod setup;
mod sprt;
mod standings;
mod statistics;
mod supervisor;
mod words;

pub use adjudication::Adjudication;
pub use check::{Examination, situation_names};
pub use contestant::{Contestant, Protocol};
#[cfg(any(test, feature = "fuzzing"))]
pub use driver::uci::hear;
#[cfg(feature = "gui")]
pub use exhibition::{Exhibition, Happening};
pub use merge::merge;
pub use openings::Source;
pub use runner::{Session, play};
pub use setup::{Format, Setup, Shard};
pub use sprt::Sprt;
pub use words::file_word;
