//! PGN-style records of any game: PGN's tags and move text, with the game spec in a `Game` tag.

mod colours;
mod read;
mod write;

use anyhow::{Context, Result, bail, ensure};

use super::tree::unescaped;
use super::{Format, GameTree, Node, Record, RecordedGame};
use crate::engine::{Abilities, Engine};
use crate::game::{Outcome, Side, Spec};
use crate::games;
use crate::io::input::quoted;

pub use colours::Colours;
#[cfg(feature = "gui")]
pub(super) use colours::disc_counts;
pub(super) use read::{read, split};
pub(super) use write::text;

pub const VERSION_TAG: &str = "RecordVersion";
pub const VERSION: &str = "2";
/// Stands in for the moves of a game that could not be converted, and gives the reason.
pub(super) const FAULT_TAG: &str = "Unreadable";

// The properties for what is no tag. No tag's name begins with a colon.
pub(super) const MOVE: &str = ":move";
pub(super) const COMMENT: &str = ":comment";
/// A comment between a variation's bracket and its first move.
pub(super) const PREFACE: &str = ":preface";
/// What is written right after a move, such as `!?`.
pub(super) const SUFFIX: &str = ":suffix";
/// A word such as `$2`, or a variation's result.
pub(super) const GLYPH: &str = ":glyph";
/// A comment that ends with its line, with the sign that begins it.
const LINE_COMMENT: &str = ":line";
/// The result after the last move.
pub(super) const END: &str = ":end";

const RESULTS: [(&str, Option<Outcome>); 4] = [
    ("1-0", Some(Outcome::Win(Side::First))),
    ("0-1", Some(Outcome::Win(Side::Second))),
    ("1/2-1/2", Some(Outcome::Draw)),
    ("*", None),
];

/// `1-0` is a win for the first player.
pub fn result_text(result: Option<Outcome>) -> &'static str {
    let found = RESULTS.iter().find(|(_, known)| *known == result);
    found.map_or("*", |(text, _)| text)
}

pub fn result_named(text: &str) -> Option<Outcome> {
    RESULTS.iter().find(|(known, _)| *known == text)?.1
}

/// Whether the file that begins with these lines, none of them blank, holds records. A few may be
/// a title.
pub fn is_in(lines: impl Iterator<Item = impl AsRef<str>>) -> bool {
    lines
        .take(10)
        .any(|line| line.as_ref().starts_with(['[', ';', '%']))
}

pub(super) fn tags(root: &Node) -> impl Iterator<Item = (&str, String)> {
    let tags = root
        .properties
        .iter()
        .filter(|tag| !tag.name.starts_with(':'));
    tags.map(|tag| (tag.name.as_str(), unescaped(&tag.values.concat())))
}

/// The root of a game from another format. Empty tags are left out.
pub(super) fn converted_root<'a>(tags: impl IntoIterator<Item = (&'a str, String)>) -> Node {
    let mut root = Node::default();
    for (name, value) in tags.into_iter().filter(|(_, value)| !value.is_empty()) {
        root.push(name, &value);
    }
    let result = root.value("Result").unwrap_or_else(|| "*".to_owned());
    root.push(VERSION_TAG, VERSION);
    root.push(END, &result);
    root
}

/// The text of such a game without variations. A move has a comment.
pub(super) fn converted<'a>(
    tags: impl IntoIterator<Item = (&'a str, String)>,
    moves: &[(String, String)],
    starter: Side,
) -> String {
    let mut tree = GameTree::new(converted_root(tags));
    for (parent, (name, comment)) in moves.iter().enumerate() {
        let node = tree.add(parent, Node::default());
        tree.nodes[node].push(MOVE, name);
        tree.nodes[node].set(COMMENT, Some(comment).filter(|text| !text.is_empty()));
    }
    text(&tree, starter)
}

/// Stands in for a game that could not be converted. Its `text` is kept in the tag `format`.
pub(super) fn unreadable(error: &anyhow::Error, format: &str, text: &str) -> String {
    let tags = [
        (FAULT_TAG, format!("{error:#}")),
        (format, text.trim_end().to_owned()),
    ];
    converted(tags, &[], Side::First)
}

/// Gives each move a node of its own, where a word such as `f5d6c3` holds several.
fn split_words(tree: &mut GameTree, engine: &dyn Engine) {
    for number in 1..tree.nodes.len() {
        let word = String::from_iter(tree.nodes[number].values(MOVE));
        let mut names = engine.split_moves(&word);
        if names == [word.as_str()] {
            continue;
        }
        // The last move keeps the node, and with it the comments.
        let mut parent = tree.nodes[number].parent.unwrap_or(0);
        let line = tree.nodes[number].line;
        tree.nodes[number].set(MOVE, names.pop());
        for name in names {
            let mut node = Node {
                parent: Some(parent),
                children: vec![number],
                line,
                ..Node::default()
            };
            node.push(MOVE, name);
            let added = tree.nodes.len();
            let children = tree.nodes[parent].children.iter_mut();
            children
                .filter(|child| **child == number)
                .for_each(|child| *child = added);
            tree.nodes.push(node);
            (parent, tree.nodes[number].parent) = (added, Some(added));
        }
    }
}

/// The meaning of `tree` as a game of `spec`.
pub(super) fn record(mut tree: GameTree, spec: Spec) -> Result<Record> {
    let root = tree.root();
    if let Some(fault) = root.value(FAULT_TAG) {
        bail!(fault);
    }
    let line = root.line;
    let on_its_line = |error: anyhow::Error| match line {
        0 => error,
        _ => error.context(format!("line {line}")),
    };
    let mut engine = games::open(&spec).map_err(on_its_line)?;
    (engine
        .set_position(root.value("FEN").as_deref(), "")
        .map_err(on_its_line))
    .with_context(|| format!("as a game of {}", spec.name()))?;
    let colours = Colours::of_record(root, engine.as_ref());
    split_words(&mut tree, engine.as_ref());
    let record = Record {
        colours,
        starter: engine.side_to_move(),
        ..Record::new(tree, Format::Pgn, spec)
    };
    Ok(mirrored(&record, engine.abilities()).unwrap_or(record))
}

/// The record with its ranks counted from the other side, if only that makes its moves legal.
fn mirrored(record: &Record, game: &dyn Abilities) -> Option<Record> {
    let first = record.tree.main_line().find_map(|node| node.value(MOVE))?;
    game.mirrored_move(&first)?;
    if record.tree.root().has(VERSION_TAG) || record.legal_nodes() == usize::MAX {
        return None;
    }
    let mut mirrored = record.clone();
    for node in &mut mirrored.tree.nodes {
        if let Some(name) = node.value(MOVE).and_then(|name| game.mirrored_move(&name)) {
            node.set(MOVE, [name]);
        }
    }
    let note = "The record counts ranks from the other side, as OpenSpiel does, so its moves are mirrored here.";
    mirrored.notes.push(note.to_owned());
    (mirrored.legal_nodes() == usize::MAX).then_some(mirrored)
}

fn check_version(version: &str) -> Result<()> {
    ensure!(
        ["1", VERSION].contains(&version),
        "the record has version {}, and this program reads versions 1 and {VERSION}",
        quoted(version)
    );
    Ok(())
}

/// A record of `game` without its moves. `start` is its start, and `spec` names no file.
pub(super) fn set_up(game: &RecordedGame, spec: Spec, start: &dyn Engine) -> Record {
    let colours = Colours::of_game(start);
    let mut root = Node::default();
    let [white, black] = colours.white_first(game.players.clone());
    let tags = [
        ("White", white),
        ("Black", black),
        ("Result", "*".to_owned()),
        ("Game", spec.to_string()),
        ("FEN", game.start.clone().unwrap_or_default()),
        (VERSION_TAG, VERSION.to_owned()),
    ];
    for (name, value) in tags.iter().filter(|(_, value)| !value.is_empty()) {
        root.push(name, value);
    }
    Record {
        colours,
        starter: start.side_to_move(),
        ..Record::new(GameTree::new(root), Format::Pgn, spec)
    }
}

impl Record {
    /// Replaces the tags of PGN-style text, but for the version. Empty ones are left out.
    pub fn set_tags(&mut self, tags: &[(&str, String)]) {
        let root = &mut self.tree.nodes[0];
        let mut kept = std::mem::take(&mut root.properties);
        kept.retain(|known| [VERSION_TAG, END].contains(&known.name.as_str()));
        for (name, value) in tags.iter().filter(|(_, value)| !value.is_empty()) {
            root.push(name, value);
        }
        root.properties.extend(kept);
    }

    /// Gives PGN-style text the tag `Game` if it lacks that, so that it opens without `--game`.
    pub fn name_game(&mut self) -> Result<()> {
        if self.format == Format::Pgn && !self.tree.root().has("Game") {
            self.tree.nodes[0].push("Game", &self.spec.self_contained()?.to_string());
        }
        Ok(())
    }

    pub fn colours(&self) -> Colours {
        self.colours
    }
}
