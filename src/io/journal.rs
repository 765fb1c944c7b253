//! Files that grow while a run goes on, and that a later run takes up again.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::FileKind;
use super::guard::{self, Mode};
use super::input::is_utf16;

/// A file that grows by entries, each written whole or not at all.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    pub fn open(path: &Path, kind: FileKind) -> Result<Self> {
        guard::reserve(path, kind, Mode::Append)?;
        let file = File::options().append(true).create(true).open(path);
        Ok(Self {
            file: file.with_context(|| format!("cannot write {}", path.display()))?,
            path: path.to_owned(),
        })
    }

    /// Keeps other runs out. Windows and some network file systems cannot lock, and go without.
    pub fn lock(&self) -> Result<()> {
        if let Err(TryLockError::WouldBlock) = self.file.try_lock() {
            bail!("another run is writing to {}", self.path.display());
        }
        Ok(())
    }

    /// Locks the file. Gives its length up to the last line end, and the bytes after that, which a
    /// run that broke off has left. The file may be too large to read whole.
    pub fn resume(&self) -> Result<(u64, Vec<u8>)> {
        // Devices and pipes hold nothing to resume.
        if !self.path.is_file() {
            return Ok((0, Vec::new()));
        }
        self.lock()?;
        // A device holds nothing to resume, and may never end.
        if !self.path.is_file() {
            return Ok((0, Vec::new()));
        }
        let mut source = BufReader::new(File::open(&self.path)?);
        ensure!(
            !is_utf16(source.fill_buf()?),
            "{} is not UTF-8 but UTF-16, so no lines are added to it",
            self.path.display()
        );
        let (mut length, mut line) = (0, Vec::new());
        while source.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            length += line.len() as u64;
            line.clear();
        }
        let last_end = line.iter().rposition(|&byte| byte == b'\r');
        let whole = last_end.map_or(0, |end| end + 1);
        Ok((length + whole as u64, line.split_off(whole)))
    }

    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        let before = self.file.metadata().ok().filter(fs::Metadata::is_file);
        (&self.file)
            .write_all(bytes)
            .inspect_err(|_| drop(before.map(|before| self.truncate(before.len()))))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// On Windows a handle that appends cannot do this, so it takes one of its own.
    pub fn truncate(&self, length: u64) -> io::Result<()> {
        File::options()
            .write(true)
            .open(&self.path)?
            .set_len(length)
    }
}
