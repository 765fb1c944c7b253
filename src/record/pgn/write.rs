//! From a tree to PGN-style text.

use super::{COMMENT, END, GLYPH, LINE_COMMENT, MOVE, PREFACE, SUFFIX, tags};
use crate::game::Side;
use crate::record::tree::unescaped;
use crate::record::{GameTree, Node};

const LINE_WIDTH: usize = 80;

fn string(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}

/// Users name the points of their own boards, so a name that could pass for syntax is quoted.
fn move_text(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "@_".contains(letter);
    match name.chars().all(is_plain) {
        true => name.to_owned(),
        false => string(name),
    }
}

fn comment_text(comment: &str) -> String {
    let is_unfit = |letter: char| letter == '}' || letter.is_control() && !"\n\t".contains(letter);
    // A tag after a blank line would begin the next game.
    format!(
        "{{{}}}",
        comment.replace(is_unfit, " ").replace("\n\n[", "\n\n [")
    )
}

/// A node's move with its number and all that is said about it. `ply` is even for the first player.
fn item(node: &Node, ply: usize, opens_line: bool) -> String {
    let mut words = Vec::from_iter(node.values(PREFACE).map(|text| comment_text(&text)));
    for name in node.values(MOVE) {
        words.extend(match ply % 2 {
            0 => Some(format!("{}.", ply / 2 + 1)),
            _ => opens_line.then(|| format!("{}...", ply / 2 + 1)),
        });
        words.push(move_text(&name) + &String::from_iter(node.values(SUFFIX)));
    }
    for property in &node.properties {
        let text = || unescaped(&property.values.concat());
        words.extend(match property.name.as_str() {
            COMMENT => Some(comment_text(&text())),
            GLYPH => Some(text()),
            LINE_COMMENT => Some(text() + "\n"),
            _ => None,
        });
    }
    words.join(" ")
}

fn items(tree: &GameTree, starter: Side) -> Vec<String> {
    enum Part {
        /// A node, and the number of moves before it.
        Move(usize, usize),
        After(usize, usize),
        Bracket(&'static str),
    }
    let after = |node: usize, ply| Part::After(node, ply + usize::from(tree.nodes[node].has(MOVE)));
    let mut items = vec![item(tree.root(), 0, true)];
    let mut parts = vec![after(0, starter.index())];
    let mut follows_break = true;
    while let Some(part) = parts.pop() {
        match part {
            Part::Bracket(bracket) => {
                items.push(bracket.to_owned());
                follows_break = true;
            }
            Part::Move(node, ply) => {
                items.push(item(
                    &tree.nodes[node],
                    ply,
                    std::mem::take(&mut follows_break),
                ));
            }
            Part::After(node, ply) => {
                let Some((&main, others)) = tree.nodes[node].children.split_first() else {
                    continue;
                };
                parts.push(after(main, ply));
                for &other in others.iter().rev() {
                    parts.extend([
                        Part::Bracket(")"),
                        after(other, ply),
                        Part::Move(other, ply),
                        Part::Bracket("("),
                    ]);
                }
                parts.push(Part::Move(main, ply));
            }
        }
    }
    items.extend(tree.root().values(END));
    items
}

/// The record and a blank line after it. `starter` makes the first of its moves.
pub fn text(tree: &GameTree, starter: Side) -> String {
    let tag = |(name, value): (&str, String)| format!("[{name} {}]\n", string(&value));
    let mut text = String::from_iter(tags(tree.root()).map(tag));
    let mut width = LINE_WIDTH;
    for item in items(tree, starter).iter().filter(|item| !item.is_empty()) {
        let fits = width + 1 + item.len() <= LINE_WIDTH;
        width = item.len() + if fits { width + 1 } else { 0 };
        text.extend([if fits { " " } else { "\n" }, item]);
    }
    text.trim().to_owned() + "\n\n"
}
