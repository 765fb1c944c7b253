//! The trainer, on games from the registry.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::network::{Layers, Network};
use super::{Active, Episode, Evaluation, Fitter, Folding, Learner, Margins, Model, ReplayBuffer};
use crate::engine::Engine;
use crate::game::{Random, Spec};
use crate::platform::simd::{Portable, ShortTile, accelerated};
use crate::selfplay::{OwnSearch, Schedule};

fn open(spec: &str) -> Box<dyn Engine> {
    crate::games::open(&spec.parse().unwrap()).unwrap()
}

fn buffer(spec: &str, game: &dyn Learner, games: u64) -> ReplayBuffer {
    let boards: &[Spec] = &[spec.parse().unwrap()];
    let mut search = OwnSearch::new(1, Evaluation::HandWritten);
    let mut buffer = ReplayBuffer::default();
    for number in 1..=games {
        let played = Schedule { boards, seed: 1 }.play(number, &mut search, None);
        let numbered = game.numbered(played.unwrap()).unwrap();
        buffer.add(Episode::of(&numbered, &game.layout()));
    }
    buffer
}

fn fitted(game: &dyn Learner, buffer: &ReplayBuffer, chunks: u32) -> Model {
    let layout = game.layout();
    let folding = Folding::new(game);
    let mut random = Random::seed_from_u64(2);
    let mut fitter = Fitter::new(&layout, 64, &mut random);
    for chunk in 0..chunks {
        let samples = buffer.draw(game, &folding, 5000, &mut random);
        fitter.fit(&samples, 1.0 - chunk as f32 / chunks as f32);
    }
    fitter.model(layout.scale, &folding.delegates)
}

#[test]
fn fitting_lowers_the_loss_in_games_that_were_held_out() {
    for spec in ["quoridor:size=5,walls=3", "othello:size=6", "connect4"] {
        let mut engine = open(spec);
        let game = engine.learner().unwrap();
        let buffer = buffer(spec, game, 640);
        let [before, after] = [0, 12].map(|chunks| {
            let model = Arc::new(fitted(game, &buffer, chunks));
            buffer.loss(&*game.with_model(Some(model))).unwrap()
        });
        assert!(after < 0.6 * before, "{spec}: {before} became {after}");
    }
}

#[test]
fn the_policy_learns_that_a_pawn_with_no_walls_walks_forward() {
    let spec = "quoridor:size=5,walls=1";
    let mut engine = open(spec);
    let game = engine.learner().unwrap();
    let model = Arc::new(fitted(game, &buffer(spec, game, 300), 12));
    game.set_model(Some(model));
    engine.new_game();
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
fn features_stay_inside_the_layout_on_every_size() {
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
        let mut engine = open(&spec);
        let game = engine.learner().unwrap();
        let layout = game.layout();
        let buffer = buffer(&spec, game, 3);
        assert!(buffer.suits(game), "{spec}");
        for images in game.symmetries().images {
            for (mut image, count) in images
                .into_iter()
                .zip([64 * layout.input_words, layout.move_rows])
            {
                image.sort_unstable();
                assert!(image.into_iter().eq(0..count as u16), "{spec}");
            }
        }
        let model = fitted(game, &buffer, 1);
        assert!(
            model.tables.fit(&layout) && model.network.fits(&layout),
            "{spec}"
        );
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
    let mut engine = open("othello");
    let game = engine.learner().unwrap();
    let model = game.load(&Evaluation::BuiltIn).unwrap().unwrap();
    let boards = &["othello".parse().unwrap()];
    let mut search = OwnSearch::new(1, Evaluation::BuiltIn);
    let played = Schedule { boards, seed: 1 }
        .play(1, &mut search, None)
        .unwrap();
    let episode = Episode::of(&game.numbered(played).unwrap(), &game.layout());
    let mut plain = Vec::new();
    let mut usual = Vec::new();
    game.replay_features(&episode, &mut |active, _| {
        plain.push(model.value(Portable, active, 0))
    });
    (game.with_model(Some(model))).replay_values(&episode, &mut |value, _| usual.push(value));
    assert!(plain.len() > 20);
    assert_eq!(plain, usual);
}
