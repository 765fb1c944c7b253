//! UCI, and its dialect UGI.

mod command;
#[cfg(feature = "gui")]
mod guest;
mod inbox;
mod options;
mod reply;
mod session;
mod transcript;
mod tuning;

#[cfg(feature = "gui")]
pub use guest::serve_guest;
pub use options::Preferences;
pub use reply::{evaluation, score_text};
pub use session::serve;
