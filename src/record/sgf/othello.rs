//! SGF records of Othello, turned into PGN-style text with their variations and comments.

use anyhow::{Context, Result, ensure};

use super::go::result;
use crate::game::{Outcome, PASS, Side, file_letter};
use crate::io::input::quoted;
use crate::record::{GameTree, Node, ggf, pgn};

/// The properties that the converted game says in another way.
const CONVERTED: [&str; 11] = [
    "GM", "FF", "CA", "SZ", "AB", "AW", "AE", "PL", "C", "B", "W",
];

pub fn is_in(tree: &GameTree) -> bool {
    tree.root().value("GM").is_some_and(|kind| kind == "2")
}

/// The file and the rank from 0, of SGF's two letters or of a name such as Edax's `c4`.
fn cell(value: &str, size: usize) -> Result<[usize; 2]> {
    let name = value.trim().to_ascii_lowercase();
    let index = |letter: u8| usize::from(letter - b'a');
    let place = match *name.as_bytes() {
        [file @ b'a'..=b'z', rank @ b'a'..=b'z'] => Some([index(file), index(rank)]),
        [file @ b'a'..=b'z', ..] => {
            (name[1..].parse::<usize>().ok()).map(|rank| [index(file), rank.wrapping_sub(1)])
        }
        _ => None,
    };
    (place.filter(|place| place.iter().all(|&at| at < size)))
        .with_context(|| format!("{} is not on the {size}x{size} board", quoted(value)))
}

fn move_name(value: &str, size: usize) -> Result<String> {
    if ["", "pa", "tt", PASS].contains(&value.trim().to_ascii_lowercase().as_str()) {
        return Ok(PASS.to_owned());
    }
    let [file, rank] = cell(value, size)?;
    Ok(format!("{}{}", file_letter(file as u32), rank + 1))
}

/// The start as GGF writes it: the size, the cells and the side to move.
fn board(tree: &GameTree, size: usize) -> Result<String> {
    let root = tree.root();
    let mut cells = vec!['-'; size * size];
    for (name, disc) in [("AB", '*'), ("AW", 'O')] {
        for value in root.values(name) {
            let (first, last) = value.split_once(':').unwrap_or((&value, &value));
            let [[left, top], [right, bottom]] = [cell(first, size)?, cell(last, size)?];
            for rank in top..=bottom {
                (left..=right).for_each(|file| cells[rank * size + file] = disc);
            }
        }
    }
    if !root.has_stones() {
        let centre = (size / 2 - 1) * (size + 1);
        for (offset, disc) in [(0, 'O'), (1, '*'), (size, '*'), (size + 1, 'O')] {
            cells[centre + offset] = disc;
        }
    }
    let is_whites_turn = match tree.main_line().find_map(Node::mover) {
        Some(side) => side == Side::Second,
        None => root
            .value("PL")
            .is_some_and(|side| side.eq_ignore_ascii_case("W")),
    };
    Ok(format!(
        "{size} {} {}",
        String::from_iter(cells),
        if is_whites_turn { 'O' } else { '*' }
    ))
}

/// The properties that PGN has no place for, as their names and texts.
fn others(node: &Node) -> impl Iterator<Item = (&str, String)> {
    let names = node
        .properties
        .iter()
        .map(|property| property.name.as_str());
    (names.filter(|name| !CONVERTED.contains(name)))
        .map(|name| (name, Vec::from_iter(node.values(name)).join(" ")))
}

fn game(sgf: &GameTree) -> Result<String> {
    ensure!(
        is_in(sgf),
        "the file's first game is of Othello, and this one is not"
    );
    let size = sgf.root().value("SZ").unwrap_or_else(|| "8".to_owned());
    let size = (size.parse().ok().filter(|size| (4..=26).contains(size)))
        .with_context(|| format!("the board size {} is not that of Othello", quoted(&size)))?;
    let (spec, fen, starter) = ggf::start(&board(sgf, size)?)?;
    // In PGN `1-0` is a win for White.
    let result = result(sgf).map(|outcome| match outcome {
        Outcome::Win(side) => Outcome::Win(side.other()),
        Outcome::Draw => outcome,
    });
    let tag = |(name, text): (&str, String)| {
        let known = ggf::TAGS.iter().find(|known| known.0 == name);
        (
            known.map_or_else(|| format!("SGF_{name}"), |known| known.1.to_owned()),
            text,
        )
    };
    let tags = Vec::from_iter(others(sgf.root()).map(tag));
    let ours = [
        ("Result", pgn::result_text(result).to_owned()),
        ("Game", spec),
        ("FEN", fen),
    ];
    let tags = tags
        .iter()
        .map(|(name, text)| (name.as_str(), text.clone()));
    let mut tree = GameTree::new(pgn::converted_root(tags.chain(ours)));

    // Each node comes after its parent. One without a move adds its remarks to the move before.
    let mut places = Vec::with_capacity(sgf.nodes.len());
    for node in &sgf.nodes {
        let mut place = node.parent.map_or(0, |parent| places[parent]);
        ensure!(
            node.parent.is_none() || !node.has_stones(),
            "discs are set up after the start"
        );
        for value in node.values("B").chain(node.values("W")) {
            place = tree.add(place, Node::default());
            tree.nodes[place].push(pgn::MOVE, &move_name(&value, size)?);
        }
        let kept = others(node)
            .filter(|_| node.parent.is_some())
            .map(|(name, text)| format!("{name}: {text}"));
        for remark in node.values("C").chain(kept) {
            tree.nodes[place].push(pgn::COMMENT, &remark);
        }
        places.push(place);
    }
    Ok(pgn::text(&tree, starter))
}

/// One game, which begins on `line` of its file.
pub fn to_pgn(text: &str, line: usize) -> String {
    (super::read(text, line).and_then(|tree| game(&tree)))
        .unwrap_or_else(|error| pgn::unreadable(&error, "SGF", text))
}
