//! Each point's owner as KataGo counts it: by area, without the stones that Benson's rule proves dead.

use crate::games::go::board::{Board, Stone};
use crate::games::go::life::{Links, Set, SideView};

/// Enough for 25x25.
const WORDS: usize = 5;

/// For each point, 1 for Black, −1 for White, or 0.
pub fn of(board: &Board, allows_suicide: bool) -> Vec<i32> {
    let links = Links::<WORDS>::of_graph(&board.graph);
    let with = |stone| Set::from_iter(board.graph.points().filter(|&at| board.stone(at) == stone));
    let empty = with(Stone::Empty);
    let mut owners = board.areas();
    for colour in [Stone::Black, Stone::White] {
        let own = with(colour);
        let enemy = with(colour.enemy());
        // By suicide the enemy can empty any point that it holds.
        let side_view = SideView {
            links: &links,
            own,
            enemy: if allows_suicide { Set::EMPTY } else { enemy },
            empty: if allows_suicide { empty | enemy } else { empty },
            by_own_wall: Set::EMPTY,
            by_enemy_wall: Set::EMPTY,
        };
        let alive = side_view.pass_alive_stones();
        let beside = links.around(alive);
        for region in links.components(beside, empty | enemy) {
            if (region.border - alive).is_empty() && (region.points - beside).len() < 2 {
                (region.points.points())
                    .for_each(|point| owners[usize::from(point)] = colour.sign());
            }
        }
    }
    owners
}
