//! UCI, and its dialect UGI.

mod command;
mod game_commands;
#[cfg(web)]
mod hosted;
mod inbox;
mod reply;
mod session;
mod transcript;
mod tuning;
#[cfg(feature = "gui")]
mod untrusted;

#[cfg(web)]
pub use hosted::HostedSession;
pub use reply::{evaluation, score_text};
pub use session::serve;
#[cfg(feature = "gui")]
pub use untrusted::serve_untrusted;
