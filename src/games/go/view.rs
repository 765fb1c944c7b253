//! The board as text.

use super::board::Stone;
use super::graph::{Point, column_letter};
use super::rules::Go;
use crate::game::{Ink, View, lead_text};

impl Go {
    fn symbol(&self, point: Point) -> char {
        match self.board.stone(point) {
            Stone::Black => 'X',
            Stone::White => 'O',
            _ => '.',
        }
    }

    fn grid_lines(&self, width: usize, height: usize) -> Vec<String> {
        let row = |label: String, cell: &dyn Fn(usize) -> char| {
            (0..width).fold(format!("{label:>2}"), |row, at| {
                format!("{row} {}", cell(at))
            })
        };
        let stones = (0..height).map(|y| {
            row((height - y).to_string(), &|x| {
                self.symbol((1 + y * width + x) as Point)
            })
        });
        stones.chain([row(String::new(), &column_letter)]).collect()
    }

    /// Each point as its stone and name, about where the layout has it.
    fn layout_lines(&self) -> Vec<String> {
        const ROWS_A_LINK: f32 = 2.4;
        const WIDEST_GAP: usize = 200;
        let graph = self.graph();
        let lengths = graph.points().map(|at| graph.name(at).chars().count());
        let columns_a_link = (lengths.max().unwrap_or(0) + 3).min(12) as f32;
        let mut spots: Vec<(i32, i32, Point)> = graph
            .points()
            .map(|point| {
                let [x, y] = graph.place(point);
                (
                    (-y * ROWS_A_LINK).round() as i32,
                    (x * columns_a_link).round() as i32,
                    point,
                )
            })
            .collect();
        spots.sort_unstable();
        let left = spots.iter().map(|spot| spot.1).min().unwrap_or(0);
        let mut lines = Vec::new();
        let mut previous = spots[0].0;
        for row in spots.chunk_by(|one, other| one.0 == other.0) {
            if row[0].0.abs_diff(previous) > 3 {
                lines.push(String::new());
            }
            previous = row[0].0;
            let mut line = String::new();
            for &(_, column, point) in row {
                let gap = (column.abs_diff(left) as usize).saturating_sub(line.chars().count());
                line += &" ".repeat(gap.clamp(1, WIDEST_GAP));
                line += &format!("{}:{}", graph.name(point), self.symbol(point));
            }
            lines.push(line);
        }
        lines
    }
}

impl View for Go {
    fn side_names(&self) -> [&'static str; 2] {
        ["Black", "White"]
    }

    fn ink(&self, line: usize, letter: char) -> Ink {
        match letter {
            'X' => Ink::Black,
            'O' => Ink::White,
            '.' if self.graph().grid.is_some_and(|(_, height)| line < height) => Ink::Faint,
            _ => Ink::Plain,
        }
    }

    fn diagram(&self) -> String {
        let mut lines = match self.graph().grid {
            Some((width, height)) => self.grid_lines(width, height),
            None => self.layout_lines(),
        };
        let komi = self.rules.komi;
        lines.push(match self.passes {
            2 => format!(
                "game over: {}",
                lead_text(self.count(&self.dead_chains()).lead)
            ),
            passes => format!(
                "{} to move{}, komi {komi}",
                ["X (Black)", "O (White)"][self.side.index()],
                if passes == 1 { " after a pass" } else { "" }
            ),
        });
        lines.join("\n")
    }
}
