//! Where a match's games and reports go, and how it is run this time.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::arena::setup::schedule::Shard;
use crate::io::FileKind;
use crate::io::guard::{self, Mode};
use crate::record::Format;

#[derive(Default)]
pub struct Outputs {
    pub out: Option<PathBuf>,
    pub pgnout: Option<PathBuf>,
    /// Whether the records that `pgnout` holds are replaced.
    pub fresh_pgnout: bool,
    pub html: Option<PathBuf>,
    /// The title of the page, and the records' `Event`.
    pub event: Option<String>,
    pub site: Option<String>,
    pub json: bool,
}

/// The format in which games are added to a file of this name.
pub fn record_format(path: &Path) -> Result<Format> {
    Ok(Format::of_path(path)?.unwrap_or(Format::Pgn))
}

impl Outputs {
    /// Checks all output paths before any of them is written.
    pub fn reserve(&self) -> Result<()> {
        if let Some(path) = &self.out {
            guard::reserve(path, FileKind::Results, Mode::Append)?;
        }
        if let Some(path) = &self.pgnout {
            guard::reserve(path, record_format(path)?.file_kind(), Mode::Append)?;
        }
        if let Some(path) = &self.html {
            guard::reserve(path, FileKind::Page, Mode::Replace)?;
        }
        Ok(())
    }
}

/// How a match is run this time. None of it is part of the match's identity.
pub struct Session {
    pub shard: Shard,
    pub concurrency: usize,
    pub outputs: Outputs,
    pub log: Option<PathBuf>,
    /// Whether what the log holds is replaced.
    pub fresh_log: bool,
    /// When stderr is not a terminal, the standings are printed after every this many games.
    pub rating_interval: u64,
    /// The engines whose games are played again.
    pub replay: Vec<String>,
    pub allow_changes: bool,
}
