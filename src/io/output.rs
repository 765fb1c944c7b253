//! Printing that survives a closed pipe, and writing files whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::FileKind;
use super::guard::{self, Mode};

/// A sink for output, which takes one or more lines without the last line end.
pub type Outlet = Box<dyn Fn(&str) + Send + Sync>;

/// Prints `text` and a line end on stdout, flushed. Exits quietly once nobody reads any more.
pub fn say(text: &str) {
    stream(|out| out.write_all(format!("{text}\n").as_bytes()));
}

/// As `say`, for output that is too long to build first.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut stdout = BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            complain(&format!("error: cannot write the output: {error}"));
            std::process::exit(1);
        }
    }
}

/// Blanks out control characters, so that names from records and graphs cannot control the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Prints `text` and a line end on stderr.
pub fn complain(text: &str) {
    // With stderr gone there is nowhere left to report to.
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// A score or a length in JSON, without a fraction where it has none.
pub fn json_number(value: f64) -> Value {
    if value.fract() == 0.0 {
        json!(value as i64)
    } else {
        json!(value)
    }
}

/// Writes a file atomically: after any failure, an older file of that name is unchanged.
pub fn save(path: &Path, kind: FileKind, bytes: &[u8]) -> Result<()> {
    guard::check(path, kind, Mode::Replace)?;
    replace(path, &mut |file| file.write_all(bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn replace(
    path: &Path,
    write: &mut dyn FnMut(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A device or a pipe must not be replaced by a file.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&mut File::create(path)?);
    }
    // Through a link, it is the target that is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = path.with_file_name(format!(".anyply-{}.tmp", std::process::id()));
    let mut file = File::create(&draft)?;
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| write(&mut file))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, &path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}
