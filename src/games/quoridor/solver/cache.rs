//! Solved layers, packed to whole bytes a row, in a fixed amount of memory.

use anyhow::{Context, Result};

use super::layer::{Pairs, Wins};
use crate::games::quoridor::board::{Board, Squares};
use crate::platform::memory::Pages;

const WAYS: usize = 4;
/// The key, the generation, and the walls in hand.
const HEADER_BYTES: usize = 8 + 4 + 4;
/// Rows are read and written as whole words, which may reach this far beyond them.
const SLACK: usize = size_of::<u128>();

pub struct Cache<W> {
    board: Board<W>,
    bytes: Pages,
    row_bytes: usize,
    entry_bytes: usize,
    /// Entries of other generations count as empty.
    generation: u32,
}

impl<W: Squares> Cache<W> {
    pub fn new(board: Board<W>, bytes: usize) -> Result<Self> {
        let row_bytes = (board.height * W::STRIDE).div_ceil(8) as usize;
        let rows = (board.squares.count() - board.width) as usize;
        let entry_bytes = HEADER_BYTES + 4 * rows * row_bytes + SLACK;
        Ok(Self {
            board,
            bytes: Pages::map_anon(bytes.max(WAYS * entry_bytes))
                .with_context(|| format!("cannot allocate {} MiB", bytes >> 20))?,
            row_bytes,
            entry_bytes,
            generation: 1,
        })
    }

    pub fn forget(&mut self) {
        self.generation += 1;
    }

    /// The offsets of the entries where `key` may be.
    fn bucket(&self, key: u64) -> [usize; WAYS] {
        let buckets = self.bytes.len() / (WAYS * self.entry_bytes);
        let bucket = (key % buckets as u64) as usize;
        std::array::from_fn(|way| (bucket * WAYS + way) * self.entry_bytes)
    }

    fn word(&self, offset: usize) -> u128 {
        let bytes = self.bytes[offset..].first_chunk();
        bytes.map_or(0, |&bytes| u128::from_le_bytes(bytes))
    }

    fn put_word(&mut self, offset: usize, word: u128) {
        self.bytes[offset..][..SLACK].copy_from_slice(&word.to_le_bytes());
    }

    /// The key and the walls in hand of the entry at `offset`, unless it is empty.
    fn header(&self, offset: usize) -> Option<(u64, u32)> {
        let header = self.word(offset);
        ((header >> 64) as u32 == self.generation).then_some((header as u64, (header >> 96) as u32))
    }

    /// The squares that Black can be on in an unfinished game, each of which has a row.
    fn rows(&self) -> impl Iterator<Item = usize> + use<W> {
        let squares = self.board.squares & self.board.squares << W::STRIDE;
        squares.indices().map(|square| square as usize)
    }

    /// The wins of each side. Only the rows of unfinished games are filled in.
    pub fn get(&self, key: u64) -> Option<[Wins<W>; 2]> {
        let holds_key = |&offset: &usize| self.header(offset).is_some_and(|entry| entry.0 == key);
        let mut offset = self.bucket(key).into_iter().find(holds_key)? + HEADER_BYTES;
        let mut next = || {
            let mut pairs = Pairs::none(&self.board);
            for row in self.rows() {
                pairs.0[row] = W::from_low_bits(self.word(offset)) & self.board.squares;
                offset += self.row_bytes;
            }
            pairs
        };
        Some(std::array::from_fn(|_| Wins {
            moving: next(),
            waiting: next(),
        }))
    }

    /// Replaces the layer with the fewest walls in hand, which is the cheapest to solve again.
    pub fn put(&mut self, key: u64, walls_in_hand: u32, wins: &[Wins<W>; 2]) {
        let worth = |&offset: &usize| self.header(offset).map(|(_, in_hand)| in_hand);
        let place = self.bucket(key).into_iter().min_by_key(worth).unwrap_or(0);
        let header = u128::from(walls_in_hand) << 96 | u128::from(self.generation) << 64;
        self.put_word(place, header | u128::from(key));
        let mut offset = place + HEADER_BYTES;
        for pairs in wins.iter().flat_map(|wins| [&wins.moving, &wins.waiting]) {
            for row in self.rows() {
                self.put_word(offset, pairs.0[row].into());
                offset += self.row_bytes;
            }
        }
    }
}
