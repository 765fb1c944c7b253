//! Append-only files that a later run can resume.
//!
//! A killed run may leave a torn (partly written) last entry. Recovery cuts off only that: a file with any
//! other fault is refused and left unchanged. Each format defines only where its entries end.

mod source;

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::guard::{self, Mode};
use super::output::{self, complain};
use super::{FileKind, input};
pub use source::{Entries, Entry, Source, agree};

/// Hands every whole entry of a file or pipe to `entries`, and changes nothing.
pub fn read(path: &Path, entries: &mut dyn Entries) -> Result<()> {
    if Source::new(input::open(Some(path))?)
        .read(entries)?
        .is_some()
    {
        note_torn(&path.display().to_string());
    }
    Ok(())
}

pub fn note_torn(name: &str) {
    complain(&format!(
        "note: {name} breaks off in its last entry, which is left out"
    ));
}

/// The context for any error that keeps a run from resuming its file.
pub fn refusal(path: &Path) -> String {
    format!("cannot resume {}, which is left as it is", path.display())
}

/// A file that grows by entries, each written whole or not at all.
pub struct Journal {
    file: File,
    path: PathBuf,
    kind: FileKind,
}

/// A journal that has been read, but not yet repaired.
pub struct Recovery {
    journal: Journal,
    /// Where the torn last entry starts.
    torn: Option<u64>,
}

impl Journal {
    /// Opens a file that is never read back, such as a log.
    pub fn open(path: &Path, kind: FileKind) -> Result<Self> {
        guard::reserve(path, kind, Mode::Append)?;
        let file = File::options().append(true).create(true).open(path);
        Ok(Self {
            file: file.with_context(|| format!("cannot write {}", path.display()))?,
            path: path.to_owned(),
            kind,
        })
    }

    /// Takes an exclusive lock. Where locking fails (Windows, some network file systems), it goes without.
    pub fn lock(&self) -> Result<()> {
        if let Err(TryLockError::WouldBlock) = self.file.try_lock() {
            bail!("another run is writing to {}", self.path.display());
        }
        Ok(())
    }

    /// Locks the file. Game records get a shared lock, as several matches may append to one file.
    fn claim(&self) -> Result<()> {
        if !self.kind.is_record() {
            return self.lock();
        }
        // As in `lock`, a file system without locks goes without.
        let _ = self.file.lock_shared();
        Ok(())
    }

    /// Opens a file for a run, and hands the whole entries that it has to `entries`.
    pub fn recover(path: &Path, kind: FileKind, entries: &mut dyn Entries) -> Result<Recovery> {
        Self::recover_end(path, kind, u64::MAX, entries)
    }

    /// Like `recover`, but reads only the file's last `bytes`, which may begin inside an entry.
    pub fn recover_end(
        path: &Path,
        kind: FileKind,
        bytes: u64,
        entries: &mut dyn Entries,
    ) -> Result<Recovery> {
        let journal = Self::open(path, kind)?;
        let mut read = || {
            // A device or a pipe holds nothing to resume, and may never end.
            if !path.is_file() {
                return Ok(None);
            }
            journal.claim()?;
            let mut file = BufReader::new(File::open(path)?);
            ensure!(
                !input::is_utf16(io::BufRead::fill_buf(&mut file)?),
                "it is not UTF-8 but UTF-16"
            );
            let start = file.seek(SeekFrom::Start(journal.length().saturating_sub(bytes)))?;
            Source::at(Box::new(file), start).read(entries)
        };
        let torn = read().with_context(|| refusal(path))?;
        Ok(Recovery { journal, torn })
    }

    fn length(&self) -> u64 {
        let file = self.file.metadata().ok().filter(fs::Metadata::is_file);
        file.map_or(0, |file| file.len())
    }

    pub fn is_empty(&self) -> bool {
        self.length() == 0
    }

    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        let before = self.file.metadata().ok().filter(fs::Metadata::is_file);
        (&self.file)
            .write_all(bytes)
            .inspect_err(|_| drop(before.map(|before| self.truncate(before.len()))))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn append_json(&self, entry: &impl Serialize) -> Result<()> {
        self.append((serde_json::to_string(entry)? + "\n").as_bytes())
    }

    /// Opens a handle of its own, because on Windows an appending handle cannot truncate.
    fn truncate(&self, length: u64) -> io::Result<()> {
        File::options()
            .write(true)
            .open(&self.path)?
            .set_len(length)
    }

    /// Atomically replaces the file by a copy without these sorted `spans` of bytes.
    fn remove(&mut self, spans: &[Range<u64>]) -> Result<()> {
        let mut old = File::open(&self.path)?;
        output::replace(&self.path, &mut |new| {
            for span in spans {
                let kept = span.start - old.stream_position()?;
                io::copy(&mut (&old).take(kept), new)?;
                old.seek(SeekFrom::Start(span.end))?;
            }
            io::copy(&mut old, new).map(drop)
        })?;
        self.file = File::options().append(true).open(&self.path)?;
        self.lock()
    }

    /// Adds the line ends that an editor may have taken off the last entry.
    fn end_last_entry(&self) -> Result<()> {
        let wanted = match self.kind {
            _ if self.is_empty() => return Ok(()),
            FileKind::Games => return Ok(()),
            FileKind::Pgn | FileKind::Sgf => 2,
            _ => 1,
        };
        let mut file = File::open(&self.path)?;
        let mut end = Vec::new();
        file.seek(SeekFrom::Start(self.length().saturating_sub(4)))?;
        file.read_to_end(&mut end)?;
        let line_ends = end.iter().rev().take_while(|byte| b"\r\n".contains(byte));
        let present = line_ends.filter(|&&byte| byte == b'\n').count();
        self.append(&b"\n\n"[..usize::saturating_sub(wanted, present)])
    }
}

impl Recovery {
    /// Cuts the torn last entry, if there is one, so that the file can grow again.
    pub fn resume(self) -> Result<Journal> {
        self.resume_without(Vec::new())
    }

    /// Like `resume`, and also removes the whole entries at these `spans` of bytes.
    pub fn resume_without(self, mut spans: Vec<Range<u64>>) -> Result<Journal> {
        let Self { mut journal, torn } = self;
        let mut repair = || {
            if torn.is_none() && spans.is_empty() {
                return journal.end_last_entry();
            }
            journal.lock()?;
            if let Some(start) = torn {
                note_torn(&journal.path.display().to_string());
                journal.truncate(start)?;
            }
            if !spans.is_empty() {
                spans.sort_by_key(|span| span.start);
                journal.remove(&spans)?;
            }
            journal.end_last_entry()?;
            journal.claim()
        };
        let repaired = repair();
        repaired.with_context(|| format!("cannot resume {}", journal.path.display()))?;
        Ok(journal)
    }
}
