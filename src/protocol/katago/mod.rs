//! What GTP and the JSON analysis protocol both take from KataGo: its settings, and its figures.

mod config;
pub mod config_file;
mod figures;

pub use config::{Config, Protocol};
pub use figures::{Figures, MoveFigures, Perspective, Worth, go_vertex};

/// The release of KataGo whose protocols these follow. Clients choose features by it.
pub const VERSION: &str = "1.16.4";
