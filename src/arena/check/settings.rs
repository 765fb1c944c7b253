//! What `anyply check` is asked to do.

use std::time::Duration;

use serde::Serialize;

use crate::driver::config::Protocol;
use crate::game::Spec;

/// Whether an engine must pass a situation to play in a match, or only to work in a GUI.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    Match,
    Gui,
}

pub struct Checker {
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Detected by trying each handshake if `None`.
    pub protocol: Option<Protocol>,
    pub game: Option<Spec>,
    pub options: Vec<String>,
    /// The names of the situations to try; all if empty.
    pub only: Vec<String>,
    pub audience: Option<Audience>,
    /// The timeout for a reply that should be immediate.
    pub patience: Duration,
    pub strict: bool,
    pub json: bool,
}
