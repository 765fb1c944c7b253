//! What the properties of a Go record mean.

use anyhow::{Context, Result, ensure};

use super::komi::komi;
use super::points::{GAME, Points};
use super::rules;
use crate::engine::{Engine, GoBoard};
use crate::game::{Outcome, PASS, Side, Spec};
use crate::games;
use crate::io::input::quoted;
use crate::record::{Format, GameTree, Node, Record, Step};

pub const PLAYERS: [&str; 2] = ["PB", "PW"];
/// The properties that describe a game, each with a heading.
#[cfg(feature = "gui")]
pub const INFORMATION: [(&str, &str); 21] = [
    ("GN", "Game"),
    ("EV", "Event"),
    ("RO", "Round"),
    ("DT", "Date"),
    ("PC", "Place"),
    ("PB", "Black"),
    ("BR", "Black's rank"),
    ("BT", "Black's team"),
    ("PW", "White"),
    ("WR", "White's rank"),
    ("WT", "White's team"),
    ("RE", "Result"),
    ("RU", "Rules"),
    ("HA", "Handicap"),
    ("TM", "Time"),
    ("OT", "Overtime"),
    ("ON", "Opening"),
    ("GC", "About"),
    ("AN", "Comments by"),
    ("SO", "Source"),
    ("CP", "Copyright"),
];

/// A limit on set-up stones, since point rectangles let a short text stand for any number of them.
const MAX_SET_UP_POINTS: usize = 10_000;
const MOVES: [(&str, Side); 2] = [("B", Side::First), ("W", Side::Second)];
const STONES: [(&str, Option<Side>); 3] = [
    ("AE", None),
    ("AB", Some(Side::First)),
    ("AW", Some(Side::Second)),
];

/// The spec that supplies what a record omits: `given` if it is Go on a grid, since a GUI that
/// knows no joined edges saves a game on a torus as a plain one.
fn usual_game(given: &Spec) -> Spec {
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

/// The root of a new record of the game that the self-contained `spec` names.
pub fn root(spec: &Spec, points: Points) -> Node {
    let mut root = Node::default();
    root.set("FF", ["4"]);
    root.set("GM", ["1"]);
    root.set("CA", ["UTF-8"]);
    root.set("AP", [concat!("anyply:", env!("CARGO_PKG_VERSION"))]);
    root.set(rules::VERSION, ["2"]);
    root.set("RU", [rules::rule_set_name(spec)]);
    match points {
        Points::Grid(width, height) if width == height => root.set("SZ", [width.to_string()]),
        Points::Grid(width, height) => root.set("SZ", [format!("{width}:{height}")]),
        Points::Named => {}
    }
    root.set("KM", spec.get("komi"));
    root.set(GAME, rules::special_game(spec, points));
    root
}

/// A new record of the position in `start`, whose self-contained spec is `spec`.
pub fn set_up(spec: &Spec, start: &dyn Engine) -> Result<Record> {
    let board = start.go_board().context("only Go is written as SGF")?;
    let mut record = Record::blank(&recorded_game(spec, board), start);
    let [black, white] = Side::BOTH.map(|side| stones_of(side, board.stones(side)));
    let handicap = spec.get("handicap").and_then(|stones| stones.parse().ok());
    if let Some(stones @ 2..) = handicap {
        record.handicap = stones;
        record.tree.set_info("HA", &stones.to_string());
    }
    record.write_step(0, &Step::Stones([black, white].concat()));
    if start.side_to_move() == Side::Second || record.tree.root().has_stones() {
        record.write_step(0, &Step::Turn(start.side_to_move()));
    }
    Ok(record)
}

/// The meaning of `tree`. What it does not say is as in `usual`.
pub fn record(tree: GameTree, usual: &Spec) -> Result<Record> {
    let kind = tree.root().value("GM").unwrap_or_else(|| "1".to_owned());
    ensure!(
        kind == "1",
        "the record is of game type {}, not of Go",
        quoted(&kind)
    );
    let spec = match tree.root().value(GAME) {
        Some(text) => Spec::from_record(&text)?,
        None => usual_game(usual),
    };
    ensure!(games::is_go(&spec), "{GAME} must name Go");
    let points = Points::of(&tree)?;
    let mut notes = Vec::new();
    let mut spec = rules::with_recorded_rules(spec, &tree, &mut notes);
    if let Points::Grid(width, height) = points {
        spec = spec.with("size", &format!("{width}x{height}"));
    }
    let (handicap, unplaced) = handicap(&tree, &spec, points, &mut notes)?;
    if let Some(komi) = komi(&tree, &spec, handicap, &mut notes) {
        spec = spec.with("komi", &komi);
    }
    let mut values = tree
        .nodes
        .iter()
        .flat_map(|node| &node.properties)
        .flat_map(|property| &property.values);
    if values.any(|value| value.contains(char::REPLACEMENT_CHARACTER)) {
        notes.push(
            "The record has a bad byte for its encoding, which is shown and saved as \u{fffd}."
                .to_owned(),
        );
    }
    Ok(Record {
        handicap,
        unplaced,
        notes,
        points,
        ..Record::new(tree, Format::Sgf, spec)
    })
}

/// The number of stones that Black opens with in a row, if they are a handicap, or else 0. Each
/// move is a side and whether it passes. As in KataGo, White may pass in between, and two White
/// moves in a row mean that a position is being set up.
pub fn opening_run(moves: impl Iterator<Item = (Side, bool)>) -> u16 {
    let mut moves = moves.peekable();
    let mut stones = 0_u16;
    while let Some((side, is_pass)) = moves.next() {
        match side {
            Side::First => stones = stones.saturating_add(u16::from(!is_pass)),
            Side::Second if moves.peek().is_some_and(|next| next.0 == side) => return 0,
            Side::Second if is_pass => {}
            Side::Second => break,
        }
    }
    if stones >= 2 { stones } else { 0 }
}

/// The handicap that Black has really got, and the steps that place it if the record does not.
fn handicap(
    tree: &GameTree,
    spec: &Spec,
    points: Points,
    notes: &mut Vec<String>,
) -> Result<(u16, Vec<Step>)> {
    let steps = || {
        tree.main_line()
            .flat_map(|node| node.steps(points).unwrap_or_default())
    };
    let moves = steps()
        .filter(|step| !matches!(step, Step::Turn(_)))
        .map_while(|step| match step {
            Step::Move(side, name) => Some((side, name == PASS)),
            _ => None,
        });
    let run = opening_run(moves);
    let stated = tree
        .info("HA")
        .and_then(|stones| stones.parse::<u16>().ok());
    let count = match stated {
        Some(count @ 2..) => count,
        _ if run > 0 && !rules::is_ours(tree) => {
            notes.push(format!(
                "Black's first {run} moves are taken to be a handicap."
            ));
            run
        }
        _ => return Ok((0, Vec::new())),
    };
    let engine = games::open(spec)?;
    let board = engine.go_board().context("the game is not Go")?;
    let first = tree
        .main_line()
        .find(|node| node.has_stones() || node.mover().is_some());
    let is_placed = first.is_some_and(Node::has_stones) || run > 0;
    Ok(match board.fixed_handicap(count.into()) {
        _ if is_placed && board.free_handicap(count.into()).is_ok() => (count, Vec::new()),
        Ok(stars) if first.and_then(Node::mover) == Some(Side::Second) => (
            count,
            vec![
                Step::Stones(stones_of(Side::First, stars)),
                Step::Turn(Side::Second),
            ],
        ),
        _ => (0, Vec::new()),
    })
}

pub fn result(tree: &GameTree) -> Option<Outcome> {
    match tree
        .info("RE")?
        .to_ascii_uppercase()
        .replace(' ', "")
        .as_bytes()
    {
        [b'B', b'+', ..] => Some(Outcome::Win(Side::First)),
        [b'W', b'+', ..] => Some(Outcome::Win(Side::Second)),
        b"0" | b"DRAW" | b"JIGO" => Some(Outcome::Draw),
        _ => None,
    }
}

pub fn result_text(result: Outcome, margin: &str) -> String {
    match result {
        Outcome::Win(side) => format!("{}+{margin}", MOVES[side.index()].0),
        Outcome::Draw => "0".to_owned(),
    }
}

impl Node {
    /// Each point that has a label or a sign, with its text. What is off the board is left out.
    #[cfg(feature = "gui")]
    pub(in crate::record) fn marks(&self, points: Points) -> Vec<(String, String)> {
        const SIGNS: [(&str, &str); 5] = [
            ("TR", "△"),
            ("SQ", "□"),
            ("CR", "○"),
            ("MA", "×"),
            ("M", "×"),
        ];
        let signs = SIGNS
            .iter()
            .flat_map(|&(name, sign)| self.values(name).map(move |at| (at, sign.to_owned())));
        let labels = self.values("LB").filter_map(|value| {
            value
                .split_once(':')
                .map(|(at, text)| (at.to_owned(), text.to_owned()))
        });
        let letters = self.values("L").zip(('a'..='z').map(String::from));
        let on_board = |(at, text): (String, String)| {
            let names = points.read(at.trim()).unwrap_or_default();
            names.into_iter().map(move |name| (name, text.clone()))
        };
        signs
            .chain(labels)
            .chain(letters)
            .flat_map(on_board)
            .take(MAX_SET_UP_POINTS)
            .collect()
    }

    pub fn mover(&self) -> Option<Side> {
        MOVES
            .into_iter()
            .find_map(|(name, side)| self.has(name).then_some(side))
    }

    pub fn has_stones(&self) -> bool {
        STONES.iter().any(|(name, _)| self.has(name))
    }

    pub(in crate::record) fn steps(&self, points: Points) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let mut stones = Vec::new();
        for (name, side) in STONES {
            for value in self.values(name).filter(|value| !value.trim().is_empty()) {
                stones.extend(points.read(value.trim())?.into_iter().map(|at| (at, side)));
                ensure!(
                    stones.len() <= MAX_SET_UP_POINTS,
                    "one node sets up over {MAX_SET_UP_POINTS} points"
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

    pub(in crate::record) fn record(&mut self, step: &Step, points: Points) {
        match step {
            Step::Move(side, name) => self.set(MOVES[side.index()].0, [points.write(name)]),
            // SGF's moves have a colour, so only PGN makes these.
            Step::Next(_) => {}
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
