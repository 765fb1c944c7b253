//! The formats in which records are written.

use std::path::Path;

use anyhow::{Result, bail};

use crate::game::Spec;
use crate::games;
use crate::io::FileKind;

/// Files of any other format become one of these as they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pgn,
    Sgf,
}

impl Format {
    /// SGF for Go, and PGN-style text for every other game.
    pub fn usual_for(spec: &Spec) -> Self {
        if games::is_go(spec) {
            Self::Sgf
        } else {
            Self::Pgn
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Pgn => "pgn",
            Self::Sgf => "sgf",
        }
    }

    pub fn file_kind(self) -> FileKind {
        match self {
            Self::Pgn => FileKind::Pgn,
            Self::Sgf => FileKind::Sgf,
        }
    }

    /// The format that a file of this name is to be written in, if the name says so.
    pub fn of_path(path: &Path) -> Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("pgn") => Some(Self::Pgn),
            Some("sgf") => Some(Self::Sgf),
            Some(other @ ("ggf" | "wtb")) => bail!("a .{other} file is only read; write a .pgn"),
            _ => None,
        })
    }
}
