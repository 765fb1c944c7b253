//! What each move is good for, as a beginner sees it.

use super::board::Squares;
use super::position::Action;
use super::rules::Quoridor;
use crate::engine::Purpose;
use crate::game::Move;

impl<W: Squares> Quoridor<W> {
    pub(super) fn purpose_of(&self, mv: Move) -> Purpose {
        let board = &self.board;
        let position = &self.position;
        let mover = position.pawns.mover;
        let walls = position.walls;
        let route = |side| walls.route(position.pawn(side), board.goal(side));
        match mv.into() {
            Action::Step(square) => match walls.distance(square, board.goal(mover)) {
                Some(length) if length < route(mover).length => Purpose::Advance,
                _ => Purpose::Dither,
            },
            Action::Place(wall) => {
                let rival = route(mover.other());
                if !walls.cutting(rival.squares).has(wall) {
                    Purpose::Prepare
                } else if position.distance_with(board, mover.other(), wall) > Some(rival.length) {
                    Purpose::Delay
                } else {
                    Purpose::Obstruct
                }
            }
            Action::Pass => Purpose::Dither,
        }
    }
}
