//! A game with its variations and comments, which `RecordedGame` leaves out.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::node::MoveNode;
use super::pgn::{self, Record};
use super::sgf::{Collection, Node, Points, Step};
use super::{Format, RecordedGame};
use crate::engine::Engine;
use crate::game::{PASS, Side};
use crate::io::input;

const COMMENT: &str = "C";

/// Node 0 is the start, and has no move. Each other node comes after its parent, and a node's first
/// child is its main line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree(Vec<MoveNode>);

fn children(nodes: &[MoveNode]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); nodes.len()];
    for (number, node) in nodes.iter().enumerate().skip(1) {
        children[node.parent].push(number);
    }
    children
}

/// The nodes of an SGF game, each with its mover. Stones that are set up later end a branch.
fn sgf_moves(bytes: &[u8], number: usize) -> Result<Vec<(MoveNode, Option<Side>)>> {
    let collection = Collection::read(bytes)?;
    let root = collection.games[number - 1];
    let points = Points::of(&collection.nodes[root])?;
    let (mut nodes, mut open) = (vec![(MoveNode::default(), None)], vec![(root, 0)]);
    while let Some((index, mut at)) = open.pop() {
        let node = &collection.nodes[index];
        let is_first_line = nodes.len() == 1;
        let steps = node.steps(points).ok();
        let Some(steps) = steps.filter(|_| is_first_line || !node.has_stones()) else {
            nodes.push((MoveNode::after(at, ""), None));
            continue;
        };
        for step in steps {
            if let Step::Move(side, name) = step {
                nodes.push((MoveNode::after(at, &name), Some(side)));
                at = nodes.len() - 1;
            }
        }
        nodes[at].0.remark(&node.value(COMMENT).unwrap_or_default());
        open.extend(node.children.iter().rev().map(|&child| (child, at)));
    }
    Ok(nodes)
}

/// Plays the moves in one word, each after the pass that a record has left out if there is one, and
/// adds their names to `played`.
fn play(
    engine: &mut dyn Engine,
    word: &str,
    mover: Option<Side>,
    played: &mut Vec<String>,
) -> Result<()> {
    ensure!(!word.is_empty(), "there is no move");
    for name in engine.split_moves(word) {
        let lacks_pass = match mover {
            Some(side) => side != engine.side_to_move(),
            None => {
                engine.legal_moves() == [PASS]
                    && engine.play(name).and_then(|_| engine.undo()).is_err()
            }
        };
        if lacks_pass {
            played.push(engine.play(PASS)?);
        }
        played.push(engine.play(name)?);
    }
    Ok(())
}

impl Tree {
    /// All that the rules allow of game `number` in `bytes`, which `game` was read from, and the
    /// number of branches that had to be cut off.
    pub fn read(bytes: &[u8], number: usize, game: &RecordedGame) -> Result<(Self, usize)> {
        let nodes = match Format::of_bytes(bytes) {
            _ if game.moves_before_start > 0 => vec![(MoveNode::default(), None)],
            Format::Sgf => sgf_moves(bytes, number)?,
            Format::Pgn => {
                let nodes =
                    pgn::read_trees(&input::text_of(bytes.to_vec())?)?.swap_remove(number - 1);
                nodes.into_iter().map(|node| (node, None)).collect()
            }
        };
        let (nodes, movers): (Vec<MoveNode>, Vec<Option<Side>>) = nodes.into_iter().unzip();
        Self::legal_part(&nodes, &movers, game.engine_after(0)?.as_mut())
    }

    fn legal_part(
        nodes: &[MoveNode],
        movers: &[Option<Side>],
        engine: &mut dyn Engine,
    ) -> Result<(Self, usize)> {
        let children = children(nodes);
        let (mut kept, mut cut) = (vec![nodes[0].clone()], 0);
        // The engine stands at `here`, a node of `kept`.
        let mut here = 0;
        let mut open = Vec::from_iter(children[0].iter().rev().map(|&child| (child, 0)));
        while let Some((number, parent)) = open.pop() {
            while here != parent {
                engine.undo()?;
                here = kept[here].parent;
            }
            let mut names = Vec::new();
            if play(engine, &nodes[number].name, movers[number], &mut names).is_err() {
                names.iter().try_for_each(|_| engine.undo())?;
                cut += 1;
                continue;
            }
            for name in names {
                kept.push(MoveNode::after(here, &name));
                here = kept.len() - 1;
            }
            kept[here].remark(&nodes[number].comment);
            open.extend(children[number].iter().rev().map(|&child| (child, here)));
        }
        Ok((Self(kept), cut))
    }

    /// The record of `game`, with this tree for its moves.
    pub fn text(&self, game: &RecordedGame, format: Format) -> Result<String> {
        let is_ordered = (1..self.0.len()).all(|number| self.0[number].parent < number);
        ensure!(is_ordered && !self.0.is_empty(), "the moves are no tree");
        let mut engine = game.engine_after(0)?;
        let starter = engine.side_to_move();
        let (tree, cut) = Self::legal_part(&self.0, &vec![None; self.0.len()], engine.as_mut())?;
        ensure!(cut == 0, "a variation has an illegal move");
        let bare = RecordedGame {
            moves: Vec::new(),
            ..game.clone()
        };
        let head = bare.text(format)?;
        match format {
            Format::Sgf => tree.sgf(Collection::read(head.as_bytes())?, starter),
            Format::Pgn => {
                let record: Record = pgn::read(&head)?.pop().context("no record was written")?;
                Ok(record.text_around(tree.pgn_items(starter).into_iter()))
            }
        }
    }

    /// Each node's number of moves, counted as if the first player had begun.
    fn plies(&self, starter: Side) -> Vec<usize> {
        let mut plies = vec![starter.index()];
        for node in &self.0[1..] {
            plies.push(plies[node.parent] + 1);
        }
        plies
    }

    /// `collection` holds only the root, so its nodes get the tree's numbers.
    fn sgf(&self, mut collection: Collection, starter: Side) -> Result<String> {
        let points = Points::of(&collection.nodes[0])?;
        for (number, (node, ply)) in self.0.iter().zip(self.plies(starter)).enumerate() {
            if number > 0 {
                let mover = if ply % 2 == 1 {
                    Side::First
                } else {
                    Side::Second
                };
                collection.add(Some(node.parent), Node::default());
                collection.nodes[number].record(&Step::Move(mover, node.name.clone()), points);
            }
            collection.nodes[number]
                .set(COMMENT, Some(&node.comment).filter(|text| !text.is_empty()));
        }
        Ok(collection.to_string())
    }

    fn pgn_items(&self, starter: Side) -> Vec<String> {
        enum Part {
            Move(usize),
            After(usize),
            Bracket(&'static str),
        }
        let (children, plies) = (children(&self.0), self.plies(starter));
        let mut items = Vec::from_iter(pgn::comment_text(&self.0[0].comment));
        let (mut parts, mut follows_break) = (vec![Part::After(0)], true);
        while let Some(part) = parts.pop() {
            match part {
                Part::Bracket(bracket) => {
                    items.push(bracket.to_owned());
                    follows_break = true;
                }
                Part::Move(number) => {
                    let MoveNode { name, comment, .. } = &self.0[number];
                    items.push(pgn::item(plies[number] - 1, follows_break, name, comment));
                    follows_break = false;
                }
                Part::After(number) => {
                    let Some((&main, others)) = children[number].split_first() else {
                        continue;
                    };
                    parts.push(Part::After(main));
                    for &other in others.iter().rev() {
                        parts.extend([
                            Part::Bracket(")"),
                            Part::After(other),
                            Part::Move(other),
                            Part::Bracket("("),
                        ]);
                    }
                    parts.push(Part::Move(main));
                }
            }
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The record as it is written back, without its head, and the branches that were cut off.
    fn rewritten(text: &str) -> (String, usize) {
        let read = |text: &str| {
            let (game, _) =
                RecordedGame::read(text.as_bytes(), 1, &"connect4".parse().unwrap()).unwrap();
            (Tree::read(text.as_bytes(), 1, &game).unwrap(), game)
        };
        let ((tree, cut), game) = read(text);
        let written = tree.text(&game, Format::usual_for(&game.spec)).unwrap();
        let (again, game_again) = read(&written);
        assert_eq!((again, game_again.moves), ((tree, 0), game.moves));
        let body = written
            .split_once("\n\n")
            .or_else(|| written.split_once("KM[7.5]"));
        (
            body.unwrap()
                .1
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
            cut,
        )
    }

    #[test]
    fn pgn_keeps_variations_and_comments_and_loses_illegal_branches() {
        let (text, cut) =
            rewritten("{hi} 1. D {one} {two} c (1... e (1... f {x}) 2. a (2. z b)) 2. b 1-0");
        assert_eq!(
            text,
            "{hi} 1. d {one two} c ( 1... e 2. a ) ( 1... f {x} ) 2. b 1-0"
        );
        assert_eq!(cut, 1);
    }

    #[test]
    fn sgf_does_the_same_and_adds_missing_passes() {
        let (text, cut) =
            rewritten("(;SZ[5]C[a\\]b];B[aa](;W[bb]C[good])(;B[cc])(;W[aa])(;AB[dd];W[ee]))");
        assert_eq!(
            text.replace(' ', ""),
            "C[a\\]b];B[aa](;W[bb]C[good])(;W[];B[cc]))"
        );
        assert_eq!(cut, 2);
    }

    #[test]
    fn what_is_no_tree_is_not_written() {
        let (game, _) = RecordedGame::read(b"*", 1, &"connect4".parse().unwrap()).unwrap();
        for nodes in [
            vec![],
            vec![MoveNode::default(), MoveNode::after(1, "a")],
            vec![MoveNode::default(), MoveNode::after(0, "z")],
        ] {
            assert!(Tree(nodes).text(&game, Format::Pgn).is_err());
        }
    }
}
