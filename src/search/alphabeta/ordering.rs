//! Move ordering: the table's move first, then the sum of the game's hint, killer bonus and history.

use std::ops::Range;

use crate::game::{Move, Side};
use crate::search::MAX_DEPTH;

const HISTORY_SLOTS: usize = 8192;
const HISTORY_LIMIT: i32 = 16_000;
/// Scales history scores to ±1,000, the range that the games' hints are designed for.
const HISTORY_DIVISOR: i32 = 16;
const KILLER_BONUS: [i32; 2] = [2000, 1500];

#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// The move's position in the search order, set when it is picked.
    pub rank: u16,
    pub hint: i32,
    pub priority: i32,
}

pub struct Ordering {
    killers: Vec<[Option<Move>; 2]>,
    history: Vec<[i16; 2]>,
}

impl Ordering {
    pub fn new() -> Self {
        Self {
            killers: vec![[None; 2]; MAX_DEPTH as usize + 1],
            history: vec![[0; 2]; HISTORY_SLOTS],
        }
    }

    #[inline]
    pub fn candidate(
        &self,
        mv: Move,
        hint: i32,
        side: Side,
        ply: usize,
        table_move: Option<Move>,
    ) -> Candidate {
        let killer = self.killers[ply]
            .iter()
            .position(|&killer| killer == Some(mv));
        let history = i32::from(self.history[usize::from(mv.0) % HISTORY_SLOTS][side.index()]);
        let priority = if table_move == Some(mv) {
            i32::MAX
        } else {
            hint + killer.map_or(0, |slot| KILLER_BONUS[slot]) + history / HISTORY_DIVISOR
        };
        Candidate {
            mv,
            rank: 0,
            hint,
            priority,
        }
    }

    /// Killer and history heuristics: rewards `mv` for a cutoff, and penalises the moves `tried` before it.
    pub fn reward(&mut self, mv: Move, tried: &[Candidate], side: Side, ply: usize, depth: i32) {
        let killers = &mut self.killers[ply];
        if killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        let bonus = (depth * depth * 16).min(HISTORY_LIMIT / 8);
        self.update_history(mv, side, bonus);
        for candidate in tried {
            self.update_history(candidate.mv, side, -bonus);
        }
    }

    /// History gravity: the nearer a value is to the limit, the less it moves towards it.
    fn update_history(&mut self, mv: Move, side: Side, bonus: i32) {
        let slot = &mut self.history[usize::from(mv.0) % HISTORY_SLOTS][side.index()];
        *slot += (bonus - i32::from(*slot) * bonus.abs() / HISTORY_LIMIT) as i16;
    }
}

/// Picks the move to try at `index`. Deferred moves follow the `listed` range and are not sorted.
#[inline]
pub fn candidate_at(
    candidates: &mut [Candidate],
    listed: Range<usize>,
    index: usize,
) -> Option<Candidate> {
    if listed.contains(&index) {
        let rank = index - listed.start;
        bring_forward(&mut candidates[listed], rank);
        candidates[index].rank = rank as u16;
    }
    candidates.get(index).copied()
}

/// Puts the best of the untried `candidates` at `rank`. Most nodes cut off early, so the first few
/// are picked one by one, and only then is the rest sorted.
#[inline]
fn bring_forward(candidates: &mut [Candidate], rank: usize) {
    const PICKED: usize = 3;
    let untried = &mut candidates[rank..];
    if rank < PICKED {
        let mut best = 0;
        for index in 1..untried.len() {
            if untried[index].priority > untried[best].priority {
                best = index;
            }
        }
        untried.swap(0, best);
    } else if rank == PICKED {
        sort(untried);
    }
}

#[inline(never)]
fn sort(candidates: &mut [Candidate]) {
    candidates.sort_unstable_by_key(|candidate| std::cmp::Reverse(candidate.priority));
}
