//! What the nodes of a record mean, in either format.

use std::path::Path;

use anyhow::{Context, Result};

use super::sgf::{self, Points};
use super::{Format, GameTree, Node, Record, RecordedGame, Step, pgn};
use crate::engine::Engine;
use crate::game::{Outcome, Side, Spec};
use crate::games;
use crate::io::output;

/// The games whose PGN other programs write without a `Game` tag.
pub(super) const UNNAMED_GAMES: [&str; 2] = ["othello", "quoridor"];

impl Record {
    /// What the tree does not specify is taken from `usual`. A record's spec may not name a file.
    pub fn of_tree(tree: GameTree, format: Format, usual: &Spec) -> Result<Self> {
        if format == Format::Sgf {
            return sgf::record(tree, usual);
        }
        let named = tree.root().value("Game");
        match named.map(|text| Spec::from_record(&text)) {
            Some(spec) => pgn::record(tree, spec.context("the tag Game")?),
            None if *usual == games::usual() => Self::of_unnamed_game(&tree, usual),
            None => pgn::record(tree, usual.clone()),
        }
    }

    /// Tries `usual`, then `UNNAMED_GAMES`, and picks the first game in which the most moves are legal.
    fn of_unnamed_game(tree: &GameTree, usual: &Spec) -> Result<Self> {
        let mut best = pgn::record(tree.clone(), usual.clone());
        let reach = |record: &Result<Self>| record.as_ref().ok().map(Self::legal_nodes);
        let mut most = reach(&best);
        for name in UNNAMED_GAMES {
            if most == Some(usize::MAX) {
                break;
            }
            let mut other = pgn::record(tree.clone(), Spec::named(name));
            if let (reach, Ok(record)) = (reach(&other), &mut other)
                && reach > most
            {
                let note = format!("The record names no game, and its moves are those of {name}.");
                record.notes.push(note);
                (best, most) = (other, reach);
            }
        }
        best
    }

    /// A new record of `game`, which holds the text of any file that the spec names.
    pub fn of_game(game: &RecordedGame, format: Format) -> Result<Self> {
        let spec = game.spec.self_contained()?;
        let engine = game.engine_after(0)?;
        let mut record = match format {
            Format::Sgf => sgf::set_up(&spec, engine.as_ref())?,
            Format::Pgn => pgn::set_up(game, spec, engine.as_ref()),
        };
        if format == Format::Sgf {
            for (property, name) in sgf::PLAYERS.into_iter().zip(&game.players) {
                record.tree.nodes[0].set(property, Some(name).filter(|name| !name.is_empty()));
            }
        }
        record.set_result(game.result, &game.margin);
        let mut last = 0;
        let mut side = engine.side_to_move();
        for name in &game.moves {
            last = record.add_move(last, side, name);
            side = side.other();
        }
        Ok(record)
    }

    /// An SGF record with nothing but the rules of `engine`, which `spec` names.
    pub fn blank(spec: &Spec, engine: &dyn Engine) -> Self {
        let points = Points::on_board(engine);
        let tree = GameTree::new(sgf::root(spec, points));
        Self {
            points,
            ..Self::new(tree, Format::Sgf, spec.clone())
        }
    }

    /// What a node does to the position.
    pub fn steps(&self, node: usize) -> Result<Vec<Step>> {
        let here = &self.tree.nodes[node];
        Ok(match self.format {
            Format::Pgn => Vec::from_iter(here.values(pgn::MOVE).map(Step::Next)),
            Format::Sgf if node == 0 => [self.unplaced.clone(), here.steps(self.points)?].concat(),
            Format::Sgf => here.steps(self.points)?,
        })
    }

    /// Writes a step into a node of an SGF record.
    pub fn write_step(&mut self, node: usize, step: &Step) {
        self.tree.nodes[node].record(step, self.points);
    }

    /// Adds a move after `parent`: as the main line if that ends there, and else as a variation.
    pub fn add_move(&mut self, parent: usize, side: Side, name: &str) -> usize {
        let node = self.tree.add(parent, Node::default());
        match self.format {
            Format::Sgf => self.write_step(node, &Step::Move(side, name.to_owned())),
            Format::Pgn => self.tree.nodes[node].push(pgn::MOVE, name),
        }
        node
    }

    /// Like `add_move`, but returns the existing child if the record has that move already.
    pub fn follow_move(&mut self, parent: usize, side: Side, name: &str) -> usize {
        let is_same = |&child: &usize| match self.steps(child).as_deref() {
            Ok([Step::Move(mover, known)]) => *mover == side && known.eq_ignore_ascii_case(name),
            Ok([Step::Next(known)]) => known.eq_ignore_ascii_case(name),
            _ => false,
        };
        let known = self.tree.nodes[parent]
            .children
            .iter()
            .copied()
            .find(is_same);
        known.unwrap_or_else(|| self.add_move(parent, side, name))
    }

    fn comment_property(&self) -> &'static str {
        match self.format {
            Format::Pgn => pgn::COMMENT,
            Format::Sgf => "C",
        }
    }

    /// The comments on a node, with any that opens its variation.
    pub fn comment(&self, node: usize) -> String {
        let node = &self.tree.nodes[node];
        let texts = (node.values(pgn::PREFACE)).chain(node.values(self.comment_property()));
        Vec::from_iter(texts.map(|text| text.trim().to_owned())).join(" ")
    }

    pub fn set_comment(&mut self, node: usize, text: &str) {
        let name = self.comment_property();
        self.tree.nodes[node].set(pgn::PREFACE, None::<&str>);
        self.tree.nodes[node].set(name, Some(text).filter(|text| !text.is_empty()));
    }

    /// The first player's name and the second's; empty where unknown.
    pub fn players(&self) -> [String; 2] {
        let names = match self.format {
            Format::Pgn => self.colours.tags().map(|tag| self.tree.root().value(tag)),
            Format::Sgf => sgf::PLAYERS.map(|name| self.tree.info(name)),
        };
        names.map(|name| name.filter(|name| name != "?").unwrap_or_default())
    }

    /// The result that the record states.
    pub fn result(&self) -> Option<Outcome> {
        match self.format {
            Format::Pgn => self.colours.result(self.tree.root()),
            Format::Sgf => sgf::result(&self.tree),
        }
    }

    /// `margin` is what follows the `+` of an SGF result.
    pub fn set_result(&mut self, result: Option<Outcome>, margin: &str) {
        match (self.format, result) {
            (Format::Pgn, _) => self.colours.set_result(&mut self.tree.nodes[0], result),
            (Format::Sgf, Some(result)) => {
                self.tree.set_info("RE", &sgf::result_text(result, margin))
            }
            (Format::Sgf, None) => {}
        }
    }

    /// This game alone, with a blank line after it.
    pub fn text(&self) -> String {
        match self.format {
            Format::Pgn => pgn::text(&self.tree, self.starter),
            Format::Sgf => sgf::text(&self.tree) + "\n",
        }
    }
}

impl RecordedGame {
    /// Writes a new record atomically, in the format of the extension or else the game's usual one.
    pub fn save(&self, path: &Path) -> Result<()> {
        let format = Format::of_path(path)?.unwrap_or_else(|| Format::usual_for(&self.spec));
        let text = Record::of_game(self, format)?.text();
        output::save(path, format.file_kind(), text.as_bytes())
    }
}
