//! What lets the textbook search go deep in seconds and not hours, without changing a single value.
//!
//! Bounds are used again only at the same ply and for the same depth, so the game must be one in
//! which the way to a position does not matter.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use crate::game::{Move, mix};
use crate::platform::memory::SharedWords;

/// What a search to `depth` found: the value lies from `lower` to `upper`.
#[derive(Clone, Copy)]
pub struct Note {
    pub depth: u32,
    pub best: Move,
    pub lower: i32,
    pub upper: i32,
}

pub struct Memo {
    words: SharedWords,
    /// Part of every key, so that each search begins with an empty table.
    searches: u64,
}

impl Memo {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            words: SharedWords::new(bytes)?,
            searches: 0,
        })
    }

    pub fn begin_search(&mut self) {
        self.searches += 1;
    }

    fn slot(&self, key: u64, ply: usize) -> (&[AtomicU64; 2], u64) {
        let slots = self.words.as_chunks().0;
        let tag = key ^ mix(self.searches << 8 | ply as u64);
        (&slots[(key % slots.len() as u64) as usize], tag)
    }

    pub fn get(&self, key: u64, ply: usize) -> Option<Note> {
        let ([stored, word], tag) = self.slot(key, ply);
        let field = |index: u32| (word.load(Relaxed) >> (16 * index)) as u16;
        (stored.load(Relaxed) == tag).then(|| Note {
            depth: field(0).into(),
            best: Move(field(1)),
            lower: field(2).cast_signed().into(),
            upper: field(3).cast_signed().into(),
        })
    }

    pub fn put(&self, key: u64, ply: usize, note: Note) {
        let ([stored, word], tag) = self.slot(key, ply);
        let fields = [
            note.upper as u16,
            note.lower as u16,
            note.best.0,
            note.depth as u16,
        ];
        stored.store(tag, Relaxed);
        word.store(
            fields
                .iter()
                .fold(0, |word, &field| word << 16 | u64::from(field)),
            Relaxed,
        );
    }
}
