//! A part of a board that is fought over by itself. The stones around it are taken to be safe.

use super::benson::SideView;
use super::set::{BoardSet, Links, Set};
use crate::game::Side;
use crate::games::go::board::{Board, Stone};
use crate::games::go::graph::Point;

const WORDS: usize = 1;

/// A set of a zone's points, which are numbered from 0.
pub type ZoneSet = Set<WORDS>;

pub struct Zone {
    /// Where each of the zone's points is on the board.
    points: Vec<Point>,
    pub links: Links<WORDS>,
    all: ZoneSet,
    /// For each side, the points next to its stones outside the zone.
    by_wall: [ZoneSet; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub stones: [ZoneSet; 2],
    pub mover: Side,
    /// Where the mover may not retake a ko.
    pub ko: Option<Point>,
    /// Whether another pass ends the fight.
    pub follows_pass: bool,
    /// How often each side may yet retake a ko at once, as if after a threat elsewhere.
    pub threats: [u8; 2],
}

impl Zone {
    /// The zone of these `points`, unless they are too many. They must be whole chains and empty points.
    pub fn new(board: &Board, points: BoardSet) -> Option<Self> {
        Self::walled(board, points, &|at| board.stone(at))
    }

    /// Like `new`, with a safe stone of the colour that `wall_at` gives on each point around it.
    pub fn walled(
        board: &Board,
        points: BoardSet,
        wall_at: &dyn Fn(Point) -> Stone,
    ) -> Option<Self> {
        if points.len() as usize > ZoneSet::CAPACITY {
            return None;
        }
        let mut zone = Self {
            points: points.points().collect(),
            links: Links(Vec::new()),
            all: (0..points.len() as Point).collect(),
            by_wall: [ZoneSet::EMPTY; 2],
        };
        let neighbours = |&at: &Point| {
            board
                .links(at)
                .filter_map(|link| zone.index(link))
                .collect()
        };
        zone.links = Links(zone.points.iter().map(neighbours).collect());
        zone.by_wall = Side::BOTH.map(|side| {
            let is_wall = |link: Point| !points.has(link) && wall_at(link) == Stone::of(side);
            zone.select(|at| board.links(at).any(is_wall))
        });
        Some(zone)
    }

    /// The zone's number for a point of the board.
    pub fn index(&self, point: Point) -> Option<Point> {
        Some(self.points.binary_search(&point).ok()? as Point)
    }

    /// The point of the board that has this number in the zone.
    pub fn point(&self, index: Point) -> Point {
        self.points[usize::from(index)]
    }

    fn select(&self, is_wanted: impl Fn(Point) -> bool) -> ZoneSet {
        let is_wanted = |&index: &Point| is_wanted(self.point(index));
        self.all.points().filter(is_wanted).collect()
    }

    pub fn position(&self, board: &Board, mover: Side) -> Position {
        Position {
            stones: Side::BOTH.map(|side| self.select(|at| board.stone(at) == Stone::of(side))),
            mover,
            ko: None,
            follows_pass: false,
            threats: [0; 2],
        }
    }

    pub fn empty(&self, position: &Position) -> ZoneSet {
        self.all - position.stones[0] - position.stones[1]
    }

    pub fn side_view(&self, position: &Position, side: Side) -> SideView<'_, WORDS> {
        let own = side.index();
        SideView {
            links: &self.links,
            own: position.stones[own],
            enemy: position.stones[1 - own],
            empty: self.empty(position),
            by_own_wall: self.by_wall[own],
            by_enemy_wall: self.by_wall[1 - own],
        }
    }

    /// The position after a move on an empty point, unless that is suicide or retakes a ko without a threat.
    pub fn play(&self, position: &Position, point: Point) -> Option<Position> {
        let mut threats = position.threats;
        if position.ko == Some(point) {
            let left = &mut threats[position.mover.index()];
            *left = left.checked_sub(1)?;
        }
        let stone = ZoneSet::of(point);
        let before = self.side_view(position, position.mover);
        let empty = before.empty - stone;
        let captured = (self
            .links
            .components(self.links.around(stone), before.enemy))
        .filter(|chain| !chain.border.meets(empty) && !chain.points.meets(before.by_enemy_wall))
        .map(|chain| chain.points)
        .collect::<ZoneSet>();
        let chain = self.links.flood(stone, before.own);
        let is_breathless = !chain.border.meets(empty) && !chain.points.meets(before.by_own_wall);
        if is_breathless && captured.is_empty() {
            return None;
        }
        let is_ko = is_breathless && chain.points == stone && captured.len() == 1;
        let mut stones = position.stones.map(|stones| stones - captured);
        stones[position.mover.index()] |= stone;
        Some(Position {
            stones,
            mover: position.mover.other(),
            ko: captured.points().next().filter(|_| is_ko),
            follows_pass: false,
            threats,
        })
    }
}

impl Position {
    /// A pass that waits for a ko to open does not offer to end the fight.
    pub fn after_pass(&self) -> Self {
        Self {
            stones: self.stones,
            mover: self.mover.other(),
            ko: None,
            follows_pass: self.ko.is_none(),
            threats: self.threats,
        }
    }

    /// Once both sides have passed, the fight goes on without ko threats, as in the Japanese rules'
    /// confirmation of life and death. `None` if there were none, so that the fight is over.
    pub fn after_second_pass(&self) -> Option<Self> {
        (self.threats != [0; 2]).then(|| Self {
            follows_pass: false,
            threats: [0; 2],
            ..self.after_pass()
        })
    }
}
