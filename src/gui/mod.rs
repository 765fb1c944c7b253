//! What the browser's board asks of the program: the protocol, records, reviews and tournaments.
//! The `server` offers these over WebSockets, and `api::wasm` in Web Workers.

pub mod catalogue;
pub mod records;
pub mod restrictions;
pub mod review;
#[cfg(not(target_family = "wasm"))]
mod server;
pub mod tournament;

pub use records::GivenFile;
use serde_json::json;
#[cfg(not(target_family = "wasm"))]
pub use server::Server;

/// Answers the messages of one connection.
pub trait Service: Sync {
    fn answer(&self, message: &str, say: &dyn Fn(&str));

    /// Ends the answers that are under way, because the page has hung up.
    fn call_off(&self) {}
}

/// The reply that tells of an error.
pub fn refusal(error: anyhow::Error) -> serde_json::Value {
    json!({ "error": format!("{error:#}") })
}
