//! Quick games to the end, on a scratch board with simple ko, a cap on moves and no undo.

use rand::Rng;

use super::board::{Board, Stone};
use super::graph::{NOWHERE, Point};
use super::tactics::Suggestions;
use crate::game::Random;

// How often each kind of reply is played when there is one. Always would leave blind spots.
const ATARI_PERCENT: usize = 95;
const VITAL_POINT_PERCENT: usize = 90;
const LIBERTY_FIGHT_PERCENT: usize = 90;
const SHAPE_PERCENT: usize = 95;

/// A number below `bound`, with a bias too small to matter.
#[inline(always)]
fn below(bound: usize, random: &mut Random) -> usize {
    (((random.next_u64() >> 32) * bound as u64) >> 32) as usize
}

#[inline(always)]
fn chance(percent: usize, random: &mut Random) -> bool {
    below(100, random) < percent
}

impl Board {
    /// Without superko a playout could go round for ever.
    fn move_cap(&self) -> usize {
        3 * self.graph.size() + 10
    }

    /// The first move that `choose` makes of an empty point, from a random one on; else a pass.
    #[inline(always)]
    fn scan(&self, random: &mut Random, choose: impl Fn(Point) -> Option<Point>) -> Point {
        let empties = self.empties();
        let mut index = below(empties.len(), random);
        for _ in 0..empties.len() {
            if let Some(point) = choose(empties[index]) {
                return point;
            }
            index = if index + 1 == empties.len() {
                0
            } else {
                index + 1
            };
        }
        NOWHERE
    }

    /// Whether a move on this empty point is legal and fills no eye of the mover's.
    #[inline(always)]
    pub fn is_worth_trying(&self, point: Point, colour: Stone) -> bool {
        let kinds = self.kinds_around(point);
        if kinds & Stone::Empty as u8 != 0 {
            return true;
        }
        let (own, enemy) = (colour as u8, colour.enemy() as u8);
        let (safe, in_atari) = self.chains_around(point);
        let connects = (safe & own != 0) & ((kinds & enemy) | (in_atari & own) != 0);
        (connects | (in_atari & enemy != 0)) & (point != self.ko)
    }

    /// The sign of a point's owner after a playout, when no empty points touch.
    #[inline(always)]
    pub fn final_owner(&self, point: Point) -> i32 {
        match self.stone(point) {
            Stone::Empty => Stone::sign_of_only(self.kinds_around(point)),
            stone => stone.sign(),
        }
    }

    /// Black's lead in area after a playout.
    pub fn final_lead(&self) -> i32 {
        let eyes = self.empties().iter().map(|&at| self.final_owner(at));
        self.stone_lead() + eyes.sum::<i32>()
    }

    /// Plays random moves that fill no eyes until both sides pass, and gives their number.
    pub fn play_lightly(&mut self, mut colour: Stone, random: &mut Random) -> usize {
        let (cap, mut moves, mut passes) = (self.move_cap(), 0, 0);
        while passes < 2 && moves < cap {
            let point = self.scan(random, |at| self.is_worth_trying(at, colour).then_some(at));
            if point == NOWHERE {
                (passes, self.ko) = (passes + 1, NOWHERE);
            } else {
                passes = 0;
                self.play_and_count::<false>(point, colour);
            }
            (colour, moves) = (colour.enemy(), moves + 1);
        }
        moves
    }

    /// Plays until both sides pass, answering each move as a hasty player would. The moves are
    /// added to `moves`, whose last is the one to answer first.
    pub fn play_tactically(
        &mut self,
        mut colour: Stone,
        moves: &mut Vec<Point>,
        random: &mut Random,
    ) {
        let (cap, mut passes) = (moves.len() + self.move_cap(), 0);
        let mut ataris: Vec<Point> = self.chains().filter(|&head| self.in_atari(head)).collect();
        while passes < 2 && moves.len() < cap {
            let last = moves.last().copied().unwrap_or(NOWHERE);
            let point = self
                .answer(last, colour, &mut ataris, random)
                .or_else(|| self.pending_capture(colour, &mut ataris))
                .unwrap_or_else(|| self.scan(random, |at| self.sound_move_for(at, colour)));
            if point == NOWHERE {
                (passes, self.ko) = (passes + 1, NOWHERE);
            } else {
                passes = 0;
                self.play(point, colour);
            }
            moves.push(point);
            colour = colour.enemy();
        }
    }

    /// The capture of a chain that was left in atari.
    fn pending_capture(&self, colour: Stone, ataris: &mut Vec<Point>) -> Option<Point> {
        ataris.retain(|&stone| self.stone(stone) != Stone::Empty && self.in_atari(stone));
        ataris
            .iter()
            .rev()
            .filter(|&&stone| self.stone(stone) != colour)
            .map(|&stone| self.last_liberty(stone))
            .find(|&point| point != self.ko)
    }

    /// The move on this empty point if it is sound, or else the connection that would prepare it.
    #[inline(always)]
    pub fn sound_move_for(&self, point: Point, colour: Stone) -> Option<Point> {
        if !self.is_worth_trying(point, colour) {
            return None;
        }
        if !self.is_self_atari(point, colour) || self.is_sacrifice(point, colour) {
            return Some(point);
        }
        let other = self.liberties_after(point, colour).lowest;
        (self.allows(other, colour) && !self.is_self_atari(other, colour)).then_some(other)
    }

    /// An urgent reply to the move at `last`. The chains that it left in atari join `ataris`.
    fn answer(
        &mut self,
        last: Point,
        colour: Stone,
        ataris: &mut Vec<Point>,
        random: &mut Random,
    ) -> Option<Point> {
        if self.stone(last) != colour.enemy() {
            return None;
        }
        let (mut touched, mut gaps) = (Suggestions::default(), Suggestions::default());
        self.graph.each_link(
            last,
            #[inline(always)]
            |link| {
                touched.add_if(self.stone(link) == colour, link);
                gaps.add_if(self.stone(link) == Stone::Empty, link);
            },
        );
        touched.add_if(true, last);

        let mut moves = Suggestions::default();
        for &stone in touched.points() {
            if self.in_atari(stone) {
                ataris.push(stone);
                if stone != last {
                    self.rescue(stone, &mut moves);
                } else if self.last_liberty(last) != self.ko {
                    moves.add(self.last_liberty(last));
                }
            }
        }
        if let Some(point) = self.pick(&mut moves, ATARI_PERCENT, colour, random) {
            return Some(point);
        }
        for &gap in gaps.points() {
            if let Some(point) = self.vital_point(gap, colour.enemy()) {
                moves.add(point);
            }
        }
        if let Some(point) = self.pick(&mut moves, VITAL_POINT_PERCENT, colour, random) {
            return Some(point);
        }
        for &stone in touched.points() {
            self.contest(stone, colour, &mut moves);
        }
        self.pick(&mut moves, LIBERTY_FIGHT_PERCENT, colour, random)
            .or_else(|| self.shape_reply(last, colour, random))
    }

    #[inline(always)]
    fn shape_reply(&self, last: Point, colour: Stone, random: &mut Random) -> Option<Point> {
        let (mut near, mut moves) = (Suggestions::default(), Suggestions::default());
        for &point in self.graph.ring(last)? {
            near.add_if(self.stone(point) == Stone::Empty, point);
        }
        for &point in near.points() {
            moves.add_if(self.is_shape_point(point), point);
        }
        while !moves.points().is_empty() {
            let point = moves.take(below(moves.points().len(), random));
            if !self.is_self_atari(point, colour) && self.is_worth_trying(point, colour) {
                return chance(SHAPE_PERCENT, random).then_some(point);
            }
        }
        None
    }

    /// Empties `moves`, and with a chance of `percent` gives a playable one of them.
    #[inline(always)]
    fn pick(
        &self,
        moves: &mut Suggestions,
        percent: usize,
        colour: Stone,
        random: &mut Random,
    ) -> Option<Point> {
        if moves.points().is_empty() {
            return None;
        }
        let point = moves.take(below(moves.points().len(), random));
        moves.clear();
        (chance(percent, random) && self.is_worth_trying(point, colour)).then_some(point)
    }
}
