//! What is thought of each move before any playout, counted in playouts won and lost.

use super::board::{Board, Stone};
use super::graph::{NOWHERE, Point};
use super::tactics::Suggestions;

/// Every move starts with this many wins and as many losses.
const EVEN: u16 = 5;
/// By the steps from the last move, where a chain counts as one point.
const NEARNESS: [u16; 3] = [24, 22, 8];
const CAPTURE_ONE: u16 = 15;
const CAPTURE_MANY: u16 = 30;
const LADDER: u16 = 15;
const LIBERTY_FIGHT: u16 = 8;
const SHAPE: u16 = 10;
const SELF_ATARI: u16 = 15;
const OPEN_GROUND: u16 = 10;

#[derive(Clone, Copy, Debug)]
pub struct Prior {
    pub wins: u16,
    pub losses: u16,
}

impl Prior {
    pub const WON: Self = Self {
        wins: 1000,
        losses: 0,
    };
    pub const LOST: Self = Self {
        wins: 0,
        losses: 1000,
    };
    pub const EVEN: Self = Self {
        wins: EVEN,
        losses: EVEN,
    };
    /// For a pass that does not end the game.
    pub const IDLE: Self = Self { wins: 1, losses: 9 };

    pub fn rate(self) -> f32 {
        f32::from(self.wins) / f32::from(self.wins + self.losses)
    }
}

/// The priors of one position, in buffers that are reused.
#[derive(Default)]
pub struct Priors {
    by_point: Vec<Prior>,
    /// The steps to the nearest stone, up to a limit.
    steps: Vec<u8>,
    queue: Vec<Point>,
}

impl Priors {
    pub fn assess(&mut self, board: &mut Board, colour: Stone, last: Point) {
        self.by_point.clear();
        self.by_point.resize(board.graph.size() + 1, Prior::EVEN);
        for head in board.graph.points() {
            if board.stone(head) != Stone::Empty && board.head(head) == head {
                self.assess_chain(board, colour, head);
            }
        }
        if board.stone(last) == colour.enemy() {
            self.spread(board, board.chain(last));
            for &point in &self.queue {
                if let Some(step) = usize::from(self.steps[usize::from(point)]).checked_sub(1) {
                    self.by_point[usize::from(point)].wins += NEARNESS[step];
                }
            }
        }
        let stones = board.graph.points();
        self.spread(board, stones.filter(|&at| board.stone(at) != Stone::Empty));
    }

    /// Finds the points within three steps of `sources`.
    fn spread(&mut self, board: &Board, sources: impl Iterator<Item = Point>) {
        self.steps.clear();
        self.steps.resize(self.by_point.len(), u8::MAX);
        self.queue.clear();
        sources.for_each(|source| self.reach(source, 0));
        let mut next = 0;
        while let Some(&point) = self.queue.get(next)
            && let step @ ..3 = self.steps[usize::from(point)]
        {
            for link in board.links(point) {
                match board.stone(link) {
                    _ if self.steps[usize::from(link)] != u8::MAX => {}
                    Stone::Empty => self.reach(link, step + 1),
                    _ => board.chain(link).for_each(|at| self.reach(at, step + 1)),
                }
            }
            next += 1;
        }
    }

    fn reach(&mut self, point: Point, step: u8) {
        self.steps[usize::from(point)] = step;
        self.queue.push(point);
    }

    fn favour(&mut self, point: Point, wins: u16) {
        let prior = &mut self.by_point[usize::from(point)];
        prior.wins = (prior.wins + wins).min(Prior::WON.wins);
    }

    fn assess_chain(&mut self, board: &mut Board, colour: Stone, head: Point) {
        let is_own = board.stone(head) == colour;
        let mut moves = Suggestions::default();
        let mut worth = [CAPTURE_ONE, CAPTURE_MANY][usize::from(board.chain_size(head) > 1)];
        match board.liberties(head).count {
            1 => {
                let liberty = board.last_liberty(head);
                board.rescue(head, &mut moves);
                let can_escape = !moves.points().is_empty();
                if !is_own {
                    // A chain that cannot get away can be taken later.
                    self.favour(liberty, if can_escape { worth } else { worth / 3 });
                    return;
                }
                if !can_escape {
                    self.by_point[usize::from(liberty)].losses = EVEN + LADDER;
                }
            }
            2 => {
                if !is_own && let Some(atari) = board.ladder(head) {
                    self.favour(atari, LADDER);
                }
                board.contest(head, colour, &mut moves);
                worth = LIBERTY_FIGHT;
            }
            _ => {}
        }
        for &point in moves.points() {
            self.favour(point, worth);
        }
    }

    /// The prior of a move on this empty point, after `assess`. None if it is illegal without
    /// regard to superko, or fills an eye.
    pub fn of(&self, board: &Board, colour: Stone, point: Point) -> Option<Prior> {
        if !board.allows(point, colour)
            || (board.is_eye(point, colour) && !is_false_eye(board, colour, point))
        {
            return None;
        }
        let mut prior = self.by_point[usize::from(point)];
        if board.is_self_atari(point, colour) {
            prior.losses += SELF_ATARI * [3, 1][usize::from(board.is_sacrifice(point, colour))];
        } else if board.is_shape_point(point) {
            prior.wins += SHAPE;
        }
        if self.steps[usize::from(point)] == u8::MAX {
            match (board.graph.height(point), board.graph.ring(point)) {
                (0, _) | (1, Some(_)) => prior.losses += OPEN_GROUND,
                (2 | 3, Some(_)) => prior.wins += OPEN_GROUND,
                _ => {}
            }
        }
        Some(prior)
    }
}

/// On a grid, the diagonals give a false eye away before any atari does.
fn is_false_eye(board: &Board, colour: Stone, point: Point) -> bool {
    board.graph.ring(point).is_some_and(|ring| {
        let diagonals = ring.iter().skip(1).step_by(2);
        let taken = diagonals.filter(|&&at| board.stone(at) == colour.enemy());
        taken.count() + usize::from(ring.contains(&NOWHERE)) >= 2
    })
}
