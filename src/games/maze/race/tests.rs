//! The race's shortcuts against plain ways of finding the same.

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::super::Design;
use super::field::{CLOSED, Distance};
use super::rules::Action;
use super::*;
use crate::game::{Heuristics, Known, Outcome, Random, Rules};

/// Calls `check` in each unfinished position of random games on small mazes.
fn in_random_play(mut check: impl FnMut(&mut Race)) {
    for seed in 0..40 {
        let loops = [0.0, 0.2, 0.5, 1.0][seed as usize % 4];
        let design = Design {
            width: 11,
            height: 9,
            loops,
            goal_in_middle: true,
            seed,
        };
        let mut maze = design.build().unwrap();
        maze.goals
            .extend((seed % 3 == 0).then_some(maze.cells() - 13));
        let start = maze.start.unwrap();
        let robots = [start, fair_start(&maze, start).unwrap()];
        let mut race = Race::new(maze, robots, [1, 6, 12][seed as usize % 3]).unwrap();
        let mut random = Random::seed_from_u64(seed);
        for _ in 0..60 {
            let Some(&mv) = race.legal_moves().choose(&mut random) else {
                break;
            };
            check(&mut race);
            race.make(mv);
        }
    }
}

fn distances_with_block(race: &Race, cell: Cell) -> [Distance; 2] {
    let mut field = race.field().to_vec();
    field[cell] = CLOSED;
    Flood::default().refill(&race.maze, &mut field);
    race.robots.map(|robot| field[robot])
}

#[test]
fn detours_and_legal_blocks_equal_those_found_by_trying_each_block() {
    in_random_play(|race| {
        let mut expected = vec![race.robots.map(|robot| race.field()[robot]); race.maze.cells()];
        for (side, robot) in race.robots.into_iter().enumerate() {
            Flood::default().detours(&race.maze, race.field(), robot, |detour| {
                let distance = &mut expected[detour.cell][side];
                *distance = detour.extra.map_or(FAR, |extra| *distance + extra);
            });
        }
        let legal = race.legal_moves();
        for cell in race.sites() {
            let distances = distances_with_block(race, cell);
            assert_eq!(distances, expected[cell]);
            let is_legal = race.stock[race.side.index()] > 0 && !distances.contains(&FAR);
            assert_eq!(legal.contains(&Action::Block(cell).encoded()), is_legal);
        }
        let mut hinted = Vec::new();
        race.hinted_moves(1, |mv, _| hinted.push(mv));
        assert_eq!(hinted, legal);
    });
}

#[test]
fn a_known_winner_wins_on_time_by_running_whatever_the_other_does() {
    let mut random = Random::seed_from_u64(0);
    let mut checked = 0;
    in_random_play(|race| {
        let (winner, plies) = match race.known_result() {
            Some(Known::Win(plies)) => (race.side, plies),
            Some(Known::Loss(plies)) => (race.side.other(), plies),
            None => return,
        };
        let mut race = race.clone();
        for _ in 0..plies {
            let forward = race.steps().min_by_key(|&(_, next)| race.field()[next]);
            let mv = match forward.filter(|_| race.side == winner) {
                Some((way, _)) => Action::Step(way).encoded(),
                None => *race.legal_moves().choose(&mut random).unwrap(),
            };
            race.make(mv);
        }
        assert_eq!(race.outcome(), Some(Outcome::Win(winner)));
        checked += 1;
    });
    assert!(checked > 100);
}

#[test]
fn a_dead_end_is_what_one_cell_cuts_off_from_the_robot_and_all_goals() {
    let mut positions = 0;
    in_random_play(|race| {
        positions += 1;
        if positions % 20 != 0 {
            return;
        }
        let sources = [&race.maze.goals[..], &[race.mover()]].concat();
        let mut expected = vec![false; race.maze.cells()];
        for cut in 0..race.maze.cells() {
            let open = |&distance: &Distance| if distance == CLOSED { CLOSED } else { FAR };
            let mut field = Vec::from_iter(race.field().iter().map(open));
            field[cut] = CLOSED;
            let others = Vec::from_iter(sources.iter().copied().filter(|&cell| cell != cut));
            Flood::default().spread(&race.maze, &mut field, &others, 0, |_, _| {});
            (expected.iter_mut().zip(field)).for_each(|(dead, distance)| *dead |= distance == FAR);
        }
        let found = dead_ends::dead_ends(race, race.mover());
        for cell in race.sites().filter(|&cell| race.field()[cell] < FAR) {
            assert_eq!(found[cell], expected[cell]);
        }
    });
}
