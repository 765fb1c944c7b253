//! The board as text, with rank 1 at the top.

use super::geometry::{Point, Shape};
use super::kernel::Kernel;
use super::rules::Reversi;
use crate::game::rows::side_letter;
use crate::game::{Ink, Outcome, Rules, Side, View, file_letter};
use crate::platform::bits::Word;

/// The column of text in which a point ends. Labels stand at points just off the board.
fn column(shape: Shape, (file, rank): Point) -> usize {
    (match shape {
        Shape::Hexagon { side } => 4 * file + 2 * (side - rank) + 4,
        Shape::Square { .. } => 3 * file + 5,
    }) as usize
}

impl<K: Kernel> Reversi<K> {
    fn symbol(&self, cell: u32) -> char {
        match self.owner(cell) {
            Some(side) => side_letter(side),
            None if self.outcome().is_none() && self.state.placements.has(cell) => '*',
            None => '.',
        }
    }

    /// A rank's number and cells, and the letters of the files that begin on the next rank.
    fn text_row(&self, rank: i32) -> String {
        let shape = self.board.geometry.shape;
        let mut line = String::new();
        for file in -1..shape.span() {
            let text = if shape.contains((file, rank)) {
                self.symbol(shape.cell((file, rank))).to_string()
            } else if shape.contains((file + 1, rank)) {
                (rank + 1).to_string()
            } else if shape.contains((file, rank + 1)) {
                file_letter(file as u32).to_string()
            } else {
                continue;
            };
            let width = column(shape, (file, rank)) - line.len();
            line += &format!("{text:>width$}");
        }
        line
    }

    fn player(&self, side: Side) -> String {
        format!(
            "{} ({})",
            self.side_names()[side.index()],
            side_letter(side)
        )
    }

    fn status(&self) -> String {
        let mover = self.player(self.state.side);
        match self.outcome() {
            Some(Outcome::Win(side)) => format!("{} has won", self.player(side)),
            Some(Outcome::Draw) => "drawn".to_owned(),
            None if self.state.passes == 1 => format!("{mover} to move; a pass ends the game"),
            None if !self.state.placements.any() => format!("{mover} must pass"),
            None => format!("{mover} to move"),
        }
    }
}

impl<K: Kernel> View for Reversi<K> {
    fn side_names(&self) -> [&'static str; 2] {
        if self.board.geometry.shape.is_hexagon() {
            ["Red", "Blue"]
        } else {
            ["Black", "White"]
        }
    }

    fn ink(&self, line: usize, letter: char) -> Ink {
        let shape = self.board.geometry.shape;
        match (letter, shape.is_hexagon()) {
            _ if line > shape.span() as usize => Ink::Plain,
            ('x', true) => Ink::Red,
            ('o', true) => Ink::Blue,
            ('x', false) => Ink::Black,
            ('o', false) => Ink::White,
            ('.', _) => Ink::Faint,
            _ => Ink::Plain,
        }
    }

    /// A `*` marks each cell on which a disc can be placed.
    fn diagram(&self) -> String {
        let ranks = -1..self.board.geometry.shape.span();
        let mut lines: Vec<String> = ranks.map(|rank| self.text_row(rank)).collect();
        let count = |side: Side| format!("{} {}", self.player(side), self.discs_of(side).count());
        lines.push(format!("{}, {}", count(Side::First), count(Side::Second)));
        lines.push(self.status());
        lines.join("\n")
    }
}
