//! What all the engines of a match share: the log, and the word to give up.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use crate::io::FileKind;
use crate::io::journal::Journal;
use crate::platform::time::Instant;
use crate::search::Signals;

pub struct Supervisor {
    log: Option<Journal>,
    log_failure: OnceLock<String>,
    started: Instant,
    pub signals: Signals,
}

impl Supervisor {
    pub fn new(log: Option<&Path>) -> Result<Self> {
        Ok(Self {
            log: (log.map(|path| Journal::open(path, FileKind::Log))).transpose()?,
            log_failure: OnceLock::new(),
            started: Instant::now(),
            signals: Signals::default(),
        })
    }

    pub fn call_off(&self) {
        self.signals.stop();
    }

    pub fn is_called_off(&self) -> bool {
        self.signals.is_stopped()
    }

    /// Logs each line of `text`. If that fails, everything is called off.
    pub fn note(&self, at: Instant, label: &str, mark: char, text: &str) {
        let Some(log) = &self.log else { return };
        let seconds = (at - self.started).as_secs_f64();
        let entry = |line| format!("{seconds:.6} {label} {mark} {line}\n");
        let entries: String = text.split('\n').map(entry).collect();
        if let Err(error) = log.append(entries.as_bytes()) {
            self.log_failure.get_or_init(|| format!("{error:#}"));
            self.call_off();
        }
    }

    pub fn check_log(&self) -> Result<()> {
        self.log_failure
            .get()
            .map_or(Ok(()), |failure| Err(anyhow!("{failure}")))
    }
}
