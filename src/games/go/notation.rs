//! Moves and positions as text.

use anyhow::{Context, Result, anyhow, bail, ensure};
use nom::branch::alt;
use nom::character::complete::{one_of, u16 as number};
use nom::combinator::all_consuming;
use nom::multi::many0;
use nom::{IResult, Parser};

use super::board::Stone;
use super::graph::{NOWHERE, Point};
use super::rules::{Ban, Go, PASS};
use crate::game::{Move, Notation, Side, without_move_number};
use crate::input::quoted;

/// A fen's row as runs: how many points, and what is on them.
fn runs(input: &str) -> IResult<&str, Vec<(u16, Stone)>> {
    all_consuming(many0(alt((
        number.map(|empty| (empty, Stone::Empty)),
        one_of("xX").map(|_| (1, Stone::Black)),
        one_of("oO").map(|_| (1, Stone::White)),
    ))))
    .parse(input)
}

impl Go {
    pub fn point_named(&self, name: &str) -> Result<Point> {
        self.graph()
            .find(name)
            .with_context(|| format!("the board has no point {}", quoted(name)))
    }

    /// A pass, or a move on any empty point.
    pub fn lenient_move(&self, text: &str) -> Result<Move> {
        if text.eq_ignore_ascii_case("pass") {
            return Ok(PASS);
        }
        let point = self.point_named(text)?;
        ensure!(
            self.board.stone(point) == Stone::Empty,
            "the point is occupied"
        );
        Ok(Move(point))
    }

    /// A board that is not a grid is one row.
    fn row_length(&self) -> usize {
        let graph = self.graph();
        graph.grid.map_or(graph.size(), |(width, _)| width)
    }

    fn read_stones(&self, text: &str) -> Result<Vec<(Point, Stone)>> {
        let (width, mut stones) = (self.row_length(), Vec::new());
        let rows: Vec<&str> = text.strip_suffix('/').unwrap_or(text).split('/').collect();
        let height = self.graph().size() / width;
        ensure!(
            rows.len() == height,
            "expected {height} rows separated by /, not {}",
            rows.len()
        );
        for row in rows {
            let (_, runs) = runs(row)
                .map_err(|_| anyhow!("row {} must hold only x, o and numbers", quoted(row)))?;
            let length: usize = runs.iter().map(|&(points, _)| usize::from(points)).sum();
            ensure!(
                length == width,
                "row {} has {length} points, not {width}",
                quoted(row)
            );
            for (points, stone) in runs {
                stones.extend(std::iter::repeat_n(stone, points.into()));
            }
        }
        Ok(self.graph().points().zip(stones).collect())
    }

    /// Whether a move here would take one stone that could take it straight back.
    fn is_ko(&self, point: Point) -> bool {
        let mut board = self.board.clone();
        board.stone(point) == Stone::Empty
            && board.play(point, self.colour()) == 1
            && board.ko != NOWHERE
    }
}

impl Notation for Go {
    fn move_name(&self, mv: Move) -> String {
        self.graph().name(mv.0).to_owned()
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let mv = self.lenient_move(text)?;
        match (mv != PASS).then(|| self.ban(mv.0)).flatten() {
            None => Ok(mv),
            Some(Ban::Suicide) => bail!("it is suicide"),
            Some(Ban::Repetition(_)) => bail!("it repeats an earlier position (ko)"),
        }
    }

    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        match self.graph().find(word) {
            Some(_) => vec![word],
            None => without_move_number(word).into_iter().collect(),
        }
    }

    fn fen(&self) -> String {
        let stones: Vec<Stone> = self
            .graph()
            .points()
            .map(|at| self.board.stone(at))
            .collect();
        let run = |run: &[Stone]| match run[0] {
            Stone::Black => "x".repeat(run.len()),
            Stone::White => "o".repeat(run.len()),
            _ => run.len().to_string(),
        };
        let mut rows: Vec<String> = stones
            .chunks(self.row_length())
            .map(|row| row.chunk_by(PartialEq::eq).map(run).collect())
            .collect();
        // A slash is what tells a fen from a move list.
        if rows.len() == 1 {
            rows.push(String::new());
        }
        let mut fen = format!(
            "{} {} {}",
            rows.join("/"),
            ["x", "o"][self.side.index()],
            self.passes
        );
        if self.board.ko != NOWHERE {
            fen = format!("{fen} {}", self.graph().name(self.board.ko));
        }
        fen
    }

    fn with_fen(&self, fen: &str) -> Result<Self> {
        let mut fields = fen.split_whitespace();
        let stones = self.read_stones(fields.next().unwrap_or_default())?;
        let side = match fields.next().map(str::to_ascii_lowercase).as_deref() {
            Some("x" | "b") => Side::First,
            Some("o" | "w") => Side::Second,
            _ => bail!("expected the side to move, x or o, after the rows"),
        };
        let mut game = self.set_up(&stones, side)?;
        let passes = fields.next().unwrap_or("0");
        game.passes = (passes.parse().ok().filter(|&passes| passes <= 2))
            .with_context(|| format!("expected 0, 1 or 2 passes, not {}", quoted(passes)))?;
        if let Some(name) = fields.next() {
            let point = game.point_named(name)?;
            ensure!(
                game.passes == 0 && game.is_ko(point),
                "there is no ko at {}",
                quoted(name)
            );
            game.forbid_ko(point);
        }
        match fields.next() {
            Some(extra) => bail!("unexpected {} after the ko point", quoted(extra)),
            None => Ok(game),
        }
    }

    fn looks_like_fen(&self, text: &str) -> bool {
        let first = text.split([' ', ',']).next().unwrap_or_default();
        first.contains('/') && self.graph().find(first).is_none()
    }
}
