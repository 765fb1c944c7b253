//! Between SGF, in which a colour may move twice and stones appear at will, and a game by the rules.

use anyhow::{Context, Result};

use super::sgf::{self, Collection, Node, Points, Step};
use super::{RecordedGame, numbered};
use crate::engine::{Edit, Engine};
use crate::game::{Outcome, PASS, Side, Spec};
use crate::games;
use crate::io::input::quoted;

const PLAYERS: [&str; 2] = ["PB", "PW"];

struct Replay {
    engine: Box<dyn Engine>,
    start: Option<String>,
    /// For each move since then, whether it is a pass.
    passes: Vec<bool>,
    moves_before_start: usize,
    moves: usize,
}

impl Replay {
    fn edit(&mut self, edit: Edit<'_>) -> Result<()> {
        self.engine.edit(edit)?;
        self.start = Some(self.engine.fen());
        self.moves_before_start = self.moves;
        self.passes.clear();
        // What a fen does not hold must not count against later moves.
        self.engine.set_position(self.start.as_deref(), "")
    }

    fn make(&mut self, name: &str) -> Result<()> {
        self.passes.push(self.engine.play(name)? == PASS);
        Ok(())
    }

    fn undo(&mut self) -> Result<()> {
        self.passes.pop();
        self.engine.undo()
    }

    /// Adds a pass or takes one back, so that the moves so far stay one game.
    fn give_turn(&mut self, side: Side) -> Result<()> {
        if self.engine.side_to_move() == side {
            return Ok(());
        }
        match self.passes.last() {
            None => self.edit(Edit::Turn(side)),
            Some(true) => self.undo(),
            Some(false) => self.make(PASS),
        }
    }

    fn play(&mut self, side: Side, name: &str) -> Result<()> {
        self.moves += 1;
        let is_over = self.engine.outcome().is_some();
        if name == PASS && (is_over || self.engine.side_to_move() != side) {
            return Ok(());
        }
        if is_over {
            self.undo()?;
        }
        self.give_turn(side)?;
        self.make(name)
            .or_else(|_| self.edit(Edit::Play(side, name)))
    }

    fn take(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Stones(stones) => self.edit(Edit::Pieces(stones)),
            Step::Turn(_) if self.engine.outcome().is_some() => Ok(()),
            Step::Turn(side) => self.give_turn(*side),
            Step::Move(side, name) => {
                (self.play(*side, name)).with_context(|| format!("cannot play {}", quoted(name)))
            }
        }
    }
}

pub fn read(bytes: &[u8], number: usize, usual: &Spec) -> Result<(RecordedGame, usize)> {
    let collection = Collection::read(bytes)?;
    let first = *numbered(&collection.games, number)?;
    let root = &collection.nodes[first];
    let (spec, points) = (root.game(&sgf::usual_game(usual))?, Points::of(root)?);
    let mut replay = Replay {
        engine: games::open(&spec)?,
        start: None,
        passes: Vec::new(),
        moves_before_start: 0,
        moves: 0,
    };
    if let Some(stones) = collection.unplaced_handicap(first, replay.engine.as_ref()) {
        replay.take(&stones)?;
    }
    for node in collection.main_line(first) {
        let number = replay.moves + 1;
        (collection.nodes[node].steps(points))
            .and_then(|steps| steps.iter().try_for_each(|step| replay.take(step)))
            .with_context(|| format!("move {number}"))?;
    }
    let result = root.value("RE").unwrap_or_default().to_ascii_uppercase();
    let game = RecordedGame {
        players: PLAYERS.map(|name| root.value(name).unwrap_or_default()),
        // Players take off dead stones that the rules would count, so their result comes first.
        result: match result.as_bytes() {
            [b'B', b'+', ..] => Some(Outcome::Win(Side::First)),
            [b'W', b'+', ..] => Some(Outcome::Win(Side::Second)),
            b"0" | b"DRAW" | b"JIGO" => Some(Outcome::Draw),
            _ => replay.engine.outcome(),
        },
        moves_before_start: replay.moves_before_start,
        ..RecordedGame::of(&spec, replay.start.as_deref(), replay.engine.as_ref())
    };
    Ok((game, collection.games.len()))
}

/// `spec` is that of `game`, and names no file.
pub fn text(game: &RecordedGame, spec: &Spec) -> Result<String> {
    let engine = game.engine_after(0)?;
    let board = engine.go_board().context("only Go is written as SGF")?;
    let points = Points::on_board(engine.as_ref());
    let mut root = Node::root(&sgf::recorded_game(spec, board), points);
    for (property, name) in PLAYERS.into_iter().zip(&game.players) {
        root.set(property, Some(name).filter(|name| !name.is_empty()));
    }
    let result = game.result.map(|result| match result {
        Outcome::Win(side) => ["B+", "W+"][side.index()],
        Outcome::Draw => "0",
    });
    root.set("RE", result);
    let [black, white] = Side::BOTH.map(|side| sgf::stones_of(side, board.stones(side)));
    if game.start.is_none() && !black.is_empty() {
        root.set("HA", [black.len().to_string()]);
    }
    root.record(&Step::Stones([black, white].concat()), points);
    let mut side = engine.side_to_move();
    if side == Side::Second || root.has_stones() {
        root.record(&Step::Turn(side), points);
    }
    let mut collection = Collection::default();
    let mut last = collection.add(None, root);
    for name in &game.moves {
        last = collection.add(Some(last), Node::default());
        collection.nodes[last].record(&Step::Move(side, name.clone()), points);
        side = side.other();
    }
    Ok(collection.to_string())
}
