//! Bounds on a position's value without a search, from forced moves and zugzwang.

use super::super::board::Board;
use super::super::rules::Connect4;
use super::lines::Lines;
use crate::platform::bits::Word;

/// Above every score.
pub const UNBOUNDED: i32 = 63;

/// A position in which nobody has a line. The threats are empty cells only.
#[derive(Clone, Copy, Default)]
pub struct Node<W> {
    /// The discs of the side to move.
    pub own: W,
    pub filled: W,
    pub own_threats: W,
    pub other_threats: W,
    pub empty_count: i32,
}

impl<W: Word> Node<W> {
    pub fn of(game: &Connect4<W>) -> Self {
        let [own_threats, other_threats] = game.open_threats();
        let empty_count = (game.board.cells & !game.filled).count() as i32;
        Self {
            own: game.own,
            filled: game.filled,
            own_threats,
            other_threats,
            empty_count,
        }
    }

    /// The score for winning with the disc that comes after `plies` more. 0 is an immediate win.
    #[inline(always)]
    pub fn win_after(&self, plies: i32) -> i32 {
        (self.empty_count + 1 - plies).max(0) >> 1
    }

    /// The moves that do not lose at once.
    #[inline(always)]
    pub fn safe_moves(&self, board: &Board<W>) -> W {
        let playable = board.playable(self.filled);
        let forced = playable & self.other_threats;
        let answers = if forced.any() { forced } else { playable };
        if forced.is_several() {
            W::ZERO
        } else {
            answers & !(self.other_threats >> 1)
        }
    }
}

/// The result of playing out a position's forced moves.
pub enum Settled<W> {
    /// A bound that decides whether the value reaches `beta`.
    Decided(i32),
    /// A position with a choice of safe moves, and whether it has the other side to move.
    Open(Node<W>, bool),
}

pub struct StaticAnalysis<W, L> {
    pub board: Board<W>,
    pub lines: L,
    /// The top row, and every second one below it.
    pub follow_up_rows: W,
}

impl<W: Word, L: Lines<W>> StaticAnalysis<W, L> {
    pub fn new(board: &Board<W>, lines: L) -> Self {
        let follow_up_rows = if board.height % 2 == 1 {
            board.odd_rows
        } else {
            board.cells & !board.odd_rows
        };
        Self {
            board: board.clone(),
            lines,
            follow_up_rows,
        }
    }

    #[inline(always)]
    pub fn play(&self, node: &Node<W>, cell: W) -> Node<W> {
        let filled = node.filled | cell;
        Node {
            own: node.own ^ node.filled,
            filled,
            own_threats: node.other_threats & !cell,
            other_threats: self.lines.threats(&self.board, node.own | cell) & !filled,
            empty_count: node.empty_count - 1,
        }
    }

    /// Plays forced moves and tries static bounds against `beta`. The mover must have no immediate win.
    #[inline(always)]
    pub fn settle(&self, mut node: Node<W>, mut beta: i32) -> Settled<W> {
        let mut sign = 1;
        loop {
            let moves = node.safe_moves(&self.board);
            if !moves.any() {
                return Settled::Decided(-sign * node.win_after(1));
            }
            let (lower, upper) = (-node.win_after(3), node.win_after(2));
            if upper < beta || lower >= beta {
                return Settled::Decided(sign * if upper < beta { upper } else { lower });
            }
            if moves.is_several() {
                let upper = self.zugzwang_bound(&node, beta);
                return if upper < beta {
                    Settled::Decided(sign * upper)
                } else {
                    Settled::Open(node, sign < 0)
                };
            }
            (node, sign, beta) = (self.play(&node, moves), -sign, 1 - beta);
        }
    }

    /// An upper bound from the opponent's follow-up strategy: the rules claimeven and baseinverse
    /// of Victor Allis (1988).
    ///
    /// By answering each disc with one on top of it, the opponent gets every second cell of a column, up to
    /// the top. Columns with an odd number of empty cells are paired: a first disc in one is answered in the
    /// other, so their number must be even. A column that holds a threat of the opponent can never fill, so
    /// there it may aim at the threat instead of the top, which changes that number by one.
    #[inline(always)]
    fn zugzwang_bound(&self, node: &Node<W>, beta: i32) -> i32 {
        let mut off_rows = node.other_threats & !self.follow_up_rows;
        let mut claimed = self.follow_up_rows;
        if node.empty_count % 2 == 0 {
            let upper = self.follow_up(node, claimed);
            if upper < beta || !off_rows.is_several() {
                return upper;
            }
            let column = self.board.column_around(off_rows.lowest());
            (claimed, off_rows) = (claimed ^ column, off_rows & !column);
        } else if !off_rows.any() {
            let reachable = node.own | (self.board.cells & !node.filled);
            return if self.lines.has_line(&self.board, reachable) {
                UNBOUNDED
            } else {
                0
            };
        }
        while off_rows.any() {
            let column = self.board.column_around(off_rows.lowest());
            let upper = self.follow_up(node, claimed ^ column);
            if upper < beta {
                return upper;
            }
            off_rows &= !column;
        }
        UNBOUNDED
    }

    /// The bound when the opponent gets every `claimed` cell that is not playable now.
    #[inline(always)]
    fn follow_up(&self, node: &Node<W>, claimed: W) -> i32 {
        let board = &self.board;
        let claimed = claimed & !node.filled & !board.playable(node.filled);
        let fatal = node.other_threats & claimed;
        let reachable = board.below(fatal) & !node.filled;
        let own = node.own | (reachable & !claimed);
        let other = (node.own ^ node.filled) | claimed;
        if self.lines.has_earlier_line(board, own, other) {
            UNBOUNDED
        } else if fatal.any() {
            -node.win_after(reachable.count() as i32)
        } else {
            -i32::from(self.lines.has_line(board, other))
        }
    }
}
