//! What every game in the registry must do, checked by random play on each of its examples.

mod scenes;

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use crate::engine::{Engine, Options, Strategy};
use crate::game::Random;
use crate::search::{Limits, Score};

/// Random play need not end in games where pieces can wander.
const MAX_PLIES: usize = 150;

fn examples(players: u8) -> impl Iterator<Item = &'static str> {
    super::all()
        .filter(move |entry| entry.players >= players)
        .flat_map(|entry| entry.examples.iter().copied())
}

fn open(spec: &str) -> Box<dyn Engine> {
    super::open(&spec.parse().unwrap()).unwrap()
}

/// Calls `check` in every `stride`-th position of a few random games.
fn in_random_play(
    spec: &str,
    games: u64,
    stride: usize,
    mut check: impl FnMut(&mut Box<dyn Engine>),
) {
    for seed in 0..games {
        let mut engine = open(spec);
        let mut random = Random::seed_from_u64(seed);
        for ply in 0..MAX_PLIES {
            if ply % stride == 0 {
                check(&mut engine);
            }
            let Some(name) = engine.legal_moves().choose(&mut random).cloned() else {
                break;
            };
            engine.play(&name).unwrap();
        }
    }
}

fn state(engine: &mut Box<dyn Engine>) -> impl PartialEq + std::fmt::Debug + use<> {
    let evaluation = engine.outcome().is_none().then(|| engine.evaluate());
    (
        engine.fen(),
        engine.key(),
        engine.legal_moves(),
        engine.outcome(),
        engine.diagram(),
        evaluation,
    )
}

fn playing(strategy: Strategy, skill: u32) -> Options {
    Options {
        strategy,
        skill,
        hash_mib: 1,
        ..Options::default()
    }
}

#[test]
fn every_game_opens_with_its_defaults_and_has_examples() {
    for entry in super::all() {
        assert!(!open(entry.name).legal_moves().is_empty(), "{}", entry.name);
        assert!(!entry.examples.is_empty(), "{}", entry.name);
        for parameter in entry
            .parameters
            .iter()
            .filter(|parameter| !parameter.default.is_empty())
        {
            parameter
                .kind
                .check(parameter.name, parameter.default)
                .unwrap();
        }
    }
}

#[test]
fn moves_round_trip_and_undo_restores_all_state() {
    for spec in examples(1) {
        in_random_play(spec, 3, 2, |engine| {
            let before = state(engine);
            for name in engine.legal_moves() {
                assert_eq!(engine.play(&name).unwrap(), name, "{spec}");
                engine.undo().unwrap();
                assert_eq!(engine.play(&name.to_uppercase()).unwrap(), name, "{spec}");
                engine.undo().unwrap();
            }
            assert_eq!(state(engine), before, "{spec}");
        });
    }
}

#[test]
fn fens_and_move_lists_round_trip_and_incremental_keys_equal_recomputed_ones() {
    for spec in examples(1) {
        let mut fresh = open(spec);
        in_random_play(spec, 4, 1, |engine| {
            fresh.read_position(&engine.fen()).unwrap();
            assert_eq!(
                (fresh.fen(), fresh.key()),
                (engine.fen(), engine.key()),
                "{spec}"
            );
            fresh.read_position(&engine.history().join(" ")).unwrap();
            assert_eq!(state(&mut fresh), state(engine), "{spec}");
        });
    }
}

#[test]
fn the_terms_add_up_to_the_evaluation() {
    for spec in examples(1) {
        in_random_play(spec, 2, 1, |engine| {
            if engine.outcome().is_none() {
                let (value, terms) = engine.evaluate();
                assert_eq!(
                    terms.iter().map(|term| term.value).sum::<i32>(),
                    value,
                    "{spec}"
                );
            }
        });
    }
}

#[test]
fn damaged_fens_and_moves_are_refused_or_read_but_never_panic() {
    let scraps = [
        "",
        "0",
        "9",
        "99999999999999999999",
        "-1",
        "/",
        " ",
        "x",
        "O",
        "é",
        "z99",
        "h",
        ",",
    ];
    for spec in examples(1) {
        let mut fresh = open(spec);
        let mut random = Random::seed_from_u64(1);
        let mut refused = 0;
        in_random_play(spec, 2, 3, |engine| {
            for text in [engine.fen(), engine.history().join(" ")] {
                let letters: Vec<String> = text.chars().map(String::from).collect();
                for _ in 0..20 {
                    let mut damaged = letters.clone();
                    if let Some(letter) =
                        rand::seq::IndexedMutRandom::choose_mut(&mut damaged[..], &mut random)
                    {
                        *letter = (*scraps.choose(&mut random).unwrap()).to_owned();
                    }
                    refused += usize::from(fresh.read_position(&damaged.concat()).is_err());
                    state(&mut fresh);
                    let options = playing(Strategy::Auto, 20);
                    fresh.think(&Limits::nodes(20), &options).unwrap();
                }
            }
        });
        assert!(refused > 0, "{spec}");
    }
}

#[test]
fn every_strategy_plays_legal_games_to_the_end() {
    for spec in examples(1) {
        for (strategy, skill) in Strategy::ALL
            .map(|strategy| (strategy, 20))
            .into_iter()
            .chain([(Strategy::Auto, 3)])
        {
            let mut engine = open(spec);
            let options = playing(strategy, skill);
            let nodes = if matches!(strategy, Strategy::MonteCarlo | Strategy::Hybrid) {
                10
            } else {
                200
            };
            let limits = Limits::nodes(nodes);
            while let Some(name) = engine.think(&limits, &options).unwrap().choice.first() {
                engine.play(name).unwrap();
                assert!(
                    engine.history().len() < 20_000,
                    "{spec} {strategy:?} does not end"
                );
            }
            assert!(engine.outcome().is_some(), "{spec} {strategy:?}");
        }
    }
}

#[test]
fn a_new_game_repeats_a_search_exactly() {
    for spec in examples(1) {
        for strategy in Strategy::ALL {
            let mut engine = open(spec);
            let options = playing(strategy, 20);
            let mut run = || {
                engine.new_game();
                let verdict = engine.think(&Limits::nodes(500), &options).unwrap();
                (verdict.choice, verdict.variations, verdict.nodes)
            };
            assert_eq!(run(), run(), "{spec} {strategy:?}");
        }
    }
}

/// Minimax over the public interface alone. Results compare as (sign of the outcome, value).
fn negamax(engine: &mut Box<dyn Engine>, depth: u32) -> (i32, i32) {
    match engine
        .outcome()
        .map(|outcome| outcome.sign_for(engine.side_to_move()))
    {
        Some(sign) => return (sign, 0),
        None if depth == 0 => return (0, engine.evaluate().0),
        None => {}
    }
    let moves = engine.legal_moves();
    let after = |name: String| {
        engine.play(&name).unwrap();
        let (sign, value) = negamax(engine, depth - 1);
        engine.undo().unwrap();
        (-sign, -value)
    };
    moves.into_iter().map(after).max().unwrap()
}

#[test]
fn alpha_beta_without_selectivity_equals_plain_negamax() {
    let options = Options {
        selective: false,
        ..playing(Strategy::AlphaBeta, 20)
    };
    for spec in examples(2) {
        in_random_play(spec, 2, 11, |engine| {
            let width = engine.legal_moves().len().max(5) as f64;
            let depth = (8000_f64.ln() / width.ln()).max(1.0) as u32;
            let verdict = engine.think(&Limits::depth(depth), &options).unwrap();
            let Some(best) = verdict.variations.first() else {
                return;
            };
            let found = match best.score {
                Score::Estimate(value) => (0, value),
                decided => (decided.rank().signum(), 0),
            };
            assert_eq!(
                found,
                negamax(engine, depth),
                "{spec} depth {depth} in {}",
                engine.fen()
            );
        });
    }
}
