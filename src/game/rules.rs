//! The rules of a game. The shared searches need two sides that alternate, so a pass is a move.

use std::cmp::Ordering;

use super::Repetition;

pub const MAX_GAME_PLIES: usize = 100_000;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first from the start position.
    First,
    /// The other one.
    Second,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The opponent.
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// That side has won.
    Win(Side),
    /// Neither side has won.
    Draw,
}

impl Outcome {
    /// The outcome, given how the score of `side` compares with the opponent's.
    pub(crate) fn from_lead(side: Side, lead: Ordering) -> Self {
        match lead {
            Ordering::Greater => Self::Win(side),
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::Win(side.other()),
        }
    }

    /// The outcome when the first side leads by `lead` points.
    pub(crate) fn of_first_lead(lead: f64) -> Self {
        // Adding zero turns −0 into 0.
        Self::from_lead(Side::First, (lead + 0.0).total_cmp(&0.0))
    }

    /// 1 for a win of `side`, 0 for a draw and −1 for a loss.
    pub(crate) fn sign_for(self, side: Side) -> i32 {
        match self {
            Self::Win(winner) if winner == side => 1,
            Self::Win(_) => -1,
            Self::Draw => 0,
        }
    }
}

/// A move, in the game's own numbering. Small, dense numbers avoid collisions in the history table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move(pub u16);

pub trait Rules: Clone + Send + Sync + 'static {
    /// What `undo` needs to take a move back.
    type Undo: Copy + Send + Sync;

    /// Whether earlier positions can forbid a move, so that no stored value can be trusted.
    const HISTORY_LIMITS_MOVES: bool = false;

    const MAX_PLIES: usize = MAX_GAME_PLIES;

    fn side_to_move(&self) -> Side;

    /// Visits every legal move. The game must not be over, and there is then at least one.
    fn for_each_move(&self, visit: impl FnMut(Move));

    /// Plays a legal move, unchecked.
    fn make(&mut self, mv: Move) -> Self::Undo;

    /// Takes back the last move made.
    fn undo(&mut self, mv: Move, undo: Self::Undo);

    fn outcome(&self) -> Option<Outcome>;

    /// Whether the game is over. Override it if `outcome` is costly to compute.
    fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    /// Whether the result of this finished game is exact. An estimated result cannot be part of a proof.
    fn is_outcome_certain(&self) -> bool {
        true
    }

    /// A hash of the position, with all 64 bits well mixed.
    fn key(&self) -> u64;

    /// The repetition state, in a game that is drawn by threefold repetition.
    fn repetition(&self) -> Repetition {
        Repetition::default()
    }

    /// In a finished game that is won by points, the lead of the side to move.
    fn margin(&self) -> Option<f64> {
        None
    }

    /// In a game that is not won by points, the winner's solved score if it ends `plies` from here.
    fn win_score(&self, _plies: u32) -> f64 {
        1.0
    }

    /// Visits the legal moves in the order in which users see them. A finished game has none.
    fn list_moves(&self, visit: impl FnMut(Move)) {
        if !self.is_over() {
            self.for_each_move(visit);
        }
    }

    fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.list_moves(|mv| moves.push(mv));
        moves
    }

    /// The number of move sequences of exactly `depth` plies.
    fn perft(&mut self, depth: u32) -> u64 {
        count_leaves(self, depth, &mut Vec::new())
    }
}

fn count_leaves<G: Rules>(game: &mut G, depth: u32, stack: &mut Vec<Move>) -> u64 {
    if depth == 0 || game.is_over() {
        return u64::from(depth == 0);
    }
    let mut leaves = 0;
    if depth == 1 {
        game.for_each_move(|_| leaves += 1);
        return leaves;
    }
    let first = stack.len();
    game.for_each_move(|mv| stack.push(mv));
    for index in first..stack.len() {
        let mv = stack[index];
        let undo = game.make(mv);
        leaves += count_leaves(game, depth - 1, stack);
        game.undo(mv, undo);
    }
    stack.truncate(first);
    leaves
}

/// A bijective 64-bit hash: one step of SplitMix64.
#[inline(always)]
pub const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
