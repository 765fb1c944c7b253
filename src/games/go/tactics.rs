//! Local reading that needs only chains and links: eyes, self-atari, ladders and vital points.

use arrayvec::ArrayVec;

use super::board::{Board, Stone};
use super::graph::Point;

/// The moves that the reading of one ladder may try.
const LADDER_MOVES: u32 = 80;

/// No larger eye space can be killed from inside.
const LARGEST_DEAD_SHAPE: usize = 6;

type Shape = ArrayVec<Point, LARGEST_DEAD_SHAPE>;

/// A few points; any more are dropped.
#[derive(Default)]
pub struct Suggestions {
    points: [Point; 16],
    count: usize,
}

impl Suggestions {
    #[inline(always)]
    pub fn points(&self) -> &[Point] {
        &self.points[..self.count]
    }

    #[inline]
    pub fn add(&mut self, point: Point) {
        self.add_if(!self.points().contains(&point), point);
    }

    /// Takes no branch, where one could not be predicted.
    #[inline(always)]
    pub fn add_if(&mut self, wanted: bool, point: Point) {
        self.points[self.count % 16] = point;
        self.count = (self.count + usize::from(wanted)).min(15);
    }

    #[inline(always)]
    pub fn take(&mut self, index: usize) -> Point {
        self.count -= 1;
        self.points.swap(index, self.count);
        self.points[self.count]
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }
}

impl Board {
    /// Whether only `colour` surrounds this empty point, and none of those chains needs to connect
    /// there. A false eye shows itself by an atari, so no diagonals are needed.
    #[inline(always)]
    pub fn is_eye(&self, point: Point, colour: Stone) -> bool {
        self.kinds_around(point) == colour as u8 && self.chains_around(point).1 & colour as u8 == 0
    }

    #[inline(always)]
    pub fn empty_links(&self, point: Point) -> usize {
        let mut count = 0;
        self.graph.each_link(point, |link| {
            count += usize::from(self.stone(link) == Stone::Empty)
        });
        count
    }

    #[inline(always)]
    pub fn captures(&self, point: Point, colour: Stone) -> bool {
        self.chains_around(point).1 & colour.enemy() as u8 != 0
    }

    /// Whether a stone here would capture nothing and have at most one liberty.
    #[inline]
    pub fn is_self_atari(&self, point: Point, colour: Stone) -> bool {
        self.liberties_after(point, colour).count < 2 && !self.captures(point, colour)
    }

    /// Whether a self-atari may have a point: it throws in one stone, or gives atari with a shape
    /// that leaves the captor only one eye. Any other just loses stones, or breaks a seki.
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
            |link: Point| self.stone(link) == colour.enemy() && self.liberties(link).count == 2;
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

    /// The point that decides between one eye and two, if `start` is a nook of a small space that only
    /// `owner` surrounds.
    #[inline(always)]
    pub fn vital_point(&self, start: Point, owner: Stone) -> Option<Point> {
        let is_enclosed = self.kinds_around(start) == owner as u8 | Stone::Empty as u8;
        (is_enclosed & (self.empty_links(start) < 3)).then(|| self.centre_of_space(start, owner))?
    }

    fn centre_of_space(&self, start: Point, owner: Stone) -> Option<Point> {
        let (mut space, mut next) = (Shape::from_iter([start]), 0);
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

    /// Visits the moves that capture a neighbour of this chain.
    fn counter_captures(&self, stone: Point, mut visit: impl FnMut(Point)) {
        let enemy = self.stone(stone).enemy();
        for point in self.chain(stone) {
            self.graph.each_link(
                point,
                #[inline(always)]
                |link| {
                    if (self.stone(link) == enemy) & self.in_atari(link)
                        && self.last_liberty(link) != self.ko
                    {
                        visit(self.last_liberty(link));
                    }
                },
            );
        }
    }

    /// Suggests the moves that save a chain in atari.
    pub fn rescue(&mut self, stone: Point, moves: &mut Suggestions) {
        self.counter_captures(stone, |at| moves.add(at));
        if self.can_run(stone, &mut { LADDER_MOVES }) {
            moves.add(self.last_liberty(stone));
        }
    }

    /// Whether a chain in atari gets away by extending.
    fn can_run(&mut self, prey: Point, moves_left: &mut u32) -> bool {
        let (point, colour) = (self.last_liberty(prey), self.stone(prey));
        let liberties = self.liberties_after(point, colour).count;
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
        let [one, other] = self.liberties(prey).pair()?;
        for (atari, exit) in [(one, other), (other, one)] {
            let is_roomy = self.empty_links(exit) > 2 && !self.graph.links(exit).contains(&atari);
            if is_roomy || !self.allows(atari, hunter) {
                continue;
            }
            *moves_left = moves_left.checked_sub(1)?;
            let played = self.make(atari, hunter);
            let mut caught = self.in_atari(prey);
            self.counter_captures(prey, |_| caught = false);
            caught = caught && !self.can_run(prey, moves_left);
            self.undo(played);
            if caught {
                return Some(atari);
            }
        }
        None
    }

    /// Suggests to `mover` the liberty on which a chain of two liberties would gain more. With two
    /// such points there is no hurry for either side.
    #[inline]
    pub fn contest(&self, stone: Point, mover: Stone, moves: &mut Suggestions) {
        let Some([one, other]) = self.liberties(stone).pair() else {
            return;
        };
        let gains = [one, other].map(|at| self.liberties_after(at, self.stone(stone)).count > 2);
        if gains[0] && gains[1] {
            return;
        }
        for (point, gains) in [one, other].into_iter().zip(gains) {
            if gains && !self.is_self_atari(point, mover) {
                moves.add(point);
            }
        }
    }
}
