//! What the trainer sees: the discs and the threats, and the counts of the hand-written evaluation.

use super::board::MAX_CONNECT;
use super::rules::Connect4;
use crate::learn::{Active, Evaluator, FeatureSet, Features, Symmetries, pack_planes};
use crate::platform::bits::Word;

/// The mover's and the other's discs and threats, and the cells that can be played.
const PLANES: usize = 5;
/// For each side: its lines by their discs, and its two kinds of threat.
const COUNTS: usize = 2 * (MAX_CONNECT + 2);
const COUNT_ENTRIES: usize = 32;
const STAGES: usize = 8;

impl<W: Word> Features for Connect4<W> {
    fn feature_set(&self) -> FeatureSet {
        FeatureSet {
            rules: self.rules_name(),
            scale: 100.0,
            by_points: false,
            stages: STAGES,
            entries: 2 * COUNTS * COUNT_ENTRIES,
            input_words: 1 + PLANES * W::BITS as usize / 64,
            move_rows: 0,
        }
    }

    /// The mirror image from left to right.
    fn symmetries(&self) -> Symmetries {
        let mut image: Vec<u16> = (0..64).collect();
        for _ in 0..PLANES {
            let first = image.len() as u32;
            image.extend((0..W::BITS).map(|bit| {
                let mirrored = self
                    .board
                    .cells
                    .has(bit)
                    .then(|| self.board.mirrored(W::bit(bit)));
                (first + mirrored.map_or(bit, W::lowest)) as u16
            }));
        }
        Symmetries {
            twins: Vec::new(),
            images: vec![[image, Vec::new()]],
        }
    }

    #[inline(always)]
    fn features<R>(&mut self, read: impl FnOnce(Active<'_>) -> R) -> R {
        // The sides have entries and an input of their own, because the parity of rows favours one.
        let side = self.stones as usize % 2;
        let (own, other) = (self.own, self.other());
        let lines = [
            self.unblocked_lines(own, other),
            self.unblocked_lines(other, own),
        ];
        let threats = self.threat_counts();
        let mut entries = [0; COUNTS];
        for (index, &count) in lines
            .as_flattened()
            .iter()
            .chain(threats.as_flattened())
            .enumerate()
        {
            let count = (count as usize).min(COUNT_ENTRIES - 1);
            entries[index] = ((side * COUNTS + index) * COUNT_ENTRIES + count) as u32;
        }

        let [own_threats, other_threats] = self.open_threats();
        let planes = [
            own,
            other,
            own_threats,
            other_threats,
            self.board.playable(self.filled),
        ];
        let mut inputs = [side as u64; 1 + 2 * PLANES];
        let words = W::BITS as usize / 64;
        pack_planes(planes, &mut inputs[1..]);
        read(Active {
            stage: self.stones as usize * STAGES
                / (self.board.width * self.board.height + 1) as usize,
            entries: &entries,
            entries_each: COUNTS,
            shared: &[],
            inputs: &inputs[..1 + PLANES * words],
        })
    }

    fn evaluator(&mut self) -> &mut Option<Box<Evaluator>> {
        &mut self.evaluator
    }
}
