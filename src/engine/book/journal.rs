//! The text in which the searches of a book are kept as they end.
//!
//! A line is `POSITION ; MOVE SCORE RANK`, where the rank counts the moves found in that position.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::tree::Finding;
use crate::engine::Engine;
use crate::io::input::quoted;

pub fn key(engine: &dyn Engine) -> u64 {
    engine.books().map_or(0, |books| books.book_key() as u64)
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
    /// By a position's key and the rank.
    pub found: HashMap<(u64, usize), Finding>,
}

impl Searches {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        let found = HashMap::new();
        Self { engine, found }
    }

    pub fn take(&mut self, line: &str) -> Result<()> {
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
        let parent = key(engine);
        let is_last = rank >= successors(engine)?.len();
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
}
