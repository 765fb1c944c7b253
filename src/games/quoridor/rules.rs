//! The game: a position, and the history that decides repetitions.

use super::board::{Board, Squares};
use super::position::{Action, Pawns, Position};
use crate::game::{Move, Outcome, Rules, Side};
use crate::learn::Evaluator;

#[derive(Clone, Debug)]
pub struct Quoridor<W> {
    pub board: Board<W>,
    pub position: Position<W>,
    pub repetition: Repetition,
    /// The learned evaluation, if one is in use.
    pub evaluator: Option<Box<Evaluator>>,
    /// The pawns before each move.
    history: Vec<Pawns>,
}

/// Walls never leave the board, so only the positions since the last one can recur.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repetition {
    plies_since_wall: usize,
    /// How often this position has occurred before.
    earlier: u8,
    /// Whether some position has occurred twice, so that going there would draw.
    pub looms: bool,
}

impl<W: Squares> Quoridor<W> {
    pub fn new(board: Board<W>, position: Position<W>) -> Self {
        Self {
            board,
            position,
            repetition: Repetition::default(),
            evaluator: None,
            history: Vec::new(),
        }
    }

    fn since_wall(&self) -> &[Pawns] {
        &self.history[self.history.len() - self.repetition.plies_since_wall..]
    }

    /// The positions with these walls whose next occurrence draws.
    pub fn seen_twice(&self) -> Vec<Pawns> {
        let seen = [self.since_wall(), &[self.position.pawns]].concat();
        let repeated = (0..seen.len()).filter(|&ply| seen[..ply].contains(&seen[ply]));
        repeated.map(|ply| seen[ply]).collect()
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
            self.repetition.plies_since_wall += 1;
            let same = |pawns: &&Pawns| **pawns == self.position.pawns;
            self.repetition.earlier = self.since_wall().iter().filter(same).count() as u8;
            self.repetition.looms |= self.repeats();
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
        (self.repetition.earlier >= 2).then_some(Outcome::Draw)
    }

    #[inline]
    fn key(&self) -> u64 {
        self.position.key()
    }

    #[inline]
    fn repeats(&self) -> bool {
        self.repetition.earlier > 0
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
