//! Moves, the fen `ROBOT/ROBOT BLOCKS STOCK/STOCK SIDE`, and the board as text.

use anyhow::{Result, anyhow, bail, ensure};
use nom::bytes::complete::is_not;
use nom::character::complete::{char, one_of, space1, u8 as count};
use nom::combinator::all_consuming;
use nom::sequence::{separated_pair, terminated};
use nom::{IResult, Parser};

use super::super::compass::{Direction, Point};
use super::super::draw::Canvas;
use super::super::grid::Cell;
use super::rules::{Action, Race};
use crate::game::{Ink, Move, Notation, Outcome, Rules, Side, View};

/// Each robot is named after the letter that it starts on.
fn letter(side: Side) -> char {
    ['A', 'C'][side.index()]
}

type Fields<'a> = ((&'a str, &'a str), &'a str, (u8, u8), char);

fn fields(input: &str) -> IResult<&str, Fields<'_>> {
    let word = || is_not("/ \t");
    all_consuming((
        terminated(separated_pair(word(), char('/'), word()), space1),
        terminated(word(), space1),
        terminated(separated_pair(count, char('/'), count), space1),
        one_of("acAC"),
    ))
    .parse(input)
}

impl Race {
    fn cell_named(&self, name: &str) -> Result<Cell> {
        self.maze.open_cell(name.parse()?)
    }

    fn why_illegal(&self, action: Action) -> &'static str {
        match action {
            Action::Pass => "a robot may pass only when it has no other move",
            Action::Step(_) => "a wall, a block or the other robot is in the way",
            Action::Block(_) if self.stock[self.side.index()] == 0 => "no block is left",
            Action::Block(cell) if self.maze.goals.contains(&cell) => "the goal cannot be blocked",
            Action::Block(cell) if !self.is_free(cell) => "the cell is taken",
            Action::Block(_) => "it would leave a robot without a route",
        }
    }
}

impl Notation for Race {
    fn move_name(&self, mv: Move) -> String {
        match Action::of(mv) {
            Action::Step(way) => way.name().to_owned(),
            Action::Pass => "pass".to_owned(),
            Action::Block(cell) => self.maze.point(cell).to_string(),
        }
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let action = match (Direction::named(text), text.parse::<Point>()) {
            (Some(way), _) if !way.is_diagonal() => Action::Step(way),
            (_, Ok(point)) => Action::Block(self.maze.open_cell(point)?),
            _ if text.eq_ignore_ascii_case("pass") => Action::Pass,
            _ => bail!("expected n, e, s, w, pass or a block such as r3c7"),
        };
        let mv = action.encoded();
        let is_legal = match action {
            Action::Step(way) => self.steps().any(|(open, _)| open == way),
            Action::Block(_) | Action::Pass => self.legal_moves().contains(&mv),
        };
        ensure!(is_legal, self.why_illegal(action));
        Ok(mv)
    }

    fn fen(&self) -> String {
        let name = |cell| self.maze.point(cell).to_string();
        let blocks = Vec::from_iter(self.blocks().map(name)).join(",");
        format!(
            "{} {} {}/{} {}",
            self.robots.map(name).join("/"),
            if blocks.is_empty() { "-" } else { &blocks },
            self.stock[0],
            self.stock[1],
            letter(self.side).to_ascii_lowercase()
        )
    }

    fn with_fen(&self, fen: &str) -> Result<Self> {
        let (_, (robots, blocks, stock, side)) = fields(fen.trim()).map_err(|_| {
            anyhow!("expected the robots, the blocks or -, the blocks in hand, and a or c, as in r8c4/r1c1 r3c7,r6c2 2/2 a")
        })?;
        ensure!(
            stock.0.max(stock.1) <= self.allowance,
            "a side has at most {} blocks",
            self.allowance
        );
        let names = blocks.split(',').filter(|_| blocks != "-");
        let blocks: Vec<Cell> = names
            .map(|name| self.cell_named(name))
            .collect::<Result<_>>()?;
        let mut race = self.clone();
        race.robots = [self.cell_named(robots.0)?, self.cell_named(robots.1)?];
        race.stock = stock.into();
        race.side = if side.eq_ignore_ascii_case(&'a') {
            Side::First
        } else {
            Side::Second
        };
        race.with_blocks(&blocks)
    }
}

impl View for Race {
    fn side_names(&self) -> [&'static str; 2] {
        ["A", "C"]
    }

    fn ink(&self, line: usize, letter: char) -> Ink {
        Canvas::ink(&self.maze, line, letter)
    }

    fn diagram(&self) -> String {
        let mut canvas = Canvas::with_ends(&self.maze);
        for cell in self.blocks() {
            canvas.put(self.maze.point(cell), b'#');
        }
        let mut notes = Vec::new();
        for side in Side::BOTH {
            let point = self.maze.point(self.robots[side.index()]);
            canvas.put(point, letter(side) as u8);
            notes.push(format!(
                "{} at {point}: steps to go {}, blocks in hand {}",
                letter(side),
                self.distance(side),
                self.stock[side.index()]
            ));
        }
        notes.push(match self.outcome() {
            None => format!("{} to move", letter(self.side)),
            Some(Outcome::Win(side)) => format!("{} has won", letter(side)),
            Some(Outcome::Draw) => "drawn by repetition".to_owned(),
        });
        let rows = canvas.rows().map(|row| row.trim_end().to_owned());
        Vec::from_iter(rows.chain(notes)).join("\n")
    }
}
