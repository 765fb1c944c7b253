//! The board as text, and Go's own protocol commands.

use std::time::Instant;

use anyhow::{Context, Result, bail};
use rand::SeedableRng;

use super::board::Stone;
use super::graph::{Point, column_letter};
use super::handicap;
use super::ownership::{Ownership, Status};
use super::rules::Go;
use crate::game::{Ink, Random, View};
use crate::io::input::quoted;

/// `playouts` cannot be stopped, so it is kept to seconds.
const MAX_PLAYED_POINTS: usize = 100_000_000;

/// A margin for Black as Go players write it.
fn result(margin: f64) -> String {
    match margin {
        0.0 => "0".to_owned(),
        0.0.. => format!("B+{margin}"),
        _ => format!("W+{}", -margin),
    }
}

fn count(argument: &str, most: usize) -> Result<usize> {
    let count = argument.parse().ok().filter(|n| (1..=most).contains(n));
    count.with_context(|| {
        format!(
            "expected a number from 1 to {most}, not {}",
            quoted(argument)
        )
    })
}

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

    fn list(&self, points: impl IntoIterator<Item = Point>) -> Vec<String> {
        let names = points.into_iter().map(|point| self.graph().name(point));
        names.map(str::to_owned).collect()
    }

    fn stones_with_status(&self, argument: &str) -> Result<Vec<String>> {
        let wanted = match argument.to_ascii_lowercase().as_str() {
            "alive" => Status::Alive,
            "seki" => Status::Seki,
            "dead" => Status::Dead,
            _ => bail!("expected alive, seki or dead, not {}", quoted(argument)),
        };
        let (board, ownership) = (&self.board, Ownership::survey(self));
        let chains = board
            .chains()
            .filter(|&at| ownership.status(board, at) == wanted);
        let mut stones: Vec<Point> = chains.flat_map(|head| board.chain(head)).collect();
        stones.sort_unstable();
        Ok(self.list(stones))
    }

    fn stones_of(&self, argument: &str) -> Result<Vec<String>> {
        let wanted = match argument.to_ascii_lowercase().as_str() {
            "black" => Stone::Black,
            "white" => Stone::White,
            _ => bail!("expected black or white, not {}", quoted(argument)),
        };
        let points = self.graph().points();
        Ok(self.list(points.filter(|&at| self.board.stone(at) == wanted)))
    }

    fn ownership(&self) -> Vec<String> {
        let ownership = Ownership::survey(self);
        let entry = |point| format!("{} {:.2}", self.graph().name(point), ownership.of(point));
        self.graph().points().map(entry).collect()
    }

    fn score(&self) -> String {
        result(f64::from(Ownership::survey(self).lead(&self.board)) - self.rules.komi)
    }

    fn time_playouts(&self, argument: &str) -> Result<String> {
        let playouts = count(argument, MAX_PLAYED_POINTS / self.graph().size())?;
        let (mut board, mut random) = (self.board.clone(), Random::seed_from_u64(0));
        let (started, mut moves, mut wins) = (Instant::now(), 0, 0);
        for _ in 0..playouts {
            board.copy_from(&self.board);
            moves += board.play_lightly(self.colour(), &mut random);
            wins += usize::from(f64::from(board.final_lead()) > self.rules.komi);
        }
        let rate = playouts as f64 / started.elapsed().as_secs_f64().max(1e-9);
        Ok(format!(
            "{playouts} blackwins {wins} moves {moves} pps {rate:.0}"
        ))
    }

    fn handicap_points(&self, argument: &str, on_stars: bool) -> Result<Vec<String>> {
        let (graph, stones) = (self.graph(), count(argument, self.graph().size())?);
        Ok(self.list(if on_stars {
            handicap::star_points(graph, stones)
                .with_context(|| format!("this board has no fixed handicap of {stones}"))?
        } else {
            handicap::spread(graph, stones)?
        }))
    }
}

impl View for Go {
    /// The tree search reports 2,000 times its win rate's lead over a half.
    fn score_scale(&self) -> f64 {
        460.0
    }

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
                result(f64::from(self.board.area_lead()) - komi)
            ),
            passes => format!(
                "{} to move{}, komi {komi}",
                ["X (Black)", "O (White)"][self.side.index()],
                if passes == 1 { " after a pass" } else { "" }
            ),
        });
        lines.join("\n")
    }

    fn command(&self, name: &str, argument: &str) -> Option<Result<String>> {
        let words = match name {
            "neighbours" | "neighbors" => self
                .point_named(argument)
                .map(|point| self.list(self.board.links(point))),
            "grid" => (self.graph().grid.context("the board is no grid"))
                .map(|(width, height)| vec![width.to_string(), height.to_string()]),
            "ownership" => Ok(self.ownership()),
            "stones" => self.stones_of(argument),
            "status" => self.stones_with_status(argument),
            "score" => Ok(vec![self.score()]),
            "stars" => self.handicap_points(argument, true),
            "handicap" => self.handicap_points(argument, false),
            "playouts" => self.time_playouts(argument).map(|reply| vec![reply]),
            _ => return None,
        };
        Some(words.map(|words| [vec![name.to_owned()], words].concat().join(" ")))
    }
}
