//! What the trainer sees: the colouring of each pattern, and counts that no pattern can tell.

use super::board::{Board, accelerated};
use super::discs::Discs;
use super::eval::DISC;
use super::geometry::Shape;
use super::kernel::Kernel;
use super::patterns::{MOST_GROUPS, Patterns};
use super::rules::Reversi;
use crate::learn::{Active, Embedded, Evaluator, Features, Layout, Model, Symmetries};
use crate::platform::bits::Word;

static WEIGHTS: [Embedded; 2] = [
    Embedded::new(include_bytes!("othello.weights")),
    Embedded::new(include_bytes!("hexreversi.weights")),
];

const COUNTS: usize = 8;
/// No count reaches this.
const COUNT_ENTRIES: u32 = 256;

impl<K: Kernel> Board<K> {
    fn patterns(&self) -> &Patterns {
        self.patterns.get_or_init(|| Patterns::new(&self.geometry))
    }

    #[inline(always)]
    fn features<R>(
        &self,
        discs: Discs<K::Word>,
        placements: K::Word,
        read: impl FnOnce(Active<'_>) -> R,
    ) -> R {
        let (patterns, kernel, empty) = (self.patterns(), &self.kernel, self.empty(discs));
        let mut entries = [0; MOST_GROUPS + COUNTS];
        let groups = patterns.read(discs, &mut entries);
        let (replies, corners) = (self.placements(discs.swapped()), self.geometry.corners);
        let (risky, frontier) = (kernel.around(empty & corners), kernel.around(empty));
        let counts: [u32; COUNTS] = [
            empty.count(),
            moves_on(empty, [placements, replies]),
            moves_on(!risky, [placements, replies]),
            moves_on(corners, [placements, replies]),
            (kernel.around(discs.other) & empty).count(),
            (kernel.around(discs.own) & empty).count(),
            (discs.own & frontier).count(),
            (discs.other & frontier).count(),
        ];
        for (index, (entry, count)) in (0..).zip(entries[groups..].iter_mut().zip(counts)) {
            *entry = patterns.entries + index * COUNT_ENTRIES + count;
        }
        read(Active {
            stage: self.stages[empty.count() as usize].into(),
            entries: &entries[..groups + COUNTS],
            inputs: &[],
        })
    }

    /// The value for the side to move by `model`, or else by the hand-written evaluation.
    #[inline(always)]
    pub fn value(&self, model: Option<&Model>, discs: Discs<K::Word>, placements: K::Word) -> i32 {
        match model {
            Some(model) => self.features(
                discs,
                placements,
                #[inline(always)]
                |active| model.table_value(active),
            ),
            None => self.evaluate(discs, placements),
        }
    }
}

/// How many of `cells` each side could play, as one number.
#[inline(always)]
fn moves_on<W: Word>(cells: W, [own, other]: [W; 2]) -> u32 {
    (own & cells).count().min(15) * 16 + (other & cells).count().min(15)
}

impl<K: Kernel> Features for Reversi<K> {
    fn layout(&self) -> Layout {
        let pass = if self.board.passes_freely() {
            "free"
        } else {
            "forced"
        };
        Layout {
            rules: match self.board.geometry.shape {
                Shape::Hexagon { side } => format!("hexreversi:side={side},pass={pass}"),
                Shape::Square { size } => format!("othello:size={size}"),
            },
            scale: (self.board.geometry.shape.cell_count() as i32 / 4 * DISC) as f32,
            entries: (self.board.patterns().entries + COUNTS as u32 * COUNT_ENTRIES) as usize,
            input_words: 0,
        }
    }

    fn symmetries(&self) -> Symmetries {
        Symmetries {
            twins: self.board.patterns().twins(),
            images: Vec::new(),
        }
    }

    #[inline(always)]
    fn features<R>(&mut self, read: impl FnOnce(Active<'_>) -> R) -> R {
        let (board, state) = (&*self.board, &self.state);
        accelerated!(board, board.features(state.discs, state.placements, read))
    }

    fn evaluator(&mut self) -> &mut Option<Box<Evaluator>> {
        &mut self.evaluator
    }

    fn embedded(&self) -> &'static [Embedded] {
        &WEIGHTS
    }
}
