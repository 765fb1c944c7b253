//! Dropping discs. A move is its column, from 0.

use super::board::Board;
use super::notation::Spelling;
use crate::game::{Move, Outcome, Rules, Side};
use crate::learn::Evaluator;
use crate::platform::bits::Word;

#[derive(Clone, Debug)]
pub struct Connect4<W> {
    pub board: Board<W>,
    pub spelling: Spelling,
    /// The discs of the side to move.
    pub own: W,
    pub filled: W,
    pub stones: u32,
    pub evaluator: Option<Box<Evaluator>>,
    /// The cells that would complete a line: of the side to move, then of the other.
    threats: [W; 2],
    /// Whether the last disc made a line.
    decided: bool,
}

impl<W: Word> Connect4<W> {
    pub fn new(board: Board<W>, spelling: Spelling) -> Self {
        Self {
            board,
            spelling,
            own: W::ZERO,
            filled: W::ZERO,
            stones: 0,
            evaluator: None,
            threats: [W::ZERO; 2],
            decided: false,
        }
    }

    /// The same game with other discs on the board.
    pub fn with_discs(&self, own: W, other: W) -> Self {
        Self {
            own,
            filled: own | other,
            stones: (own | other).count(),
            threats: [own, other].map(|discs| self.board.threats(discs)),
            decided: self.board.lines(other).any(),
            ..self.clone()
        }
    }

    /// The discs of the side that is not to move.
    #[inline(always)]
    pub fn other(&self) -> W {
        self.own ^ self.filled
    }

    pub fn discs_of(&self, side: Side) -> W {
        if side == self.side_to_move() {
            self.own
        } else {
            self.other()
        }
    }

    /// The empty cells that would complete a line: of the side to move, then of the other.
    #[inline(always)]
    pub fn open_threats(&self) -> [W; 2] {
        self.threats.map(|threats| threats & !self.filled)
    }

    /// The discs in a column.
    pub fn stack(&self, column: u32) -> u32 {
        (self.filled & self.board.column(column)).count()
    }

    /// The spec with every rule spelled out, as books and weights name their game.
    pub fn rules_name(&self) -> String {
        let Board {
            width,
            height,
            connect,
            ..
        } = self.board;
        format!("connect4:size={width}x{height},connect={connect}")
    }

    /// Where a disc would land in `column`; nowhere if that is full.
    #[inline(always)]
    pub fn landing(&self, column: u32) -> W {
        self.board.playable(self.filled) & self.board.column(column)
    }
}

impl<W: Word> Rules for Connect4<W> {
    /// The cell that was filled, and the mover's threats before.
    type Undo = (W, W);

    #[inline]
    fn side_to_move(&self) -> Side {
        if self.stones.is_multiple_of(2) {
            Side::First
        } else {
            Side::Second
        }
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        for column in (0..self.board.width).filter(|&column| self.landing(column).any()) {
            visit(Move(column as u16));
        }
    }

    #[inline]
    fn make(&mut self, mv: Move) -> (W, W) {
        let cell = self.landing(mv.0.into());
        let [own_threats, other_threats] = self.threats;
        self.decided = (own_threats & cell).any();
        self.threats = [other_threats, self.board.threats(self.own | cell)];
        self.own = self.other();
        self.filled |= cell;
        self.stones += 1;
        (cell, own_threats)
    }

    #[inline]
    fn undo(&mut self, _mv: Move, (cell, own_threats): (W, W)) {
        self.filled ^= cell;
        self.own ^= self.filled;
        self.stones -= 1;
        self.threats = [own_threats, self.threats[0]];
        self.decided = false;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.decided {
            return Some(Outcome::Win(self.side_to_move().other()));
        }
        (self.filled == self.board.cells).then_some(Outcome::Draw)
    }

    #[inline]
    fn key(&self) -> u64 {
        // The sum tells both the height of each column and whose discs are in it.
        (self.own + self.filled).hash(0)
    }

    fn win_score(&self, plies: u32) -> f64 {
        let cells = self.board.width * self.board.height;
        f64::from((cells + 2).saturating_sub(self.stones + plies) / 2)
    }
}
