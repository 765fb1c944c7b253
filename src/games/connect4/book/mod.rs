//! Reading an opening book. A position and its mirror image share an entry.

mod build;
mod journal;

use anyhow::Result;

use super::rules::Connect4;
use crate::game::{Move, Rules};
use crate::io::asset::asset;
use crate::platform::bits::Word;
use crate::search::{Book, BookPlan, Books, EmbeddedBook, Solution, SolvedBooks};

static STANDARD_BOOK: EmbeddedBook = EmbeddedBook::new(asset!("7x6.book"));

impl<W: Word> Books for Connect4<W> {
    fn book_game(&self) -> String {
        self.rules_name()
    }

    fn book_key(&self) -> u128 {
        self.oriented_key().0
    }

    fn built_in_book(&self) -> &'static EmbeddedBook {
        &STANDARD_BOOK
    }

    fn solved_books(&self) -> Option<&dyn SolvedBooks> {
        Some(self)
    }
}

impl<W: Word> SolvedBooks for Connect4<W> {
    fn book_score(&self, book: &Book) -> Option<f64> {
        self.stored_score(book).map(f64::from)
    }

    fn build_book(&self, plan: &BookPlan<'_>) -> Result<Option<Book>> {
        build::build(self, plan)
    }
}

impl<W: Word> Connect4<W> {
    /// The lesser key of the two images, and whether it is the mirror's.
    fn oriented_key(&self) -> (u128, bool) {
        // The sum tells both the height of each column and whose discs are in it.
        let key = self.own + self.filled;
        let least = key.min(self.board.mirrored(key));
        let wide = u128::from(least.high()) << 64 | u128::from(least.low());
        (wide, least != key)
    }

    /// A column as the book counts it here, or the other way round.
    fn oriented(&self, column: u8) -> u8 {
        match self.oriented_key() {
            (_, true) => (self.board.width as u8 - 1).wrapping_sub(column),
            (_, false) => column,
        }
    }

    pub(super) fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.make(mv);
        next
    }

    /// The order that breaks ties, so that the same scores always give the same move.
    pub(super) fn centre_first(&self, moves: &[Move]) -> Vec<Move> {
        let mut moves = moves.to_vec();
        moves.sort_by_cached_key(|mv| ((2 * u32::from(mv.0) + 1).abs_diff(self.board.width), mv.0));
        moves
    }

    /// The score of a finished game.
    pub(super) fn end_score(&self) -> Option<i32> {
        let sign = self.outcome()?.sign_for(self.side_to_move());
        Some(sign * self.win_score(0) as i32)
    }

    /// The score of a position that is finished or in the book.
    pub(super) fn stored_score(&self, book: &Book) -> Option<i32> {
        self.end_score().or_else(|| {
            let score = i32::from(book.get(self.book_key())?.score);
            (f64::from(score.abs()) <= self.win_score(1)).then_some(score)
        })
    }

    /// The best of `moves` and its score, if the book tells.
    fn stored_best(&self, book: &Book, moves: &[Move]) -> Option<(Move, i32)> {
        let scored = |mv: Move| Some((mv, -self.after(mv).stored_score(book)?));
        let known = Vec::from_iter(self.centre_first(moves).into_iter().filter_map(scored));
        let &(mv, score) = known.iter().min_by_key(|&&(_, score)| -score)?;
        (known.len() == moves.len() || self.stored_score(book) == Some(score))
            .then_some((mv, score))
    }

    /// `first`, which scores `score`, and then best moves as far as the book goes.
    fn stored_line(&self, book: &Book, (first, score): (Move, i32)) -> Solution {
        let mut moves = vec![first];
        let mut game = self.after(first);
        while let Some((mv, _)) = game.stored_best(book, &game.legal_moves()) {
            moves.push(mv);
            game.make(mv);
        }
        self.solution(score, moves)
    }

    pub(super) fn best_by_book(&self, book: &Book, moves: &[Move]) -> Option<Solution> {
        Some(self.stored_line(book, self.stored_best(book, moves)?))
    }

    /// The move that the book's maker chose to play here, if it is one of `moves`.
    pub(super) fn choice_by_book(&self, book: &Book, moves: &[Move]) -> Option<Solution> {
        let mv = Move(self.oriented(book.get(self.book_key())?.choice?).into());
        let next = moves.contains(&mv).then(|| self.after(mv))?;
        Some(self.stored_line(book, (mv, -next.stored_score(book)?)))
    }
}
