//! Playing below full strength: a short search, and then a choice blurred by chance.

use rand::RngExt;

use crate::game::Random;
use crate::search::Line;

pub const FULL_STRENGTH: u32 = 20;

/// How many of the best moves a weakened player chooses among.
pub const CANDIDATES: usize = 4;

/// Five levels give about ten times the nodes.
pub fn node_limit(level: u32) -> u64 {
    (16.0 * 1.6_f64.powi(level as i32)) as u64
}

pub fn choose<'a>(lines: &'a [Line], level: u32, random: &mut Random) -> Option<&'a Line> {
    let blur = FULL_STRENGTH.saturating_sub(level).pow(2) as i32;
    lines
        .iter()
        .max_by_key(|line| line.score.rank() + random.random_range(0..=blur))
}
