//! Opening books: exact scores, and some moves to play, under keys that only the game understands.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::BookJournals;
use crate::io::FileKind;
use crate::io::stored::Format;

const FORMAT: Format = Format {
    kind: "book",
    version: 1,
    file_kind: FileKind::Book,
};

/// The rising keys, each as its distance from the one before, which is short; then their entries.
type Contents = (Vec<u128>, Vec<(i8, Option<u8>)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookEntry {
    /// The solved score for the side to move.
    pub score: i8,
    /// The move to play, which in a lost position need not be the one that lasts longest.
    pub choice: Option<u8>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Book {
    game: String,
    keys: Vec<u128>,
    entries: Vec<(i8, Option<u8>)>,
}

impl Book {
    /// The `entries` come in the order of their keys.
    pub fn new(game: &str, entries: impl IntoIterator<Item = (u128, BookEntry)>) -> Self {
        let flat = |(key, entry): (u128, BookEntry)| (key, (entry.score, entry.choice));
        let (keys, entries) = entries.into_iter().map(flat).unzip();
        Self {
            game: game.to_owned(),
            keys,
            entries,
        }
    }

    fn unpack(game: &str, (mut keys, entries): Contents) -> Result<Self> {
        ensure!(keys.len() == entries.len(), "the book is malformed");
        for index in 1..keys.len() {
            keys[index] =
                (keys[index].checked_add(keys[index - 1])).context("the book is malformed")?;
        }
        Ok(Self {
            game: game.to_owned(),
            keys,
            entries,
        })
    }

    pub fn decode(game: &str, bytes: &[u8]) -> Result<Self> {
        Self::unpack(game, FORMAT.decode(game, bytes)?)
    }

    pub fn read(game: &str, path: &Path) -> Result<Self> {
        Self::unpack(game, FORMAT.read(game, path)?)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let earlier = std::iter::once(&0).chain(&self.keys);
        let gaps = self.keys.iter().zip(earlier).map(|(key, last)| key - last);
        FORMAT.write(&self.game, &(Vec::from_iter(gaps), &self.entries), path)
    }

    pub fn game(&self) -> &str {
        &self.game
    }

    pub fn get(&self, key: u128) -> Option<BookEntry> {
        let (score, choice) = self.entries[self.keys.binary_search(&key).ok()?];
        Some(BookEntry { score, choice })
    }

    /// How many positions have a score, and how many of them a move.
    pub fn counts(&self) -> (usize, usize) {
        let chosen = self.entries.iter().filter(|(_, choice)| choice.is_some());
        (self.keys.len(), chosen.count())
    }
}

/// What a game that has books can do.
pub trait Books {
    /// The spec that its books name, with every rule spelled out.
    fn book_game(&self) -> String;

    fn built_in_book(&self) -> Option<&'static Book>;

    /// The solved score of this position.
    fn book_score(&self, book: &Book) -> Option<f64>;

    /// Solves what the plan's journals lack. A shard leaves its part in its journal, and gives no book.
    fn build_book(&self, plan: &BookPlan<'_>) -> Result<Option<Book>>;
}

pub struct BookPlan<'a> {
    /// Every position of up to this many stones gets its score.
    pub stones: u32,
    /// For how many more stones the book's own lines are followed.
    pub beyond: u32,
    /// On those lines a move is stored if it takes more nodes than this to find.
    pub slow_nodes: u64,
    pub threads: usize,
    pub bytes: usize,
    /// Which share, from 0, of how many.
    pub shard: Option<(usize, usize)>,
    pub journals: BookJournals<'a>,
    /// Hears of the stones in the positions at hand, how many of those are done, and their number.
    pub progress: &'a (dyn Fn(u32, usize, usize) + Sync),
}
