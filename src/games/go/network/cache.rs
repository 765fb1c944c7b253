//! A lock-free cache of network evaluations, for positions that a search reaches by transposition.
//!
//! An entry's first word is the key XOR all its other words, so an entry torn by two threads matches no key.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use crate::game::{Move, mix};
use crate::games::go::rules::PASS;
use crate::platform::memory::SharedWords;
use crate::search::mcts::Value;

const ENTRY_WORDS: usize = 16;
/// The moves that an entry holds, at two to a word.
pub const MOVES: usize = 2 * (ENTRY_WORDS - 2);
/// A deviation of one point is stored as this.
const POINT: f32 = 128.0;

pub struct Cache {
    words: SharedWords,
    /// Mixed into each key, so changing it invalidates the whole cache.
    salt: u64,
}

impl Cache {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self {
            words: SharedWords::new(bytes.max(8 * ENTRY_WORDS))?,
            salt: mix(0),
        })
    }

    pub fn forget(&mut self) {
        self.salt = mix(self.salt);
    }

    fn entry(&self, key: u64) -> &[AtomicU64; ENTRY_WORDS] {
        let entries = self.words.as_chunks().0;
        &entries[((u128::from(key) * entries.len() as u128) >> 64) as usize]
    }

    /// On a hit, returns the value and appends the cached moves to `priors`.
    pub fn probe(&self, key: u64, priors: &mut Vec<(Move, f32)>) -> Option<Value> {
        let words = self.entry(key).each_ref().map(|word| word.load(Relaxed));
        if words.iter().fold(self.salt, |check, word| check ^ word) != key {
            return None;
        }
        let moves: &[[u16; 2]] = bytemuck::cast_slice(&words[2..]);
        let [deviation, pass] = moves[0];
        let moves = moves[1..].iter().take_while(|&&[_, prior]| prior > 0);
        let moves = std::iter::once([PASS.0, pass]).chain(moves.copied());
        priors.extend(moves.map(|[mv, prior]| (Move(mv), f32::from(prior) / f32::from(u16::MAX))));
        let [chances, lead] = bytemuck::cast(words[1]);
        Some(Value::new(chances, lead, f32::from(deviation) / POINT))
    }

    /// The pass comes first in `priors`, so the place for its move can hold the deviation.
    pub fn store(&self, key: u64, value: Value, priors: &[(Move, f32)]) {
        let mut words = [0; ENTRY_WORDS];
        words[1] = bytemuck::cast([value.chances, value.lead]);
        let slots: &mut [[u16; 2]] = bytemuck::cast_slice_mut(&mut words[2..]);
        for (slot, (mv, prior)) in slots.iter_mut().zip(priors) {
            *slot = [mv.0, ((prior * f32::from(u16::MAX)) as u16).max(1)];
        }
        slots[0][0] = (value.deviation() * POINT) as u16;
        words[0] = words
            .iter()
            .fold(key ^ self.salt, |check, word| check ^ word);
        for (slot, word) in self.entry(key).iter().zip(words) {
            slot.store(word, Relaxed);
        }
    }
}
