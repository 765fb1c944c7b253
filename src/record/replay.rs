//! From a record, in which a colour may move twice and stones appear at will, to a game by the rules.

use anyhow::{Context, Result};

use super::{Format, Record, RecordedGame, Step};
use crate::engine::{Edit, Engine, Scoring};
use crate::game::{Outcome, PASS, Side, Spec};
use crate::games;
use crate::io::input::quoted;

/// Takes a step on a Go board, whatever the rules say. Says whether it retook a ko at once.
pub fn force(engine: &mut dyn Engine, step: &Step) -> Result<bool> {
    match step {
        Step::Stones(stones) => engine.edit(Edit::Pieces(stones))?,
        Step::Turn(side) => engine.edit(Edit::Turn(*side))?,
        Step::Next(name) => drop(engine.play(name)?),
        Step::Move(side, name) => {
            if engine.edit(Edit::Play(*side, name)).is_err() {
                // As if a threat had been made and answered, which lifts only the ban on a ko.
                engine.edit(Edit::Turn(side.other()))?;
                return engine.edit(Edit::Play(*side, name)).map(|()| true);
            }
        }
    }
    Ok(false)
}

/// What a step has done to the game.
pub(super) enum Change {
    /// A move by the rules, as the game names it.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    Played(String),
    /// The position has become a start, as no move by the rules leads to it.
    Restarted,
}

pub(super) struct Replay<'a> {
    record: &'a Record,
    pub spec: Spec,
    pub engine: Box<dyn Engine>,
    /// The fen that the engine's moves begin at.
    pub start: Option<String>,
    pub notes: Vec<String>,
}

impl<'a> Replay<'a> {
    /// The position before the root's steps.
    pub fn new(record: &'a Record) -> Result<Self> {
        let mut replay = Self {
            record,
            spec: record.spec.clone(),
            engine: games::open(&record.spec)?,
            start: None,
            notes: record.notes.clone(),
        };
        if record.format == Format::Pgn {
            replay.start = record.tree.root().value("FEN");
            replay.engine.set_position(replay.start.as_deref(), "")?;
        }
        let scoring = replay.engine.go_board().map(|board| board.scoring());
        // A fen does not hold a handicap, so the spec must where it is worth points.
        if record.handicap > 0 && matches!(scoring, Some(Scoring::Chinese | Scoring::Aga)) {
            replay.start = Some(replay.engine.fen());
            replay.spec = record.spec.with("handicap", &record.handicap.to_string());
            replay.engine = games::open(&replay.spec)?;
            replay.engine.set_position(replay.start.as_deref(), "")?;
        }
        Ok(replay)
    }

    fn restart(&mut self) -> Result<Change> {
        self.start = Some(self.engine.fen());
        // What a fen does not hold must not count against later moves.
        self.engine.set_position(self.start.as_deref(), "")?;
        Ok(Change::Restarted)
    }

    fn note(&mut self, text: &str) {
        if !self.notes.iter().any(|known| known == text) {
            self.notes.push(text.to_owned());
        }
    }

    /// The forced pass that a record has left out before this step, once it is played.
    pub fn supply_pass(&mut self, step: &Step) -> Option<String> {
        let Step::Next(name) = step else { return None };
        if self.engine.play(name).is_ok() {
            return self.engine.undo().ok().and(None);
        }
        let is_forced = self.engine.legal_moves() == [PASS];
        is_forced.then(|| self.engine.play(PASS).ok())?
    }

    pub fn take(&mut self, step: &Step) -> Result<Option<Change>> {
        let side_to_move = self.engine.side_to_move();
        match step {
            Step::Turn(side) if *side == side_to_move => return Ok(None),
            Step::Next(name) => return self.play_on(name).map(Some),
            Step::Move(side, name) if *side == side_to_move => {
                if let Ok(name) = self.engine.play(name) {
                    return Ok(Some(Change::Played(name)));
                }
            }
            _ => {}
        }
        let retakes_ko = force(self.engine.as_mut(), step).map_err(|error| match step {
            Step::Move(_, name) => error.context(format!("cannot play {}", quoted(name))),
            _ => error,
        })?;
        if retakes_ko {
            self.note(Record::KO_NOTE);
        }
        self.restart().map(Some)
    }

    /// Plays a move, even after a draw by repetition, which most sites do not have.
    fn play_on(&mut self, name: &str) -> Result<Change> {
        let refusal = match self.engine.play(name) {
            Ok(name) => return Ok(Change::Played(name)),
            Err(refusal) if self.engine.outcome() != Some(Outcome::Draw) => return Err(refusal),
            Err(refusal) => refusal,
        };
        let fen = self.engine.fen();
        self.engine.set_position(Some(&fen), "").or(Err(refusal))?;
        self.engine.play(name)?;
        self.note("The record goes on after a third repetition, which is a draw here.");
        self.restart()
    }

    /// The steps of a node. A position that is set up gets the turn of whoever moves from it.
    pub fn steps(&self, node: usize) -> Result<Vec<Step>> {
        let tree = &self.record.tree;
        let mut steps = self.record.steps(node)?;
        let has_turn = steps.iter().any(|step| matches!(step, Step::Turn(_)));
        if self.record.format == Format::Sgf
            && (node == 0 || has_turn || tree.nodes[node].has_stones())
        {
            let mut later = tree.line_from(node).skip(1).map(|at| &tree.nodes[at]);
            let next =
                later.find(|node| node.mover().is_some() || node.has_stones() || node.has("PL"));
            if let Some(side) = next.and_then(|node| node.mover()) {
                steps.retain(|step| !matches!(step, Step::Turn(_)));
                steps.push(Step::Turn(side));
            }
        }
        Ok(steps)
    }
}

/// The main line while it is replayed. It stays one game for as long as passes can keep it so.
struct MainLine<'a> {
    replay: Replay<'a>,
    /// The node of the start, and of each move since.
    nodes: Vec<usize>,
    /// The moves that have gone into the start.
    earlier: usize,
}

impl MainLine<'_> {
    fn plies(&self) -> usize {
        self.earlier + self.nodes.len() - 1
    }

    /// A pass that the record lacks leaves the game at the node where it is.
    fn add_pass(&mut self) {
        self.nodes.extend(self.nodes.last().copied());
    }

    /// `next_mover` is the side that puts the next stone on the board.
    fn take(
        &mut self,
        node: usize,
        step: &Step,
        next_mover: impl FnOnce() -> Option<Side>,
    ) -> Result<()> {
        let engine = &mut self.replay.engine;
        let to_move = engine.side_to_move();
        let has_moves = self.nodes.len() > 1;
        match step {
            Step::Move(side, name) if name == PASS => {
                if *side != to_move || engine.is_over() || next_mover() == Some(*side) {
                    return Ok(());
                }
            }
            Step::Move(side, _) if *side != to_move && has_moves => {
                engine.play(PASS)?;
                self.add_pass();
            }
            Step::Turn(_) if has_moves => return Ok(()),
            Step::Move(side, _) if *side != to_move => drop(self.replay.take(&Step::Turn(*side))?),
            _ => {
                if self.replay.supply_pass(step).is_some() {
                    self.add_pass();
                }
            }
        }
        match self.replay.take(step)? {
            Some(Change::Played(_)) => self.nodes.push(node),
            Some(Change::Restarted) => {
                let is_move = matches!(step, Step::Move(..) | Step::Next(_));
                (self.earlier, self.nodes) = (self.plies() + usize::from(is_move), vec![node]);
            }
            None => {}
        }
        Ok(())
    }
}

impl Record {
    pub const KO_NOTE: &str =
        "The record retakes a ko at once, as if there had been a threat elsewhere.";

    /// How many nodes of PGN's main line the rules allow; `usize::MAX` for all.
    pub(super) fn legal_nodes(&self) -> usize {
        let Ok(mut replay) = Replay::new(self) else {
            return 0;
        };
        let mut steps = (self.tree.line_from(0)).flat_map(|at| self.steps(at).unwrap_or_default());
        let fault = steps.position(|step| {
            replay.supply_pass(&step);
            replay.take(&step).is_err()
        });
        fault.unwrap_or(usize::MAX)
    }

    /// The main line, as far as `most_plies`.
    pub fn main_line(&self, most_plies: usize) -> Result<RecordedGame> {
        let game = self.replay_main_line(most_plies);
        match self.format {
            Format::Pgn if !self.tree.root().has("Game") => {
                game.with_context(|| format!("as a game of {}", self.spec.name()))
            }
            _ => game,
        }
    }

    fn replay_main_line(&self, most_plies: usize) -> Result<RecordedGame> {
        let mut line = MainLine {
            replay: Replay::new(self)?,
            nodes: vec![0],
            earlier: 0,
        };
        let nodes = Vec::from_iter(self.tree.line_from(0));
        let stone_of = |at: usize| match self.steps(at).ok()?.pop()? {
            Step::Move(side, name) if name != PASS => Some(side),
            _ => None,
        };
        // The place of the next stone, which a run of passes need look for only once.
        let mut next_stone = 0;
        let mut number = 1;
        'line: for (place, &node) in nodes.iter().enumerate() {
            let is_pgn = self.format == Format::Pgn;
            let row = self.tree.nodes[node].line;
            let whereabouts = |line: &MainLine<'_>, number: usize| match row {
                0 if !is_pgn => format!("move {number}"),
                0 => format!("move {}", line.plies() + 1),
                _ => format!("line {row}: move {}", line.plies() + 1),
            };
            for step in (line.replay.steps(node)).with_context(|| whereabouts(&line, number))? {
                let is_move = matches!(step, Step::Move(..) | Step::Next(_));
                if is_move && line.plies() >= most_plies {
                    break 'line;
                }
                let next_mover = || {
                    next_stone = next_stone.max(place + 1);
                    while nodes
                        .get(next_stone)
                        .is_some_and(|&at| stone_of(at).is_none())
                    {
                        next_stone += 1;
                    }
                    stone_of(*nodes.get(next_stone)?)
                };
                (line.take(node, &step, next_mover)).with_context(|| whereabouts(&line, number))?;
                number += usize::from(is_move);
            }
        }
        // A pass may have been supplied with the last move.
        if line.plies() > most_plies && line.nodes.len() > 1 {
            line.replay.engine.undo()?;
            line.nodes.pop();
        }
        let Replay {
            spec,
            engine,
            start,
            notes,
            ..
        } = line.replay;
        let counted = || Some(engine.result()?.0);
        // The players may have agreed on other dead stones, so in Go their result comes first.
        let result = match engine.go_board() {
            Some(_) => self.result().or_else(counted),
            None => counted().or_else(|| self.result()),
        };
        Ok(RecordedGame {
            players: self.players(),
            result,
            moves_before_start: line.earlier,
            notes,
            nodes: line.nodes,
            ..RecordedGame::new(spec, start, engine.history())
        })
    }
}
