//! The text in which the searches of a book are kept as they end.
//!
//! A line is `POSITION ; MOVE SCORE RANK`, where the rank counts the moves found in that position.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::tree::Finding;
use crate::engine::Engine;
use crate::io::FileKind;
use crate::io::input::{self, quoted};
use crate::io::journal::Journal;

const HEADING: &str = "# anyply book ";

pub fn key(engine: &dyn Engine) -> u64 {
    (engine.abilities().searched_books()).map_or(0, |books| books.book_key())
}

/// A move to each position that can follow, symmetric ones counted once, with its key.
pub fn successors(engine: &mut dyn Engine) -> Result<Vec<(String, u64)>> {
    let mut all: Vec<(String, u64)> = Vec::new();
    for name in engine.legal_moves() {
        engine.play(&name)?;
        let child = key(engine);
        engine.undo()?;
        if all.iter().all(|(_, known)| *known != child) {
            all.push((name, child));
        }
    }
    Ok(all)
}

pub fn line(position: &str, name: &str, score: i32, rank: usize) -> String {
    let position = if position.is_empty() {
        "startpos"
    } else {
        position
    };
    format!("{position} ; {name} {score} {rank}\n")
}

/// What the journals hold.
pub struct Searches {
    engine: Box<dyn Engine>,
    /// The game and the effort, which all the journals must share.
    subject: String,
    /// By a position's key and the rank.
    pub found: HashMap<(u64, usize), Finding>,
}

impl Searches {
    pub fn new(engine: Box<dyn Engine>, subject: String) -> Self {
        let found = HashMap::new();
        Self {
            engine,
            subject,
            found,
        }
    }

    pub fn take(&mut self, line: &str) -> Result<()> {
        if let Some(named) = line.strip_prefix(HEADING) {
            let subject = &self.subject;
            ensure!(
                named == subject,
                "it is for {}, not {subject}",
                quoted(named)
            );
        }
        let line = input::without_comment(line).trim();
        if line.is_empty() {
            return Ok(());
        }
        let fields = || {
            let (position, rest) = line.split_once(';')?;
            let [name, score, rank] = Vec::from_iter(rest.split_whitespace())[..] else {
                return None;
            };
            let score = score.parse::<i16>().ok()?.max(-i16::MAX);
            Some((position.trim(), name, score, rank.parse::<usize>().ok()?))
        };
        let (position, name, score, rank) = fields().with_context(|| {
            format!("expected POSITION ; MOVE SCORE RANK, not {}", quoted(line))
        })?;
        let engine = self.engine.as_mut();
        engine.set_position(None, position.trim_start_matches("startpos"))?;
        let (parent, is_last) = (key(engine), rank >= successors(engine)?.len());
        engine.play(name)?;
        let finding = Finding {
            line: engine.history().join(" "),
            child: key(engine),
            score,
            is_last,
            ends_game: engine.outcome().is_some(),
        };
        self.found.insert((parent, rank), finding);
        Ok(())
    }

    /// A last line without its end is left out.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let context = || format!("cannot use the journal {}", path.display());
        let text = input::read_text(Some(path)).with_context(context)?;
        let (whole, rest) = text.rsplit_once('\n').unwrap_or(("", &text));
        let is_journal =
            !whole.is_empty() || HEADING.starts_with(rest) || rest.starts_with(HEADING);
        ensure!(is_journal, "{}: it has no whole line", context());
        for (number, line) in (1..).zip(whole.lines()) {
            (self.take(line.trim())).with_context(|| format!("{}: line {number}", context()))?;
        }
        Ok(())
    }

    /// Reads a journal, and opens it for more lines.
    pub fn resume(&mut self, path: &Path) -> Result<Journal> {
        let journal = Journal::open(path, FileKind::BookJournal)?;
        let (whole, torn) = journal.resume()?;
        if whole > 0 || !torn.is_empty() {
            self.read(path)?;
            journal.truncate(whole)?;
        }
        if whole == 0 {
            journal.append(format!("{HEADING}{}\n", self.subject).as_bytes())?;
        }
        Ok(journal)
    }
}
