//! Which stones are dead, decided by evidence. The strongest evidence that can be had counts:
//!
//! 1. Benson's rule keeps a chain alive, or leaves it no room to live.
//! 2. A local search shows whether an enclosed chain can be taken although its owner moves first.
//! 3. Playouts take the chain, or do not. The network only tips the close cases.
//!
//! `problem` uses the same local search to solve problems of life and death.

mod benson;
mod enclosure;
mod playouts;
mod problem;
mod search;
mod set;
mod survey;
mod zone;

#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::cmp::Reverse;

use super::board::{Board, Stone};
use super::graph::Point;
use crate::game::{Side, Stop};
pub use benson::SideView;
use enclosure::Enclosures;
pub use problem::solve_problem;
use search::{Answer, Demand, Goal, Search};
pub use set::{Links, Set};
use survey::Survey;
pub use survey::sekis;

/// The work budget of all local searches of one verdict, and of a single search.
const TOTAL_WORK: u32 = 120_000;
const WORK_PER_SEARCH: u32 = 30_000;
/// The budget of a first pass over all chains, so that a hard fight cannot starve an easy one.
const FIRST_PASS_WORK: u32 = 1500;
/// The weight of the guide's ownership, which is added to the playouts' mean ownership.
const GUIDE_WEIGHT: f32 = 0.6;
/// A chain that no search decides is dead if its ownership (1: kept, −1: lost) is below this.
const DEAD_BELOW: f32 = -0.2;

pub struct Verdict {
    /// A stone of each dead chain.
    pub dead: Vec<Point>,
    /// Whether no chain's status rests on playouts.
    pub is_proven: bool,
}

/// A chain, and the side that gets its points if that has been shown.
struct Case {
    head: Point,
    owner: Side,
    answer: Option<Answer>,
}

/// Judges a position as if both sides had passed. `guide` guesses each point's owner, from 1 for
/// Black to −1 for White. The verdict depends on nothing else, unless `stop` cuts it short.
pub fn judge(board: &Board, guide: &dyn Fn() -> Vec<f32>, stop: Stop<'_>) -> Verdict {
    let survey = Survey::new(board);
    let played = LazyCell::new(|| playouts::owners(board, stop));
    let guide = LazyCell::new(guide);
    let by_benson = |head: Point| Case {
        head,
        owner: survey.side_at(head),
        answer: (Side::BOTH.into_iter())
            .find(|side| survey.settled[side.index()].has(head))
            .map(|winner| Answer {
                winner,
                is_proven: true,
            }),
    };
    // The order of the work must not depend on which stone heads a chain.
    let first_stones = board.chains().filter_map(|head| board.chain(head).min());
    let mut cases = Vec::from_iter(first_stones.map(by_benson));
    cases.sort_by_key(|case| (Reverse(board.chain_size(case.head)), case.head));
    search_locally(
        &survey,
        &Enclosures::new(&survey, &|| &played),
        &mut cases,
        stop,
    );

    // Each chain's ownership from its own side's view. A search's answer overrides the playouts.
    let mut kept = vec![0.0; board.graph.size() + 1];
    for case in &cases {
        kept[usize::from(board.head(case.head))] = match case.answer {
            Some(answer) if answer.winner == case.owner => f32::INFINITY,
            Some(_) => f32::NEG_INFINITY,
            None => {
                board.share_kept(case.head, &played)
                    + GUIDE_WEIGHT * board.share_kept(case.head, &guide)
            }
        };
    }
    let kept = |stone: Point| kept[usize::from(board.head(stone))];
    // Of two touching chains of opposite colours, only the one with the lower ownership can be dead.
    let is_dead = |&head: &Point| {
        let enemy: Stone = board.stone(head).enemy();
        let mut touched = board.chain(head).flat_map(|at| board.links(at));
        kept(head) < DEAD_BELOW
            && !touched.any(|at| board.stone(at) == enemy && kept(at) <= kept(head))
    };
    Verdict {
        dead: board.chains().filter(is_dead).collect(),
        is_proven: (cases.iter()).all(|case| case.answer.is_some_and(|answer| answer.is_proven)),
    }
}

/// Answers the open cases whose zones are small enough, as far as the work allows.
fn search_locally(
    survey: &Survey<'_>,
    enclosures: &Enclosures<'_>,
    cases: &mut [Case],
    stop: Stop<'_>,
) {
    let open = cases
        .iter_mut()
        .filter(|case| case.answer.is_none() && !stop());
    let mut fights =
        Vec::from_iter(open.filter_map(|case| Some((enclosures.zone_of(case.head)?, case))));
    let mut work_left = TOTAL_WORK;
    for most in [FIRST_PASS_WORK, WORK_PER_SEARCH] {
        fights.retain_mut(|(zone, case)| {
            let Some(target) = zone.index(case.head) else {
                return false;
            };
            let goal = Goal {
                attacker: case.owner.other(),
                target,
                demand: Demand::Capture,
            };
            let allowed = work_left.min(most);
            let mut search = Search::new(zone, goal, stop);
            case.answer = search.solve(zone.position(survey.board, case.owner), allowed);
            work_left -= allowed - search.work_left;
            case.answer.is_none()
        });
    }
}
