//! The board as text.

use super::board::{Squares, Wall};
use super::notation::{side_name, square_name};
use super::rules::Quoridor;
use crate::game::{Ink, Outcome, Rules, Side, View, file_letter};

impl<W: Squares> Quoridor<W> {
    fn path(&self, side: Side) -> Vec<u32> {
        let position = &self.position;
        position
            .walls
            .steps(position.pawn(side), self.board.goal(side))
    }

    /// A shortest path in words: its length and its squares.
    pub fn describe_path(&self, side: Side) -> String {
        let squares: Vec<String> = self.path(side).into_iter().map(square_name::<W>).collect();
        format!("{} ({})", squares.len(), squares.join(" "))
    }

    fn square_mark(&self, square: u32, paths: &[Vec<u32>; 2]) -> char {
        let pawns = Side::BOTH.map(|side| self.position.pawn(side) == square);
        match (pawns, paths.each_ref().map(|path| path.contains(&square))) {
            ([true, _], _) => 'W',
            ([_, true], _) => 'B',
            (_, [true, true]) => '*',
            (_, [true, false]) => 'w',
            (_, [false, true]) => 'b',
            (_, [false, false]) => '.',
        }
    }

    fn rank_line(&self, rank: u32, paths: &[Vec<u32>; 2]) -> String {
        let mut line = format!("{:>2} ", rank + 1);
        for file in 0..self.board.width {
            let square = rank * W::STRIDE + file;
            let walled = file + 1 < self.board.width && !self.position.walls.east.has(square);
            let mark = self.square_mark(square, paths);
            line.extend([' ', mark, ' ', if walled { '|' } else { ' ' }]);
        }
        line
    }

    /// The line between `rank` and the next.
    fn groove_line(&self, rank: u32) -> String {
        let walls = &self.position.walls;
        let mut line = "   ".to_owned();
        for slot in (0..self.board.width).map(|file| rank * W::STRIDE + file) {
            line += if walls.north.has(slot) { "   " } else { "---" };
            line.push(
                match [false, true].map(|vertical| walls.placed.has(Wall { slot, vertical })) {
                    [true, _] => '-',
                    [_, true] => '|',
                    _ => ' ',
                },
            );
        }
        line
    }
}

impl<W: Squares> View for Quoridor<W> {
    fn side_names(&self) -> [&'static str; 2] {
        Side::BOTH.map(side_name)
    }

    fn ink(&self, line: usize, letter: char) -> Ink {
        match letter {
            _ if line + 1 >= 2 * self.board.height as usize => Ink::Plain,
            'W' => Ink::White,
            'B' => Ink::Black,
            '-' | '|' => Ink::Wall,
            '.' | 'w' | 'b' | '*' => Ink::Faint,
            _ => Ink::Plain,
        }
    }

    /// Small letters mark a shortest path of each pawn, and `*` the squares on both.
    fn diagram(&self) -> String {
        let paths = Side::BOTH.map(|side| self.path(side));
        let mut lines = Vec::new();
        for rank in (0..self.board.height).rev() {
            lines.push(self.rank_line(rank, &paths));
            lines.extend(rank.checked_sub(1).map(|below| self.groove_line(below)));
        }
        let files = (0..self.board.width).map(|file| format!("{:>4}", file_letter(file)));
        lines.push(format!(" {}", files.collect::<String>()));
        lines.extend(Side::BOTH.map(|side| {
            format!(
                "{}: walls in hand {}, shortest path {}",
                side_name(side),
                self.position.in_hand[side.index()],
                self.describe_path(side)
            )
        }));
        lines.push(match self.outcome() {
            None => format!("{} to move", side_name(self.side_to_move())),
            Some(Outcome::Win(side)) => format!("{} has won", side_name(side)),
            Some(Outcome::Draw) => "drawn by repetition".to_owned(),
        });
        let trimmed: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
        trimmed.join("\n")
    }
}
