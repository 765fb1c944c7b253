//! Ladders as KataGo's networks were trained to see them: the attacker only gives atari, the defender
//! extends or captures, and every ko goes the defender's way.

use arrayvec::ArrayVec;

use crate::games::go::board::{Board, Stone};
use crate::games::go::graph::{NOWHERE, Point};

/// A ladder that takes more moves to read is taken to fail.
const MOST_MOVES: u32 = 25_000;

pub struct Ladder {
    /// A stone of the chain.
    pub prey: Point,
    /// If the chain has two liberties, those on which the attacker can start.
    pub ataris: ArrayVec<Point, 2>,
}

/// The chains in atari that cannot get away, and those of two liberties that the attacker can catch.
pub fn caught(board: &mut Board) -> Vec<Ladder> {
    let short_of_liberties = board
        .chains()
        .filter(|&head| board.liberty_count(head) <= 2);
    let mut ladders = Vec::new();
    for prey in Vec::from_iter(short_of_liberties) {
        let mut ataris = ArrayVec::new();
        let is_caught = match board.two_liberties(prey) {
            None => cannot_escape(board, prey),
            Some(liberties) => {
                let hunter = board.stone(prey).enemy();
                for point in liberties {
                    if board.allows(point, hunter) {
                        let played = board.make(point, hunter);
                        ataris.extend(cannot_escape(board, prey).then_some(point));
                        board.undo(played);
                    }
                }
                !ataris.is_empty()
            }
        };
        ladders.extend(is_caught.then_some(Ladder { prey, ataris }));
    }
    ladders
}

fn cannot_escape(board: &mut Board, prey: Point) -> bool {
    let ko = std::mem::replace(&mut board.ko, NOWHERE);
    let mut reading = Reading {
        colour: board.stone(prey),
        plies_left: board.graph.size() * 3 / 2,
        board,
        prey,
        moves_left: MOST_MOVES,
    };
    let is_caught = reading.defend().unwrap_or(false);
    board.ko = ko;
    is_caught
}

/// Its methods tell whether the prey is caught, or give `None` once the moves have run out.
struct Reading<'a> {
    board: &'a mut Board,
    prey: Point,
    colour: Stone,
    moves_left: u32,
    /// A chase that is longer than this goes round in circles, and the prey never gets away.
    plies_left: usize,
}

impl Reading<'_> {
    fn after(
        &mut self,
        point: Point,
        colour: Stone,
        reply: fn(&mut Self) -> Option<bool>,
    ) -> Option<bool> {
        self.moves_left = self.moves_left.checked_sub(1)?;
        if self.plies_left <= 1 {
            return Some(true);
        }
        let played = self.board.make(point, colour);
        self.plies_left -= 1;
        let is_caught = reply(self);
        self.plies_left += 1;
        self.board.undo(played);
        is_caught
    }

    /// The points on which the defender captures a neighbour of the prey.
    fn captures(&self) -> Vec<Point> {
        let board = &*self.board;
        let mut points = Vec::new();
        for link in board.chain(self.prey).flat_map(|stone| board.links(stone)) {
            let is_weak = board.stone(link) == self.colour.enemy() && board.in_atari(link);
            if is_weak && !points.contains(&board.last_liberty(link)) {
                points.push(board.last_liberty(link));
            }
        }
        points
    }

    fn defend(&mut self) -> Option<bool> {
        if !self.board.in_atari(self.prey) || self.board.ko != NOWHERE {
            return Some(false);
        }
        let exit = self.board.last_liberty(self.prey);
        let liberties = self.board.liberty_count_after(exit, self.colour);
        if liberties > 2 {
            return Some(false);
        }
        let mut moves = self.captures();
        if !moves.contains(&exit) && (liberties == 2 || self.board.captures(exit, self.colour)) {
            moves.push(exit);
        }
        for point in moves {
            if !self.after(point, self.colour, Self::attack)? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn attack(&mut self) -> Option<bool> {
        let Some(mut liberties) = self.board.two_liberties(self.prey) else {
            return Some(self.board.in_atari(self.prey));
        };
        if liberties.iter().all(|&point| self.is_useless_ko(point)) && self.captures().is_empty() {
            return Some(true);
        }
        // Shutting the roomier way out is likelier to work.
        liberties.sort_by_key(|&point| {
            std::cmp::Reverse(self.board.liberty_count_after(point, self.colour))
        });
        let hunter = self.colour.enemy();
        for [atari, exit] in [liberties, [liberties[1], liberties[0]]] {
            let is_roomy =
                self.board.empty_links(exit) > 2 && !self.board.graph.links(exit).contains(&atari);
            if !is_roomy
                && self.board.allows(atari, hunter)
                && self.after(atari, hunter, Self::defend)?
            {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Whether the attacker would take a ko on this liberty, and connecting there gains the prey
    /// nothing. With two such liberties it is dead in a double ko.
    fn is_useless_ko(&self, point: Point) -> bool {
        let board = &*self.board;
        let mut in_atari = board.links(point).filter(|&link| board.in_atari(link));
        board.kinds_around(point) == self.colour as u8
            && in_atari
                .next()
                .is_some_and(|stone| board.chain_size(stone) == 1)
            && in_atari.next().is_none()
            && board.liberty_count_after(point, self.colour) <= 2
    }
}
