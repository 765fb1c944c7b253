//! Marks, comments and variations that anyply adds to a record, and can take out again.
//!
//! An annotated node also holds a receipt, with a checksum of each addition. Only what still
//! matches its checksum is taken out, so nothing is lost that a person wrote or has since changed.

use std::collections::BTreeMap;

use super::{Format, Node, Record, Step, pgn};
use crate::game::Side;

/// The property of the receipt in SGF. In PGN the receipt is a comment within `PGN_BRACKETS`.
const RECEIPT: &str = "XA";
const PGN_BRACKETS: (&str, &str) = ("[%anyply ", "]");
const VERSION: &str = "1";
/// What a receipt calls the additions that are no SGF property.
const COMMENT: &str = "comment";
const SUFFIX: &str = "suffix";
const VARIATION: &str = "variation";
/// SGF allows a move only one of these.
const SGF_SIGNS: [&str; 4] = ["BM", "DO", "IT", "TE"];

#[derive(Clone, Copy)]
pub enum Sign {
    Good,
    Doubtful,
    Bad,
    VeryBad,
}

impl Sign {
    /// Its property and value in SGF, and its suffix in PGN.
    fn spellings(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Good => ("TE", "1", "!"),
            Self::Doubtful => ("DO", "", "?!"),
            Self::Bad => ("BM", "1", "?"),
            Self::VeryBad => ("BM", "2", "??"),
        }
    }
}

/// What to add to a node. A sign, figure or variation is left out if the node has its own.
#[derive(Default)]
pub struct Annotation {
    /// Words that `take_annotations` gives back.
    pub data: String,
    /// One line, which follows the node's own comment.
    pub comment: Option<String>,
    pub sign: Option<Sign>,
    /// SGF's properties with their values.
    pub figures: Vec<(&'static str, String)>,
    /// Moves in place of the node's move.
    pub variation: Vec<String>,
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

fn pgn_receipt(comment: &str) -> Option<&str> {
    let (opening, closing) = PGN_BRACKETS;
    comment.trim().strip_prefix(opening)?.strip_suffix(closing)
}

impl Record {
    /// Annotates each of these nodes.
    pub fn annotate(&mut self, annotations: &BTreeMap<usize, Annotation>) {
        let positions = self.position_checksums();
        for (&id, annotation) in annotations {
            let mut added = Vec::new();
            let mut note =
                |name: &str, text: &str| added.push(format!("{name}:{}", checksum(text)));
            if self.add_variation(id, &annotation.variation) {
                note(VARIATION, &annotation.variation.join(" "));
            }
            let node = &mut self.tree.nodes[id];
            // The properties would otherwise land in the node that the file shares with another move.
            node.is_joined = false;
            match self.format {
                Format::Sgf => annotate_sgf(node, annotation, &mut note),
                Format::Pgn => annotate_pgn(node, annotation, &mut note),
            }
            let (position, data) = (&positions[id], &annotation.data);
            let receipt = format!("{VERSION} at={position} added={} {data}", added.join(","));
            let receipt = receipt.trim_end();
            match self.format {
                Format::Sgf => node.set(RECEIPT, [receipt]),
                Format::Pgn => {
                    let (opening, closing) = PGN_BRACKETS;
                    node.push(pgn::COMMENT, &format!("{opening}{receipt}{closing}"));
                }
            }
        }
    }

    /// Takes out what `annotate` added, and gives each node's data. It gives none for a node whose
    /// position has changed since, as by editing the record in another program.
    pub fn take_annotations(&mut self) -> BTreeMap<usize, String> {
        let mut positions = None;
        let mut found = BTreeMap::new();
        for id in 0..self.tree.nodes.len() {
            let node = &mut self.tree.nodes[id];
            let receipt = match self.format {
                Format::Sgf => node.value(RECEIPT),
                Format::Pgn => (node.values(pgn::COMMENT))
                    .find_map(|comment| pgn_receipt(&comment).map(str::to_owned)),
            };
            let receipt = receipt.unwrap_or_default();
            let [VERSION, position, added, data @ ..] =
                &Vec::from_iter(receipt.split_whitespace())[..]
            else {
                continue;
            };
            node.set(RECEIPT, None::<&str>);
            node.remove_if(pgn::COMMENT, |comment| pgn_receipt(comment).is_some());
            let added = added.trim_start_matches("added=").split(',');
            for (name, sum) in added.filter_map(|addition| addition.split_once(':')) {
                self.take_addition(id, name, &|text| checksum(text) == sum);
            }
            let positions = positions.get_or_insert_with(|| self.position_checksums());
            if position.strip_prefix("at=") == Some(&positions[id]) {
                found.insert(id, data.join(" "));
            }
        }
        found
    }

    fn take_addition(&mut self, id: usize, name: &str, is_ours: &dyn Fn(&str) -> bool) {
        let node = &mut self.tree.nodes[id];
        match (name, self.format) {
            (VARIATION, _) => {
                let Some(parent) = node.parent else { return };
                let is_added = |&child: &usize| {
                    child != id && self.bare_line(child).is_some_and(|moves| is_ours(&moves))
                };
                // A variation that has become the main line stays.
                let mut variations = self.tree.nodes[parent].children.iter().skip(1);
                if let Some(place) = variations.position(is_added) {
                    self.tree.nodes[parent].children.remove(place + 1);
                }
            }
            (COMMENT, Format::Sgf) => node.remove_line("C", is_ours),
            (COMMENT, Format::Pgn) => node.remove_if(pgn::COMMENT, is_ours),
            (SUFFIX, Format::Pgn) => node.remove_if(pgn::SUFFIX, is_ours),
            ("SBKV" | "V" | "BM" | "DO" | "TE", Format::Sgf) => node.remove_if(name, is_ours),
            _ => {}
        }
    }

    fn move_at(&self, id: usize) -> Option<String> {
        match self.steps(id).ok()?.pop()? {
            Step::Move(_, name) | Step::Next(name) => Some(name),
            _ => None,
        }
    }

    /// The moves from `first` on, unless the line branches or holds anything else.
    fn bare_line(&self, first: usize) -> Option<String> {
        let bare_move = |id: usize| {
            let node = &self.tree.nodes[id];
            (self.move_at(id)).filter(|_| node.properties.len() == 1 && node.children.len() <= 1)
        };
        let moves: Option<Vec<_>> = self.tree.line_from(first).map(bare_move).collect();
        Some(moves?.join(" "))
    }

    /// Adds `moves` in place of the move at `id`, unless a line with that first move is there.
    fn add_variation(&mut self, id: usize, moves: &[String]) -> bool {
        let node = &self.tree.nodes[id];
        let Some((mut parent, first)) = node.parent.zip(moves.first()) else {
            return false;
        };
        let mut siblings = self.tree.nodes[parent].children.iter();
        let is_first = |name: String| name.eq_ignore_ascii_case(first);
        if siblings.any(|&sibling| self.move_at(sibling).is_some_and(is_first)) {
            return false;
        }
        // PGN does not say who moves.
        let mut side = node.mover().unwrap_or(Side::First);
        for name in moves {
            parent = self.add_move(parent, side, name);
            side = side.other();
        }
        true
    }

    /// For each node, a checksum of the komi, the start and all the steps that lead to it.
    fn position_checksums(&self) -> Vec<String> {
        let mut sums = vec![String::new(); self.tree.nodes.len()];
        let start = ["KM", "FEN"].map(|name| self.tree.root().value(name).unwrap_or_default());
        let mut open = vec![(0, start.concat())];
        while let Some((id, mut text)) = open.pop() {
            for step in self.steps(id).unwrap_or_default() {
                match step {
                    Step::Move(side, name) => text += &format!(" {}{name}", side.index()),
                    Step::Next(name) => text += &format!(" {name}"),
                    Step::Turn(_) => {}
                    Step::Stones(stones) => {
                        text.extend(stones.iter().map(|(point, side)| {
                            format!(" {}{point}", side.map_or(2, Side::index))
                        }))
                    }
                }
            }
            sums[id] = checksum(&text);
            let children = self.tree.nodes[id].children.iter();
            open.extend(children.map(|&child| (child, sums[id].clone())));
        }
        sums
    }
}

fn annotate_sgf(node: &mut Node, annotation: &Annotation, note: &mut dyn FnMut(&str, &str)) {
    let has_sign = SGF_SIGNS.iter().any(|name| node.has(name));
    let sign = annotation.sign.filter(|_| !has_sign).map(Sign::spellings);
    let figures = annotation.figures.iter();
    let figures = figures.map(|(name, value)| (*name, value.as_str()));
    for (name, value) in figures.chain(sign.map(|(name, value, _)| (name, value))) {
        if !node.has(name) {
            node.push(name, value);
            note(name, value);
        }
    }
    if let Some(comment) = &annotation.comment {
        node.append_line("C", comment);
        note(COMMENT, comment);
    }
}

fn annotate_pgn(node: &mut Node, annotation: &Annotation, note: &mut dyn FnMut(&str, &str)) {
    // The glyphs from $1 to $6 stand for the suffixes.
    let is_sign = |glyph: String| matches!(glyph.as_bytes(), [b'$', b'1'..=b'6']);
    let has_sign = node.has(pgn::SUFFIX) || node.values(pgn::GLYPH).any(is_sign);
    if let Some((.., suffix)) = annotation.sign.filter(|_| !has_sign).map(Sign::spellings) {
        node.push(pgn::SUFFIX, suffix);
        note(SUFFIX, suffix);
    }
    if let Some(comment) = &annotation.comment {
        node.push(pgn::COMMENT, comment);
        note(COMMENT, comment);
    }
}
