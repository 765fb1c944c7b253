//! The zone in which a chain's life is decided: all that it can reach short of safe stones.

use std::cell::OnceCell;

use super::set::BoardSet;
use super::survey::Survey;
use super::zone::Zone;
use crate::game::Side;
use crate::games::go::board::Stone;
use crate::games::go::graph::Point;

/// A zone with more empty points would take too long to search.
const MAX_EMPTY_POINTS: u32 = 16;
/// The mean playout ownership above which a stone counts as safe, and an empty point as a side's.
const FIRM: f32 = 0.6;
const LEANING: f32 = 0.25;
/// Safe stones with this many points of territory outside a zone survive any fight inside it.
const ROOM_TO_LIVE: u32 = 8;

pub struct Enclosures<'a> {
    survey: &'a Survey<'a>,
    /// Gives each point's mean owner in playouts, which are run only if they are needed.
    owners: &'a dyn Fn() -> &'a [f32],
    /// Each side's safe stones and its territory.
    holdings: [OnceCell<BoardSet>; 2],
}

impl<'a> Enclosures<'a> {
    pub fn new(survey: &'a Survey<'a>, owners: &'a dyn Fn() -> &'a [f32]) -> Self {
        Self {
            survey,
            owners,
            holdings: Default::default(),
        }
    }

    fn holdings(&self, side: Side) -> BoardSet {
        *self.holdings[side.index()].get_or_init(|| {
            let board = self.survey.board;
            let colour = Stone::of(side);
            let owners = (self.owners)();
            let areas = board.areas();
            let is_held = |&at: &Point| {
                let share = owners[usize::from(at)] * colour.sign() as f32;
                match board.stone(at) {
                    Stone::Empty if areas[usize::from(at)] == colour.sign() => share > -FIRM,
                    Stone::Empty => share > LEANING,
                    _ => share > FIRM,
                }
            };
            board.graph.points().filter(is_held).collect()
        })
    }

    /// Whether a chain lives whatever happens in `zone`.
    fn is_wall(&self, chain: BoardSet, side: Side, zone: BoardSet) -> bool {
        let survey = self.survey;
        if chain.meets(survey.settled[side.index()]) {
            return true;
        }
        let ground = (survey.empty | survey.stones[side.other().index()]) - zone;
        if ground.len() < ROOM_TO_LIVE {
            return false;
        }
        let held = self.holdings(side) - zone;
        let room = || survey.links.flood(chain, held).points & ground;
        (chain - held).is_empty() && room().len() >= ROOM_TO_LIVE
    }

    /// The zone of the chain at `stone`, if it is small enough to search.
    pub fn zone_of(&self, stone: Point) -> Option<Zone> {
        let Survey {
            links,
            stones,
            empty,
            ..
        } = self.survey;
        let defender = self.survey.side_at(stone);
        let mut zone = links
            .flood(BoardSet::of(stone), stones[defender.index()])
            .points;
        loop {
            let reached = links.flood(zone, *empty);
            zone = reached.points;
            if (zone & *empty).len() > MAX_EMPTY_POINTS {
                return None;
            }
            // Add the defender's weak chains first, so that they are not counted as the attacker's territory.
            let weak_chains = |side: Side| {
                (links.components(reached.border, stones[side.index()]))
                    .filter(|chain| !self.is_wall(chain.points, side, zone))
                    .map(|chain| chain.points)
                    .reduce(|all, chain| all | chain)
            };
            match weak_chains(defender).or_else(|| weak_chains(defender.other())) {
                Some(weak) => zone |= weak,
                None => return Zone::new(self.survey.board, zone),
            }
        }
    }
}
