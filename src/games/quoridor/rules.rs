//! The game: a position, and the history that decides repetitions.

use super::board::{Board, Squares};
use super::eval::Standing;
use super::position::{Action, Pawns, Position};
use crate::game::{Move, Outcome, Repetition, Rules, Side};
use crate::learn::Evaluator;

#[derive(Clone, Debug)]
pub struct Quoridor<W> {
    pub board: Board<W>,
    pub position: Position<W>,
    pub repetition: Repetition,
    pub evaluator: Option<Box<Evaluator>>,
    /// A cache of the last evaluation features, with the key of their position.
    pub standings: Option<(u64, [Standing<W>; 2])>,
    /// The pawns before each move.
    history: Vec<Pawns>,
}

impl<W: Squares> Quoridor<W> {
    pub fn new(board: Board<W>, position: Position<W>) -> Self {
        Self {
            board,
            position,
            repetition: Repetition::default(),
            evaluator: None,
            standings: None,
            history: Vec::new(),
        }
    }

    /// The positions with these walls whose next occurrence draws.
    pub fn seen_twice(&self) -> Vec<Pawns> {
        self.repetition.drawn(&self.history, self.position.pawns)
    }
}

impl<W: Squares> Rules for Quoridor<W> {
    type Undo = (Position<W>, Repetition);

    #[inline]
    fn side_to_move(&self) -> Side {
        self.position.pawns.mover
    }

    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        let steps = self.position.destinations(&self.board);
        let walls = self.position.legal_walls(&self.board);
        if !steps.any() && !walls.any() {
            visit(Action::Pass.into());
        }
        let actions = steps.indices().map(Action::Step);
        let actions = actions.chain(walls.iter().map(Action::Place));
        actions.for_each(|action| visit(action.into()));
    }

    #[inline]
    fn make(&mut self, mv: Move) -> Self::Undo {
        let undo = (self.position, self.repetition);
        self.history.push(self.position.pawns);
        self.position.play(mv.into());
        if let Action::Place(_) = mv.into() {
            self.repetition = Repetition::default();
        } else {
            let position = &self.position;
            (self.repetition).advance(&self.history, &position.pawns, || position.key());
        }
        undo
    }

    #[inline]
    fn undo(&mut self, _mv: Move, undo: Self::Undo) {
        (self.position, self.repetition) = undo;
        self.history.pop();
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        let last_mover = self.side_to_move().other();
        if self.position.has_arrived(&self.board, last_mover) {
            return Some(Outcome::Win(last_mover));
        }
        self.repetition.is_draw().then_some(Outcome::Draw)
    }

    #[inline]
    fn key(&self) -> u64 {
        self.position.key()
    }

    #[inline]
    fn repetition(&self) -> Repetition {
        self.repetition
    }

    /// The last ply is counted from its bit sets.
    fn perft(&mut self, depth: u32) -> u64 {
        if depth == 0 || self.outcome().is_some() {
            return u64::from(depth == 0);
        }
        if depth == 1 {
            let steps = self.position.destinations(&self.board).count();
            let walls = self.position.legal_walls(&self.board).count();
            return (steps + walls).max(1).into();
        }
        let moves = self.legal_moves();
        let leaves_after = |mv| {
            let undo = self.make(mv);
            let leaves = self.perft(depth - 1);
            self.undo(mv, undo);
            leaves
        };
        moves.into_iter().map(leaves_after).sum()
    }
}
