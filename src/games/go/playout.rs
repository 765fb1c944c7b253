//! Quick games to the end, on a scratch board with simple ko, a cap on moves and no undo.

use rand::Rng;

use super::board::{Board, Stone};
use super::graph::{NOWHERE, Point};
use crate::game::{Random, Stop};

/// How often a playout checks for a stop. This many moves take a few milliseconds on the densest graph.
const MOVES_PER_STOP_CHECK: usize = 256;

/// A number below `bound`, with a bias too small to matter.
#[inline(always)]
pub fn below(bound: usize, random: &mut Random) -> usize {
    (((random.next_u64() >> 32) * bound as u64) >> 32) as usize
}

impl Board {
    /// Without superko a playout could go round for ever.
    pub fn move_cap(&self) -> usize {
        3 * self.graph.size() + 10
    }

    /// Scans the empty points from a random start, and returns the first move from `choose`, or a pass.
    #[inline(always)]
    pub fn scan(&self, random: &mut Random, choose: impl Fn(Point) -> Option<Point>) -> Point {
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

    /// Plays random moves that fill no eyes until both sides pass or `stop` says so, and gives their number.
    pub fn play_lightly(
        &mut self,
        mut colour: Stone,
        random: &mut Random,
        stop: Stop<'_>,
    ) -> usize {
        let cap = self.move_cap();
        let mut moves = 0;
        let mut passes = 0;
        while passes < 2 && moves < cap {
            let point = self.scan(random, |at| self.is_worth_trying(at, colour).then_some(at));
            if point == NOWHERE {
                (passes, self.ko) = (passes + 1, NOWHERE);
            } else {
                passes = 0;
                self.play_and_count::<false>(point, colour);
            }
            (colour, moves) = (colour.enemy(), moves + 1);
            if moves % MOVES_PER_STOP_CHECK == 0 && stop() {
                break;
            }
        }
        moves
    }
}
