//! UCI, and its dialect UGI.

mod command;
mod game_commands;
mod inbox;
mod reply;
mod session;
mod transcript;
#[cfg(feature = "gui")]
mod untrusted;

#[cfg(feature = "gui")]
pub use crate::engine::Preferences;
pub use reply::{evaluation, score_text};
pub use session::serve;
#[cfg(feature = "gui")]
pub use untrusted::serve_untrusted;
