//! Searched books, which hold the estimates of deep searches, for games too large to solve.

mod build;
mod journal;
mod tree;

use rand::seq::IndexedRandom;

use super::Abilities;
use crate::game::{Heuristics, Move, Random};
use crate::search::{Book, BookEntry, Line, Score};
pub use build::SearchPlan;

/// Moves within this share of the game's `SCORE_SCALE` are nearly equal: 2.5 points of winning chances.
const NEARLY_EQUAL: f64 = 0.1;

fn entry(book: &Book, game: &impl Abilities) -> Option<BookEntry> {
    book.get(game.books()?.book_key())
}

/// The moves that the book has here, with their values.
fn moves<G: Heuristics + Abilities>(book: &Book, game: &mut G) -> Vec<(Move, i32)> {
    if !entry(book, game).is_some_and(|entry| entry.is_expanded) {
        return Vec::new();
    }
    let legal = game.legal_moves();
    let valued = |mv| {
        let undo = game.make(mv);
        // The values take no account of a repetition.
        let is_new = game.repetition().distance().is_none();
        let entry = entry(book, game).filter(|_| is_new);
        game.undo(mv, undo);
        Some((mv, -i32::from(entry?.score)))
    };
    legal.into_iter().filter_map(valued).collect()
}

/// One of the nearly best moves, and then the best as far as the book goes. A decided game is
/// left to the search, which can prove it.
pub fn line<G: Heuristics + Abilities>(book: &Book, game: &G, random: &mut Random) -> Option<Line> {
    let mut game = game.clone();
    let least = f64::from(entry(book, &game)?.score) - NEARLY_EQUAL * G::SCORE_SCALE;
    let mut good = moves(book, &mut game);
    good.retain(|&(_, value)| f64::from(value) >= least);
    let &(first, value) = good.choose(random)?;
    let mut line = Vec::new();
    let mut next = Some((first, value));
    while let Some((mv, _)) = next {
        line.push(mv);
        game.make(mv);
        next = (moves(book, &mut game).into_iter()).max_by_key(|&(_, value)| value);
    }
    let score = Score::of_rank(value);
    (!score.is_decisive()).then_some(Line { score, moves: line })
}
