//! Moves and positions as text.

use anyhow::{Context, Result, bail, ensure};

use super::board::Stone;
use super::graph::{NOWHERE, Point};
use super::rules::{Ban, Go, PASS};
use crate::game::{Move, Notation, Side, rows, without_move_number};
use crate::io::input::quoted;

const PRISONERS: &str = "prisoners=";

fn read_prisoners(text: &str) -> Result<[i32; 2]> {
    let number = |text: &str| text.parse::<u16>().ok().map(i32::from);
    let counts =
        (text.split_once(':')).and_then(|(black, white)| Some([number(black)?, number(white)?]));
    counts.with_context(|| format!("expected prisoners=BLACK:WHITE, not {}", quoted(text)))
}

impl Go {
    pub fn point_named(&self, name: &str) -> Result<Point> {
        self.graph()
            .find(name)
            .with_context(|| format!("the board has no point {}", quoted(name)))
    }

    /// The heads of the chains at these points. An empty point names none.
    pub fn chains_named(&self, names: &[String]) -> Result<Vec<Point>> {
        let head = |name: &String| Ok(self.board.head(self.point_named(name)?));
        let heads: Vec<Point> = names.iter().map(head).collect::<Result<_>>()?;
        Ok((self.board.chains().filter(|head| heads.contains(head))).collect())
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
        let width = self.row_length();
        let mut stones = Vec::new();
        let text = text.strip_suffix('/').unwrap_or(text);
        for row in rows::split(text, self.graph().size() / width)? {
            let owners = rows::read(row, width, "points")?.into_iter();
            stones.extend(owners.map(|owner| owner.map_or(Stone::Empty, Stone::of)));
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

    fn has_fixed_names(&self) -> bool {
        true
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
        let owners = Vec::from_iter(self.graph().points().map(|at| self.owner(at)));
        let row = |owners: &[rows::Owner]| rows::write(owners.iter().copied());
        let mut rows = Vec::from_iter(owners.chunks(self.row_length()).map(row));
        // A slash is what tells a fen from a move list.
        if rows.len() == 1 {
            rows.push(String::new());
        }
        let mut fen = format!(
            "{} {} {}",
            rows.join("/"),
            rows::side_letter(self.side),
            self.passes
        );
        if self.board.ko != NOWHERE {
            fen = format!("{fen} {}", self.graph().name(self.board.ko));
        }
        if let (true, [black, white]) = (self.counts_territory(), self.prisoners) {
            fen = format!("{fen} {PRISONERS}{black}:{white}");
        }
        fen
    }

    fn with_fen(&self, fen: &str) -> Result<Self> {
        let (fen, prisoners) = match fen
            .rsplit_once(PRISONERS)
            .filter(|_| self.counts_territory())
        {
            Some((rest, counts)) => (rest, read_prisoners(counts.trim())?),
            None => (fen, [0; 2]),
        };
        let mut fields = fen.split_whitespace();
        let stones = self.read_stones(fields.next().unwrap_or_default())?;
        let side = match fields.next().map(str::to_ascii_lowercase).as_deref() {
            Some("x" | "b") => Side::First,
            Some("o" | "w") => Side::Second,
            _ => bail!("expected the side to move, x or o, after the rows"),
        };
        let mut game = self.set_up(&stones, side)?;
        game.prisoners = prisoners;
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
