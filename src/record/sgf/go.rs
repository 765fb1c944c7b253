//! What the properties of a Go record mean.

use anyhow::{Context, Result, bail, ensure};

use super::{Collection, Node};
use crate::engine::{Engine, GoBoard};
use crate::game::{PASS, Side, Spec};
use crate::games;
use crate::io::input::quoted;

/// Our own root property: the game spec, where `SZ` and `KM` do not say it all.
const GAME: &str = "XG";

/// Rectangles could make a short text stand for any number.
const MAX_SET_UP: usize = 10_000;
const FILES: &str = "abcdefghjklmnopqrstuvwxyz";
const MOVES: [(&str, Side); 2] = [("B", Side::First), ("W", Side::Second)];
const STONES: [(&str, Option<Side>); 3] = [
    ("AE", None),
    ("AB", Some(Side::First)),
    ("AW", Some(Side::Second)),
];

/// One change of the position, with points and passes named as the game names them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Stones(Vec<(String, Option<Side>)>),
    Turn(Side),
    Move(Side, String),
}

/// How a record writes its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Points {
    /// As two letters, on a grid of this width and height.
    Grid(usize, usize),
    Named,
}

/// The game that fills in what a record leaves open. A GUI that knows no seams saves a game on a
/// torus as a plain one, so that is `given` if it is Go on a grid.
pub fn usual_game(given: &Spec) -> Spec {
    let is_grid = |engine: Box<dyn Engine>| matches!(Points::on_board(&*engine), Points::Grid(..));
    if games::is_go(given) && games::open(given).is_ok_and(is_grid) {
        given.without("handicap")
    } else {
        games::go()
    }
}

/// The game as a record names it: its komi is spelled out, and its handicap is set-up stones.
pub fn recorded_game(spec: &Spec, board: &dyn GoBoard) -> Spec {
    (spec.without("handicap")).with("komi", &board.komi().to_string())
}

/// A stone of `side` on each of `points`.
pub fn stones_of(side: Side, points: Vec<String>) -> Vec<(String, Option<Side>)> {
    points.into_iter().map(|at| (at, Some(side))).collect()
}

impl Points {
    pub fn on_board(engine: &dyn Engine) -> Self {
        let grid = engine.go_board().and_then(GoBoard::dimensions);
        grid.map_or(Self::Named, |(width, height)| Self::Grid(width, height))
    }

    pub fn of(root: &Node) -> Result<Self> {
        let Some(size) = root.value("SZ") else {
            return Ok(if root.has(GAME) {
                Self::Named
            } else {
                Self::Grid(19, 19)
            });
        };
        let (width, height) = size.split_once(':').unwrap_or((&size, &size));
        match [width, height].map(|side| side.trim().parse()) {
            [Ok(width @ 1..=25), Ok(height @ 1..=25)] => Ok(Self::Grid(width, height)),
            _ => bail!("the board size {} is not from 1 to 25", quoted(&size)),
        }
    }

    /// The names of one point, or of the rectangle between two.
    fn read(self, value: &str) -> Result<Vec<String>> {
        let Self::Grid(width, height) = self else {
            return Ok(vec![value.to_owned()]);
        };
        let corner = |text: &str| match *text.to_ascii_lowercase().as_bytes() {
            [x @ b'a'..=b'z', y @ b'a'..=b'z'] => Some([x, y].map(|at| usize::from(at - b'a')))
                .filter(|&[x, y]| x < width && y < height),
            _ => None,
        };
        let (first, last) = value.split_once(':').unwrap_or((value, value));
        let ([x, y], [u, v]) = corner(first)
            .zip(corner(last))
            .with_context(|| format!("{} is not on the {width}x{height} board", quoted(value)))?;
        let row = |row: usize| {
            let files = FILES[x.min(u)..=x.max(u)].chars();
            files.map(move |file| format!("{file}{}", height - row))
        };
        Ok((y.min(v)..=y.max(v)).flat_map(row).collect())
    }

    fn read_move(self, value: &str) -> Result<String> {
        if value.is_empty() || (value == "tt" && matches!(self, Self::Grid(..=19, ..=19))) {
            return Ok(PASS.to_owned());
        }
        let mut points = self.read(value)?;
        ensure!(points.len() == 1, "{} is not one point", quoted(value));
        Ok(points.remove(0))
    }

    /// The value for a point or a pass that the game has accepted.
    fn write(self, name: &str) -> String {
        let coordinates = |height: usize| {
            let (file, rank) = name.split_at_checked(1)?;
            let row = height.checked_sub(rank.parse().ok()?)?;
            let column = FILES.find(&file.to_ascii_lowercase())?;
            Some([column, row].map(|at| char::from(b'a' + at as u8)))
        };
        match self {
            _ if name.eq_ignore_ascii_case(PASS) => String::new(),
            Self::Grid(_, height) => coordinates(height).into_iter().flatten().collect(),
            Self::Named => name.to_owned(),
        }
    }
}

impl Node {
    /// The root of a new record of the game that the self-contained `spec` names.
    pub fn root(spec: &Spec, points: Points) -> Self {
        let mut root = Self::default();
        root.set("FF", ["4"]);
        root.set("GM", ["1"]);
        root.set("CA", ["UTF-8"]);
        root.set("AP", [concat!("anyply:", env!("CARGO_PKG_VERSION"))]);
        root.set("RU", ["Chinese"]);
        match points {
            Points::Grid(width, height) if width == height => root.set("SZ", [width.to_string()]),
            Points::Grid(width, height) => root.set("SZ", [format!("{width}:{height}")]),
            Points::Named => {}
        }
        root.name_game(spec, points);
        root
    }

    /// Records on a root what sets `spec` apart from plain Go on its grid.
    pub fn name_game(&mut self, spec: &Spec, points: Points) {
        if let Some(komi) = spec.get("komi") {
            self.set("KM", [komi]);
        }
        let spec = spec.without("komi");
        let is_plain = points != Points::Named && spec.keys().all(|key| key == "size");
        self.set(GAME, (!is_plain).then(|| spec.to_string()));
    }

    /// The game of this root. What the record does not say is as in `usual`.
    pub fn game(&self, usual: &Spec) -> Result<Spec> {
        let kind = self.value("GM").unwrap_or_else(|| "1".to_owned());
        ensure!(
            kind == "1",
            "the record is of game type {}, not of Go",
            quoted(&kind)
        );
        let mut spec = match self.value(GAME) {
            Some(text) => Spec::from_record(&text)?,
            None => usual.clone(),
        };
        ensure!(games::is_go(&spec), "{GAME} must name Go");
        if let Points::Grid(width, height) = Points::of(self)? {
            spec = spec.with("size", &format!("{width}x{height}"));
        }
        let komi = self.value("KM").map(|komi| komi.replace(',', "."));
        Ok(match komi.as_deref().or(usual.get("komi")) {
            Some(komi) => spec.with("komi", komi),
            None => spec,
        })
    }

    pub fn mover(&self) -> Option<Side> {
        MOVES
            .into_iter()
            .find_map(|(name, side)| self.has(name).then_some(side))
    }

    pub fn has_stones(&self) -> bool {
        STONES.iter().any(|(name, _)| self.has(name))
    }

    pub fn steps(&self, points: Points) -> Result<Vec<Step>> {
        let (mut steps, mut stones) = (Vec::new(), Vec::new());
        for (name, side) in STONES {
            for value in self.values(name).filter(|value| !value.trim().is_empty()) {
                stones.extend(points.read(value.trim())?.into_iter().map(|at| (at, side)));
                ensure!(
                    stones.len() <= MAX_SET_UP,
                    "one node sets up over {MAX_SET_UP} points"
                );
            }
        }
        if !stones.is_empty() {
            steps.push(Step::Stones(stones));
        }
        let handicap = self
            .value("HA")
            .and_then(|stones| stones.parse::<u32>().ok());
        match self
            .value("PL")
            .map(|side| side.to_ascii_uppercase())
            .as_deref()
        {
            Some("B" | "1") => steps.push(Step::Turn(Side::First)),
            Some("W" | "2") => steps.push(Step::Turn(Side::Second)),
            _ if handicap > Some(1) && self.has("AB") => steps.push(Step::Turn(Side::Second)),
            _ => {}
        }
        for (name, side) in MOVES {
            for value in self.values(name) {
                steps.push(Step::Move(side, points.read_move(value.trim())?));
            }
        }
        Ok(steps)
    }

    pub fn record(&mut self, step: &Step, points: Points) {
        match step {
            Step::Move(side, name) => self.set(MOVES[side.index()].0, [points.write(name)]),
            Step::Turn(side) => self.set("PL", [MOVES[side.index()].0]),
            Step::Stones(stones) => {
                for (name, side) in STONES {
                    let own = stones.iter().filter(|stone| stone.1 == side);
                    self.set(name, own.map(|(point, _)| points.write(point)));
                }
            }
        }
    }
}

impl Collection {
    /// The handicap stones, where a server gives their number and not where they stand.
    pub fn unplaced_handicap(&self, root: usize, engine: &dyn Engine) -> Option<Step> {
        let mut line = self.main_line(root).map(|at| &self.nodes[at]);
        let first = line.find(|node| node.has_stones() || node.mover().is_some())?;
        let white_begins = first.mover() == Some(Side::Second);
        let count = self.nodes[root].value("HA").filter(|_| white_begins)?;
        let stars = engine.go_board()?.fixed_handicap(count.parse().ok()?);
        Some(Step::Stones(stones_of(Side::First, stars.ok()?)))
    }

    /// Gives a move a node of its own where it shares one with a root or with set-up stones, so
    /// that the position before every move is that of a node.
    pub fn separate_moves(&mut self) {
        for number in 0..self.nodes.len() {
            let node = &mut self.nodes[number];
            if node.mover().is_none() || (node.parent.is_some() && !node.has_stones()) {
                continue;
            }
            let moves = node
                .properties
                .extract_if(.., |known| matches!(&*known.name, "B" | "W"));
            let child = Node {
                properties: moves.collect(),
                parent: None,
                children: std::mem::take(&mut node.children),
            };
            let child = self.add(Some(number), child);
            for grandchild in self.nodes[child].children.clone() {
                self.nodes[grandchild].parent = Some(child);
            }
        }
    }
}
