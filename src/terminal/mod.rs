//! Playing and reviewing games in a terminal. It knows no rules, and shows what the engine reports.

mod clock;
mod command;
mod player;
mod prompt;
mod report;
mod session;
mod show;

pub use clock::{Clocks, parse_byo_yomi, parse_main_time};
#[cfg(any(test, feature = "fuzzing"))]
pub use command::Command;
pub use player::Player;
pub use report::Report;
pub use session::{Session, Timing};
