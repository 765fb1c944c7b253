//! The settings that outlast a search and a game.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Abilities, Ratings};
use crate::platform::memory::SharedWords;
use crate::search::{Book, Books};

pub const MAX_HASH_MIB: u64 = 1 << 20;
pub const MAX_THREADS: u64 = if cfg!(target_family = "wasm") { 1 } else { 128 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Auto,
    AlphaBeta,
    MonteCarlo,
    Hybrid,
    Classic,
    Greedy,
    Random,
}

impl Strategy {
    pub const NAMES: [&str; 7] = [
        "auto",
        "alphabeta",
        "mcts",
        "hybrid",
        "classic",
        "greedy",
        "random",
    ];
    pub const ALL: [Self; 7] = [
        Self::Auto,
        Self::AlphaBeta,
        Self::MonteCarlo,
        Self::Hybrid,
        Self::Classic,
        Self::Greedy,
        Self::Random,
    ];

    pub fn named(name: &str) -> Option<Self> {
        let index = Self::NAMES
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self::ALL[index])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub strategy: Strategy,
    /// The one budget for table, solver and Monte Carlo tree.
    pub hash_mib: usize,
    pub threads: usize,
    pub multi_pv: usize,
    pub skill: u32,
    /// Whether `elo` takes the place of `skill`.
    pub limit_strength: bool,
    pub elo: u32,
    pub move_overhead: Duration,
    pub seed: u64,
    pub selective: bool,
    pub trace: bool,
    /// Whether reports tell who will own each point.
    pub ownership: bool,
    pub own_book: bool,
    /// Takes the place of the built-in book, in the game that it is for.
    pub book_file: Option<Arc<Book>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            strategy: Strategy::Auto,
            hash_mib: 64,
            threads: 1,
            multi_pv: 1,
            skill: super::skill::FULL_STRENGTH,
            limit_strength: false,
            elo: 1500,
            move_overhead: Duration::from_millis(20),
            seed: 0,
            selective: true,
            trace: false,
            ownership: false,
            own_book: true,
            book_file: None,
        }
    }
}

impl Options {
    /// The book to use in the game that has these `books`.
    pub fn book(&self, books: Option<&dyn Books>) -> Result<Option<&Book>> {
        let Some(books) = books.filter(|_| self.own_book) else {
            return Ok(None);
        };
        match self.book_file.as_deref() {
            Some(book) if book.game() == books.book_game() => Ok(Some(book)),
            _ => books.built_in_book().get(books),
        }
    }

    /// Loads a book for `game`; an empty path unloads it.
    pub fn load_book(&mut self, game: &dyn Abilities, path: &Path) -> Result<()> {
        self.book_file = if path.as_os_str().is_empty() {
            None
        } else {
            let books = game.books().context("this game has no books")?;
            Some(Arc::new(Book::read(books, path)?))
        };
        Ok(())
    }

    /// The skill level to play at, in a game whose levels have these `ratings`.
    pub fn level(&self, ratings: Ratings) -> u32 {
        match self.limit_strength {
            true => ratings.level(self.elo),
            false => self.skill,
        }
    }
}

/// A thread for each core.
pub fn all_cores() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(MAX_THREADS as usize)
}

/// Checks that the system grants this much memory.
pub fn check_hash(mib: usize) -> Result<()> {
    SharedWords::new(mib.saturating_mul(1 << 20)).map(drop)
}
