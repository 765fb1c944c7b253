//! What a page may ask of the engine: no files, and modest memory and threads.

use anyhow::{Result, bail, ensure};

use crate::game::{Kind, Spec};
use crate::io::input::quoted;

/// Any other option is refused, so that a new one that reads a file is safe unasked.
const HARMLESS: [&str; 9] = [
    "Strategy",
    "Skill Level",
    "MultiPV",
    "Seed",
    "Move Overhead",
    "Ponder",
    "OwnBook",
    "Selective",
    "Ownership",
];
const CAPPED: [(&str, u64); 2] = [("Hash", 128), ("Threads", 4)];
const MAX_FILE_BYTES: usize = 512 << 10;
/// A picture's short lines are filled up to its longest, so its bytes alone do not bound its board.
const MAX_FILE_AREA: usize = 4 << 20;

pub fn admit_game(spec: &Spec) -> Result<()> {
    ensure!(
        spec.get("file").is_none(),
        "a page cannot name a file; give its text as data="
    );
    let text = spec.file_text()?.unwrap_or_default();
    let area = text.lines().count() * text.lines().map(str::len).max().unwrap_or(0);
    ensure!(
        text.len() <= MAX_FILE_BYTES && area <= MAX_FILE_AREA,
        "the board is too large for the browser, which takes files of up to {} KiB",
        MAX_FILE_BYTES >> 10
    );
    Ok(())
}

pub fn admit_option(name: &str, value: &str) -> Result<()> {
    let is = |known: &str| known.eq_ignore_ascii_case(name);
    if is("Game") {
        admit_game(&value.parse()?)
    } else if let Some(&(name, most)) = CAPPED.iter().find(|(known, _)| is(known)) {
        Kind::Integer(1, most).check(name, value)
    } else if HARMLESS.into_iter().any(is) {
        Ok(())
    } else {
        let capped = CAPPED.map(|(name, _)| name).join(", ");
        bail!(
            "a page cannot set {}; it can set Game, {capped}, {}",
            quoted(name),
            HARMLESS.join(", ")
        )
    }
}
