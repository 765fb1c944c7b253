//! The session's output, and the optional log of every line in and out.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};

use super::reply;
use crate::io::FileKind;
use crate::io::input::quoted;
use crate::io::journal::Journal;
use crate::io::output::Outlet;

pub struct Transcript {
    outlet: Outlet,
    log: Mutex<Option<Journal>>,
    log_failed: AtomicBool,
}

impl Transcript {
    pub fn new(outlet: Outlet) -> Self {
        Self {
            outlet,
            log: Mutex::default(),
            log_failed: AtomicBool::new(false),
        }
    }

    fn log(&self) -> MutexGuard<'_, Option<Journal>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Appends to the file at `path` from now on; an empty path ends the log.
    pub fn log_to(&self, path: &str) -> Result<()> {
        // A wrong name would fail nowhere: the file would just be made.
        ensure!(
            !path.contains(" # "),
            "{} may end in a comment; put that on a line of its own",
            quoted(path)
        );
        *self.log() = (!path.is_empty())
            .then(|| Journal::open(path.as_ref(), FileKind::Log))
            .transpose()?;
        Ok(())
    }

    pub fn has_log_failed(&self) -> bool {
        self.log_failed.load(Relaxed)
    }

    fn record(&self, direction: &str, text: &str) {
        let mut log = self.log();
        let Some(file) = log.as_ref() else { return };
        let lines: String = text
            .lines()
            .map(|line| format!("{direction} {line}\n"))
            .collect();
        if let Err(error) = file.append(lines.as_bytes()) {
            *log = None;
            self.log_failed.store(true, Relaxed);
            (self.outlet)(&reply::error(&error.context("the debug log ends here")));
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
