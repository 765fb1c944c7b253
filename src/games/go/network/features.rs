//! The network's input features, computed only from links and stones so that they suit any graph.
//!
//! The numbering of the embeddings is part of the format of stored networks.

use crate::games::go::board::{Board, Stone};
use crate::games::go::graph::{NOWHERE, Point};
use crate::games::go::rules::{Ban, Go};
use crate::learn::graph::Observation;

// Each constant is the first embedding of one feature. Its comment lists what the feature encodes.
/// An empty point: the liberties of a stone of the mover and of the opponent there (0 to 3, or more).
const EMPTY: u8 = 0;
/// A stone: its owner, and its chain's liberties up to 6.
const STONE: u8 = EMPTY + 5 * 5;
/// An empty point: which sides capture there, and which start a working ladder there.
const THREATS: u8 = STONE + 2 * 6;
const KO: u8 = THREATS + 16;
/// A stone: its owner, and whether it is safe from ladders, caught unless it moves first, or caught anyway.
const LADDER: u8 = KO + 1;
/// The number of links, up to 8.
const DEGREE: u8 = LADDER + 2 * 3;
/// The steps to the rim up to 6, or no rim.
const HEIGHT: u8 = DEGREE + 9;
/// Which of the last three moves was played here, if any.
const RECENT: u8 = HEIGHT + 8;
/// A chain or an empty region, and its size.
const SIZE: u8 = RECENT + 4;
/// An empty point, for each side: the chains a stone would join (0, 1, more) and its gain in liberties.
const PROSPECT: u8 = SIZE + 2 * 8;
/// A stone: its owner, and its chain's liberties beyond 6, which decide capturing races on dense graphs.
const MANY_LIBERTIES: u8 = PROSPECT + 2 * 3 * 9;
/// Fills a stone's last slot, where an empty point has the opponent's `PROSPECT`.
const BLANK: u8 = MANY_LIBERTIES + 2 * 7;

// The slots of these features in a point's feature array.
const CONTENT_AT: usize = 0;
const TACTICS_AT: usize = 1;
const RECENT_AT: usize = 4;
const SIZE_AT: usize = 5;
const PROSPECTS_AT: usize = 6;

/// At most this many of a point's links are followed, which bounds the cost on a dense graph.
const MANY_LINKS: usize = 32;

const UNGROUPED: u16 = u16::MAX;

fn index(point: Point) -> usize {
    usize::from(point - 1)
}

/// The index of the bucket that holds `value`, given each bucket's inclusive upper limit.
fn bucket<T: Ord>(limits: &[T], value: T) -> u8 {
    limits.partition_point(|most| *most < value) as u8
}

/// What a stone on an empty point would have: its liberties up to 4, and its class of `PROSPECT`.
fn prospect(board: &Board, point: Point, colour: Stone) -> (u8, u8) {
    let mut joined = 0;
    let mut last = NOWHERE;
    let mut before = 0;
    let friends = (board.stones_around(point)).filter(|&stone| board.stone(stone) == colour);
    for head in friends.take(MANY_LINKS).map(|stone| board.head(stone)) {
        if head != last {
            (joined, last) = ((joined + 1).min(2), head);
            before = board.liberty_count(head).max(before);
        }
    }
    let mut after = board.empty_links(point);
    if joined > 0 && after <= MANY_LINKS as u32 {
        after = board.liberty_count_after(point, colour);
    }
    let liberties = match after > 0 || board.can_breathe(point, colour) {
        true => after.clamp(1, 4) as u8,
        false => 0,
    };
    let gain = bucket(&[-1, 0, 1, 2, 3, 5, 7, 10], after as i32 - before as i32);
    (liberties, 9 * joined + gain)
}

impl Go {
    /// Fills `seen` with the features. Reading ladders plays on the board, but every move is undone.
    pub fn observe(&mut self, seen: &mut Observation) {
        let graph = self.graph();
        seen.features.clear();
        seen.features.extend(graph.points().map(|point| {
            let height = match graph.height(point) {
                u16::MAX => 7,
                steps => steps.min(6) as u8,
            };
            let degree = graph.links(point).len().min(8) as u8;
            [
                EMPTY,
                THREATS,
                DEGREE + degree,
                HEIGHT + height,
                RECENT,
                SIZE,
                BLANK,
                BLANK,
            ]
        }));
        for (age, &point) in (1..=3).zip(self.moves.iter().rev()).rev() {
            if point != NOWHERE {
                seen.features[index(point)][RECENT_AT] = RECENT + age;
            }
        }
        group(&self.board, seen);
        self.observe_chains(seen);
        self.observe_empties(seen);
        self.observe_komi(seen);
    }

    fn observe_chains(&mut self, seen: &mut Observation) {
        let mover = self.colour();
        let board = &mut self.board;
        // Groups are numbered in the order of their first points.
        let mut next_group = 0;
        for first in board.graph.points() {
            if seen.groups[index(first)] != next_group {
                continue;
            }
            next_group += 1;
            if board.stone(first) == Stone::Empty {
                continue;
            }
            let is_enemy = u8::from(board.stone(first) != mover);
            let count = board.liberty_count(first);
            let liberties = count.clamp(1, 6) as u8;
            let many_liberties =
                MANY_LIBERTIES + 7 * is_enemy + bucket(&[6, 8, 11, 15, 22, 32], count);
            let (danger, threat) = match liberties {
                1 => (
                    2 - u8::from(board.can_escape(first)),
                    Some((board.last_liberty(first), 1)),
                ),
                2 => board
                    .ladder(first)
                    .map_or((0, None), |atari| (1, Some((atari, 4)))),
                _ => (0, None),
            };
            if let Some((point, bit)) = threat {
                let tactics = &mut seen.features[index(point)][TACTICS_AT];
                *tactics = THREATS + ((*tactics - THREATS) | bit << is_enemy);
            }
            for stone in board.chain(first) {
                let features = &mut seen.features[index(stone)];
                features[CONTENT_AT] = STONE + 6 * is_enemy + liberties - 1;
                features[TACTICS_AT] = LADDER + 3 * is_enemy + danger;
                features[PROSPECTS_AT] = many_liberties;
            }
        }
    }

    fn observe_empties(&self, seen: &mut Observation) {
        let board = &self.board;
        let mover = self.colour();
        seen.playable.clear();
        for point in (self.graph().points()).filter(|&point| board.stone(point) == Stone::Empty) {
            let [ours, theirs] =
                [mover, mover.enemy()].map(|colour| prospect(board, point, colour));
            let features = &mut seen.features[index(point)];
            features[CONTENT_AT] = EMPTY + 5 * ours.0 + theirs.0;
            features[PROSPECTS_AT] = PROSPECT + ours.1;
            features[PROSPECTS_AT + 1] = PROSPECT + 3 * 9 + theirs.1;
            match self.ban(point) {
                None => seen.playable.push(point),
                Some(Ban::Repetition(_)) => features[TACTICS_AT] = KO,
                Some(Ban::Suicide) => {}
            }
        }
    }

    fn observe_komi(&self, seen: &mut Observation) {
        let points = self.graph().size() as f32;
        seen.lead_bonus = -self.sign() as f32 * self.area_komi() as f32;
        // Without a seki the lead on the board has the parity of its points, so it moves in twos.
        let half_steps = (points + seen.lead_bonus) / 2.0;
        let offset = if half_steps.fract() == 0.0 { 0.0 } else { 1.0 };
        seen.win_bonus = 2.0 * half_steps.floor() + offset - points;
        if self.counts_territory() {
            // On average the mover puts down half a stone more, and leads move in ones.
            seen.lead_bonus -= 0.5;
            seen.win_bonus = seen.lead_bonus;
        }
        seen.globals = [
            1.0,
            (seen.win_bonus / 10.0).clamp(-2.0, 2.0),
            f32::from(self.passes > 0),
            (points.ln() - 4.5).clamp(-2.0, 1.5),
            self.board.empties().len() as f32 / points * 2.0 - 1.0,
            1.0 - offset,
        ];
    }
}

/// Makes each chain a group, and each connected region of empty points.
fn group(board: &Board, seen: &mut Observation) {
    seen.groups.clear();
    seen.groups.resize(board.graph.size(), UNGROUPED);
    seen.group_sizes.clear();
    // The list of playable points is filled later, and until then serves as the queue.
    let members = &mut seen.playable;
    for first in board.graph.points() {
        if seen.groups[index(first)] != UNGROUPED {
            continue;
        }
        let group = seen.group_sizes.len() as u16;
        let kind = board.stone(first);
        let mut next = 0;
        seen.groups[index(first)] = group;
        members.clear();
        members.push(first);
        // On a dense graph the first few points lead to all of their kind.
        let all = match kind {
            Stone::Empty => board.empties().len(),
            _ => board.chain_size(first),
        };
        while let Some(&point) = members.get(next).filter(|_| members.len() < all) {
            for link in board.links(point) {
                if board.stone(link) == kind && seen.groups[index(link)] == UNGROUPED {
                    seen.groups[index(link)] = group;
                    members.push(link);
                }
            }
            next += 1;
        }
        seen.group_sizes.push(members.len() as u16);
        let size = bucket(&[1, 2, 3, 4, 6, 9, 16], members.len());
        for &point in members.iter() {
            seen.features[index(point)][SIZE_AT] = SIZE + 8 * u8::from(kind == Stone::Empty) + size;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::go::tests::open;
    use crate::learn::graph::EMBEDDINGS;

    #[test]
    fn a_prospect_counts_the_chains_joined_and_the_liberties_gained() {
        let mut game = open("go:size=5");
        let points = ["a2", "b1", "b3", "b2", "a1", "c3", "d4"];
        let [a2, b1, b3, b2, a1, c3, d4] = points.map(|name| game.point_named(name).unwrap());
        for point in [a2, b1, b3] {
            game.board.put(point, Stone::Black);
        }
        let class = |joined: u8, gain: u8| 9 * joined + gain + 1;
        for (point, colour, expected) in [
            (d4, Stone::Black, (4, class(0, 4))),
            (c3, Stone::Black, (4, class(1, 2))),
            (b2, Stone::Black, (4, class(2, 2))),
            (b2, Stone::White, (1, class(0, 1))),
            (a1, Stone::White, (0, class(0, 0))),
        ] {
            assert_eq!(prospect(&game.board, point, colour), expected, "{point}");
        }
        assert!(usize::from(BLANK) < EMBEDDINGS);
    }
}
