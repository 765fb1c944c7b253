//! The parts of the board in which a chain's fate might be proven, from the smallest up.
//!
//! A problem is seldom walled in tightly. So wherever an arena ends without a wall, the side that
//! a proof goes against is given a safe stone there. That can only help it, and the proof holds.

use crate::game::Side;
use crate::games::go::board::{Board, Stone};
use crate::games::go::graph::Point;
use crate::games::go::life::set::BoardSet;
use crate::games::go::life::survey::Survey;
use crate::games::go::life::zone::Zone;

/// An arena with more empty points would take too long to search.
const MAX_EMPTY_POINTS: u32 = 24;
/// An arena takes in any part of the board beside it that is cut off with fewer empty points.
/// A wall needs this many to live on, which no enemy stone touches.
const ROOM: u32 = 8;
/// A chain with fewer liberties outside an arena may be caught short of them, so it is no wall.
const OUTSIDE_LIBERTIES: u32 = 2;

pub struct Arena {
    pub inside: BoardSet,
    /// Whether the attacker's wall is all around it.
    pub is_enclosed: bool,
    /// The stones around it that are taken to be alive.
    pub wall: BoardSet,
    /// For each side, the zone in which a win of that side is a real one.
    pub zones: [Zone; 2],
}

/// The arenas of the chain at `target`. A wall is made of the attacker's chains of which
/// `is_safe` holds, and of those that live by Benson's rule.
pub fn around(board: &Board, target: Point, is_safe: &dyn Fn(Point) -> bool) -> Vec<Arena> {
    let survey = Survey::new(board);
    let links = &survey.links;
    let stones = survey.stones[0] | survey.stones[1];
    let defender = survey.side_at(target).index();
    let chains = |seeds: BoardSet| {
        (survey.stones.into_iter()).flat_map(move |stones| links.components(seeds, stones))
    };
    let wall_of = |inside: BoardSet| -> BoardSet {
        let outside = survey.empty - inside;
        let holds = |stones: BoardSet, liberties: BoardSet| {
            let stone = stones.points().next().unwrap_or_default();
            let side = survey.side_at(stone).index();
            let free = outside - links.around(survey.stones[1 - side]);
            let room = || {
                links
                    .flood(stones, (survey.stones[side] - inside) | free)
                    .points
            };
            survey.settled[side].has(stone)
                || side != defender
                    && is_safe(stone)
                    && (liberties & outside).len() >= OUTSIDE_LIBERTIES
                    && (room() & outside).len() >= ROOM
        };
        chains(links.around(inside) - inside)
            .filter(|chain| holds(chain.points, chain.border))
            .map(|chain| chain.points)
            .collect()
    };
    let with_liberties = |seeds: BoardSet| -> BoardSet {
        chains(seeds)
            .map(|chain| chain.points | (chain.border & survey.empty))
            .collect()
    };
    let with_pockets = |inside: BoardSet| -> BoardSet {
        let rest = (stones | survey.empty) - inside - wall_of(inside);
        let parts = links
            .components(links.around(inside), rest)
            .map(|part| part.points);
        let pockets: BoardSet = parts
            .filter(|&part| (part & survey.empty).len() < ROOM)
            .collect();
        inside | pockets
    };

    let mut arenas = Vec::new();
    let mut inside = with_pockets(with_liberties(BoardSet::of(target)));
    while (inside & survey.empty).len() <= MAX_EMPTY_POINTS {
        let wall = wall_of(inside);
        let zone = |winner: Side| {
            let wall_at = |at| {
                if wall.has(at) {
                    board.stone(at)
                } else {
                    Stone::of(winner.other())
                }
            };
            Zone::walled(board, inside, &wall_at)
        };
        let [Some(first), Some(second)] = Side::BOTH.map(zone) else {
            break;
        };
        let gaps = links.around(inside) - inside - wall;
        arenas.push(Arena {
            inside,
            is_enclosed: gaps.is_empty() && !wall.meets(survey.stones[defender]),
            wall,
            zones: [first, second],
        });
        if gaps.is_empty() {
            break;
        }
        // Weak chains come first, because they matter more than open ground does.
        let grown = if gaps.meets(stones) {
            with_liberties(gaps)
        } else {
            gaps
        };
        inside = with_pockets(inside | grown);
    }
    arenas
}
