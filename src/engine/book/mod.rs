//! Opening books that hold the estimates of deep searches, for games too large to solve.

mod build;
mod journal;
mod tree;

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use rand::seq::IndexedRandom;

use super::Abilities;
use crate::game::{Heuristics, Move, Random};
use crate::io::FileKind;
use crate::io::stored::Format;
use crate::search::{Line, Score};
pub use build::SearchPlan;

const FORMAT: Format = Format {
    kind: "book",
    version: 1,
    file_kind: FileKind::Book,
};

/// Moves within this share of the game's `SCORE_SCALE` are nearly equal: 2.5 points of winning chances.
const NEARLY_EQUAL: f64 = 0.1;

/// What a game that has such books can do.
pub trait SearchedBooks {
    /// The spec that its books name, with every rule spelled out.
    fn book_game(&self) -> String;

    /// A hash that all the symmetric images of the position share. Books keep it, so it cannot change.
    fn book_key(&self) -> u64;

    fn built_in_book(&self) -> Option<&'static SearchedBook>;
}

/// The value for the side to move, and whether the book has the best moves from there.
type Entry = (i16, bool);

#[derive(Debug, PartialEq, Eq)]
pub struct SearchedBook {
    game: String,
    entries: HashMap<u64, Entry>,
}

impl SearchedBook {
    fn new(game: &str, entries: Vec<(u64, Entry)>) -> Self {
        Self {
            game: game.to_owned(),
            entries: entries.into_iter().collect(),
        }
    }

    pub fn decode(game: &str, bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(game, FORMAT.decode(game, bytes)?))
    }

    pub fn read(game: &str, path: &Path) -> Result<Self> {
        Ok(Self::new(game, FORMAT.read(game, path)?))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let mut entries = Vec::from_iter(self.entries.iter());
        entries.sort_unstable();
        FORMAT.write(&self.game, &entries, path)
    }

    pub fn game(&self) -> &str {
        &self.game
    }

    /// How many positions have a value, and how many of them a move.
    pub fn counts(&self) -> (usize, usize) {
        let with_moves = self.entries.values().filter(|&&(_, has_moves)| has_moves);
        (self.entries.len(), with_moves.count())
    }

    fn entry(&self, game: &impl Abilities) -> Option<Entry> {
        (self.entries.get(&game.searched_books()?.book_key())).copied()
    }

    /// The moves that the book has here, with their values.
    fn moves<G: Heuristics + Abilities>(&self, game: &mut G) -> Vec<(Move, i32)> {
        if !matches!(self.entry(game), Some((_, true))) {
            return Vec::new();
        }
        let legal = game.legal_moves();
        let valued = |mv| {
            let undo = game.make(mv);
            // The values take no account of a repetition.
            let is_new = game.repetition().distance().is_none();
            let entry = self.entry(game).filter(|_| is_new);
            game.undo(mv, undo);
            Some((mv, -i32::from(entry?.0)))
        };
        legal.into_iter().filter_map(valued).collect()
    }

    /// One of the nearly best moves, and then the best as far as the book goes. A decided game is
    /// left to the search, which can prove it.
    pub(super) fn line<G: Heuristics + Abilities>(
        &self,
        game: &G,
        random: &mut Random,
    ) -> Option<Line> {
        let mut game = game.clone();
        let (value, _) = self.entry(&game)?;
        let least = f64::from(value) - NEARLY_EQUAL * G::SCORE_SCALE;
        let mut good = self.moves(&mut game);
        good.retain(|&(_, value)| f64::from(value) >= least);
        let &(first, value) = good.choose(random)?;
        let mut moves = Vec::new();
        let mut next = Some((first, value));
        while let Some((mv, _)) = next {
            moves.push(mv);
            game.make(mv);
            next = (self.moves(&mut game).into_iter()).max_by_key(|&(_, value)| value);
        }
        let score = Score::of_rank(value);
        (!score.is_decisive()).then_some(Line { score, moves })
    }
}
