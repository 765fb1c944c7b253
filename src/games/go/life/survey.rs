//! A whole board as sets of points, and what can be told from its shape without a search.

use super::benson::SideView;
use super::set::{BOARD_WORDS, BoardSet, Links};
use crate::game::Side;
use crate::games::go::board::{Board, Stone};
use crate::games::go::graph::Point;

/// A group in seki has no more territory than this, and shares no larger empty region.
const CRAMPED: u32 = 3;

pub struct Survey<'a> {
    pub board: &'a Board,
    pub links: Links<BOARD_WORDS>,
    pub stones: [BoardSet; 2],
    pub empty: BoardSet,
    /// Each side's stones and territory by Benson's rule.
    pub settled: [BoardSet; 2],
}

impl<'a> Survey<'a> {
    pub fn new(board: &'a Board) -> Self {
        let with = |stone| (board.graph.points().filter(|&at| board.stone(at) == stone)).collect();
        let links = Links::of_graph(&board.graph);
        let stones: [BoardSet; 2] = [Stone::Black, Stone::White].map(with);
        let empty = with(Stone::Empty);
        let settled = Side::BOTH.map(|side| {
            let side_view = SideView {
                links: &links,
                own: stones[side.index()],
                enemy: stones[side.other().index()],
                empty,
                by_own_wall: BoardSet::EMPTY,
                by_enemy_wall: BoardSet::EMPTY,
            };
            let pass_alive = side_view.pass_alive_stones();
            pass_alive | side_view.territory(pass_alive, links.around(pass_alive))
        });
        Self {
            board,
            links,
            stones,
            empty,
            settled,
        }
    }

    pub fn side_at(&self, stone: Point) -> Side {
        Side::BOTH[usize::from(self.stones[1].has(stone))]
    }
}

/// The stones in seki, and their eyes, on a board without dead stones. They are the groups that
/// live without room for two eyes, because they share liberties with such groups of the enemy's.
pub fn sekis(board: &Board) -> BoardSet {
    let Survey {
        links,
        stones,
        empty,
        settled,
        ..
    } = Survey::new(board);
    let areas = board.areas();
    let area_of = |sign: i32| -> BoardSet {
        (board
            .graph
            .points()
            .filter(|&at| areas[usize::from(at)] == sign))
        .collect()
    };
    let cramped = [1, -1].map(area_of).map(|area| -> BoardSet {
        (links.components(area, area).map(|group| group.points))
            .filter(|&group| {
                (group & empty).len() <= CRAMPED && !group.meets(settled[0] | settled[1])
            })
            .collect()
    });
    let neutral = area_of(0);
    let in_seki: BoardSet = (links.components(neutral, neutral))
        .filter(|shared| shared.points.len() <= CRAMPED)
        .map(|shared| shared.border)
        .filter(|&border| (border - cramped[0] - cramped[1]).is_empty())
        .collect();
    (0..2)
        .map(|side| links.flood(in_seki & stones[side], cramped[side]).points)
        .collect()
}
