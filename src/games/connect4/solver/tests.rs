//! The solver against plain minimax, on boards of every kind.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::super::board::Board;
use super::super::notation::Spelling;
use super::*;
use crate::game::{Notation, Outcome, Random, Rules};
use crate::search::{Budget, Signals};

fn value_after<W: Word>(game: &mut Connect4<W>, mv: Move, known: &mut HashMap<u64, i32>) -> i32 {
    let undo = game.make(mv);
    let value = match (game.outcome(), known.get(&game.key())) {
        (Some(Outcome::Draw), _) => 0,
        (Some(Outcome::Win(_)), _) => game.win_score(0) as i32,
        (None, Some(&value)) => value,
        (None, None) => -game
            .legal_moves()
            .into_iter()
            .map(|reply| value_after(game, reply, known))
            .max()
            .unwrap(),
    };
    known.insert(game.key(), value);
    game.undo(mv, undo);
    value
}

/// A position with at most `empty` cells left, reached without taking any win that could be avoided.
fn random_position<W: Word>(board: &Board<W>, empty: u32, random: &mut Random) -> Connect4<W> {
    loop {
        let mut game = Connect4::new(board.clone(), Spelling::Letters);
        while game.outcome().is_none() && game.stones + empty < board.width * board.height {
            let mut moves = game.legal_moves();
            let quiet = Node::of(&game).safe_moves(board) & !game.open_threats()[0];
            moves.retain(|mv| !quiet.any() || (game.landing(mv.0.into()) & quiet).any());
            game.make(*moves.choose(random).unwrap());
        }
        if game.outcome().is_none() {
            return game;
        }
    }
}

fn check<W: Word>(width: u32, height: u32, connect: u32, empty: u32, positions: usize) {
    let board = Board::<W>::new(width, height, connect);
    let mut random = Random::seed_from_u64(7);
    let signals = Signals::default();
    let nodes = AtomicU64::new(0);
    let start = Connect4::new(board.clone(), Spelling::Letters);
    let [mut native, portable] = [(); 2].map(|()| ExactSolver::new(&start, 1 << 18).unwrap());
    for _ in 0..positions {
        let mut game = random_position(&board, empty, &mut random);
        let mut known = HashMap::new();
        let legal = game.legal_moves();
        for moves in legal.chunks(1).chain([&legal[..]]) {
            let budget = Budget::new(&signals, &nodes);
            let job = Job::plain(moves, budget);
            let expected = moves
                .iter()
                .map(|&mv| value_after(&mut game, mv, &mut known))
                .max()
                .unwrap();
            let weak = native.solve(&game, Goal::Outcome, &job).unwrap();
            assert_eq!(weak.value, f64::from(expected.signum()), "{}", game.fen());
            assert_eq!(
                value_after(&mut game, weak.moves[0], &mut known).signum(),
                expected.signum()
            );

            let exact = [
                native.solve(&game, Goal::Score, &job),
                portable.solve_with(Portable, &game, Goal::Score, &job),
            ];
            for solution in exact.map(Option::unwrap) {
                assert_eq!(solution.value, f64::from(expected), "{}", game.fen());
                assert_eq!(
                    solution.plies.map_or(0.0, |plies| game.win_score(plies)),
                    solution.value.abs()
                );
                assert_eq!(
                    solution.plies.map(|plies| plies % 2 == 1),
                    (expected != 0).then_some(expected > 0)
                );
                let mut line = game.clone();
                for (mv, sign) in solution.moves.into_iter().zip([1, -1].into_iter().cycle()) {
                    assert_eq!(
                        value_after(&mut line, mv, &mut known),
                        sign * expected,
                        "{}",
                        game.fen()
                    );
                    line.make(mv);
                }
            }
        }
    }
}

#[test]
fn values_distances_and_lines_equal_minimax_on_narrow_words() {
    for (width, height, connect) in [
        (7, 6, 4),
        (6, 5, 4),
        (7, 7, 4),
        (8, 7, 4),
        (9, 4, 4),
        (7, 6, 5),
        (4, 4, 3),
        (5, 3, 3),
    ] {
        check::<u64>(width, height, connect, 13, 60);
    }
    check::<u64>(9, 1, 3, 8, 20);
    check::<u64>(1, 63, 4, 60, 1);
}

#[test]
fn values_distances_and_lines_equal_minimax_on_wide_words() {
    for (width, height, connect) in [(9, 7, 4), (10, 8, 5), (14, 8, 6), (3, 30, 4)] {
        check::<u128>(width, height, connect, 12, 25);
    }
    check::<u128>(1, 127, 3, 127, 1);
}
