//! The lone explorer below full strength: it takes wrong turns, and follows them to their end.

use rand::RngExt;

use super::compass::Direction;
use super::explorer::Explorer;
use crate::game::Random;

/// The chance of a wrong turn at a fork, for each level below full strength.
const WRONG_TURN_CHANCE: f64 = 1.0 / 30.0;
/// The explorer takes no wrong turn within this many steps of the goal.
const IN_SIGHT: usize = 3;

/// One of `ways` to take in place of the `shortest` route. It leads to a cell that the explorer has
/// not been on, so every walk ends.
pub fn wrong_turn(
    explorer: &Explorer,
    ways: &[Direction],
    shortest: (Direction, usize),
    levels_down: u32,
    random: &mut Random,
) -> Option<Direction> {
    let (right, steps) = shortest;
    let maze = &*explorer.maze;
    let next = |way| maze.step(explorer.here, way);
    let would_turn_back = explorer.trail.last() == Some(&next(right));
    let strays = would_turn_back || random.random_bool(WRONG_TURN_CHANCE * f64::from(levels_down));
    if levels_down == 0 || steps <= IN_SIGHT || !strays {
        return None;
    }
    let is_inviting = |&way: &Direction| {
        let leads_on = maze.exits(next(way)).iter().count() > 1;
        way != right && leads_on && !explorer.trail.contains(&next(way))
    };
    let inviting = ways.iter().copied().filter(is_inviting);
    inviting.max_by_key(|&way| explorer.estimate(next(way)))
}
