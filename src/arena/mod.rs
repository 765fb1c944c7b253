//! Matches: engine processes, referee, openings and statistics.

mod adjudication;
mod archive;
mod check;
mod contestant;
mod driver;
#[cfg(feature = "gui")]
mod exhibition;
mod journal;
mod launch;
mod merge;
mod openings;
mod page;
mod played;
mod process;
mod ratings;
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
mod words;
mod workers;

pub use adjudication::Adjudication;
pub use check::{Audience, Examination, situation_names};
pub use contestant::{Contestant, Protocol};
#[cfg(any(test, feature = "fuzzing"))]
pub use driver::uci::hear;
#[cfg(feature = "gui")]
pub use exhibition::{Exhibition, Happening};
pub use merge::Compilation;
#[cfg(any(test, feature = "fuzzing"))]
pub use merge::merge;
pub use openings::Source;
pub use ratings::Anchor;
pub use runner::{Outputs, Session, play};
pub use schedule::{Format, Shard};
pub use selection::Selection;
pub use setup::Setup;
pub use sprt::Sprt;
pub use tune::Tuning;
pub use words::file_word;
