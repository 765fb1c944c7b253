//! A beginner's rules of thumb, which order the moves of alpha-beta and make the `classic` player.
//!
//! The weights are not tuned. They only put the rules in the order of their urgency.

use super::board::Stone;
use super::graph::{NOWHERE, Point};
use super::rules::Go;

const ORDINARY: i32 = 5000;
/// The bonus for capturing or escaping from atari, and the extra for each stone up to four.
const ATARI: (i32, i32) = (2000, 400);
const LADDER: i32 = 1500;
/// For a neighbour of the last move; half of it two steps away, and so on.
const NEARNESS: i32 = 1200;
/// Far from all stones: a bonus on the third and fourth lines, and a penalty on the first two.
const OPEN_GROUND: i32 = 800;
const SELF_ATARI: i32 = 1000;
/// Ranks above self-atari and eye filling, and below all other moves.
const PASS: i32 = 1500;
const EYE_FILLING: i32 = -5000;

impl Go {
    /// The move-ordering hints, indexed by point. Index 0 is the pass.
    pub fn hints(&mut self) -> Vec<i32> {
        let colour = self.colour();
        let last = self.last_move();
        let board = &mut self.board;
        let mut hints = vec![ORDINARY; board.graph.size() + 1];
        for head in Vec::from_iter(board.chains()) {
            let is_enemy = board.stone(head) != colour;
            if board.in_atari(head) && (is_enemy || board.can_escape(head)) {
                let stones = board.chain_size(head).min(4) as i32;
                hints[usize::from(board.last_liberty(head))] += ATARI.0 + ATARI.1 * stones;
            } else if is_enemy && let Some(atari) = board.ladder(head) {
                hints[usize::from(atari)] += LADDER;
            }
        }
        let graph = &board.graph;
        let from_last = graph.distances([last].into_iter().filter(|&at| at != NOWHERE));
        let is_stone = |&at: &Point| board.stone(at) != Stone::Empty;
        let from_stones = graph.distances(graph.points().filter(is_stone));
        for &point in board.empties() {
            let at = usize::from(point);
            let hint = &mut hints[usize::from(point)];
            *hint += (2 * NEARNESS)
                .checked_shr(from_last[at].into())
                .unwrap_or(0);
            *hint += match graph.height(point) {
                0 | 1 if from_stones[at] > 2 => -OPEN_GROUND,
                2 | 3 if from_stones[at] > 2 => OPEN_GROUND,
                _ => 0,
            };
            if !board.is_worth_trying(point, colour) {
                *hint = EYE_FILLING;
            } else if board.is_self_atari(point, colour) && !board.is_sacrifice(point, colour) {
                *hint = SELF_ATARI;
            }
        }
        hints[usize::from(NOWHERE)] = PASS;
        hints
    }
}
