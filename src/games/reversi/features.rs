//! What the trainer sees: the colouring of each pattern, and counts that no pattern can tell.

use super::board::Board;
use super::discs::Discs;
use super::eval::DISC;
use super::geometry::Shape;
use super::kernel::Kernel;
use super::patterns::{MOST_GROUPS, Patterns};
use super::rules::Reversi;
use crate::io::asset::asset;
use crate::learn::{
    Active, Embedded, Evaluator, FeatureSet, FeatureSetV1, Features, Nnue, Symmetries,
};
use crate::platform::bits::Word;
use crate::platform::simd::{Simd, TILE, accelerated};

static WEIGHTS: [Embedded; 3] = [
    Embedded::new(asset!("othello.weights")),
    Embedded::new(asset!("hexreversi.weights")),
    Embedded::new(asset!("hexreversi-forced.weights")),
];

const COUNTS: usize = 9;
/// No count reaches this.
const COUNT_ENTRIES: u32 = 256;

impl<K: Kernel> Board<K> {
    #[inline(always)]
    fn patterns(&self) -> &Patterns<K::Word> {
        self.patterns.get_or_init(|| Patterns::new(&self.geometry))
    }

    /// The first entry of a count. Those of the regions come after all others.
    #[inline(always)]
    fn count_entry(&self, index: usize) -> u32 {
        self.patterns().entries + index as u32 * COUNT_ENTRIES
    }

    /// A stage for each number of empty cells.
    #[inline(always)]
    pub fn stages(&self) -> usize {
        self.geometry.cells.count() as usize + 1
    }

    #[inline(always)]
    fn features<R>(
        &self,
        simd: impl Simd,
        discs: Discs<K::Word>,
        placements: K::Word,
        read: impl FnOnce(Active<'_>) -> R,
    ) -> R {
        let patterns = self.patterns();
        let kernel = &self.kernel;
        let empty = self.empty(discs);
        let mut entries = [[0; TILE]; MOST_GROUPS / TILE];
        patterns.read(simd, discs, &mut entries);
        let replies = self.placements(discs.swapped());
        let corners = self.geometry.corners;
        let risky = kernel.around(empty & corners);
        let frontier = kernel.around(empty);
        let mut counts: [u32; COUNTS] = [
            empty.count(),
            moves_on(empty, [placements, replies]),
            moves_on(!risky, [placements, replies]),
            moves_on(corners, [placements, replies]),
            (kernel.around(discs.other) & empty).count(),
            (kernel.around(discs.own) & empty).count(),
            (discs.own & frontier).count(),
            (discs.other & frontier).count(),
            discs.own.count(),
        ];
        let first = self.count_entry(0);
        for (index, count) in (0..).zip(&mut counts) {
            *count += first + index * COUNT_ENTRIES;
        }
        let entries = entries.as_flattened_mut();
        let mut end = 0;
        for &near in &patterns.corners {
            // The empty cells, of which many count only by their parity, and each side's placements.
            let left = (empty & near).count();
            let [own, other] = [(placements & near).count(), (replies & near).count()];
            end += patterns.groups_each;
            entries[end - 1] = first
                + COUNTS as u32 * COUNT_ENTRIES
                + (left.min(6 + left % 2) * 5 + own.min(4)) * 5
                + other.min(4);
        }
        read(Active {
            stage: empty.count() as usize,
            entries: &entries[..end],
            entries_each: patterns.groups_each,
            shared: &counts,
            inputs: &[],
        })
    }

    /// The value for the side to move by `model`, or else by the hand-written evaluation.
    #[inline(always)]
    pub fn value(&self, model: Option<&Nnue>, discs: Discs<K::Word>, placements: K::Word) -> i32 {
        match model {
            Some(model) => self.learned_value(model, discs, placements),
            None => accelerated!(self.kernel.isa(), move || self.evaluate(discs, placements)),
        }
    }

    #[inline(always)]
    fn learned_value(&self, model: &Nnue, discs: Discs<K::Word>, placements: K::Word) -> i32 {
        accelerated!(self.kernel.native(), |simd| self.features(
            simd,
            discs,
            placements,
            #[inline(always)]
            |active| model.value(simd, active, 0),
        ))
    }
}

/// How many of `cells` each side could play, as one number.
#[inline(always)]
fn moves_on<W: Word>(cells: W, [own, other]: [W; 2]) -> u32 {
    (own & cells).count().min(15) * 16 + (other & cells).count().min(15)
}

impl<K: Kernel> Features for Reversi<K> {
    fn feature_set(&self) -> FeatureSet {
        let pass = if self.board.passes_freely() {
            "free"
        } else {
            "forced"
        };
        FeatureSet {
            rules: match self.board.geometry.shape {
                Shape::Hexagon { side } => format!("hexreversi:side={side},pass={pass}"),
                Shape::Square { size } => format!("othello:size={size}"),
            },
            scale: (self.board.geometry.shape.cell_count() as i32 / 4 * DISC) as f32,
            by_points: true,
            stages: self.board.stages(),
            entries: self.board.count_entry(COUNTS + 1) as usize,
            input_words: 0,
            move_rows: 0,
        }
    }

    /// Version 1 lacked the last count. The first sixth of a game had no stage of its own.
    fn feature_set_v1(&self) -> FeatureSetV1 {
        let patterns = self.board.patterns();
        let cells = self.board.stages() - 1;
        FeatureSetV1 {
            entries: self.board.count_entry(COUNTS - 1) as usize,
            input_words: 0,
            stages: Vec::from_iter((0..=cells).map(|empty| (empty * 8 * 6 / (cells * 5)).min(7))),
            doubled: patterns.doubled(),
            twins: patterns.twins(true),
        }
    }

    fn symmetries(&self) -> Symmetries {
        Symmetries {
            twins: self.board.patterns().twins(false),
            images: Vec::new(),
        }
    }

    #[inline(always)]
    fn features<R>(&mut self, read: impl FnOnce(Active<'_>) -> R) -> R {
        let board = &*self.board;
        let state = &self.state;
        accelerated!(board.kernel.native(), |simd| board.features(
            simd,
            state.discs,
            state.placements,
            read
        ))
    }

    fn learned_value(&mut self) -> Option<i32> {
        Some((self.board).learned_value(self.model()?, self.state.discs, self.state.placements))
    }

    fn evaluator(&mut self) -> &mut Option<Box<Evaluator>> {
        &mut self.evaluator
    }

    fn embedded(&self) -> &'static [Embedded] {
        &WEIGHTS
    }
}
