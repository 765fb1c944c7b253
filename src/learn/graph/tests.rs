use rand::{RngExt, SeedableRng};

use super::backprop::{Pass, Tape};
use super::loss::judge;
use super::optimiser::Optimiser;
use super::*;
use crate::game::Random;
use crate::platform::cpu::Portable;

const SHAPE: Shape = Shape {
    blocks: 3,
    channels: 32,
};

/// A random graph with a hub of more links than a point can hear, and an isolated point.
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
            .map(|_| [(); LOOKUPS].map(|()| random.random_range(0..128)))
            .collect(),
        group_sizes: (0..5).map(size).collect(),
        groups,
        globals: [1.0, 0.7, 0.0, -0.5, 0.2, 0.0],
        komi: -1.5,
        effective_komi: -2.0,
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
fn weights(random: &mut Random) -> Weights {
    let mut weights = Weights::random(SHAPE, random);
    (weights.values.iter_mut()).for_each(|value| *value += random.random_range(-0.1..0.1));
    weights
}

fn loss_and_gradient(
    weights: &Weights,
    (links, seen, labels): &(Vec<Vec<u16>>, Observation, Labels<u16>),
) -> (f32, Vec<f32>) {
    let pass = Pass {
        layout: &weights.shape.layout(),
        weights: &weights.values,
        topology: &Topology::new(links),
        seen,
    };
    let (mut tape, mut gradient) = (Tape::default(), vec![0.0; weights.values.len()]);
    let (losses, d_outputs) = judge(&pass.forward(&mut tape), seen, labels);
    pass.backward(&tape, &d_outputs, &mut gradient);
    (losses.loss, gradient)
}

#[test]
fn every_layers_gradient_equals_the_central_difference() {
    let mut random = Random::seed_from_u64(1);
    let (example, weights) = (example(23, &mut random), weights(&mut random));
    let (layout, (_, gradient)) = (SHAPE.layout(), loss_and_gradient(&weights, &example));
    let mut layers = vec![layout.embeddings, layout.points, layout.board];
    layers.extend([layout.head.bias, layout.head.context]);
    for block in &layout.blocks {
        let entrance = block.entrance;
        layers.extend([
            entrance.bias,
            entrance.context,
            block.local,
            block.group,
            block.exit,
        ]);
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
    let (example, mut weights) = (
        example(12, &mut random),
        Weights::random(SHAPE, &mut random),
    );
    let (first, mut optimiser) = (
        loss_and_gradient(&weights, &example).0,
        Optimiser::new(&weights),
    );
    for step in (0..300).rev() {
        let gradient = loss_and_gradient(&weights, &example).1;
        optimiser.step(&mut weights, &gradient, step as f32 * 4e-5);
    }
    let last = loss_and_gradient(&weights, &example).0;
    assert!(last < first / 50.0, "{first} became {last}");
}

fn numbers(outputs: &Outputs) -> Vec<f32> {
    [outputs.points.as_flattened(), &outputs.board].concat()
}

#[test]
fn inference_is_near_floating_point_and_the_same_on_every_cpu() {
    let (mut random, mut scratch) = (Random::seed_from_u64(3), Scratch::default());
    for points in [40, 7, 12, 25] {
        let ((links, seen, _), weights) = (example(points, &mut random), weights(&mut random));
        let (topology, network) = (Topology::new(&links), Network::new(weights.clone()));
        let pass = Pass {
            layout: &SHAPE.layout(),
            weights: &weights.values,
            topology: &topology,
            seen: &seen,
        };
        network.evaluate(&topology, &seen, &mut scratch);
        let (fast, exact) = (
            numbers(&scratch.outputs),
            numbers(&pass.forward(&mut Tape::default())),
        );
        assert_eq!(fast.len(), exact.len());
        for (fast, exact) in fast.iter().zip(exact) {
            assert!((fast - exact).abs() < 0.02, "{fast} against {exact}");
        }
        network.evaluate_with(Portable, &topology, &seen, &mut scratch);
        assert_eq!(numbers(&scratch.outputs), fast);
    }
}

#[test]
fn a_grid_hears_its_neighbours_diagonals_and_jumps() {
    let links = |point: u16| {
        let is_next =
            |other: &u16| (point / 5).abs_diff(other / 5) + (point % 5).abs_diff(other % 5) == 1;
        (0..25).filter(is_next).collect()
    };
    let topology = Topology::new(&Vec::from_iter((0..25).map(links)));
    let heard = |point: usize| topology.heard[point].map(|heard| topology.quads(heard).concat());
    assert_eq!(
        heard(12),
        [[13, 17, 7, 11], [6, 8, 16, 18], [2, 10, 14, 22]]
    );
    assert_eq!(heard(0), [[1, 5, 25, 25], [6, 25, 25, 25], [2, 10, 25, 25]]);
}
