//! Skill levels below full strength: a short search, a noisy choice, and at low levels random moves.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::purpose::{Purpose, Purposes};
use crate::game::{Move, Random};
use crate::search::{Line, Score, Tally};

pub const FULL_STRENGTH: u32 = 20;

/// How many of the best moves a weakened player chooses among.
pub const CANDIDATES: usize = 4;

/// The share of random moves at level 0.
const MAX_SLIP_RATE: f64 = 0.4;

/// With a learned policy: from this level on, no move is sampled from the policy instead of searched.
const SEARCH_ONLY_LEVEL: u32 = 16;
/// A move with a smaller prior is never sampled from the policy.
const MIN_PRIOR: f32 = 2e-4;

/// In a race, the level from which moves that are not obvious are considered.
pub const SUBTLE: u32 = 12;
/// In a race game, the share of random moves that place an obstacle. The others are steps.
const OBSTACLE_SLIP_SHARE: f64 = 0.5;

/// The Elo of the levels 0, 5, 10, 15 and 20, on one game's own scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratings(pub [u32; 5]);

/// For a game that has not been measured.
impl Default for Ratings {
    fn default() -> Self {
        Self([800, 1100, 1400, 1700, 2000])
    }
}

impl Ratings {
    pub fn elo(self, level: u32) -> u32 {
        let below = level as usize / 5;
        let above = level.div_ceil(5) as usize;
        (self.0[below] * (5 - level % 5) + self.0[above] * (level % 5)) / 5
    }

    /// The level whose rating is nearest to `elo`.
    pub fn level(self, elo: u32) -> u32 {
        let nearest = (0..=FULL_STRENGTH).min_by_key(|&level| self.elo(level).abs_diff(elo));
        nearest.unwrap_or(FULL_STRENGTH)
    }
}

/// A random move. In a race game it is a plausible one: a step forward, or a misplaced obstacle.
fn slip(moves: &[Move], purposes: &Purposes, random: &mut Random) -> Option<Move> {
    let mut kinds = [
        Purpose::Advance,
        Purpose::Dither,
        Purpose::Obstruct,
        Purpose::Delay,
    ];
    let has_obstacles = !purposes.moves(&kinds[2..]).is_empty();
    if has_obstacles && random.random_bool(OBSTACLE_SLIP_SHARE) {
        kinds.rotate_left(2);
    }
    let mut fitting = kinds.iter().map(|&kind| purposes.moves(&[kind]));
    let fitting = fitting.find(|moves| !moves.is_empty());
    fitting.as_deref().unwrap_or(moves).choose(random).copied()
}

/// A level's node budget: a minimum for scoring all `moves`, plus a part that grows ninefold in 5 levels.
pub fn node_limit(level: u32, moves: usize, node_cost: f64) -> u64 {
    let minimum = 2 * CANDIDATES * moves;
    let nodes = minimum as f64 + 16.0 * libm::pow(1.55, level.into());
    (nodes / node_cost).ceil() as u64
}

/// Falls quadratically from 1 at level 0 to 0 at level `top`.
fn weakness(level: u32, top: u32) -> f64 {
    (f64::from(top.saturating_sub(level)) / f64::from(top)).powi(2)
}

/// The randomness in a weakened player's choice.
pub struct Handicap {
    /// The share of moves that are chosen at random.
    slip_rate: f64,
    /// The softmax temperature: a move that scores this much less is e times less likely.
    temperature: f64,
    /// The share of moves that are sampled from a learned policy, and the exponent applied to its priors.
    policy_rate: f64,
    policy_exponent: f64,
}

impl Handicap {
    /// No move is random from `no_slips_level` on. `scale` is the game's `SCORE_SCALE`.
    pub fn at(level: u32, no_slips_level: u32, scale: f64) -> Self {
        Self {
            slip_rate: MAX_SLIP_RATE * weakness(level, no_slips_level),
            temperature: scale * weakness(level, FULL_STRENGTH),
            policy_rate: (f64::from(SEARCH_ONLY_LEVEL.saturating_sub(level)) / 6.0).min(1.0),
            policy_exponent: 0.15 * libm::pow(1.25, level.into()),
        }
    }

    /// What to play, given the best `lines` among `moves`; nothing if there are none.
    pub fn choose(
        &self,
        (moves, purposes): (&[Move], &Purposes),
        (lines, tallies): (&[Line], &[Tally]),
        is_pass: &dyn Fn(Move) -> bool,
        random: &mut Random,
    ) -> Option<Vec<Move>> {
        // If the best move passes (which may end the game) or wins at once, always play it.
        let best = lines.first()?;
        if is_pass(best.moves[0]) || matches!(best.score, Score::Proven { plies: Some(1), .. }) {
            return Some(best.moves.clone());
        }
        // Sampling a learned policy gives human-like errors: moves that look right.
        if tallies.first().is_some_and(|tally| tally.lead.is_some()) {
            if random.random_bool(self.policy_rate) {
                let real = Vec::from_iter(tallies.iter().filter(|tally| !is_pass(tally.mv)));
                let weight = |tally: &&Tally| {
                    libm::pow(
                        (tally.prior - MIN_PRIOR).max(0.0).into(),
                        self.policy_exponent,
                    )
                };
                let drawn = real.choose_weighted(random, weight).ok();
                return Some(drawn.map_or_else(|| best.moves.clone(), |tally| vec![tally.mv]));
            }
        } else if random.random_bool(self.slip_rate) {
            let real = Vec::from_iter(moves.iter().copied().filter(|&mv| !is_pass(mv)));
            return slip(&real, purposes, random).map(|mv| vec![mv]);
        }
        // The Gumbel-max trick: the highest score after adding Gumbel noise is a sample from the softmax.
        let is_sensible = |line: &&Line| {
            let mv = line.moves[0];
            mv == best.moves[0] || !(is_pass(mv) || purposes.is_aimless(mv, &[Purpose::Dither]))
        };
        let noisy = lines.iter().filter(is_sensible).map(|line| {
            let noise = -libm::log(-libm::log(random.random()));
            (
                f64::from(line.score.rank()) + self.temperature * noise,
                line,
            )
        });
        let (_, line) = noisy.max_by(|one, other| one.0.total_cmp(&other.0))?;
        Some(line.moves.clone())
    }
}
