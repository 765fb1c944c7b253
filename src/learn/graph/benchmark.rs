//! The speed of inference, compared with the core's peak rate of multiply-adds.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::inference::{Network, Scratch};
use super::signals::Observation;
use super::topology::Topology;
use crate::platform::simd::{MatMul, accelerated};

/// The network and the bare loop take turns, so that other load slows both alike.
const TURNS: u32 = 20;
const TURN: Duration = Duration::from_millis(50);

/// Counts per second.
#[derive(Serialize)]
pub struct Speed {
    pub evaluations: u64,
    pub multiply_adds: u64,
    /// Those of a loop that does nothing else, in the CPU's best instructions for 16 bits.
    pub peak_multiply_adds: Option<u64>,
}

/// Evaluates these positions over and over, for two seconds.
pub fn measure(network: &Network, topology: &Topology, positions: &[Observation]) -> Speed {
    let mut scratch = Scratch::default();
    let mut positions = positions.iter().cycle();
    let mut evaluations = 0;
    let mut work = 0;
    let mut peak_work = Some(0);
    let mut time = Duration::ZERO;
    let mut peak_time = Duration::ZERO;
    for _ in 0..TURNS {
        let started = Instant::now();
        for inputs in positions.by_ref().take_while(|_| started.elapsed() < TURN) {
            network.evaluate(topology, inputs, &mut scratch);
            evaluations += 1;
            work += network.multiply_adds(inputs);
        }
        time += started.elapsed();
        let started = Instant::now();
        while let Some(sum) = peak_work.filter(|_| started.elapsed() < TURN) {
            peak_work = accelerated!(widest, |kernel| kernel.peak_loop()).map(|more| sum + more);
        }
        peak_time += started.elapsed();
    }
    let rate = |count: usize, time: Duration| (count as f64 / time.as_secs_f64()) as u64;
    Speed {
        evaluations: rate(evaluations, time),
        multiply_adds: rate(work, time),
        peak_multiply_adds: peak_work.map(|work| rate(work, peak_time)),
    }
}
