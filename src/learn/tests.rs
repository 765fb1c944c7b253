//! The trainer, on games from the registry.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::episode::SelfPlay;
use super::fitter::Fitter;
use super::network::{Network, WIDTH, row_count};
use super::replay::{Folding, ReplayBuffer};
use super::{Learner, Model, STAGES};
use crate::engine::Engine;
use crate::game::Random;
use crate::platform::cpu::accelerated;
use crate::search::AlphaBeta;

fn open(spec: &str) -> Box<dyn Engine> {
    crate::games::open(&spec.parse().unwrap()).unwrap()
}

fn buffer(game: &dyn Learner, games: usize) -> ReplayBuffer {
    let mut player = SelfPlay {
        search: AlphaBeta::new(1 << 16).unwrap(),
        random: Random::seed_from_u64(1),
        nodes: 1,
        scale: game.layout().scale,
    };
    let mut buffer = ReplayBuffer::default();
    (0..games).for_each(|_| buffer.add(game.play(&mut player)));
    buffer
}

fn fitted(game: &dyn Learner, buffer: &ReplayBuffer, chunks: u32) -> Model {
    let (layout, folding) = (game.layout(), Folding::new(game));
    let mut random = Random::seed_from_u64(2);
    let mut fitter = Fitter::new(&layout, &mut random);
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
        let buffer = buffer(game, 640);
        let [before, after] = [0, 12].map(|chunks| {
            let model = Arc::new(fitted(game, &buffer, chunks));
            buffer.loss(&*game.with_model(Some(model))).unwrap()
        });
        assert!(after < 0.6 * before, "{spec}: {before} became {after}");
    }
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
        let (layout, buffer) = (game.layout(), buffer(game, 3));
        assert!(buffer.suits(game), "{spec}");
        for mut image in game.symmetries().images {
            image.sort_unstable();
            assert!(
                image.into_iter().eq(0..64 * layout.input_words as u16),
                "{spec}"
            );
        }
        let model = fitted(game, &buffer, 1);
        assert_eq!(model.tables.len(), STAGES * layout.entries, "{spec}");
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
    let network = Network(
        (0..WIDTH * row_count(2))
            .map(|_| random.random_range(-99..99))
            .collect(),
    );
    let mut running = network.accumulator().unwrap();
    for stage in (0..STAGES).cycle().take(200) {
        let inputs = [random.random::<u64>() & random.random::<u64>(), 1 << stage];
        let updated = accelerated(
            #[inline(always)]
            || network.output(&mut running, &inputs, stage),
        );
        assert_eq!(
            updated,
            network.output(&mut network.accumulator().unwrap(), &inputs, stage)
        );
    }
}
