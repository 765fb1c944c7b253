//! Moves that can be taken back.

use super::{Board, Stone};
use crate::games::go::graph::{NOWHERE, Point};

/// What `Board::undo` needs.
#[derive(Clone, Copy)]
pub struct Played {
    pub point: Point,
    pub colour: Stone,
    ko: Point,
    prisoners: usize,
}

impl Board {
    /// Plays a move that can be undone; a pass at `NOWHERE`.
    pub fn make(&mut self, point: Point, colour: Stone) -> Played {
        let played = Played {
            point,
            colour,
            ko: std::mem::replace(&mut self.ko, NOWHERE),
            prisoners: self.prisoners.len(),
        };
        if point != NOWHERE {
            let taken = self.play(point, colour);
            self.prisoners
                .extend(&self.empties[self.empties.len() - taken..]);
        }
        played
    }

    pub fn undo(&mut self, played: Played) {
        let Played { point, colour, .. } = played;
        if self.stone(point) == colour {
            // The stone may have joined several chains, so remove its chain and put the rest back.
            let captured = self.prisoners.len();
            let lifted = self.empties.len();
            self.lift::<true>(point);
            self.prisoners.extend(&self.empties[lifted..]);
            self.release(captured, point, colour);
            self.release(played.prisoners, point, colour.enemy());
        } else {
            self.release(played.prisoners, point, colour);
        }
        self.ko = played.ko;
    }

    /// Puts back all prisoners but the first `kept`, leaving `gap` empty.
    fn release(&mut self, kept: usize, gap: Point, colour: Stone) {
        for index in kept..self.prisoners.len() {
            if self.prisoners[index] != gap {
                self.put(self.prisoners[index], colour);
            }
        }
        self.prisoners.truncate(kept);
    }
}
