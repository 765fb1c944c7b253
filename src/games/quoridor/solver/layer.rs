//! Retrograde analysis of a layer: all positions with the same walls on the board and in hand.
//!
//! The sets of wins grow from the goal and from winning wall moves to a fixed point. A position
//! that neither side wins is a draw by endless play, so no result depends on the path to it.

use arrayvec::ArrayVec;

use crate::game::Side;
use crate::games::quoridor::board::{Board, Squares, Walls};
use crate::games::quoridor::position::Pawns;

/// A set of positions with one side to move: for each square of Black's pawn, a bit set of White's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs<W>(pub Vec<W>);

impl<W: Squares> Pairs<W> {
    pub fn none(board: &Board<W>) -> Self {
        Self(vec![W::ZERO; (board.height * W::STRIDE) as usize])
    }

    /// White on any of `white` and Black on any other of `black`.
    fn product(board: &Board<W>, white: W, black: W) -> Self {
        let mut pairs = Self::none(board);
        for square in black.indices() {
            pairs.0[square as usize] = white & !W::bit(square);
        }
        pairs
    }

    /// The unfinished positions in which both pawns have a way to their goals.
    pub fn playable(board: &Board<W>, walls: &Walls<W>) -> Self {
        let on_the_way = |side| walls.region(board.goal(side)) & !board.goal(side);
        Self::product(board, on_the_way(Side::First), on_the_way(Side::Second))
    }

    fn won_by(board: &Board<W>, side: Side) -> Self {
        match side {
            Side::First => Self::product(board, board.goal(side), board.squares),
            Side::Second => Self::product(board, board.squares, board.goal(side)),
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.0.iter().any(|row| row.any())
    }

    pub fn has(&self, pawns: Pawns) -> bool {
        let [white, black] = pawns.squares;
        self.0[usize::from(black)].has(white.into())
    }

    pub fn remove(&mut self, pawns: Pawns) {
        let [white, black] = pawns.squares;
        self.0[usize::from(black)] &= !W::bit(white.into());
    }

    /// Adds the positions of `other` that are among `allowed`, or with `invert` those missing from it.
    pub fn add(&mut self, other: &Self, invert: bool, allowed: &Self) {
        let flip = if invert { !W::ZERO } else { W::ZERO };
        for ((row, &other), &allowed) in self.0.iter_mut().zip(&other.0).zip(&allowed.0) {
            *row |= (other ^ flip) & allowed;
        }
    }
}

/// The positions that one side wins, with that side to move and with the other to move.
#[derive(Clone)]
pub struct Wins<W> {
    pub moving: Pairs<W>,
    pub waiting: Pairs<W>,
}

impl<W: Squares> Wins<W> {
    /// The finished games that `side` has won.
    pub fn at_goal(board: &Board<W>, side: Side) -> Self {
        Self {
            moving: Pairs::none(board),
            waiting: Pairs::won_by(board, side),
        }
    }
}

/// The positions in which one side has a wall move, which leaves the layer, by that move's result.
#[derive(Clone)]
pub struct Exits<W> {
    pub any: Pairs<W>,
    pub winning: Pairs<W>,
    /// Winning or drawing.
    pub saving: Pairs<W>,
}

impl<W: Squares> Exits<W> {
    pub fn none(board: &Board<W>) -> Self {
        Self {
            any: Pairs::none(board),
            winning: Pairs::none(board),
            saving: Pairs::none(board),
        }
    }
}

/// The pawn moves of all positions with Black on one square.
struct Row<W> {
    black: usize,
    /// Each square that Black may go to, and where White must be for that.
    black_moves: ArrayVec<(usize, W), 16>,
    /// Each square from which White jumps Black, and where it lands.
    white_jumps: ArrayVec<(W, W), 4>,
}

impl<W: Squares> Row<W> {
    fn new(board: &Board<W>, walls: &Walls<W>, black: u32) -> Self {
        let mut row = Self {
            black: black as usize,
            black_moves: ArrayVec::new(),
            white_jumps: ArrayVec::new(),
        };
        for next in walls.neighbours(W::bit(black)).indices() {
            let white = W::bit(next);
            row.black_moves.push((next as usize, !white));
            if board.jumps {
                row.white_jumps.push((white, walls.landings(next, black)));
                let landings = walls.landings(black, next).indices();
                row.black_moves
                    .extend(landings.map(|square| (square as usize, white)));
            }
        }
        row
    }

    /// White's squares in the positions where `mover` has a pawn move to one that `target` lists.
    #[inline(always)]
    fn reaching(&self, walls: &Walls<W>, mover: Side, target: impl Fn(usize) -> W) -> W {
        if mover == Side::Second {
            let moves = self.black_moves.iter();
            return moves.fold(W::ZERO, |all, &(to, white)| all | (target(to) & white));
        }
        let wanted = target(self.black) & !W::bit(self.black as u32);
        let jumps = self
            .white_jumps
            .iter()
            .filter(|(_, landings)| (*landings & wanted).any());
        jumps.fold(walls.neighbours(wanted), |all, &(from, _)| all | from)
    }
}

pub struct Layer<W> {
    walls: Walls<W>,
    rows: Vec<Row<W>>,
    /// For each side to move, the positions that are still to be decided by play.
    pub open: [Pairs<W>; 2],
    /// For each side to move, the positions where it must pass.
    stuck: [Pairs<W>; 2],
    pub exits: [Exits<W>; 2],
}

impl<W: Squares> Layer<W> {
    pub fn new(board: &Board<W>, walls: Walls<W>, exits: [Exits<W>; 2]) -> Self {
        let playable = Pairs::playable(board, &walls);
        let squares = board
            .squares
            .indices()
            .filter(|&black| playable.0[black as usize].any());
        let mut rows = Vec::with_capacity(playable.0.len());
        rows.extend(squares.map(|black| Row::new(board, &walls, black)));
        let stuck = Side::BOTH.map(|side| {
            let mut stuck = Pairs::none(board);
            for row in &rows {
                let steps = row.reaching(&walls, side, |_| board.squares);
                stuck.0[row.black] = !(steps | exits[side.index()].any.0[row.black]);
            }
            stuck
        });
        Self {
            walls,
            rows,
            open: [playable.clone(), playable],
            stuck,
            exits,
        }
    }

    /// Adds the wins of `side` that take one more move of each player. False if there are none.
    pub fn extend(&self, side: Side, wins: &mut Wins<W>) -> bool {
        let own = side.index();
        let other = side.other().index();
        let mut added = W::ZERO;
        for row in &self.rows {
            let at = row.black;
            let won = &wins.waiting.0;
            let winning = row.reaching(&self.walls, side, |black| won[black])
                | (self.stuck[own].0[at] & won[at])
                | self.exits[own].winning.0[at];
            let winning = winning & self.open[own].0[at];
            added |= winning & !wins.moving.0[at];
            wins.moving.0[at] |= winning;
        }
        for row in &self.rows {
            let at = row.black;
            let won = &wins.moving.0;
            let escaping = row.reaching(&self.walls, side.other(), |black| !won[black])
                | (self.stuck[other].0[at] & !won[at])
                | self.exits[other].saving.0[at];
            let winning = !escaping & self.open[other].0[at];
            added |= winning & !wins.waiting.0[at];
            wins.waiting.0[at] |= winning;
        }
        added.any()
    }
}
