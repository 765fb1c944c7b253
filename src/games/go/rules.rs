//! The rules: turns, passes and superko.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::board::{Board, Played, Stone};
use super::graph::{Graph, NOWHERE, Point};
use super::scoring::{Counting, Scoring};
use crate::game::{Move, Outcome, Rules, Side, mix};
use crate::learn::Learned;

pub const PASS: Move = Move(NOWHERE);

#[derive(Clone, Copy)]
pub struct RuleSet {
    pub komi: f64,
    pub scoring: Scoring,
    pub suicide: bool,
    /// Whether a position may recur with the other side to move.
    pub situational: bool,
}

impl RuleSet {
    /// For a question that is only about the stones.
    pub const PLAIN: Self = Self {
        komi: 0.5,
        scoring: Scoring::Area,
        suicide: false,
        situational: false,
    };

    /// The superko key: the stones' `key`, and under situational superko also the side to move.
    pub fn situation(self, key: u64, to_move: Stone) -> u64 {
        key ^ (u64::from(self.situational) * to_move.key_at(NOWHERE))
    }
}

/// The situations of a game so far, the present one included.
#[derive(Clone, PartialEq, Eq)]
pub struct History {
    /// Hash chains: each situation with the 1-based index of the previous one in its bucket, or 0.
    situations: Vec<(u64, u32)>,
    /// The 1-based index of the latest situation in each bucket, or 0.
    buckets: Vec<u32>,
}

impl History {
    const BUCKETS: usize = 2048;

    fn new() -> Self {
        Self {
            situations: Vec::new(),
            buckets: vec![0; Self::BUCKETS],
        }
    }

    fn push(&mut self, situation: u64) {
        let latest = &mut self.buckets[situation as usize % Self::BUCKETS];
        self.situations.push((situation, *latest));
        *latest = self.situations.len() as u32;
    }

    fn pop(&mut self) {
        if let Some((situation, earlier)) = self.situations.pop() {
            self.buckets[situation as usize % Self::BUCKETS] = earlier;
        }
    }

    /// How many entries back the situation last stood; 0 for the present one.
    pub fn age(&self, situation: u64) -> Option<usize> {
        let mut place = self.buckets[situation as usize % Self::BUCKETS] as usize;
        loop {
            let (old, earlier) = self.situations[place.checked_sub(1)?];
            if old == situation {
                return Some(self.situations.len() - place);
            }
            place = earlier as usize;
        }
    }
}

/// Why an empty point cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ban {
    Suicide,
    /// It would bring back the situation of that many plies ago.
    Repetition(usize),
}

#[derive(Clone)]
pub struct Go {
    pub board: Board,
    pub rules: RuleSet,
    pub side: Side,
    /// The passes in a row that led here.
    pub passes: u8,
    /// The Zobrist hash of the stones alone.
    pub stones_key: u64,
    pub history: History,
    pub moves: Vec<Point>,
    /// What takes each of those back on the board.
    pub played: Vec<Played>,
    /// The largest numbers of black and of white stones in any position so far.
    pub most_stones: [u16; 2],
    /// The stones that Black and White have captured.
    pub prisoners: [i32; 2],
    /// How many of Black's stones were a handicap.
    pub handicap: u16,
    pub learned: Learned,
    pub counting: Counting,
}

#[derive(Clone, Copy)]
pub struct Undo {
    passes: u8,
    stones_key: u64,
    most_stones: [u16; 2],
    prisoners: [i32; 2],
}

impl Go {
    pub fn new(graph: Arc<Graph>, rules: RuleSet) -> Self {
        let mut game = Self {
            board: Board::new(graph),
            rules,
            side: Side::First,
            passes: 0,
            stones_key: 0,
            history: History::new(),
            moves: Vec::new(),
            played: Vec::new(),
            most_stones: [0; 2],
            prisoners: [0; 2],
            handicap: 0,
            learned: Learned::None,
            counting: Counting::default(),
        };
        game.remember();
        game
    }

    pub fn graph(&self) -> &Graph {
        &self.board.graph
    }

    pub fn colour(&self) -> Stone {
        Stone::of(self.side)
    }

    /// `NOWHERE` after a pass, and at the start.
    pub fn last_move(&self) -> Point {
        self.moves.last().copied().unwrap_or(NOWHERE)
    }

    /// The moves from the last backwards, as far as the sides took turns.
    pub fn alternating_moves(&self) -> impl Iterator<Item = Played> {
        let colours = [self.colour().enemy(), self.colour()].into_iter().cycle();
        let moves = self.played.iter().rev().take(self.moves.len()).zip(colours);
        moves.map_while(|(&played, colour)| (played.colour == colour).then_some(played))
    }

    fn remember(&mut self) {
        let stones = self.board.stone_counts();
        self.most_stones = [0, 1].map(|side| self.most_stones[side].max(stones[side]));
        self.history
            .push(self.rules.situation(self.stones_key, self.colour()));
    }

    /// A game that starts from this position with the `changes` made, and `side` to move.
    pub fn set_up(&self, changes: &[(Point, Stone)], side: Side) -> Result<Self> {
        let mut stones: Vec<Stone> = (0..self.graph().points().end)
            .map(|point| self.board.stone(point))
            .collect();
        for &(point, stone) in changes {
            stones[usize::from(point)] = stone;
        }
        let mut game = Self::new(self.board.graph.clone(), self.rules);
        (game.prisoners, game.handicap) = (self.prisoners, self.handicap);
        game.learned = self.learned.clone();
        game.counting = self.counting.clone();
        for point in self.graph().points() {
            if stones[usize::from(point)] != Stone::Empty {
                game.board.put(point, stones[usize::from(point)]);
            }
        }
        if let Some(head) = game.board.chains().find(|&at| !game.board.has_liberty(at)) {
            bail!("the chain at {} has no liberty", self.graph().name(head));
        }
        game.history.pop();
        (game.side, game.stones_key) = (side, game.board.key());
        game.remember();
        Ok(game)
    }

    /// Forbids the retaking of a ko at the start of a game, as if it had just been taken.
    pub fn forbid_ko(&mut self, point: Point) {
        self.history.pop();
        self.history.push(self.situation_after(point));
        self.remember();
        self.board.ko = point;
        self.most_stones[self.side.index()] += 1;
    }

    /// Gives the turn to `side`, and lets a finished game go on.
    pub fn give_turn(&mut self, side: Side) {
        self.passes = self.passes.min(1);
        if side != self.side {
            (self.side, self.passes, self.board.ko) = (side, 0, NOWHERE);
            self.remember();
        }
    }

    fn situation_after(&self, point: Point) -> u64 {
        let key = self.stones_key ^ self.board.key_change(point, self.colour());
        self.rules.situation(key, self.colour().enemy())
    }

    /// What forbids a move on this empty point.
    pub fn ban(&self, point: Point) -> Option<Ban> {
        if !self.rules.suicide && self.board.is_suicide(point, self.colour()) {
            return Some(Ban::Suicide);
        }
        self.history
            .age(self.situation_after(point))
            .map(Ban::Repetition)
    }

    /// 1 with Black to move, else −1.
    pub fn sign(&self) -> i32 {
        self.colour().sign()
    }
}

impl Rules for Go {
    type Undo = Undo;

    const HISTORY_LIMITS_MOVES: bool = true;

    fn side_to_move(&self) -> Side {
        self.side
    }

    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        for point in self.graph().points() {
            if self.board.stone(point) == Stone::Empty && self.ban(point).is_none() {
                visit(Move(point));
            }
        }
        visit(PASS);
    }

    fn make(&mut self, mv: Move) -> Undo {
        let colour = self.colour();
        let passes = self.passes;
        let stones_key = self.stones_key;
        if mv == PASS {
            self.passes += 1;
        } else {
            self.passes = 0;
            self.stones_key ^= self.board.key_change(mv.0, colour);
        }
        let mut before = self.board.stone_counts();
        before[self.side.index()] += u16::from(mv != PASS);
        self.played.push(self.board.make(mv.0, colour));
        let undo = Undo {
            passes,
            stones_key,
            most_stones: self.most_stones,
            prisoners: self.prisoners,
        };
        for (side, after) in self.board.stone_counts().into_iter().enumerate() {
            self.prisoners[1 - side] += i32::from(before[side] - after);
        }
        self.side = self.side.other();
        self.moves.push(mv.0);
        self.remember();
        undo
    }

    fn undo(&mut self, _mv: Move, undo: Undo) {
        if let Some(played) = self.played.pop() {
            self.board.undo(played);
        }
        self.history.pop();
        self.moves.pop();
        (self.most_stones, self.prisoners) = (undo.most_stones, undo.prisoners);
        (self.side, self.passes, self.stones_key) =
            (self.side.other(), undo.passes, undo.stones_key);
    }

    fn is_over(&self) -> bool {
        self.passes >= 2
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over()
            .then(|| Outcome::of_first_lead(self.final_lead()))
    }

    fn is_outcome_certain(&self) -> bool {
        self.is_count_certain()
    }

    fn key(&self) -> u64 {
        let state = [self.board.ko, self.passes.into(), self.side.index() as u16];
        let points = i64::from(self.prisoners[0] - self.prisoners[1])
            * i64::from(self.counts_territory())
            + i64::from(self.compensation());
        self.stones_key
            ^ mix(!0).wrapping_mul(points as u64)
            ^ self
                .root_count()
                .map_or(0, |count| mix(count.lead.to_bits()))
            ^ mix(state
                .iter()
                .fold(1, |all, &part| all << 16 | u64::from(part)))
    }

    fn margin(&self) -> Option<f64> {
        // Adding zero turns −0 into 0.
        Some(self.final_lead() * f64::from(self.sign()) + 0.0)
    }
}
