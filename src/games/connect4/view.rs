//! The board as text.

use super::rules::Connect4;
use crate::game::rows::side_letter;
use crate::game::{Ink, Outcome, Rules, Side, View};
use crate::platform::bits::Word;

impl<W: Word> View for Connect4<W> {
    fn side_names(&self) -> [&'static str; 2] {
        ["Red", "Yellow"]
    }

    fn ink(&self, line: usize, letter: char) -> Ink {
        match letter {
            _ if line >= self.board.height as usize => Ink::Plain,
            'x' | 'X' => Ink::Red,
            'o' | 'O' => Ink::Yellow,
            '.' => Ink::Faint,
            _ => Ink::Plain,
        }
    }

    /// The discs of a winning line are in capitals.
    fn diagram(&self) -> String {
        let winning = self.board.lines(self.other());
        let columns = || 0..self.board.width;
        let cell = |column: u32, row: u32| {
            let letter = self.owner(column, row).map_or('.', side_letter);
            let wins = (winning & self.board.cell(column, row)).any();
            format!(
                "{:>3}",
                if wins {
                    letter.to_ascii_uppercase()
                } else {
                    letter
                }
            )
        };
        let label = |column: u32| format!("{:>3}", self.spelling.label(column));
        let row = |row: u32| {
            format!(
                "{:>2}{}",
                row + 1,
                columns()
                    .map(|column| cell(column, row))
                    .collect::<String>()
            )
        };
        let player = |side: Side| {
            format!(
                "{} ({})",
                self.side_names()[side.index()],
                side_letter(side)
            )
        };
        let mut lines: Vec<String> = (0..self.board.height).rev().map(row).collect();
        lines.push(format!("  {}", columns().map(label).collect::<String>()));
        lines.push(match self.outcome() {
            None => format!("{} to move", player(self.side_to_move())),
            Some(Outcome::Win(side)) => format!("{} has won", player(side)),
            Some(Outcome::Draw) => "drawn".to_owned(),
        });
        lines.join("\n")
    }
}
