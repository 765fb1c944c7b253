//! The trainer, on games from the registry.

use rand::{RngExt, SeedableRng};

use super::game::Episode;
use super::network::{Layers, Network};
use super::{Active, Margins, NnueGame, NnueModel};
use crate::engine::Engine;
use crate::game::{Random, Spec};
use crate::learn::data::LabelledGame;
use crate::learn::training::{Length, Loader, Model, Progress};
use crate::learn::{Encoder, Evaluation};
use crate::platform::simd::{Portable, ShortTile, accelerated};
use crate::platform::threads::pool;
use crate::selfplay::{OwnSearch, Schedule, open_encoder};

fn open(spec: &str) -> Box<dyn Engine> {
    crate::games::open(&spec.parse().unwrap()).unwrap()
}

fn start(spec: &str) -> Box<dyn NnueGame> {
    match open_encoder(spec).unwrap() {
        Some(Encoder::Nnue(game)) => game,
        _ => panic!("{spec} has no NNUE"),
    }
}

fn play(spec: &str, number: u64) -> LabelledGame {
    let boards: &[Spec] = &[spec.parse().unwrap()];
    let mut search = OwnSearch::new(1, Evaluation::HandWritten);
    let schedule = Schedule { boards, seed: 1 };
    schedule.play(number, &mut search, None).unwrap()
}

/// A new model, and a loader with so many `games`.
fn untrained(spec: &str, games: u64) -> (NnueModel, Loader<Episode>) {
    let mut model = NnueModel::new(start(spec), None, 64, 2, open_encoder);
    let mut loader = Loader::new(true, 0, ".".as_ref());
    for number in 1..=games {
        loader.add_own(model.prepare(play(spec, number)).unwrap());
    }
    (model, loader)
}

/// Three threads, so that their gradients are added up.
fn fit(model: &mut NnueModel, loader: &Loader<Episode>, steps: u64) {
    let mut progress = Progress::default();
    pool(3).unwrap().install(|| {
        for _ in 0..steps {
            model
                .step(loader, progress.next_step(Length::Steps(steps), 2))
                .unwrap();
        }
    });
}

#[test]
fn fitting_lowers_the_loss_in_games_that_were_held_out() {
    for spec in ["quoridor:size=5,walls=3", "othello:size=6", "connect4"] {
        let (mut model, loader) = untrained(spec, 640);
        let [before, after] = [0, 120].map(|steps| {
            fit(&mut model, &loader, steps);
            model.losses(&loader).unwrap().loss.unwrap()
        });
        assert!(after < 0.6 * before, "{spec}: {before} became {after}");
    }
}

#[test]
fn the_policy_learns_that_a_pawn_with_no_walls_walks_forward() {
    let spec = "quoridor:size=5,walls=1";
    let mut engine = open(spec);
    let (mut model, loader) = untrained(spec, 300);
    fit(&mut model, &loader, 120);
    engine.set_learned(&model.player(true));
    engine.read_position("fen - / - / b2 e4 / 0 0 / 1").unwrap();
    // With no nodes to search, the policy's first move is played.
    let verdict = engine.think(&crate::search::Limits::nodes(0), &Default::default());
    assert_eq!(verdict.unwrap().choice, ["b3"]);
}

#[test]
fn margins_are_the_errors_of_the_shallow_searches() {
    // Each further ply adds 10, and from depth 4 on there is an error of ±30.
    let measurement = |number: usize| {
        let error = |depth| {
            if depth < 4 {
                0.0
            } else {
                [30.0, -30.0][number % 2]
            }
        };
        (
            2,
            std::array::from_fn(|depth| 10.0 * depth as f32 + error(depth)),
        )
    };
    let margins = Margins::fitted(&Vec::from_iter((0..20).map(measurement)));
    let errors = |stage, depth| {
        let errors = margins.errors((stage, 8), depth).unwrap();
        errors.map(|error| (error.mean, error.spread))
    };
    assert_eq!(errors(2, 3), [(20, 0), (30, 0)]);
    assert_eq!(errors(2, 6), [(40, 30), (60, 30)]);
    assert_eq!(errors(7, 20), errors(2, 8));
    assert!(
        Margins::fitted(&[measurement(0)])
            .errors((2, 8), 3)
            .is_none()
    );
}

#[test]
fn features_stay_inside_the_feature_set_on_every_size() {
    let hexagons = (3..=7).map(|side| format!("hexreversi:side={side}"));
    let squares = [4, 6, 8, 10].map(|size| format!("othello:size={size}"));
    let others = [
        "quoridor:size=11,walls=1000",
        "quoridor:size=3,walls=0",
        "quoridor:size=3x11",
        "quoridor8",
        "connect4:size=1x1",
        "connect4:size=1x127",
        "connect4:size=16x7,connect=6",
    ];
    for spec in hexagons.chain(squares).chain(others.map(String::from)) {
        let game = start(&spec);
        let set = game.feature_set();
        for images in game.symmetries().images {
            for (mut image, count) in images
                .into_iter()
                .zip([64 * set.input_words, set.move_rows])
            {
                image.sort_unstable();
                assert!(image.into_iter().eq(0..count as u16), "{spec}");
            }
        }
        let (mut model, loader) = untrained(&spec, 3);
        assert!(
            loader
                .own()
                .all()
                .all(|episode| game.is_legal(&episode.moves)),
            "{spec}"
        );
        fit(&mut model, &loader, 2);
        assert!(model.state().fits(&set), "{spec}");
    }
}

#[test]
fn the_embedded_weights_give_a_turned_board_the_same_value() {
    for (spec, positions) in [
        ("othello", ["f5 d6 c3 d3 c4", "e6 f4 c3 c4 d3"]),
        ("othello", ["f5 d6 c3 d3 c4", "c4 e3 f6 e6 f5"]),
        (
            "hexreversi",
            [
                "fen xxo2/1ox3/3x3/3ox3/3oxo3/2xoxo2/7/6/5 o",
                "fen 2oxx/3xo1/3x3/3xo3/3oxo3/2oxox2/7/6/5 o",
            ],
        ),
        (
            "quoridor",
            [
                "fen b3 / c2 / e4 d7 / 9 8 / 1",
                "fen g6 / f7 / f3 e6 / 8 9 / 2",
            ],
        ),
        (
            "quoridor8",
            [
                "fen b3 / c2 / e4 d7 / 8 7 / 1",
                "fen f5 / e6 / e2 d5 / 7 8 / 2",
            ],
        ),
    ] {
        let [one, other] = positions.map(|position| {
            let mut engine = open(spec);
            engine.read_position(position).unwrap();
            engine.evaluate().0
        });
        assert_eq!(one, other, "{spec}");
    }
}

#[test]
fn the_updated_network_equals_a_fresh_one_with_or_without_vectors() {
    let mut random = Random::seed_from_u64(3);
    let mut rows = |count: usize| {
        let mut tile = |_| ShortTile(std::array::from_fn(|_| random.random_range(-99..99)));
        Vec::from_iter((0..2 * count).map(|_| std::array::from_fn(&mut tile)))
    };
    let network: Network = Layers {
        blocks: 2,
        inputs: rows(1 + 128),
        outputs: rows(8),
        policy: Vec::new(),
    };
    let mut running = network.accumulator();
    for stage in (0..8).cycle().take(200) {
        let inputs = &[random.random::<u64>() & random.random::<u64>(), 1 << stage];
        let active = Active {
            stage,
            inputs,
            ..Active::default()
        };
        let updated = accelerated!(|simd| network.output(simd, &mut running, active));
        assert_eq!(
            updated,
            network.output(Portable, &mut network.accumulator(), active)
        );
    }
}

#[test]
fn the_tables_give_the_same_value_with_or_without_vectors() {
    let game = start("othello");
    let model = open("othello")
        .load(&Evaluation::BuiltIn)
        .unwrap()
        .nnue()
        .unwrap();
    let episode = Episode::of(
        &game.numbered(play("othello", 1)).unwrap(),
        &game.feature_set(),
    );
    let mut plain = Vec::new();
    let mut usual = Vec::new();
    game.replay_features(&episode, &mut |active, _| {
        plain.push(model.value(Portable, active, 0))
    });
    (game.with_nnue(Some(model))).replay_values(&episode, &mut |value, _| usual.push(value));
    assert!(plain.len() > 20);
    assert_eq!(plain, usual);
}
