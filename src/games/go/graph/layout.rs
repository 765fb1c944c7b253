//! A drawing for a graph that came without coordinates.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::{Graph, Point};
use crate::game::Random;

const ROUNDS: i32 = 15;

/// Stress minimisation by SGD: pulls each pair of points towards its graph distance, in shrinking steps.
pub fn compute(graph: &Graph) -> Vec<[f32; 2]> {
    let mut random = Random::seed_from_u64(0);
    let mut pairs: Vec<(Point, Point, u16)> = Vec::new();
    for one in graph.points() {
        let distances = graph.distances([one].into_iter());
        pairs.extend((1..one).map(|other| (one, other, distances[usize::from(other)])));
    }
    pairs.shuffle(&mut random);
    let reachable = pairs.iter().map(|pair| pair.2).filter(|&d| d != u16::MAX);
    // Disconnected parts are kept a diameter apart, or further if they need the room.
    let apart = f32::from(reachable.max().unwrap_or(0) + 1).max((graph.size() as f32).sqrt());

    let mut places: Vec<[f32; 2]> = (0..=graph.size()).map(|_| random.random()).collect();
    for round in 0..ROUNDS {
        let step = (apart * apart).powf(1.0 - round as f32 / (ROUNDS - 4) as f32);
        for &(one, other, distance) in &pairs {
            let (one, other) = (usize::from(one), usize::from(other));
            let wanted = f32::from(distance).min(apart);
            let gap = [0, 1].map(|axis| places[one][axis] - places[other][axis]);
            let length = (gap[0] * gap[0] + gap[1] * gap[1]).sqrt().max(1e-6);
            let pull = (step / (wanted * wanted)).min(1.0) * (length - wanted) / (2.0 * length);
            for (axis, gap) in gap.into_iter().enumerate() {
                places[one][axis] -= pull * gap;
                places[other][axis] += pull * gap;
            }
        }
    }
    places
}
