//! A file of JSON lines that a run appends to, and that a later run takes up again.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::io::FileKind;
use crate::io::input::Lines;
use crate::io::journal::Journal;

/// Checks that a header line is of this format and version.
pub fn header(line: &str, format: &str, version: u64, what: &str) -> Result<Value> {
    let value: Value = serde_json::from_str(line).unwrap_or_default();
    ensure!(value["format"] == format, "this is no {what}");
    ensure!(
        value["version"] == version,
        "the file has version {}, and this program reads version {version}",
        value["version"]
    );
    Ok(value)
}

/// Hands the first line to `start` and each later one to `add`. Says whether the last breaks off.
pub fn read<T>(
    lines: Lines,
    start: impl FnOnce(&str) -> Result<T>,
    add: impl Fn(&mut T, &str) -> Result<()>,
) -> Result<(T, bool)> {
    let mut lines = lines.peekable();
    let (number, first) = lines.next().context("the file is empty")?;
    let mut contents =
        (first.and_then(|line| start(&line))).with_context(|| format!("line {number}"))?;
    while let Some((number, line)) = lines.next() {
        // A line can also break off inside a character, and is then no text at all.
        let is_text = line.is_ok();
        let Err(error) = line.and_then(|line| add(&mut contents, &line)) else {
            continue;
        };
        let syntax = error.downcast_ref::<serde_json::Error>();
        if lines.peek().is_none() && (!is_text || syntax.is_some_and(serde_json::Error::is_eof)) {
            return Ok((contents, true));
        }
        let problem = if syntax.is_some() { " is no game" } else { "" };
        return Err(error.context(format!("line {number}{problem}")));
    }
    Ok((contents, false))
}

pub struct JsonLines(Journal);

impl JsonLines {
    /// Starts the file with `header`. If it has begun already, gives what `take_up` makes of it,
    /// which also says whether the last line breaks off. A file that is refused stays as it is.
    pub fn open<T>(
        path: &Path,
        kind: FileKind,
        header: &impl Serialize,
        take_up: impl FnOnce() -> Result<(T, bool)>,
    ) -> Result<(Self, Option<T>)> {
        let journal = Self(Journal::open(path, kind)?);
        let attempt = || {
            // /dev/null and pipes hold nothing to resume.
            if !path.is_file() {
                return journal.append(header).map(|()| None);
            }
            let (whole_lines, tail) = journal.0.resume()?;
            if whole_lines == 0 && serde_json::to_vec(header)?.starts_with(&tail) {
                journal.0.truncate(0)?;
                return journal.append(header).map(|()| None);
            }
            let (contents, is_torn) = take_up()?;
            ensure!(!is_torn || !tail.is_empty(), "its last line is no game");
            if is_torn {
                journal.0.truncate(whole_lines)?;
            } else if !tail.is_empty() {
                journal.0.append(b"\n")?;
            }
            Ok(Some(contents))
        };
        let contents = attempt()
            .with_context(|| format!("cannot resume {}, which is left as it is", path.display()))?;
        Ok((journal, contents))
    }

    pub fn append(&self, entry: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        self.0.append(line.as_bytes())
    }
}
