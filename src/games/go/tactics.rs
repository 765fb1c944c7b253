//! Local reading that needs only chains and links: eyes, self-atari, sacrifices and ladders.

use arrayvec::ArrayVec;

use super::board::{Board, Stone};
use super::graph::Point;

/// The moves that the reading of one ladder may try.
const LADDER_MOVES: u32 = 80;

/// No larger eye space can be killed from inside.
const LARGEST_DEAD_SHAPE: usize = 6;

type Shape = ArrayVec<Point, LARGEST_DEAD_SHAPE>;

impl Board {
    /// Whether only `colour` surrounds this empty point, and none of those chains needs to connect
    /// there. A false eye shows itself by an atari, so no diagonals are needed.
    #[inline(always)]
    pub fn is_eye(&self, point: Point, colour: Stone) -> bool {
        self.kinds_around(point) == colour as u8 && self.chains_around(point).1 & colour as u8 == 0
    }

    #[inline(always)]
    pub fn captures(&self, point: Point, colour: Stone) -> bool {
        self.chains_around(point).1 & colour.enemy() as u8 != 0
    }

    /// Whether a stone here would capture nothing and have at most one liberty.
    #[inline]
    pub fn is_self_atari(&self, point: Point, colour: Stone) -> bool {
        self.empty_links(point) < 2
            && self.liberty_count_after(point, colour) < 2
            && !self.captures(point, colour)
    }

    /// Whether a self-atari may be useful: it throws in one stone, or gives atari with a shape that
    /// leaves the captor only one eye (nakade). Any other just loses stones, or breaks a seki.
    pub fn is_sacrifice(&self, point: Point, colour: Stone) -> bool {
        if self.kinds_around(point) & colour as u8 == 0 {
            return true;
        }
        let mut shape = Shape::from_iter([point]);
        for link in self.links(point) {
            if self.stone(link) == colour
                && !shape.contains(&link)
                && (self.chain_size(link) >= LARGEST_DEAD_SHAPE
                    || self.chain(link).any(|stone| shape.try_push(stone).is_err()))
            {
                return false;
            }
        }
        let is_atari =
            |link: Point| self.stone(link) == colour.enemy() && self.liberty_count(link) == 2;
        self.links(point).any(is_atari) && shape.iter().any(|&at| self.dominates(at, &shape))
    }

    /// Whether a stone on `centre` keeps `shape` from being split into two eyes.
    fn dominates(&self, centre: Point, shape: &[Point]) -> bool {
        let links = self.graph.links(centre);
        let mut far = shape
            .iter()
            .filter(|at| **at != centre && !links.contains(at));
        match (far.next(), far.next()) {
            (None, _) => true,
            (Some(&only), None) => self.links(only).filter(|at| shape.contains(at)).count() > 1,
            _ => false,
        }
    }

    /// The point that decides whether the small eye space at `start` gives `owner` one eye or two.
    pub fn vital_point(&self, start: Point, owner: Stone) -> Option<Point> {
        let mut space = Shape::from_iter([start]);
        let mut next = 0;
        while let Some(&point) = space.get(next) {
            for link in self.links(point) {
                if self.stone(link) == owner.enemy() {
                    return None;
                }
                if self.stone(link) == Stone::Empty && !space.contains(&link) {
                    space.try_push(link).ok()?;
                }
            }
            next += 1;
        }
        let mut centres = space.iter().filter(|&&at| self.dominates(at, &space));
        let centre = centres.next().filter(|_| space.len() > 2)?;
        centres.next().is_none().then_some(*centre)
    }

    /// The move that captures a neighbour of this chain.
    pub fn counter_capture(&self, stone: Point) -> Option<Point> {
        let enemy = self.stone(stone).enemy();
        (self.chain(stone).flat_map(|at| self.links(at)))
            .filter(|&link| self.stone(link) == enemy && self.in_atari(link))
            .map(|link| self.last_liberty(link))
            .find(|&point| point != self.ko)
    }

    fn can_capture_back(&self, stone: Point) -> bool {
        self.counter_capture(stone).is_some()
    }

    /// Whether a chain in atari can capture a neighbour, or run.
    pub fn can_escape(&mut self, stone: Point) -> bool {
        self.can_capture_back(stone) || self.can_run(stone, &mut { LADDER_MOVES })
    }

    /// Whether a chain in atari gets away by extending.
    fn can_run(&mut self, prey: Point, moves_left: &mut u32) -> bool {
        let point = self.last_liberty(prey);
        let colour = self.stone(prey);
        let liberties = self.liberty_count_after(point, colour);
        if liberties != 2 {
            return liberties > 2;
        }
        let played = self.make(point, colour);
        let escapes = self.chase(prey, moves_left).is_none();
        self.undo(played);
        escapes
    }

    /// The atari that catches a chain of two liberties in a ladder.
    pub fn ladder(&mut self, prey: Point) -> Option<Point> {
        self.chase(prey, &mut { LADDER_MOVES })
    }

    fn chase(&mut self, prey: Point, moves_left: &mut u32) -> Option<Point> {
        let hunter = self.stone(prey).enemy();
        let [one, other] = self.two_liberties(prey)?;
        for (atari, exit) in [(one, other), (other, one)] {
            let is_roomy = self.empty_links(exit) > 2 && !self.graph.links(exit).contains(&atari);
            if is_roomy || !self.allows(atari, hunter) {
                continue;
            }
            *moves_left = moves_left.checked_sub(1)?;
            let played = self.make(atari, hunter);
            let caught = self.in_atari(prey)
                && !self.can_capture_back(prey)
                && !self.can_run(prey, moves_left);
            self.undo(played);
            if caught {
                return Some(atari);
            }
        }
        None
    }
}
