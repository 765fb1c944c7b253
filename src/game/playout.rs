//! The playout that any game gets: uniformly random moves, taken back afterwards.

use rand::RngExt;

use super::{Heuristics, Move, Outcome, Random, Rules};

/// Some games can go on for ever. After this many plies the evaluation decides the playout.
const MAX_PLIES: usize = 300;
/// Reading the clock costs about as much as a move in a small game.
const PLIES_PER_STOP_CHECK: usize = 16;

/// Says whether the search that wants a playout has ended.
pub type Stop<'a> = &'a dyn Fn() -> bool;

/// Buffers that one thread reuses from playout to playout.
pub struct Playout<G: Rules> {
    moves: Vec<Move>,
    played: Vec<(Move, G::Undo)>,
}

impl<G: Rules> Default for Playout<G> {
    fn default() -> Self {
        Self {
            moves: Vec::new(),
            played: Vec::new(),
        }
    }
}

impl<G: Heuristics> Playout<G> {
    pub fn play_uniformly(&mut self, game: &mut G, random: &mut Random, stop: Stop<'_>) -> Outcome {
        let outcome = loop {
            if let Some(outcome) = game.outcome() {
                break outcome;
            }
            let plies = self.played.len();
            if plies == MAX_PLIES || ((plies + 1).is_multiple_of(PLIES_PER_STOP_CHECK) && stop()) {
                break Outcome::from_lead(game.side_to_move(), game.evaluate().cmp(&0));
            }
            self.moves.clear();
            game.for_each_move(|mv| self.moves.push(mv));
            let mv = self.moves[random.random_range(0..self.moves.len())];
            self.played.push((mv, game.make(mv)));
        };
        while let Some((mv, undo)) = self.played.pop() {
            game.undo(mv, undo);
        }
        outcome
    }
}
