//! How a player behaves in a race to a goal, beyond what its search says.

use super::Players;
use super::purpose::{Purpose, Purposes};
use crate::game::{Known, Move};
use crate::search::{Line, Score};

/// Below these winning chances a race counts as lost.
const HOPELESS: f64 = 0.02;

impl Purposes {
    pub fn of<G: Players>(game: &G, moves: &[Move]) -> Self {
        Self(moves.iter().copied().zip(game.purposes(moves)).collect())
    }
}

/// In a lost race, a step forward in place of a `chosen` move that does not even delay the rival.
/// All moves lose there, so the search has no reason to prefer one that looks like trying.
pub fn walk_on<G: Players>(game: &G, moves: &[Move], best: Score, chosen: Move) -> Option<Line> {
    let is_gamble = G::PLAYS_FOR_MISTAKES && matches!(best, Score::Decided(_));
    if best.chances(G::SCORE_SCALE) >= HOPELESS || is_gamble {
        return None;
    }
    let aimless: &[Purpose] = match best.is_decisive() {
        true => &[
            Purpose::Dither,
            Purpose::Obstruct,
            Purpose::Waste,
            Purpose::Prepare,
        ],
        false => &[Purpose::Dither],
    };
    let purposes = Purposes::of(game, moves);
    if !purposes.is_aimless(chosen, aimless) {
        return None;
    }
    let step = purposes.moves(&[Purpose::Advance])[0];
    let mut next = game.clone();
    next.make(step);
    let known = next.outcome().is_none().then(|| next.known_result());
    let score = match (best, known.flatten()) {
        (Score::Proven { value, .. }, Some(Known::Win(plies))) => Score::Proven {
            value,
            plies: Some(plies + 1),
        },
        _ => Score::of_rank(best.rank()),
    };
    Some(Line {
        score,
        moves: vec![step],
    })
}
