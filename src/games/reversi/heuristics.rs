//! What the shared searches are told: the evaluation, the order of moves, and what may be pruned.

use rand::RngExt;

use super::board::accelerated;
use super::eval::DISC;
use super::kernel::Kernel;
use super::rules::{PASS, Reversi};
use crate::game::{Heuristics, Move, Outcome, Playout, ProbCut, Random, Rules, Stop, Term};
use crate::learn::{Features, with_learned_term};
use crate::platform::bits::Word;
use crate::search::tunables;

/// Added at the horizon when the mover could end the game ahead.
const WINNING_PASS: i32 = 80 * DISC;
/// From this depth on, moves are ordered by the evaluation after them.
const EVALUATED_ORDER_DEPTH: i32 = 3;
const PROBCUT_DEPTH: i32 = 3;

tunables! {
    PROBCUT_MARGIN = ("ReversiProbCutMargin", 3 * DISC, 10 * DISC);
    FUTILITY_MARGIN = ("ReversiFutilityMargin", 4 * DISC, 12 * DISC);
}

impl<K: Kernel> Reversi<K> {
    fn pass_bonus(&self) -> i32 {
        i32::from(self.wins_by_passing()) * WINNING_PASS
    }

    fn cell_hint(&self, cell: u32) -> i32 {
        let geometry = &self.board.geometry;
        let open_corners = geometry.corners & self.board.empty(self.state.discs);
        if open_corners.has(cell) {
            1500
        } else if (geometry.neighbours(cell) & open_corners).any() {
            -1000
        } else {
            0
        }
    }
}

impl<K: Kernel> Heuristics for Reversi<K> {
    const SCORE_SCALE: f64 = 600.0;
    const SELECTIVE: bool = true;
    const ASPIRATION: i32 = 2 * DISC;

    #[inline]
    fn evaluate(&mut self) -> i32 {
        let (board, state, model) = (&*self.board, &self.state, self.model());
        accelerated!(board, board.value(model, state.discs, state.placements)) + self.pass_bonus()
    }

    fn terms(&mut self) -> Vec<Term> {
        let terms = self.board.terms(self.state.discs, self.state.placements);
        let mut terms = with_learned_term(terms, self.learned_value());
        terms.extend(self.wins_by_passing().then(|| Term {
            name: "winning pass",
            value: WINNING_PASS,
            detail: String::new(),
        }));
        terms
    }

    fn hinted_moves(&mut self, depth: i32, mut visit: impl FnMut(Move, i32)) {
        for cell in self.state.placements.indices() {
            let mv = Move(cell as u16);
            if depth < EVALUATED_ORDER_DEPTH {
                visit(mv, self.cell_hint(cell));
            } else {
                let before = self.make(mv);
                visit(mv, -4 * self.evaluate());
                self.undo(mv, before);
            }
        }
        if self.may_pass() {
            visit(
                PASS,
                if self.wins_by_passing() {
                    100_000
                } else {
                    -100_000
                },
            );
        }
    }

    fn futility_margin(&self, depth: i32) -> Option<i32> {
        (depth < PROBCUT_DEPTH).then_some(FUTILITY_MARGIN.get())
    }

    fn razor_margin(&self, depth: i32) -> Option<i32> {
        self.futility_margin(depth)
    }

    /// The shallow search ends with the same side to move, because values swing from ply to ply.
    fn probcut(&self, depth: i32) -> Option<ProbCut> {
        (depth >= PROBCUT_DEPTH).then_some(ProbCut {
            depth: (depth - 2) / 4 * 2 + depth % 2,
            margin: PROBCUT_MARGIN.get(),
        })
    }

    /// The last moves cost nothing, because the solver has seen them.
    fn moves_left(&self) -> u32 {
        (self.empty_count().saturating_sub(14) / 2).max(3)
    }

    fn greed(&mut self) -> i32 {
        -self.state.discs.lead()
    }

    /// Passes only to win or for want of a move: random passes would end most games early.
    fn playout(&mut self, random: &mut Random, _: &mut Playout<Self>, _: Stop<'_>) -> Outcome {
        let start = self.state;
        loop {
            if let Some(outcome) = self.outcome() {
                self.state = start;
                return outcome;
            }
            let cells = self.state.placements;
            let choice = random.random_range(0..cells.count().max(1));
            let cell = cells.indices().nth(choice as usize);
            let cell = cell.filter(|_| !self.wins_by_passing());
            self.make(cell.map_or(PASS, |cell| Move(cell as u16)));
        }
    }
}
