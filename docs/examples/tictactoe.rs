//! A whole engine for tic-tac-toe: `cargo run --example tictactoe -- play`.

use std::fmt;
use std::process::ExitCode;

use anyply::{Game, Outcome, Side};

/// The cells are bits 0 to 8, row by row from the top left.
const LINES: [u16; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const CENTRE_FIRST: [u16; 9] = [4, 0, 2, 6, 8, 1, 3, 5, 7];

#[derive(Clone, Default, Hash)]
struct TicTacToe {
    crosses: u16,
    noughts: u16,
}

fn has_line(cells: u16) -> bool {
    LINES.iter().any(|line| line & !cells == 0)
}

impl TicTacToe {
    fn row(&self, row: u16) -> String {
        let letter = |cell: u16| match (self.crosses >> cell & 1, self.noughts >> cell & 1) {
            (1, _) => 'x',
            (_, 1) => 'o',
            _ => '.',
        };
        (3 * row..3 * row + 3).map(letter).collect()
    }
}

impl Game for TicTacToe {
    const NAME: &str = "tictactoe";

    fn side_to_move(&self) -> Side {
        if self.crosses.count_ones() == self.noughts.count_ones() {
            Side::First
        } else {
            Side::Second
        }
    }

    fn moves(&self) -> Vec<u16> {
        let is_free = |cell: &u16| (self.crosses | self.noughts) >> cell & 1 == 0;
        CENTRE_FIRST.into_iter().filter(is_free).collect()
    }

    fn play(&mut self, cell: u16) {
        match self.side_to_move() {
            Side::First => self.crosses |= 1 << cell,
            Side::Second => self.noughts |= 1 << cell,
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        if has_line(self.crosses) || has_line(self.noughts) {
            return Some(Outcome::Win(self.side_to_move().other()));
        }
        (self.crosses | self.noughts == 0o777).then_some(Outcome::Draw)
    }

    fn move_name(&self, cell: u16) -> String {
        format!("{}{}", ["a", "b", "c"][usize::from(cell % 3)], 3 - cell / 3)
    }

    fn fen(&self) -> String {
        [0, 1, 2].map(|row| self.row(row)).join("/")
    }

    fn from_fen(fen: &str) -> Result<Self, String> {
        let cells_of = |mark: char| {
            let letters = fen.chars().filter(|&letter| letter != '/');
            let marked = (0..9).zip(letters).filter(|&(_, letter)| letter == mark);
            marked.map(|(cell, _)| 1 << cell).sum()
        };
        let (crosses, noughts) = (cells_of('x'), cells_of('o'));
        let game = Self { crosses, noughts };
        if game.fen() != fen {
            return Err("expected three rows of x, o and dots, as in x../.o./...".to_owned());
        }
        match crosses.count_ones().checked_sub(noughts.count_ones()) {
            Some(0) if !has_line(crosses) => Ok(game),
            Some(1) if !has_line(noughts) => Ok(game),
            _ => Err("no game leads to these marks".to_owned()),
        }
    }
}

impl fmt::Display for TicTacToe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..3 {
            writeln!(out, "{} {}", 3 - row, self.row(row))?;
        }
        writeln!(out, "  abc")
    }
}

fn main() -> ExitCode {
    anyply::run_with::<TicTacToe>()
}
