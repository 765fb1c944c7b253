//! How near inference comes to what the core can multiply.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Network, Observation, Scratch, Topology};
use crate::platform::simd::{MatMul, accelerated};

/// The network and the bare loop take turns, so that both meet the same machine.
const TURNS: u32 = 20;
const TURN: Duration = Duration::from_millis(50);

/// Each a second.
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
        for seen in positions.by_ref().take_while(|_| started.elapsed() < TURN) {
            network.evaluate(topology, seen, &mut scratch);
            (evaluations, work) = (evaluations + 1, work + network.multiply_adds(seen));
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
