//! The limits of one search, and how a game clock is spread over the moves.

use std::time::Duration;

use super::{Goal, Signals};
use crate::game::{Move, Side};

/// A year: longer times are cut to this, so that no sum of them overflows.
pub const MAX_TIME: Duration = Duration::from_hours(366 * 24);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Option<Duration>,
    pub increment: Duration,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limits {
    pub depth: Option<u32>,
    /// Take no shortcut, whatever the options say.
    pub full_width: bool,
    pub nodes: Option<u64>,
    pub move_time: Option<Duration>,
    /// The first player's, then the second's.
    pub clocks: [Clock; 2],
    pub moves_to_go: Option<u32>,
    pub infinite: bool,
    pub ponder: bool,
    /// Search until this much is proven.
    pub solve: Option<Goal>,
    /// The moves to choose among; all if empty.
    pub search_moves: Vec<String>,
    /// Alpha-beta heeds these at the root, and the tree search at every depth.
    pub restrictions: Vec<Restriction>,
    pub reporting: Option<Reporting>,
}

/// Reports of a tree search at set times. They change nothing in the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reporting {
    pub interval: Duration,
    /// How many of the best moves get a line, even with few visits or none.
    pub lines: usize,
}

/// Moves that one side must leave out, or keep to, in the first plies of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restriction {
    pub side: Side,
    pub moves: Vec<Move>,
    pub are_allowed: bool,
    pub plies: usize,
}

impl Restriction {
    /// Whether `side` may play `mv` so many plies below the root.
    pub fn permit(restrictions: &[Self], side: Side, ply: usize, mv: Move) -> bool {
        let binding = restrictions
            .iter()
            .filter(|rule| rule.side == side && ply < rule.plies);
        let mut allowing = binding.clone().filter(|rule| rule.are_allowed).peekable();
        let mut avoiding = binding.filter(|rule| !rule.are_allowed);
        !avoiding.any(|rule| rule.moves.contains(&mv))
            && (allowing.peek().is_none() || allowing.any(|rule| rule.moves.contains(&mv)))
    }
}

/// The time for one move: what it should take on average, and what it may never exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub target: Duration,
    pub hard: Duration,
}

impl Limits {
    pub fn depth(plies: u32) -> Self {
        let depth = Some(plies);
        let open = Self::default();
        Self { depth, ..open }
    }

    pub fn nodes(count: u64) -> Self {
        let nodes = Some(count);
        let open = Self::default();
        Self { nodes, ..open }
    }

    pub fn solve(goal: Goal) -> Self {
        let solve = Some(goal);
        let open = Self::default();
        Self { solve, ..open }
    }

    pub fn has_clock(&self) -> bool {
        self.clocks.iter().any(|clock| clock.remaining.is_some())
    }

    /// Whether only `stop`, or a `ponderhit` that has not come, can release the answer.
    pub fn is_open_ended(&self, signals: &Signals) -> bool {
        let bounded = self.depth.is_some()
            || self.nodes.is_some()
            || self.move_time.is_some()
            || self.solve.is_some()
            || self.has_clock();
        self.infinite || !bounded || (self.ponder && signals.ponder_hit_at().is_none())
    }

    /// `overhead` is what a move loses on its way to the clock; `moves_left` is the game's guess.
    pub fn allowance(&self, side: Side, overhead: Duration, moves_left: u32) -> Option<Allowance> {
        // Given only the opponent's clock, going by it beats thinking for ever.
        let from_clock = [side, side.other()].into_iter().find_map(|side| {
            let clock = self.clocks[side.index()];
            let moves = self
                .moves_to_go
                .filter(|&moves| moves > 0)
                .unwrap_or(moves_left)
                .clamp(1, 100);
            // Every move until the next refill pays the overhead, less what the increment gives back.
            let reserve = overhead + overhead.saturating_sub(clock.increment) * (moves - 1).min(10);
            let usable = clock.remaining?.saturating_sub(reserve);
            // One slow move must leave time for the rest, so it takes at most half of the clock.
            let ceiling = usable.mul_f64(if moves == 1 { 0.9 } else { 0.5 });
            let target = (usable / moves + clock.increment.mul_f64(0.75)).min(ceiling);
            Some(Allowance {
                target,
                hard: target.mul_f64(2.5).min(ceiling),
            })
        });
        match (from_clock, self.move_time) {
            (Some(clock), Some(fixed)) => Some(Allowance {
                target: clock.target.min(fixed),
                hard: clock.hard.min(fixed),
            }),
            (clock, fixed) => clock.or(fixed.map(|fixed| Allowance {
                target: fixed,
                hard: fixed,
            })),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_never_gets_the_whole_clock() {
        let overhead = Duration::from_millis(20);
        for (remaining, increment, moves_to_go) in
            [(0, 0, None), (25, 5000, None), (1000, 0, Some(1))]
        {
            let remaining = Duration::from_millis(remaining);
            let clock = Clock {
                remaining: Some(remaining),
                increment: Duration::from_millis(increment),
            };
            let limits = Limits {
                clocks: [Clock::default(), clock],
                moves_to_go,
                ..Limits::default()
            };
            let allowance = limits.allowance(Side::Second, overhead, 20).unwrap();
            assert!(allowance.target <= allowance.hard);
            assert!(allowance.hard <= remaining.saturating_sub(overhead));
        }
    }
}
