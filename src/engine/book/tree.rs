//! A book as it grows, by drop-out expansion (Lincke, 2000): the next search goes to the line that
//! is shortest and strays least from the best moves.
//!
//! A search finds a position's best move among those that are not in the book yet (Buro, 1999), so
//! its score is also a bound on all the others.

use std::collections::HashMap;

use super::NEARLY_EQUAL;
use crate::search::{BookEntry, Score};

/// What a ply, and each earlier move of the same position, adds to the cost of a line, as shares of
/// the game's `SCORE_SCALE`.
const PLY_COST: f64 = 0.12;
const SIBLING_COST: f64 = 0.06;
/// The book's player avoids its own errors, while the opponent's have to be answered.
const OWN_ERROR_WEIGHT: f64 = 3.0;

/// What one search found.
#[derive(Clone)]
pub struct Finding {
    /// The moves from the start, the one found last.
    pub line: String,
    /// The key of the position that they lead to.
    pub child: u64,
    /// For the side that makes the move.
    pub score: i16,
    /// Whether the position has no further move.
    pub is_last: bool,
    pub ends_game: bool,
}

/// A search to make: in the position after `line`, for the best move that leads to none of `known`.
pub struct Task {
    pub key: u64,
    pub line: String,
    pub known: Vec<u64>,
}

/// The findings in each position, in the order of their searches.
pub struct Tree {
    pub root: u64,
    pub scale: f64,
    pub findings: HashMap<u64, Vec<Finding>>,
}

struct Node<'a> {
    key: u64,
    line: &'a str,
    plies: usize,
    is_over: bool,
    value: i16,
    moves: &'a [Finding],
    /// For each of them the node that it leads to, unless that is no further from the start.
    children: Vec<Option<usize>>,
}

impl Node<'_> {
    /// The most that a move outside the book is worth, if there is one.
    fn bound(&self) -> Option<i16> {
        match self.moves.last() {
            Some(last) => (!last.is_last).then_some(last.score),
            None => (!self.is_over).then_some(self.value),
        }
    }
}

impl Tree {
    /// Breadth first, with negamaxed values.
    fn nodes(&self) -> Vec<Node<'_>> {
        let node = |key, line, plies, value| Node {
            key,
            line,
            plies,
            is_over: false,
            value,
            moves: self.findings.get(&key).map_or(&[], Vec::as_slice),
            children: Vec::new(),
        };
        let mut nodes = vec![node(self.root, "", 0, 0)];
        let mut places = HashMap::from([(self.root, 0)]);
        let mut parent = 0;
        while let Some(&Node { moves, plies, .. }) = nodes.get(parent) {
            for mv in moves {
                let place = *places.entry(mv.child).or_insert_with(|| {
                    nodes.push(Node {
                        is_over: mv.ends_game,
                        ..node(mv.child, &mv.line, plies + 1, -mv.score)
                    });
                    nodes.len() - 1
                });
                let child = (nodes[place].plies > plies).then_some(place);
                nodes[parent].children.push(child);
            }
            parent += 1;
        }
        for place in (0..nodes.len()).rev() {
            let node = &nodes[place];
            let values = (node.moves.iter().zip(&node.children))
                .map(|(mv, child)| child.map_or(mv.score, |child| -nodes[child].value));
            nodes[place].value = values.max().unwrap_or(node.value);
        }
        nodes
    }

    /// The `count` most urgent searches.
    pub fn tasks(&self, count: usize) -> Vec<Task> {
        let nodes = self.nodes();
        // The cost of reaching each node, if the book plays the first side and if it plays the second.
        let mut costs = vec![[f64::INFINITY; 2]; nodes.len()];
        costs[0] = [0.0; 2];
        let mut open = Vec::new();
        for (place, node) in nodes.iter().enumerate() {
            let here = costs[place];
            let after = |value: i16| {
                let error = (f64::from(node.value) - f64::from(value)).max(0.0) / self.scale;
                let mut weights = [1.0; 2];
                weights[node.plies % 2] = OWN_ERROR_WEIGHT;
                [0, 1].map(|side| here[side] + PLY_COST + weights[side] * error)
            };
            for &child in node.children.iter().flatten() {
                let cost = after(-nodes[child].value);
                costs[child] = [0, 1].map(|side| costs[child][side].min(cost[side]));
            }
            if let Some(bound) = node.bound()
                && !Score::of_rank(node.value.into()).is_decisive()
            {
                let [first, second] = after(bound);
                let siblings = SIBLING_COST * node.moves.len() as f64;
                open.push((first.min(second) + siblings, node));
            }
        }
        open.sort_by(|one, other| one.0.total_cmp(&other.0));
        let task = |&(_, node): &(f64, &Node<'_>)| Task {
            key: node.key,
            line: node.line.to_owned(),
            known: node.moves.iter().map(|mv| mv.child).collect(),
        };
        open.iter().take(count).map(task).collect()
    }

    /// A position whose moves have all proved worse than one not yet searched might be is left to the engine.
    pub fn entries(&self) -> Vec<(u128, BookEntry)> {
        let entry = |node: &Node<'_>| {
            let most = f64::from(node.value) + NEARLY_EQUAL * self.scale;
            let is_sound = node.bound().is_none_or(|bound| f64::from(bound) <= most);
            let entry = BookEntry {
                score: node.value,
                choice: None,
                is_expanded: is_sound && !node.moves.is_empty(),
            };
            (node.key.into(), entry)
        };
        self.nodes().iter().map(entry).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each move is its position, the next one and its score.
    fn tree(moves: &[(u64, u64, i16)]) -> Tree {
        let mut findings = HashMap::<_, Vec<_>>::new();
        for &(key, child, score) in moves {
            findings.entry(key).or_default().push(Finding {
                line: String::new(),
                child,
                score,
                is_last: false,
                ends_game: false,
            });
        }
        let root = 0;
        let scale = 100.0;
        Tree {
            root,
            scale,
            findings,
        }
    }

    fn root_entry(tree: &Tree) -> (i16, bool) {
        let (_, entry) = tree.entries()[0];
        (entry.score, entry.is_expanded)
    }

    #[test]
    fn a_refuted_move_gives_way_to_the_next() {
        let refuted = tree(&[(0, 1, 20), (1, 2, 50)]);
        assert_eq!(root_entry(&refuted), (-50, false));
        assert_eq!(refuted.tasks(1)[0].known, [1]);
        let mended = tree(&[(0, 1, 20), (1, 2, 50), (0, 3, 5)]);
        assert_eq!(root_entry(&mended), (5, true));
    }

    #[test]
    fn a_bad_move_drops_out_and_a_cycle_ends() {
        let tree = tree(&[(0, 1, 0), (0, 2, -90), (1, 3, 0), (1, 0, -80)]);
        assert_eq!(tree.tasks(1)[0].key, 3);
        assert_eq!(tree.entries().len(), 4);
    }
}
