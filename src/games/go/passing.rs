//! When to pass. A pass can end the game, and people then count with the dead stones off. A search
//! cannot afford that count at every end, so it is made once, for the stones of the root.

use super::graph::Point;
use super::ownership::Ownership;
use super::rules::{Go, PASS};
use super::scoring::RootCount;
use crate::engine::{Intent, Root};
use crate::game::Stop;

/// Up to so many points, a proof can afford a verdict at each end of the game.
const TINY_BOARD: usize = 12;
/// With a smaller prior the pass is out of the question, and the position is not counted.
const UNLIKELY: f32 = 0.02;
/// A point is still open while the network is less sure of its owner.
const OPEN: f32 = 0.4;
/// With more than this share of the points open, even a game that is far behind goes on.
const OPEN_BOARD: f64 = 0.25;

/// The game to search, and what is known of the pass beforehand.
pub fn root(game: &Go, intent: Intent, stop: Stop<'_>) -> Root<Go> {
    let plain = |game: Go| Root {
        game: Some(game),
        ..Root::default()
    };
    match intent {
        Intent::Prove if !game.counts_territory() || game.graph().size() <= TINY_BOARD => {
            return Root::default();
        }
        Intent::Play
            if game.passes == 0 && game.pass_prior() < UNLIKELY && has_sound_move(game) =>
        {
            return Root {
                avoid: Some(PASS),
                ..plain(game.hurried(None))
            };
        }
        Intent::Prove | Intent::Play | Intent::Weigh => {}
    }
    let verdict = game.verdict(stop);
    let dead = Vec::from_iter(verdict.dead.iter().map(|&stone| game.board.head(stone)));
    let sign = f64::from(game.sign());
    let counted = sign * game.count(&dead).lead;
    // By area a referee may count every stone as alive, so a player must be content with both counts.
    let lead = match intent == Intent::Play && !game.counts_territory() {
        true => counted.min(sign * game.final_lead()),
        false => counted,
    };
    let guess = Ownership::of_stones(&game.board);
    let open = open_points(game, &dead, &guess) as f64;
    let can_turn = 2.0 * open >= counted.abs() && open > 0.0;
    let goes_on = can_turn || open > OPEN_BOARD * game.graph().size() as f64;
    let count = RootCount {
        stones_key: game.stones_key,
        lead: sign * lead,
        is_certain: verdict.is_proven && game.counts_territory(),
    };
    let mut root = plain(game.hurried(Some(count)));
    if intent == Intent::Play && goes_on && counted < 0.0 {
        root.avoid = Some(PASS);
    }
    // A network that misjudges a group sees a gain in every move, and would fill its own territory.
    let is_misled = || {
        let mut both = [guess.dead_chains(&game.board), dead.clone()];
        both.iter_mut().for_each(|heads| heads.sort_unstable());
        both[0] != both[1]
    };
    if intent == Intent::Play && !goes_on && lead == counted && is_misled() {
        root.choice = Some(PASS);
    }
    root
}

fn is_sound(game: &Go, point: Point) -> bool {
    let colour = game.colour();
    game.board.is_worth_trying(point, colour)
        && !game.board.is_self_atari(point, colour)
        && game.ban(point).is_none()
}

fn has_sound_move(game: &Go) -> bool {
    game.board
        .empties()
        .iter()
        .any(|&point| is_sound(game, point))
}

/// The points that the mover can still play for: those that neither side surrounds, or holds firmly.
fn open_points(game: &Go, dead: &[Point], guess: &Ownership) -> usize {
    let areas = game.board.without(|head| dead.contains(&head)).areas();
    let is_open = |&at: &Point| areas[usize::from(at)] == 0 || guess.of(at).abs() < OPEN;
    let empties = game.board.empties().iter().copied();
    empties
        .filter(is_open)
        .filter(|&at| is_sound(game, at))
        .count()
}
