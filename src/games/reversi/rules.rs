//! Placing discs and passing. A move is its cell's bit, or `PASS`.

use std::sync::Arc;

use super::board::Board;
use super::discs::Discs;
use super::kernel::Kernel;
use crate::game::{Move, Outcome, Rules, Side};
use crate::learn::{Evaluator, Nnue};
use crate::platform::bits::Word;
use crate::platform::simd::accelerated;

/// The largest board has 127 cells.
pub const PASS: Move = Move(127);

#[derive(Clone, Copy, Debug)]
pub struct State<W> {
    pub discs: Discs<W>,
    pub side: Side,
    /// The passes in a row that led here. They count only where passing is free.
    pub passes: u8,
    pub placements: W,
    over: bool,
}

impl<K: Kernel> Board<K> {
    #[inline(always)]
    fn state(&self, discs: Discs<K::Word>, side: Side, passes: u8) -> State<K::Word> {
        let placements = self.placements(discs);
        let over = if self.passes_freely() {
            passes == 2 || !self.empty(discs).any()
        } else {
            !placements.any() && !self.placements(discs.swapped()).any()
        };
        State {
            discs,
            side,
            passes,
            placements,
            over,
        }
    }

    #[inline(always)]
    fn next(&self, state: &State<K::Word>, mv: Move) -> State<K::Word> {
        let (discs, passes) = if mv == PASS {
            let counted = u8::from(self.passes_freely());
            (state.discs.swapped(), state.passes + counted)
        } else {
            (self.place(state.discs, mv.0.into()), 0)
        };
        self.state(discs, state.side.other(), passes)
    }

    #[inline(always)]
    fn may_pass(&self, state: &State<K::Word>) -> bool {
        !state.over && (self.passes_freely() || !state.placements.any())
    }

    #[inline(always)]
    fn move_count(&self, state: &State<K::Word>) -> u64 {
        if state.over {
            return 0;
        }
        u64::from(state.placements.count()) + u64::from(self.may_pass(state))
    }

    /// The replies to all placements, counted without being played.
    #[inline(always)]
    fn count_replies(&self, state: &State<K::Word>) -> u64 {
        let mut replies = 0;
        for cell in state.placements.indices() {
            let discs = self.place(state.discs, cell);
            replies += match self.placements(discs).count() {
                0 => self.move_count_after(state, cell),
                count => u64::from(count) + u64::from(self.passes_freely()),
            };
        }
        replies
    }

    #[cold]
    fn move_count_after(&self, state: &State<K::Word>, cell: u32) -> u64 {
        accelerated!(self.kernel.isa(), move || self
            .move_count(&self.next(state, Move(cell as u16))))
    }

    #[inline(always)]
    fn count_leaves(&self, state: &State<K::Word>, depth: u32) -> u64 {
        if state.over {
            return 0;
        }
        let mut leaves = 0;
        if depth == 2 {
            leaves = self.count_replies(state);
        } else {
            for cell in state.placements.indices() {
                let next = self.state(self.place(state.discs, cell), state.side.other(), 0);
                leaves += self.perft(&next, depth - 1);
            }
        }
        if self.may_pass(state) {
            leaves += self.perft(&self.next(state, PASS), depth - 1);
        }
        leaves
    }

    #[inline(always)]
    fn perft(&self, state: &State<K::Word>, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.move_count(state),
            _ => accelerated!(self.kernel.isa(), move || self.count_leaves(state, depth)),
        }
    }
}

pub struct Reversi<K: Kernel> {
    pub board: Arc<Board<K>>,
    pub state: State<K::Word>,
    pub evaluator: Option<Box<Evaluator>>,
}

impl<K: Kernel> Clone for Reversi<K> {
    fn clone(&self) -> Self {
        Self {
            board: Arc::clone(&self.board),
            state: self.state,
            evaluator: self.evaluator.clone(),
        }
    }
}

impl<K: Kernel> Reversi<K> {
    /// `discs` are the first player's, then the second's.
    pub fn new(board: Arc<Board<K>>, discs: [K::Word; 2], side: Side, passes: u8) -> Self {
        let discs = Discs {
            own: discs[side.index()],
            other: discs[side.other().index()],
        };
        let rules = &*board;
        let state = accelerated!(rules.kernel.isa(), move || rules.state(discs, side, passes));
        Self {
            board,
            state,
            evaluator: None,
        }
    }

    pub fn discs_of(&self, side: Side) -> K::Word {
        if side == self.state.side {
            self.state.discs.own
        } else {
            self.state.discs.other
        }
    }

    pub fn owner(&self, cell: u32) -> Option<Side> {
        Side::BOTH
            .into_iter()
            .find(|&side| self.discs_of(side).has(cell))
    }

    #[inline(always)]
    pub fn model(&self) -> Option<&Nnue> {
        self.evaluator.as_ref().map(|evaluator| &*evaluator.model)
    }

    pub fn empty_count(&self) -> u32 {
        self.board.empty(self.state.discs).count()
    }

    #[inline]
    pub fn may_pass(&self) -> bool {
        self.board.may_pass(&self.state)
    }

    /// Whether a pass would end the game in the mover's favour.
    #[inline(always)]
    pub fn wins_by_passing(&self) -> bool {
        self.state.passes == 1 && self.state.discs.lead() > 0
    }
}

impl<K: Kernel> Rules for Reversi<K> {
    type Undo = State<K::Word>;

    #[inline]
    fn side_to_move(&self) -> Side {
        self.state.side
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        for cell in self.state.placements.indices() {
            visit(Move(cell as u16));
        }
        if self.may_pass() {
            visit(PASS);
        }
    }

    #[inline]
    fn make(&mut self, mv: Move) -> Self::Undo {
        let board = &*self.board;
        let before = self.state;
        let state = &mut self.state;
        accelerated!(board.kernel.isa(), move || *state = board.next(state, mv));
        before
    }

    #[inline]
    fn undo(&mut self, _mv: Move, before: Self::Undo) {
        self.state = before;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        let State { discs, side, .. } = self.state;
        (self.state.over).then(|| Outcome::from_lead(side, discs.lead().cmp(&0)))
    }

    #[inline]
    fn key(&self) -> u64 {
        let turn = u64::from(self.state.passes) * 2 + self.state.side.index() as u64;
        self.state
            .discs
            .hash(turn.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn margin(&self) -> Option<f64> {
        (self.state.over).then(|| self.board.final_score(self.state.discs).into())
    }

    /// In the order of their names, which a hexagon's bits do not follow.
    fn list_moves(&self, visit: impl FnMut(Move)) {
        let mut moves = Vec::new();
        if !self.state.over {
            self.for_each_move(|mv| moves.push(mv));
        }
        moves.sort_by_cached_key(|&mv| match mv {
            PASS => (i32::MAX, 0),
            _ => self.board.geometry.point(mv.0.into()),
        });
        moves.into_iter().for_each(visit);
    }

    fn perft(&mut self, depth: u32) -> u64 {
        self.board.perft(&self.state, depth)
    }
}
