//! SGF, read and written, and what it means in Go.

mod decode;
mod go;
mod katago;
mod komi;
pub(super) mod othello;
mod points;
mod read;
mod rules;

use super::GameTree;

pub(super) use decode::decode;
#[cfg(feature = "gui")]
pub(super) use go::INFORMATION;
pub(super) use go::{PLAYERS, record, result, result_text, root, set_up};
pub use go::{opening_run, recorded_game, stones_of};
pub use katago::{kata_rules, nearest_rules, with_rules};
pub(super) use points::Points;
use read::charset;
pub(super) use read::{read, split};

/// Whether a game's `CA`, or the lack of one, would mislead a reader once it is saved in UTF-8.
pub(super) fn needs_charset(text: &str) -> bool {
    match charset(text.as_bytes()) {
        Some(name) => !name.eq_ignore_ascii_case(b"UTF-8"),
        None => !text.is_ascii(),
    }
}

/// One game. It gets `CA[UTF-8]` if it needs that.
pub(super) fn text(tree: &GameTree) -> String {
    let text = text_as_it_is(tree);
    if !needs_charset(&text) {
        return text;
    }
    let mut tree = tree.clone();
    tree.nodes[0].set("CA", ["UTF-8"]);
    text_as_it_is(&tree)
}

fn text_as_it_is(tree: &GameTree) -> String {
    enum Part {
        Tree(usize),
        /// A node, and what is written before it.
        Node(usize, &'static str),
        Close,
    }
    let mut text = String::new();
    let mut parts = vec![Part::Tree(0)];
    while let Some(part) = parts.pop() {
        match part {
            Part::Tree(first) => {
                let opening = if text.is_empty() { "(;" } else { "\n(;" };
                parts.extend([Part::Close, Part::Node(first, opening)]);
            }
            Part::Close => text.push(')'),
            Part::Node(number, opening) => {
                let node = &tree.nodes[number];
                text += opening;
                for property in &node.properties {
                    text.extend([&property.name, "[", &property.values.join("]["), "]"]);
                }
                match node.children[..] {
                    [only] if tree.nodes[only].is_joined => parts.push(Part::Node(only, "")),
                    [only] => parts.push(Part::Node(only, "\n;")),
                    _ => parts.extend(node.children.iter().rev().map(|&at| Part::Tree(at))),
                }
            }
        }
    }
    text + "\n"
}
