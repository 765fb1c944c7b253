use rand::{RngExt, SeedableRng};

use super::backprop::{Pass, Tape};
use super::signals::{LOOKUPS, Outputs};
use super::*;
use crate::game::Random;
use crate::learn::data::Labels;
use crate::learn::training::Adam;
use crate::platform::simd::{Portable, for_each_detected};

const SHAPE: Shape = Shape {
    blocks: 3,
    channels: 32,
};

/// A random graph with a hub of more links than a point has views, and an isolated point.
fn example(points: u16, random: &mut Random) -> (Vec<Vec<u16>>, Observation, Labels<u16>) {
    let mut links = vec![Vec::new(); points.into()];
    for one in 0..points - 1 {
        for other in one + 1..points - 1 {
            if (one == 0 && points > 20) || random.random_bool(0.15) {
                links[usize::from(one)].push(other);
                links[usize::from(other)].push(one);
            }
        }
    }
    let groups = Vec::from_iter((0..points).map(|point| point % 5));
    let size = |group| groups.iter().filter(|&&its| its == group).count() as u16;
    let seen = Observation {
        features: (0..points)
            .map(|_| [(); LOOKUPS].map(|()| random.random_range(0..EMBEDDINGS as u8)))
            .collect(),
        group_sizes: (0..5).map(size).collect(),
        groups,
        globals: [1.0, 0.7, 0.0, -0.5, 0.2, 0.0],
        lead_bonus: -1.5,
        win_bonus: -2.0,
        playable: (1..=points).step_by(2).collect(),
    };
    let labels = Labels {
        policy: vec![(0, 0.1), (3, 0.6), (7, 0.3)],
        value: 0.8,
        score: 2.5,
        ownership: (0..points)
            .map(|_| random.random_range(-100..=100))
            .collect(),
    };
    (links, seen, labels)
}

/// Random weights with none of them zero, so that every path carries a signal.
fn weights(shape: Shape, random: &mut Random) -> Weights {
    let mut weights = Weights::random(shape, random);
    (weights.values.iter_mut()).for_each(|value| *value += random.random_range(-0.1..0.1));
    weights
}

fn loss_and_gradient(
    weights: &Weights,
    (links, seen, labels): &(Vec<Vec<u16>>, Observation, Labels<u16>),
) -> (f32, Vec<f32>) {
    let pass = Pass {
        layers: &weights.shape.layers(),
        weights: &weights.values,
        topology: &Topology::new(links),
        inputs: seen,
    };
    let mut tape = Tape::default();
    let mut gradient = vec![0.0; weights.values.len()];
    let (losses, d_outputs) = loss::loss_and_gradient(&pass.forward(&mut tape), seen, labels);
    pass.backward(&tape, &d_outputs, &mut gradient);
    (losses.total, gradient)
}

#[test]
fn every_layers_gradient_equals_the_central_difference() {
    let mut random = Random::seed_from_u64(1);
    let example = example(23, &mut random);
    let weights = weights(SHAPE, &mut random);
    let layout = SHAPE.layers();
    let (_, gradient) = loss_and_gradient(&weights, &example);
    let head = layout.head;
    let mut layers = vec![layout.embeddings, head.bias, head.points];
    layers.extend([head.globals, head.pooled, head.board]);
    for block in &layout.blocks {
        layers.extend([block.globals, block.local, block.exit]);
        layers.extend(block.pooling.iter().flat_map(|it| [it.board, it.group]));
    }
    assert_eq!(
        layers
            .iter()
            .map(|layer| layer.range().len())
            .sum::<usize>(),
        layout.length
    );
    for (number, layer) in layers.into_iter().enumerate() {
        let norm = gradient[layer.range()]
            .iter()
            .map(|slope| slope * slope)
            .sum::<f32>()
            .sqrt();
        assert!(norm > 1e-3, "layer {number} gets no gradient");
        // Along the gradient's signs, and in a random direction.
        for is_random in [false, true] {
            let signs = layer.range().map(|at| match is_random {
                true => [1.0, -1.0][usize::from(random.random_bool(0.5))],
                false => gradient[at].signum(),
            });
            let signs = Vec::from_iter(signs);
            let step = 1e-3 / (signs.len() as f32).sqrt();
            let [ahead, behind] = [step, -step].map(|step| {
                let mut moved = weights.clone();
                for (value, sign) in moved.values[layer.range()].iter_mut().zip(&signs) {
                    *value += step * sign;
                }
                loss_and_gradient(&moved, &example).0
            });
            let slopes = gradient[layer.range()].iter().zip(&signs);
            let expected = slopes.map(|(slope, sign)| slope * sign * step).sum::<f32>();
            let found = (ahead - behind) / 2.0;
            assert!(
                (found - expected).abs() < 0.02 * norm * 1e-3 + 2e-6,
                "layer {number}: {found} against {expected}"
            );
        }
    }
}

#[test]
fn the_optimiser_fits_one_position() {
    let mut random = Random::seed_from_u64(2);
    let example = example(12, &mut random);
    let mut weights = Weights::random(SHAPE, &mut random);
    let first = loss_and_gradient(&weights, &example).0;
    let mut adam = Adam::new(weights.values.len());
    for step in 1..=300 {
        let mut gradient = loss_and_gradient(&weights, &example).1;
        muon::step(
            &mut adam,
            &mut weights,
            &mut gradient,
            step,
            (300 - step) as f32 * 4e-5,
        );
        assert!(gradient.iter().all(|&slope| slope == 0.0));
    }
    let last = loss_and_gradient(&weights, &example).0;
    assert!(last < first / 50.0, "{first} became {last}");
}

fn numbers(outputs: &Outputs) -> Vec<f32> {
    [outputs.points.as_flattened(), &outputs.board].concat()
}

#[test]
fn inference_is_near_floating_point_and_the_same_on_every_cpu() {
    let mut random = Random::seed_from_u64(3);
    let mut scratch = Scratch::default();
    for (points, channels) in [(40, 32), (7, 64), (12, 48), (25, 16)] {
        let shape = Shape { channels, ..SHAPE };
        let (links, seen, _) = example(points, &mut random);
        let weights = weights(shape, &mut random);
        let topology = Topology::new(&links);
        let network = Network::new(weights.clone());
        let pass = Pass {
            layers: &shape.layers(),
            weights: &weights.values,
            topology: &topology,
            inputs: &seen,
        };
        network.evaluate(&topology, &seen, &mut scratch);
        let fast = numbers(&scratch.outputs);
        let exact = numbers(&pass.forward(&mut Tape::default()));
        assert_eq!(fast.len(), exact.len());
        for (fast, exact) in fast.iter().zip(exact) {
            assert!((fast - exact).abs() < 0.02, "{fast} against {exact}");
        }
        network.evaluate_with(Portable, &topology, &seen, &mut scratch);
        assert_eq!(numbers(&scratch.outputs), fast);
        for_each_detected!(|simd| {
            network.evaluate_with(simd, &topology, &seen, &mut scratch);
            assert_eq!(numbers(&scratch.outputs), fast);
        });
    }
}

fn views(links: &[Vec<u16>], point: usize) -> [Vec<[u16; 3]>; 2] {
    (Topology::new(links).views).map(|views| views[point].list.to_vec())
}

#[test]
fn a_grids_views_are_its_squares_and_jumps() {
    let links = |point: u16| {
        let is_next =
            |other: &u16| (point / 5).abs_diff(other / 5) + (point % 5).abs_diff(other % 5) == 1;
        (0..25).filter(is_next).collect()
    };
    let links = Vec::from_iter((0..25).map(links));
    assert_eq!(
        views(&links, 12),
        [
            [[7, 11, 6], [7, 13, 8], [11, 17, 16], [13, 17, 18]],
            [[7, 25, 2], [11, 25, 10], [13, 25, 14], [17, 25, 22]]
        ]
    );
    assert_eq!(
        views(&links, 1),
        [
            vec![[0, 6, 5], [2, 6, 7]],
            vec![[2, 25, 3], [6, 25, 11], [0, 25, 25]]
        ]
    );
}

#[test]
fn without_squares_every_neighbour_is_still_seen() {
    let star = [vec![1, 2, 3], vec![0], vec![0], vec![0], vec![]];
    assert_eq!(
        views(&star, 0),
        [
            [[1, 2, 5], [1, 3, 5], [2, 3, 5]],
            [[1, 5, 5], [2, 5, 5], [3, 5, 5]]
        ]
    );
    assert_eq!(views(&star, 4), [[[5, 5, 5]], [[5, 5, 5]]]);
    // Five points each linked to five others have forty squares a point, which are too many.
    let halves = |point: u16| (0..10).filter(|other| other / 5 != point / 5).collect();
    let alone = [5, 6, 7, 8, 9].map(|near| [near, 10, 10]);
    assert_eq!(views(&Vec::from_iter((0..10).map(halves)), 0), [alone; 2]);
}
