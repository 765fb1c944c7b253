//! Bringing a decided game to its end. Win rates cannot: by then all moves have the same.

use crate::games::go::board::Stone;
use crate::games::go::graph::{NOWHERE, Point};
use crate::games::go::ownership::Ownership;
use crate::games::go::rules::Go;

/// The ownership from which a point is taken to be one side's.
const FIRM: f32 = 0.7;

/// Those of `moves` that still change the count: on disputed points, or else next to the dead
/// stones and gaps that spoil the mover's area. With none, the pass.
pub fn useful_moves(game: &Go, ownership: &Ownership, moves: &[Point]) -> Vec<Point> {
    let (board, colour, areas) = (&game.board, game.colour(), game.board.areas());
    let share = |point: Point| ownership.of(point) * game.sign() as f32;
    let is_disputed = |point: Point| share(point).abs() < FIRM;
    let is_uncounted =
        |point: Point| share(point) >= FIRM && areas[usize::from(point)] != game.sign();
    let touches_enemy = |point: Point| board.kinds_around(point) & colour.enemy() as u8 != 0;
    let is_open = |at: Point| board.stone(at) == Stone::Empty && share(at) < FIRM;

    let sound = || {
        let points = moves.iter().copied().filter(|&point| point != NOWHERE);
        points.filter(|&point| board.sound_move_for(point, colour) == Some(point))
    };
    let mut useful: Vec<Point> = sound().filter(|&point| is_disputed(point)).collect();
    useful.extend(sound().filter(|&point| {
        is_uncounted(point) && (touches_enemy(point) || board.links(point).any(is_open))
    }));
    if useful.is_empty() {
        useful.push(NOWHERE);
    }
    useful
}
