//! Opening books. The rotations and reflections of a position share an entry, whoever is to move.

use std::sync::LazyLock;

use super::geometry::Shape;
use super::kernel::Kernel;
use super::rules::Reversi;
use crate::engine::{SearchedBook, SearchedBooks};
use crate::game::mix;
use crate::platform::bits::Word;

const OTHELLO: &str = "othello:size=8";

static OTHELLO_BOOK: LazyLock<Option<SearchedBook>> =
    LazyLock::new(|| SearchedBook::decode(OTHELLO, include_bytes!("othello.book")).ok());

impl<K: Kernel> SearchedBooks for Reversi<K> {
    fn book_game(&self) -> String {
        match (self.board.geometry.shape, self.board.passes_freely()) {
            (Shape::Hexagon { side }, true) => format!("hexreversi:side={side},pass=free"),
            (Shape::Hexagon { side }, false) => format!("hexreversi:side={side},pass=forced"),
            (Shape::Square { size }, _) => format!("othello:size={size}"),
        }
    }

    fn book_key(&self) -> u64 {
        let image_key = |image: &Vec<u32>| {
            let discs = [self.state.discs.own, self.state.discs.other];
            let cells = (0..).zip(discs).flat_map(|(owner, discs)| {
                (discs.indices()).map(move |cell| 2 * u64::from(image[cell as usize]) + owner)
            });
            cells.fold(self.state.passes.into(), |key: u64, cell| key ^ mix(cell))
        };
        let images = self.board.geometry.symmetries();
        images.iter().map(image_key).min().unwrap_or(0)
    }

    fn built_in_book(&self) -> Option<&'static SearchedBook> {
        (self.book_game() == OTHELLO).then(|| OTHELLO_BOOK.as_ref())?
    }
}
