//! The openings of a match, as its settings describe them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    pub fen: Option<String>,
    pub moves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpeningSource {
    /// The length of a generated opening, or the most that is taken from a file's.
    pub plies: Option<usize>,
    /// A hash of the file's openings, stored in place of its path, which may differ between machines.
    pub checksum: Option<String>,
    /// How many openings are passed over at the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<u64>,
    /// Each generated opening is the most balanced of this many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidates: Option<usize>,
    #[serde(skip)]
    pub listed: Vec<Opening>,
}

impl OpeningSource {
    pub fn has_fen(&self) -> bool {
        self.listed.iter().any(|opening| opening.fen.is_some())
    }
}
