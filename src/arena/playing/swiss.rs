//! Swiss pairings by the Monrad system: down the ranking, each meets the next that it has not met.

use std::cmp::Reverse;

use crate::arena::setup::Setup;
use crate::arena::setup::schedule::Fixture;
use crate::arena::storing::finished_game::FinishedGame;
use crate::game::Side;

/// After this many steps without a full pairing, one more rematch is allowed.
const MAX_STEPS: u32 = 100_000;

/// The games of `round`. They follow from the earlier rounds alone, so a resumed match repeats them.
pub fn fixtures<'a>(
    setup: &Setup,
    round: u64,
    games: impl Iterator<Item = &'a FinishedGame>,
) -> Vec<Fixture> {
    let count = setup.entrants_in(round);
    let seat = |name: &String| (setup.engines[..count].iter()).position(|own| own.name == *name);
    let mut half_points = vec![0; count];
    let mut met = vec![vec![0; count]; count];
    for game in games.filter(|game| game.round < round) {
        if let Some((first, second)) = seat(&game.first).zip(seat(&game.second)) {
            half_points[first] += 1 + game.result.sign_for(Side::First);
            half_points[second] += 1 + game.result.sign_for(Side::Second);
            met[first][second] += 1;
            met[second][first] += 1;
        }
    }
    let played = |seat: usize| met[seat].iter().sum::<i32>();
    // A round that an engine missed, by a bye or by joining late, counts as drawn.
    let mut ranking = Vec::from_iter(0..count);
    ranking.sort_by_key(|&seat| Reverse(half_points[seat] - played(seat)));
    if count % 2 == 1 {
        let bye = (0..count).max_by_key(|&rank| played(ranking[rank]));
        ranking.remove(bye.unwrap_or(0));
    }
    let pairings = (0..).find_map(|allowed| pair_up(&ranking, &met, allowed, &mut { MAX_STEPS }));
    (setup.pairs_in(round - 1)..)
        .zip(pairings.into_iter().flatten().rev())
        .flat_map(|(pair, seats)| Fixture::pair(pair, round, seats))
        .collect()
}

/// Pairs all of `ranking` by backtracking, so that no pair has already played more than `allowed` games.
fn pair_up(
    ranking: &[usize],
    met: &[Vec<i32>],
    allowed: i32,
    steps: &mut u32,
) -> Option<Vec<[usize; 2]>> {
    let Some((&host, others)) = ranking.split_first() else {
        return Some(Vec::new());
    };
    for &guest in others.iter().filter(|&&guest| met[host][guest] <= allowed) {
        *steps = steps.checked_sub(1)?;
        let rest = Vec::from_iter(others.iter().copied().filter(|&other| other != guest));
        if let Some(mut pairings) = pair_up(&rest, met, allowed, steps) {
            pairings.push([host, guest]);
            return Some(pairings);
        }
    }
    None
}
