//! Playouts that keep a position's life and death: they answer ataris and contact moves, take
//! vital points, and leave a seki alone. What dies in most of them is dead.

use arrayvec::ArrayVec;
use rand::SeedableRng;

use crate::game::{Random, Stop};
use crate::games::go::board::{Board, Stone};
use crate::games::go::graph::{NOWHERE, Point};
use crate::games::go::playout::below;

/// One move in this many ignores the last move (tenuki). Always answering would leave blind spots.
const TENUKI_ODDS: usize = 20;

/// The number of playouts is `POINTS` divided by the number of empty points, clamped to `COUNTS`.
const POINTS: usize = 20_000;
const COUNTS: (usize, usize) = (8, 128);

type Candidates = ArrayVec<Point, 16>;

/// Each point's mean owner over the playouts, from 1 for Black to −1 for White. The sides
/// take turns to begin. The result is indexed by point, and is the same on every run.
pub fn owners(start: &Board, stop: Stop<'_>) -> Vec<f32> {
    let count = (POINTS / start.empties().len().max(1)).clamp(COUNTS.0, COUNTS.1) / 2 * 2;
    let mut board = start.clone();
    let mut random = Random::seed_from_u64(0);
    let mut sums = vec![0; start.graph.size() + 1];
    let mut played = 0;
    for &colour in [Stone::Black, Stone::White].iter().cycle().take(count) {
        board.copy_from(start);
        board.ko = NOWHERE;
        board.play_soundly(colour, &mut random, stop);
        if stop() {
            break;
        }
        for (sum, owner) in sums.iter_mut().zip(board.areas()) {
            *sum += owner;
        }
        played += 1;
    }
    let mean = |sum: i32| sum as f32 / played.max(1) as f32;
    sums.into_iter().map(mean).collect()
}

impl Board {
    fn play_soundly(&mut self, mut colour: Stone, random: &mut Random, stop: Stop<'_>) {
        let mut last = NOWHERE;
        let mut passes = 0;
        for number in 1..self.move_cap() {
            if passes == 2 || number.is_multiple_of(256) && stop() {
                break;
            }
            let is_answered = last != NOWHERE && below(TENUKI_ODDS, random) > 0;
            let answer = is_answered.then(|| self.answer(last, colour, random));
            last = (answer.flatten())
                .unwrap_or_else(|| self.scan(random, |at| self.sound_move_for(at, colour)));
            if last == NOWHERE {
                // A pass that waits for a ko to open does not end the game.
                passes = if self.ko == NOWHERE { passes + 1 } else { 0 };
                self.ko = NOWHERE;
            } else {
                passes = 0;
                self.play(last, colour);
            }
            colour = colour.enemy();
        }
    }

    fn is_sound(&self, point: Point, colour: Stone) -> bool {
        self.is_worth_trying(point, colour) && !self.is_self_atari(point, colour)
    }

    /// The move on this empty point if it is sound, or else the connection that would prepare it.
    fn sound_move_for(&self, point: Point, colour: Stone) -> Option<Point> {
        if !self.is_worth_trying(point, colour) {
            return None;
        }
        if !self.is_self_atari(point, colour) {
            return Some(point);
        }
        let mut friends = self.links(point).filter(|&at| self.stone(at) == colour);
        let other_liberty = friends
            .find_map(|friend| self.two_liberties(friend))
            .and_then(|pair| pair.into_iter().find(|&at| at != point));
        other_liberty
            .filter(|&at| self.allows(at, colour) && self.liberty_count_after(at, colour) > 2)
            .or_else(|| self.is_sacrifice(point, colour).then_some(point))
    }

    /// The most urgent kind of reply to the move at `last`, if there is one.
    fn answer(&mut self, last: Point, colour: Stone, random: &mut Random) -> Option<Point> {
        let kinds = [
            Self::atari_replies,
            Self::vital_points,
            Self::ladder_replies,
            Self::contact_replies,
        ];
        kinds.into_iter().find_map(|replies| {
            let moves = replies(self, last, colour);
            (!moves.is_empty()).then(|| moves[below(moves.len(), random)])
        })
    }

    /// The mover's stones next to `last`.
    fn touched(&self, last: Point, colour: Stone) -> Candidates {
        let stones = self
            .stones_around(last)
            .filter(|&at| self.stone(at) == colour);
        stones.take(Candidates::new().capacity() / 2).collect()
    }

    fn atari_replies(&mut self, last: Point, colour: Stone) -> Candidates {
        let mut moves = Candidates::new();
        if self.in_atari(last) && self.last_liberty(last) != self.ko {
            moves.push(self.last_liberty(last));
        }
        for stone in self.touched(last, colour) {
            if self.in_atari(stone) && self.can_escape(stone) {
                moves.push((self.counter_capture(stone)).unwrap_or(self.last_liberty(stone)));
            }
        }
        moves
    }

    fn vital_points(&mut self, last: Point, colour: Stone) -> Candidates {
        let may_be_eye = |&at: &Point| self.stone(at) == Stone::Empty && self.empty_links(at) < 4;
        let spaces = self.links(last).filter(may_be_eye).take(4);
        let vital = spaces.filter_map(|at| self.vital_point(at, colour.enemy()));
        vital
            .filter(|&at| self.is_worth_trying(at, colour))
            .collect()
    }

    /// Catches the chain at `last` in a ladder, or saves a chain that it threatens to catch.
    fn ladder_replies(&mut self, last: Point, colour: Stone) -> Candidates {
        let mut moves = Candidates::from_iter(self.ladder(last));
        for stone in self.touched(last, colour) {
            if self.ladder(stone).is_some() {
                let liberties = self.two_liberties(stone).into_iter().flatten();
                let exit = (liberties.max_by_key(|&at| self.liberty_count_after(at, colour)))
                    .filter(|&at| self.liberty_count_after(at, colour) > 2);
                moves.extend(self.counter_capture(stone).or(exit));
            }
        }
        moves
    }

    /// Blocks, cuts and connections around `last`.
    fn contact_replies(&mut self, last: Point, colour: Stone) -> Candidates {
        let near = (self.graph.ring(last)).map_or(self.graph.links(last), |ring| &ring[..]);
        let near = near
            .iter()
            .copied()
            .filter(|&at| self.stone(at) == Stone::Empty);
        let mut moves = Candidates::new();
        let mut top = 1;
        for point in near.take(moves.capacity()) {
            let [own, enemy] = [colour, colour.enemy()].map(|colour| self.chains_at(point, colour));
            let urgency = match (own, enemy) {
                (2, 1..) | (1, 2) => 2,
                (1, 1) | (2, 0) => 1,
                _ => 0,
            };
            if urgency >= top && self.is_sound(point, colour) {
                if urgency > top {
                    moves.clear();
                }
                top = urgency;
                moves.push(point);
            }
        }
        moves
    }

    /// How many chains of `colour` are next to `point`, counted up to two.
    fn chains_at(&self, point: Point, colour: Stone) -> u8 {
        let stones = self
            .stones_around(point)
            .filter(|&at| self.stone(at) == colour);
        let mut heads = stones.map(|stone| self.head(stone));
        (heads.next()).map_or(0, |first| 1 + u8::from(heads.any(|head| head != first)))
    }
}
