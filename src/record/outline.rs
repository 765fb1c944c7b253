//! A record's tree as the browser shows it, and the merging of the browser's edits into the record.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::replay::{Change, Replay};
use super::{Format, Node, Record, Step, pgn, sgf};
use crate::game::{Outcome, PASS, Side};

/// A position. Node 0 is the start, parents precede children, and a first child is the main line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct OutlineNode {
    pub parent: usize,
    /// Empty in a node that only sets up stones or holds a comment.
    #[serde(rename = "move")]
    pub name: String,
    /// Its node in the record. `None` for a new move, or a pass that the record omits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<usize>,
    /// The position, if no move by the rules leads to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    /// The side to move.
    pub turn: usize,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
    /// A point, and the label or sign on it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<(String, String)>,
    /// Whether `comment` has been edited, and replaces the record's.
    #[serde(rename = "isCommented", skip_serializing)]
    pub is_commented: bool,
    /// Whether the game ends here, so that even the first child is a variation.
    #[serde(skip_serializing)]
    pub ends: bool,
}

pub struct Outline {
    pub spec: String,
    pub start: Option<String>,
    pub nodes: Vec<OutlineNode>,
    pub notes: Vec<String>,
    /// The number of branches that cannot be played, and so are not among the nodes.
    cut: usize,
}

struct Walk<'a> {
    record: &'a Record,
    replay: Replay<'a>,
    nodes: Vec<OutlineNode>,
    /// The node at which the engine stands, unless a step has failed.
    here: Option<usize>,
}

impl Walk<'_> {
    /// Brings the engine back to `target`, which is an earlier node of its line.
    fn return_to(&mut self, target: usize) -> Result<()> {
        while let Some(here) = self.here.filter(|&here| here != target) {
            let node = &self.nodes[here];
            self.here = (node.fen.is_none() && here > 0).then_some(node.parent);
            if self.here.is_some() && !node.name.is_empty() {
                self.replay.engine.undo()?;
            }
        }
        if self.here.replace(target).is_some() {
            return Ok(());
        }
        let mut at = target;
        let mut moves = Vec::new();
        while at > 0 && self.nodes[at].fen.is_none() {
            moves.push(self.nodes[at].name.as_str());
            at = self.nodes[at].parent;
        }
        moves.reverse();
        (self.replay.engine).set_position(self.nodes[at].fen.as_deref(), &moves.join(" "))
    }

    fn push(&mut self, node: OutlineNode) -> usize {
        let turn = self.replay.engine.side_to_move().index();
        self.nodes.push(OutlineNode { turn, ..node });
        *self.here.insert(self.nodes.len() - 1)
    }

    /// Plays the steps of the record's node `id`. `passes` holds the nodes inserted for omitted passes.
    fn enter(
        &mut self,
        id: usize,
        mut parent: usize,
        passes: &mut Vec<Option<usize>>,
    ) -> Result<usize> {
        let mut name = String::new();
        let mut is_start = false;
        let mut moves = 0;
        self.here = None;
        for step in self.replay.steps(id)? {
            if let Some(name) = self.replay.supply_pass(&step) {
                passes.resize(self.nodes.len(), None);
                let pass = OutlineNode {
                    parent,
                    name,
                    ..OutlineNode::default()
                };
                parent = *passes[parent].get_or_insert_with(|| self.push(pass));
                self.here = None;
            }
            if let Step::Move(_, written) | Step::Next(written) = &step {
                (name, moves) = (written.clone(), moves + 1);
            }
            match self.replay.take(&step)? {
                Some(Change::Played(played)) => name = played,
                Some(Change::Restarted) => is_start = true,
                None => {}
            }
        }
        let fen = match id {
            0 => self.replay.start.clone(),
            _ => (is_start || moves > 1).then(|| self.replay.engine.fen()),
        };
        let node = &self.record.tree.nodes[id];
        Ok(self.push(OutlineNode {
            parent,
            name,
            id: Some(id),
            fen,
            comment: self.record.comment(id),
            marks: match self.record.format {
                Format::Sgf => node.marks(self.record.points),
                Format::Pgn => Vec::new(),
            },
            ..OutlineNode::default()
        }))
    }
}

impl Record {
    /// Every position of the record that can be reached.
    pub fn outline(&self) -> Result<Outline> {
        let mut walk = Walk {
            record: self,
            replay: Replay::new(self)?,
            nodes: Vec::new(),
            here: None,
        };
        let mut passes = Vec::new();
        let mut faults = Vec::new();
        walk.enter(0, 0, &mut passes)?;
        let children = |id: usize, at| {
            (self.tree.nodes[id].children.iter().rev()).map(move |&child| (child, at))
        };
        let mut open = Vec::from_iter(children(0, 0));
        while let Some((id, parent)) = open.pop() {
            walk.return_to(parent)?;
            match walk.enter(id, parent, &mut passes) {
                Ok(at) => open.extend(children(id, at)),
                Err(fault) => faults.push(fault),
            }
        }
        let mut notes = walk.replay.notes;
        notes.extend(faults.first().map(|first| {
            let count = faults.len();
            format!("Variations that cannot be played are hidden, and kept when you save: {count}. In the first, {first:#}")
        }));
        Ok(Outline {
            spec: walk.replay.spec.to_string(),
            start: walk.nodes[0].fen.take(),
            nodes: walk.nodes,
            notes,
            cut: faults.len(),
        })
    }

    /// The record with the moves of `edited`, which is its outline with nodes added, deleted or put
    /// in another order. The nodes that stay keep all their properties.
    ///
    /// It also gives the record's node for each of `edited`. A pass that stays omitted has none.
    pub fn with_outline(&self, edited: &[OutlineNode]) -> Result<(Self, Vec<Option<usize>>)> {
        let is_ordered = (1..edited.len()).all(|number| edited[number].parent < number);
        ensure!(is_ordered && !edited.is_empty(), "the moves are no tree");
        let outline = self.outline()?;
        let mut record = self.clone();
        // The side to move at each node of the record that was shown.
        let mut turns = vec![None; self.tree.nodes.len()];
        for (id, node) in outline
            .nodes
            .iter()
            .filter_map(|node| Some((node.id?, node)))
        {
            turns[id] = Some(Side::BOTH[node.turn]);
            record.tree.nodes[id].children.clear();
        }
        let mut is_left_out = vec![false; edited.len()];
        for node in edited.iter().skip(1).filter(|node| node.id.is_some()) {
            is_left_out[node.parent] = edited[node.parent].id.is_none();
        }
        let mut unused = turns.clone();
        let mut places = vec![(0, unused[0].take().unwrap_or(Side::First))];
        for (node, is_left_out) in edited.iter().zip(is_left_out).skip(1) {
            let (parent, side) = places[node.parent];
            places.push(match node.id {
                Some(id) => {
                    let turn = unused.get_mut(id).and_then(Option::take);
                    let turn = turn.filter(|_| self.tree.nodes[id].parent == Some(parent));
                    record.tree.nodes[parent].children.push(id);
                    (id, turn.context("the moves are not those of this record")?)
                }
                None if is_left_out && node.name == PASS => (parent, side.other()),
                None => {
                    let id = record.add_move(parent, side, &node.name);
                    let is_kept = |step: &Step| matches!(step, Step::Move(_, name) | Step::Next(name) if name.eq_ignore_ascii_case(&node.name));
                    ensure!(record.steps(id)?.iter().any(is_kept), "a variation has an illegal move");
                    record.set_comment(id, &node.comment);
                    (id, side.other())
                }
            });
        }
        for (id, node) in self
            .tree
            .nodes
            .iter()
            .enumerate()
            .filter(|&(id, _)| turns[id].is_some())
        {
            let children = &mut record.tree.nodes[id].children;
            for (place, &hidden) in node
                .children
                .iter()
                .enumerate()
                .filter(|&(_, &child)| turns[child].is_none())
            {
                children.insert(place.min(children.len()), hidden);
            }
        }
        let id_of = |(number, (node, &(id, _))): (usize, (&OutlineNode, &(usize, Side)))| {
            (number == 0 || id != places[node.parent].0).then_some(id)
        };
        let ids = Vec::from_iter(edited.iter().zip(&places).enumerate().map(id_of));
        // A comment on an omitted pass joins that of the move before it.
        for ((node, id), &(holder, _)) in edited.iter().zip(&ids).zip(&places) {
            if node.is_commented {
                let earlier = id.map_or_else(|| record.comment(holder), |_| String::new());
                record.set_comment(holder, format!("{earlier} {}", node.comment).trim());
            }
        }
        for (_, &(end, _)) in edited.iter().zip(&places).filter(|(node, _)| node.ends) {
            record.end_line_at(end)?;
        }
        ensure!(
            record.outline()?.cut <= outline.cut,
            "a variation has an illegal move"
        );
        Ok((record, ids))
    }

    /// Makes all that follows `end` a variation. A file's variation replaces a move, so this one
    /// repeats the last move, or else replaces an empty node.
    fn end_line_at(&mut self, end: usize) -> Result<()> {
        let sequel = std::mem::take(&mut self.tree.nodes[end].children);
        if sequel.is_empty() {
            return Ok(());
        }
        let holder = match (self.tree.nodes[end].parent, &self.steps(end)?[..]) {
            (Some(parent), [Step::Move(side, name)]) => self.add_move(parent, *side, name),
            // PGN does not say who moves.
            (Some(parent), [Step::Next(name)]) => self.add_move(parent, Side::First, name),
            _ if self.format == Format::Sgf => {
                self.tree.add(end, Node::default());
                end
            }
            _ => bail!(
                "the game ended before its first move, and PGN has no place for a variation \
                 there; make it the main line, or delete it"
            ),
        };
        for child in sequel {
            self.tree.nodes[child].parent = Some(holder);
            self.tree.nodes[holder].children.push(child);
        }
        Ok(())
    }

    /// Sets the result of a main line that now ends differently, and removes what described the old end.
    pub fn replace_result(&mut self, result: Option<Outcome>, margin: &str) {
        let had_result = self.result().is_some();
        if had_result || result.is_some() {
            self.set_result(result, margin);
        }
        let outdated: &[&str] = match self.format {
            _ if !had_result => &[],
            Format::Pgn => &["Termination", "Reason", "Dead"],
            Format::Sgf if result.is_none() => &["RE"],
            Format::Sgf => &[],
        };
        for node in Vec::from_iter(self.tree.line_from(0)) {
            (outdated.iter()).for_each(|name| self.tree.nodes[node].set(name, None::<&str>));
        }
    }

    /// Changes the names that differ from `names`, which are the first player's and the second's.
    pub fn rename_players(&mut self, names: &[String; 2]) {
        for (side, (name, old)) in names.iter().zip(self.players()).enumerate() {
            match self.format {
                _ if *name == old => {}
                Format::Sgf => self.tree.set_info(sgf::PLAYERS[side], name),
                Format::Pgn => {
                    let name = if name.is_empty() { "?" } else { name };
                    self.tree.nodes[0].set(self.colours.tags()[side], [name]);
                }
            }
        }
    }

    /// Whether it is a problem of Go: it sets up White's stones before any move, and has no result.
    pub fn is_problem(&self) -> bool {
        let mut set_up = (self.tree.main_line()).take_while(|node| node.mover().is_none());
        self.format == Format::Sgf && self.result().is_none() && set_up.any(|node| node.has("AW"))
    }

    /// What the record says about its game, as headings and texts.
    pub fn information(&self) -> Vec<(String, String)> {
        match self.format {
            Format::Sgf => (sgf::INFORMATION.iter())
                .filter_map(|&(name, heading)| Some((heading.to_owned(), self.tree.info(name)?)))
                .collect(),
            Format::Pgn => pgn::tags(self.tree.root())
                .filter(|(name, text)| {
                    !["Game", "FEN", pgn::VERSION_TAG].contains(name)
                        && !["", "?", "*"].contains(&text.as_str())
                })
                .filter(|(name, _)| {
                    !self.colours.are_swapped() || !["White", "Black", "Result"].contains(name)
                })
                .map(|(name, text)| (name.to_owned(), text))
                .collect(),
        }
    }

    /// The result with its margin, if the record gives one.
    pub fn score(&self) -> Option<String> {
        match self.format {
            Format::Sgf => self.tree.info("RE"),
            Format::Pgn => {
                (self.tree.root().value("Result")).filter(|text| pgn::disc_counts(text).is_some())
            }
        }
    }
}
