//! The game in play: an engine, and the record of how its position came about.

use anyhow::{Context, Result, ensure};

use super::colour_name;
use crate::engine::{Edit, Engine, GoBoard, Grid};
use crate::game::{PASS, Side, Spec};
use crate::games;
use crate::io::input::quoted;
use crate::record::{Collection, Format, Node, Record, Step, force, sgf};

pub struct Game {
    pub engine: Box<dyn Engine>,
    /// Its spec names no file.
    pub record: Record,
    /// The file that the record is from, and its number there.
    source: Option<(Collection, usize)>,
    /// The node whose position the engine has.
    current: usize,
    /// The nodes from this number on were played here, and go when they are undone.
    first_new: usize,
}

impl Game {
    pub fn new(spec: &Spec) -> Result<Self> {
        ensure!(
            games::find(spec)?.players == 2,
            "GTP needs a game for two players"
        );
        let mut spec = spec.self_contained()?;
        let mut engine = games::open(&spec)?;
        let mut handicap = Vec::new();
        if let Some(board) = engine.go_board() {
            handicap = board.free_handicap(board.stones(Side::First).len())?;
            spec = sgf::recorded_game(&spec, board);
        }
        if !handicap.is_empty() {
            engine = games::open(&spec)?;
        }
        engine.name_moves_by_point();
        let mut game = Self {
            record: Record::blank(&spec, engine.as_ref()),
            engine,
            source: None,
            current: 0,
            first_new: 1,
        };
        if !handicap.is_empty() {
            game.place_handicap(handicap)?;
        }
        Ok(game)
    }

    /// The position in a game of `collection` before move number `before`, or at the end of its main
    /// line. What the record leaves open is as in `usual`.
    pub fn load(
        collection: Collection,
        number: usize,
        before: usize,
        usual: &Spec,
    ) -> Result<Self> {
        ensure!(
            collection.format == Format::Sgf,
            "the file is not of Go, or not in SGF"
        );
        let record = collection.record(number, usual)?;
        let mut game = Self {
            engine: games::open(&record.spec)?,
            first_new: record.tree.nodes.len(),
            current: 0,
            source: Some((collection, number)),
            record,
        };
        let (nodes, line) = (&game.record.tree.nodes, || game.record.tree.line_from(0));
        let next = line()
            .filter(|&at| nodes[at].mover().is_some())
            .nth(before.max(1) - 1);
        let last = line().take_while(|&at| Some(at) != next).last();
        let mover = next.and_then(|next| nodes[next].mover());
        game.go_to(last.unwrap_or(0))?;
        if let Some(side) = mover {
            game.engine.edit(Edit::Turn(side))?;
        }
        Ok(game)
    }

    /// The record, among the other games of its file.
    pub fn text(&self) -> String {
        let text = self.record.text();
        match &self.source {
            Some((collection, number)) => collection.text_with(*number, Some(&text)),
            None => text.trim_end().to_owned() + "\n",
        }
    }

    pub fn is_go(&self) -> bool {
        self.engine.go_board().is_some()
    }

    pub fn go_board(&self) -> Result<&dyn GoBoard> {
        (self.engine.go_board())
            .with_context(|| format!("not possible in {}", self.record.spec.name()))
    }

    pub fn grid(&self) -> Result<Grid> {
        (self.engine.abilities().grid()).context("the board is not a rectangle")
    }

    /// Makes it the turn of `side`: in Go at will, and elsewhere by a pass that is forced.
    pub fn give_turn(&mut self, side: Side) -> Result<()> {
        if self.is_go() {
            return self.engine.edit(Edit::Turn(side));
        }
        if self.engine.side_to_move() != side && self.engine.outcome().is_none() {
            ensure!(
                self.engine.legal_moves() == [PASS],
                "it is {}'s turn",
                colour_name(side.other())
            );
            self.engine.play(PASS)?;
        }
        Ok(())
    }

    fn apply(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Stones(stones) => self.engine.edit(Edit::Pieces(stones)),
            Step::Turn(side) => self.give_turn(*side),
            Step::Next(name) => self.engine.play(name).map(drop),
            Step::Move(side, name) if self.is_go() => self.engine.edit(Edit::Play(*side, name)),
            // Controllers end every game with passes, as if it were Go.
            Step::Move(_, name) if name == PASS && self.engine.outcome().is_some() => Ok(()),
            Step::Move(side, name) => {
                self.give_turn(*side)?;
                self.engine.play(name).map(drop)
            }
        }
    }

    /// A record may also retake a ko at once.
    fn apply_recorded(&mut self, step: &Step) -> Result<()> {
        if !self.is_go() {
            return self.apply(step);
        }
        let notes = &mut self.record.notes;
        if force(self.engine.as_mut(), step)? && !notes.iter().any(|note| note == Record::KO_NOTE) {
            notes.push(Record::KO_NOTE.to_owned());
        }
        Ok(())
    }

    fn count_handicap(&mut self) -> Result<()> {
        match self.record.handicap {
            0 => Ok(()),
            stones => self.engine.edit(Edit::Handicap(stones)),
        }
    }

    /// Many controllers place a handicap with `play`, so in a new game Black's opening run counts as one.
    fn notice_handicap(&mut self) -> Result<()> {
        let Some(board) = self.engine.go_board().filter(|_| self.source.is_none()) else {
            return Ok(());
        };
        let is_opening = board.stones(Side::Second).len() <= 2;
        if !is_opening || self.record.tree.nodes.iter().any(Node::has_stones) {
            return Ok(());
        }
        let stones = sgf::opening_run(
            self.moves()
                .into_iter()
                .map(|(side, name)| (side, name == PASS)),
        );
        self.record.handicap = stones;
        self.record.tree.nodes[0].set("HA", (stones > 0).then(|| stones.to_string()));
        self.engine.edit(Edit::Handicap(stones))
    }

    fn replay(&mut self, node: usize) -> Result<()> {
        self.engine.set_position(None, "")?;
        self.count_handicap()?;
        let mut number = 1;
        for at in self.record.tree.path_to(node) {
            let steps = self.record.steps(at);
            for step in steps.with_context(|| format!("at move {number}"))? {
                self.apply_recorded(&step).with_context(|| match &step {
                    Step::Move(side, name) => {
                        format!(
                            "move {number} ({} {}) is illegal",
                            colour_name(*side),
                            quoted(name)
                        )
                    }
                    _ => format!("the set-up before move {number}"),
                })?;
                number += usize::from(matches!(step, Step::Move(..)));
            }
        }
        Ok(())
    }

    /// Brings the engine back to the position of the record.
    pub fn restore(&mut self) -> Result<()> {
        self.replay(self.current)
    }

    /// On an error the position stays as it was.
    fn go_to(&mut self, node: usize) -> Result<()> {
        match self.replay(node) {
            Ok(()) => self.current = node,
            Err(error) => return self.restore().and(Err(error)),
        }
        Ok(())
    }

    /// Takes and records the steps of one node. On an error nothing changes.
    pub fn take(&mut self, steps: &[Step]) -> Result<()> {
        if let Err(error) = steps.iter().try_for_each(|step| self.apply(step)) {
            return self.restore().and(Err(error));
        }
        let here = &self.record.tree.nodes[self.current];
        let is_same = |&&child: &&usize| self.record.steps(child).is_ok_and(|old| old == steps);
        if let Some(&known) = here.children.iter().find(is_same) {
            self.current = known;
            return Ok(());
        }
        let is_bare_root = here.parent.is_none() && here.children.is_empty() && !here.has_stones();
        if !is_bare_root || matches!(steps, [Step::Move(..)]) {
            self.current = self.record.tree.add(self.current, Node::default());
        }
        for step in steps {
            self.record.write_step(self.current, step);
        }
        self.notice_handicap()
    }

    pub fn place_handicap(&mut self, names: Vec<String>) -> Result<()> {
        let count = u16::try_from(names.len())?;
        let stones = Step::Stones(sgf::stones_of(Side::First, names));
        self.take(&[stones, Step::Turn(Side::Second)])?;
        self.record.tree.set_info("HA", &count.to_string());
        self.record.handicap = count;
        self.count_handicap()
    }

    pub fn undo(&mut self) -> Result<()> {
        let nodes = &self.record.tree.nodes;
        let path = self.record.tree.path_to(self.current);
        let last_move = path.into_iter().rfind(|&at| nodes[at].mover().is_some());
        let last_move = last_move.context("cannot undo")?;
        let parent = nodes[last_move].parent;
        let mover = nodes[last_move].mover();
        let (parent, mover) = parent.zip(mover).context("cannot undo")?;
        self.go_to(parent)?;
        while self.record.tree.nodes.len() > last_move.max(self.first_new) {
            self.record.tree.remove_last();
        }
        self.notice_handicap()?;
        self.give_turn(mover)
    }

    /// Steps into a branch of the record, counted from 1.
    pub fn follow(&mut self, branch: usize) -> Result<()> {
        let children = &self.record.tree.nodes[self.current].children;
        let child = children.get(branch.wrapping_sub(1));
        self.go_to(*child.with_context(|| format!("there are {} branches here", children.len()))?)
    }

    /// The moves that led here.
    pub fn moves(&self) -> Vec<(Side, String)> {
        let path = self.record.tree.path_to(self.current).into_iter();
        let steps = path.flat_map(|at| self.record.steps(at).unwrap_or_default());
        steps
            .filter_map(|step| match step {
                Step::Move(side, name) => Some((side, name)),
                _ => None,
            })
            .collect()
    }

    /// Changes the komi or the rules, and keeps the position.
    pub fn set_game(&mut self, spec: Spec) -> Result<()> {
        if spec != self.record.spec {
            self.engine = games::open(&spec)?;
            self.record.set_game(spec);
            self.restore()?;
        }
        Ok(())
    }
}
