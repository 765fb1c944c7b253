//! Steers a decided game to its end. The network's value alone cannot, because under area scoring a
//! needless move in one's own territory costs nothing.

use crate::game::Move;
use crate::games::go::board::Stone;
use crate::games::go::graph::Point;
use crate::games::go::rules::{Go, PASS};

/// The ownership from which a point is taken to be one side's.
const FIRM: f32 = 0.7;
/// A game counts as decided when the winning chances are at least this far from 0.5.
const DECIDED: f32 = 0.47;
/// The share of the priors that is shifted to the useful moves, and to the pass if there are none.
const URGE: (f32, f32) = (0.3, 0.7);

/// Shifts the root's priors towards the moves that bring the end nearer. The search still has the
/// last word on them. `owners` are for the side to move.
pub fn urge(game: &Go, owners: &[f32], chances: f32, priors: &mut [(Move, f32)]) {
    // Under territory scoring dead stones need not be captured, so count without them.
    let is_dead = |head: Point| {
        let is_enemy = game.board.stone(head) != game.colour();
        is_enemy && owners[usize::from(head - 1)] >= FIRM
    };
    let areas = match game.counts_territory() {
        true => game.board.without(is_dead).areas(),
        false => game.board.areas(),
    };
    let mut wanted = Vec::from_iter(
        (priors.iter()).map(|&(mv, _)| mv != PASS && is_useful(game, owners, &areas, mv.0)),
    );
    let mut urge = URGE.0;
    if !wanted.contains(&true) {
        // On an open board even a lost game goes on, as the opponent may yet go wrong.
        let is_open = 2 * game.board.empties().len() > game.graph().size();
        if is_open && chances < 0.5 && game.passes == 0 {
            return;
        }
        (wanted, urge) = (priors.iter().map(|&(mv, _)| mv == PASS).collect(), URGE.1);
    } else if (chances - 0.5).abs() < DECIDED {
        return;
    }
    let weight = |prior: f32, is_wanted: bool| f32::from(is_wanted) * (prior + 1e-3);
    let weights = (priors.iter().zip(&wanted)).map(|(&(_, prior), &wanted)| weight(prior, wanted));
    let total = weights.sum::<f32>().max(1e-3);
    for ((_, prior), is_wanted) in priors.iter_mut().zip(wanted) {
        *prior = (1.0 - urge) * *prior + urge * weight(*prior, is_wanted) / total;
    }
}

/// Whether a move still changes the count: it is on a disputed point, or next to dead stones or gaps that
/// keep an area from counting for the mover. Filling a seki is self-atari, so it is not useful.
fn is_useful(game: &Go, owners: &[f32], areas: &[i32], point: Point) -> bool {
    let board = &game.board;
    let colour = game.colour();
    let share = |at: Point| owners[usize::from(at - 1)];
    let spoils = |at: Point| match board.stone(at) {
        Stone::Empty => share(at) < FIRM,
        stone => stone != colour,
    };
    let is_uncounted = share(point) >= FIRM && areas[usize::from(point)] != game.sign();
    (share(point).abs() < FIRM || (is_uncounted && board.links(point).any(spoils)))
        && (board.empty_links(point) > 0 || board.is_worth_trying(point, colour))
        && (!board.is_self_atari(point, colour)
            || (is_uncounted && board.is_sacrifice(point, colour)))
}
