//! Stones on a graph, with their chains and liberties kept up to date.

mod area;
mod contacts;
mod reach;
mod undo;

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::graph::{Graph, NOWHERE, Point};
use crate::game::{Side, mix};
use contacts::PseudoLiberties;
use reach::ExactLiberties;

pub use undo::Played;

/// What is on a point. The values are bits, so that a neighbourhood can be summed up by `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stone {
    Outside = 0,
    Black = 1,
    White = 2,
    Empty = 4,
}

impl Stone {
    pub fn of(side: Side) -> Self {
        [Self::Black, Self::White][side.index()]
    }

    #[inline(always)]
    pub fn enemy(self) -> Self {
        match self {
            Self::Black => Self::White,
            _ => Self::Black,
        }
    }

    /// 1 for Black, −1 for White, else 0.
    #[inline(always)]
    pub fn sign(self) -> i32 {
        Self::sign_of_only(self as u8)
    }

    /// 1 if `kinds` is exactly Black's bit, −1 if exactly White's, else 0.
    #[inline(always)]
    pub fn sign_of_only(kinds: u8) -> i32 {
        i32::from(kinds == Self::Black as u8) - i32::from(kinds == Self::White as u8)
    }

    pub fn key_at(self, point: Point) -> u64 {
        mix(u64::from(point) << 3 | self as u64)
    }
}

#[derive(Clone, Copy)]
struct Cell {
    stone: Stone,
    /// The stone that stores the chain's size and pseudo-liberties. An empty point is its own head.
    head: Point,
    /// The chain's stones form a cycle.
    next: Point,
    size: u16,
    /// An empty point's index in `Board::empties`.
    slot: u16,
    contacts: PseudoLiberties,
}

#[derive(Clone)]
pub struct Board {
    pub graph: Arc<Graph>,
    cells: Vec<Cell>,
    empties: Vec<Point>,
    reach: ExactLiberties,
    /// Black's stones less White's.
    stone_lead: i32,
    /// A stack of captured stones, for `undo`.
    prisoners: Vec<Point>,
    /// Where the next move may not retake a single stone.
    pub ko: Point,
}

impl Board {
    pub fn new(graph: Arc<Graph>) -> Self {
        let cell = |point: Point| Cell {
            stone: [Stone::Empty, Stone::Outside][usize::from(point == NOWHERE)],
            head: point,
            next: point,
            size: 0,
            slot: point.saturating_sub(1),
            contacts: PseudoLiberties::default(),
        };
        Self {
            cells: (0..graph.points().end).map(cell).collect(),
            empties: graph.points().collect(),
            reach: ExactLiberties::new(&graph),
            stone_lead: 0,
            prisoners: Vec::new(),
            ko: NOWHERE,
            graph,
        }
    }

    /// Takes on the position of a board on the same graph, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.cells.copy_from_slice(&other.cells);
        self.empties.clone_from(&other.empties);
        self.reach.copy_from(&other.reach);
        (self.ko, self.stone_lead) = (other.ko, other.stone_lead);
    }

    #[inline(always)]
    fn cell(&self, point: Point) -> &Cell {
        &self.cells[usize::from(point)]
    }

    #[inline(always)]
    fn cell_mut(&mut self, point: Point) -> &mut Cell {
        &mut self.cells[usize::from(point)]
    }

    #[inline(always)]
    pub fn stone(&self, point: Point) -> Stone {
        self.cell(point).stone
    }

    /// The representative stone of the chain at `point`.
    #[inline(always)]
    pub fn head(&self, point: Point) -> Point {
        self.cell(point).head
    }

    #[inline(always)]
    fn contacts(&self, stone: Point) -> PseudoLiberties {
        self.cell(self.head(stone)).contacts
    }

    #[inline(always)]
    pub fn links(&self, point: Point) -> impl Iterator<Item = Point> {
        self.graph.links(point).iter().copied()
    }

    /// In no particular order.
    #[inline(always)]
    pub fn empties(&self) -> &[Point] {
        &self.empties
    }

    pub fn stone_lead(&self) -> i32 {
        self.stone_lead
    }

    /// The numbers of black and white stones.
    pub fn stone_counts(&self) -> [u16; 2] {
        let stones = (self.graph.size() - self.empties.len()) as i32;
        [self.stone_lead, -self.stone_lead].map(|lead| ((stones + lead) / 2) as u16)
    }

    /// The heads of all chains.
    pub fn chains(&self) -> impl Iterator<Item = Point> {
        self.graph
            .points()
            .filter(|&point| self.stone(point) != Stone::Empty && self.head(point) == point)
    }

    #[inline(always)]
    pub fn chain(&self, stone: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(stone), move |&point| {
            Some(self.cell(point).next).filter(|&next| next != stone)
        })
    }

    #[inline(always)]
    pub fn chain_size(&self, stone: Point) -> usize {
        usize::from(self.cell(self.head(stone)).size)
    }

    #[inline(always)]
    pub fn has_liberty(&self, stone: Point) -> bool {
        self.contacts(stone).count() > 0
    }

    #[inline(always)]
    pub fn in_atari(&self, stone: Point) -> bool {
        self.contacts(stone).are_one_point()
    }

    /// The liberty of a chain in atari.
    #[inline(always)]
    pub fn last_liberty(&self, stone: Point) -> Point {
        self.contacts(stone).point()
    }

    /// The union of the `Stone` bits of the neighbours of `point`.
    #[inline(always)]
    pub fn kinds_around(&self, point: Point) -> u8 {
        let mut kinds = 0;
        self.graph
            .each_link(point, |link| kinds |= self.stone(link) as u8);
        kinds
    }

    /// Whether a stone on this empty point would have a liberty, after its captures.
    #[inline(always)]
    pub fn can_breathe(&self, point: Point, colour: Stone) -> bool {
        self.kinds_around(point) & Stone::Empty as u8 != 0 || {
            let (safe, in_atari) = self.chains_around(point);
            (safe & colour as u8) | (in_atari & colour.enemy() as u8) != 0
        }
    }

    /// The colour bits of the chains next to an empty point that have other liberties too, and of
    /// those in atari. Other bits mean nothing.
    #[inline(always)]
    pub fn chains_around(&self, point: Point) -> (u8, u8) {
        let mut kinds = 0_u8;
        self.graph.each_link(
            point,
            #[inline(always)]
            |link| {
                kinds |= (self.stone(link) as u8) << (4 * u8::from(self.in_atari(link)));
            },
        );
        (kinds, kinds >> 4)
    }

    /// The opposite of `can_breathe`. It needs exact liberties, which light playouts do not keep.
    #[inline]
    pub fn is_suicide(&self, point: Point, colour: Stone) -> bool {
        self.empty_links(point) == 0 && !self.can_breathe(point, colour)
    }

    /// Whether a move on this empty point is neither suicide nor the retaking of a ko.
    #[inline(always)]
    pub fn allows(&self, point: Point, colour: Stone) -> bool {
        point != self.ko && self.can_breathe(point, colour)
    }

    /// The hash of all stones.
    pub fn key(&self) -> u64 {
        self.chains()
            .fold(0, |key, head| key ^ self.chain_key(head))
    }

    fn chain_key(&self, stone: Point) -> u64 {
        let colour = self.stone(stone);
        self.chain(stone)
            .fold(0, |key, point| key ^ colour.key_at(point))
    }

    /// How a move on this empty point would change `key`.
    pub fn key_change(&self, point: Point, colour: Stone) -> u64 {
        let (mut change, taken) = if self.is_suicide(point, colour) {
            (0, colour)
        } else {
            (colour.key_at(point), colour.enemy())
        };
        for (index, link) in self.stones_around(point).enumerate() {
            let is_new = || {
                let mut earlier = self.stones_around(point).take(index);
                earlier.all(|other| self.head(other) != self.head(link))
            };
            if self.stone(link) == taken && self.in_atari(link) && is_new() {
                change ^= self.chain_key(link);
            }
        }
        change
    }

    /// Adds a stone to an empty point, and captures nothing.
    pub fn put(&mut self, point: Point, colour: Stone) {
        self.place::<true>(point, colour);
    }

    /// Adds a stone, and tells whether that leaves an enemy chain without liberties.
    #[inline(always)]
    fn place<const COUNTED: bool>(&mut self, point: Point, colour: Stone) -> bool {
        self.stone_lead += colour.sign();
        let slot = self.cell(point).slot;
        let moved = self.empties[self.empties.len() - 1];
        self.empties.swap_remove(usize::from(slot));
        self.cell_mut(moved).slot = slot;
        let cell = self.cell_mut(point);
        (cell.stone, cell.next, cell.size) = (colour, point, 1);
        cell.contacts = PseudoLiberties::default();
        if COUNTED {
            self.reach.fill(point, self.graph.link_set(point));
        }

        let mut gained = PseudoLiberties::default();
        let mut head = point;
        let mut starved = 0;
        let mut quad = self.graph.quad(point.into());
        loop {
            let mut friends = 0_u32;
            for (index, link) in quad.links.into_iter().enumerate() {
                let Cell { stone, head, .. } = *self.cell(link);
                gained.add(PseudoLiberties::with(
                    link * Point::from(stone == Stone::Empty),
                ));
                let contacts = &mut self.cell_mut(head).contacts;
                contacts.remove(PseudoLiberties::with(point));
                starved |= stone as u8 * u8::from(contacts.count() == 0);
                friends |= u32::from(stone == colour) << index;
            }
            while friends != 0 {
                let friend = quad.links[friends.trailing_zeros() as usize % 4];
                head = self.merge::<COUNTED>(head, self.head(friend));
                friends &= friends - 1;
            }
            if quad.next == 0 {
                break;
            }
            quad = self.graph.quad(quad.next);
        }
        self.cell_mut(head).contacts.add(gained);
        starved & colour.enemy() as u8 != 0
    }

    /// Joins two chains under the head of the larger, and gives that head.
    #[inline(always)]
    fn merge<const COUNTED: bool>(&mut self, one: Point, other: Point) -> Point {
        if one == other {
            return one;
        }
        let keeps_head = self.cell(one).size > self.cell(other).size;
        let (large, small) = select_unpredictable(keeps_head, (one, other), (other, one));
        if COUNTED {
            self.reach.merge(large, small);
        }
        let absorbed = *self.cell(small);
        let mut point = small;
        for _ in 0..absorbed.size {
            let cell = self.cell_mut(point);
            (cell.head, point) = (large, cell.next);
        }
        let cell = self.cell_mut(large);
        cell.size += absorbed.size;
        cell.contacts.add(absorbed.contacts);
        self.cell_mut(small).next = std::mem::replace(&mut cell.next, absorbed.next);
        large
    }

    /// Removes a chain. Its stones go to the end of `empties`.
    fn lift<const COUNTED: bool>(&mut self, stone: Point) {
        let mut point = stone;
        let size = self.chain_size(stone);
        self.stone_lead -= self.stone(stone).sign() * size as i32;
        for _ in 0..size {
            let slot = self.empties.len() as u16;
            self.empties.push(point);
            if COUNTED {
                self.reach.vacate(point);
            }
            let cells = &mut self.cells[..];
            self.graph.each_link(
                point,
                #[inline(always)]
                |link| {
                    let head = usize::from(cells[usize::from(link)].head);
                    cells[head].contacts.add(PseudoLiberties::with(point));
                },
            );
            let cell = self.cell_mut(point);
            (cell.stone, cell.head, cell.slot) = (Stone::Empty, point, slot);
            point = cell.next;
        }
    }

    /// Plays on an empty point, even a suicide. Returns the number captured: the last entries of `empties`.
    #[inline(always)]
    pub fn play(&mut self, point: Point, colour: Stone) -> usize {
        self.play_and_count::<true>(point, colour)
    }

    /// Like `play`. Without `COUNTED` it skips the exact liberties, so only ataris remain valid.
    #[inline(always)]
    pub fn play_and_count<const COUNTED: bool>(&mut self, point: Point, colour: Stone) -> usize {
        self.ko = NOWHERE;
        let captures = self.place::<COUNTED>(point, colour);
        if captures | !self.has_liberty(point) {
            self.capture_around::<COUNTED>(point, colour)
        } else {
            0
        }
    }

    fn capture_around<const COUNTED: bool>(&mut self, point: Point, colour: Stone) -> usize {
        let before = self.empties.len();
        loop {
            let mut victim = NOWHERE;
            self.graph.each_link(
                point,
                #[inline(always)]
                |link| {
                    let is_taken = (self.stone(link) == colour.enemy()) & !self.has_liberty(link);
                    victim = select_unpredictable(is_taken, link, victim);
                },
            );
            if victim == NOWHERE {
                break;
            }
            self.lift::<COUNTED>(victim);
        }
        if self.empties.len() == before {
            self.lift::<COUNTED>(point);
        } else if (self.empties.len() == before + 1)
            & (self.chain_size(point) == 1)
            & (self.contacts(point).count() == 1)
        {
            self.ko = self.empties[before];
        }
        self.empties.len() - before
    }
}
