//! The session's output, and the optional log of every line in and out.

use std::fs::File;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use crate::input::quoted;

/// Takes one or more lines, without the last line end.
pub type Outlet = Box<dyn Fn(&str) + Send + Sync>;

pub struct Transcript {
    outlet: Outlet,
    log: Mutex<Option<File>>,
}

impl Transcript {
    pub fn new(outlet: Outlet) -> Self {
        let log = Mutex::default();
        Self { outlet, log }
    }

    fn log(&self) -> MutexGuard<'_, Option<File>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Appends to the file at `path` from now on; an empty path ends the log.
    pub fn log_to(&self, path: &str) -> Result<()> {
        let file = (!path.is_empty()).then(|| File::options().create(true).append(true).open(path));
        *self.log() = file
            .transpose()
            .with_context(|| format!("cannot write to {}", quoted(path)))?;
        Ok(())
    }

    fn record(&self, direction: &str, text: &str) {
        let mut log = self.log();
        let Some(file) = log.as_mut() else { return };
        let lines: String = text
            .lines()
            .map(|line| format!("{direction} {line}\n"))
            .collect();
        if let Err(error) = file.write_all(lines.as_bytes()) {
            log::error!("the debug log ends here: {error}");
            *log = None;
        }
    }

    pub fn heard(&self, line: &str) {
        log::debug!(">> {line}");
        self.record(">>", line);
    }

    /// Prints one or more lines, with no trailing spaces.
    pub fn say(&self, text: &str) {
        let text = text
            .lines()
            .map(str::trim_end)
            .collect::<Vec<_>>()
            .join("\n");
        if !text.is_empty() {
            self.record("<<", &text);
            (self.outlet)(&text);
        }
    }
}
