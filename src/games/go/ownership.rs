//! Whose each point is likely to be in the end, and so which stones are dead.

use rand::SeedableRng;

use super::board::{Board, Stone};
use super::graph::Point;
use super::rules::Go;
pub use crate::engine::StoneStatus as Status;
use crate::game::Random;

const SURVEY_PLAYOUTS: usize = 600;

/// The owners at the end of many playouts.
pub struct Ownership {
    playouts: i64,
    sums: Vec<i64>,
    /// How often each point stayed nobody's.
    neutral: Vec<i64>,
}

impl Ownership {
    pub fn new(board: &Board) -> Self {
        let zeros = vec![0; board.graph.size() + 1];
        Self {
            playouts: 0,
            sums: zeros.clone(),
            neutral: zeros,
        }
    }

    /// Plays the position out, with each side moving first half the time.
    pub fn survey(game: &Go) -> Self {
        let (mut ownership, mut board) = (Self::new(&game.board), game.board.clone());
        let mut random = Random::seed_from_u64(0);
        for colour in [Stone::Black, Stone::White].repeat(SURVEY_PLAYOUTS / 2) {
            board.copy_from(&game.board);
            board.play_tactically(colour, &mut Vec::new(), &mut random);
            ownership.count(&board);
        }
        ownership
    }

    /// Counts the end of a playout, and gives Black's lead in it.
    pub fn count(&mut self, board: &Board) -> i32 {
        self.playouts += 1;
        let mut lead = 0;
        for point in board.graph.points() {
            let owner = board.final_owner(point);
            self.sums[usize::from(point)] += i64::from(owner);
            self.neutral[usize::from(point)] += i64::from(owner == 0);
            lead += owner;
        }
        lead
    }

    pub fn merge(&mut self, other: &Self) {
        self.playouts += other.playouts;
        for index in 0..self.sums.len() {
            self.sums[index] += other.sums[index];
            self.neutral[index] += other.neutral[index];
        }
    }

    /// From 1 for a point that is always Black's to −1 for one that is always White's.
    pub fn of(&self, point: Point) -> f32 {
        self.sums[usize::from(point)] as f32 / self.playouts.max(1) as f32
    }

    pub fn status(&self, board: &Board, stone: Point) -> Status {
        let head = board.head(stone);
        let is_shared = |point: Point| 2 * self.neutral[usize::from(point)] > self.playouts;
        if self.of(head) * (board.stone(head).sign() as f32) < -0.3 {
            Status::Dead
        } else if board.chain(head).any(|at| board.links(at).any(is_shared)) {
            Status::Seki
        } else {
            Status::Alive
        }
    }

    /// Black's lead in area once the dead stones are taken off.
    pub fn lead(&self, board: &Board) -> i32 {
        board
            .without(|head| self.status(board, head) == Status::Dead)
            .area_lead()
    }
}
