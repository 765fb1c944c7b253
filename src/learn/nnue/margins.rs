//! Multi-ProbCut (Buro, 1997): how far a shallow search errs, for each depth and phase of a game.

use serde::{Deserialize, Serialize};

pub const PHASES: usize = 8;
/// The depths that are measured. The errors hardly grow beyond them, so deeper searches reuse the last two.
pub const DEPTHS: usize = 8;
const FEWEST_POSITIONS: usize = 12;

/// The distribution of the deep search's value minus the shallow search's.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SearchError {
    pub mean: i16,
    /// The standard deviation.
    pub spread: u16,
}

/// For each phase, and each depth from 1, the errors of its shallow search and of the evaluation.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Margins(Option<[[[SearchError; 2]; DEPTHS]; PHASES]>);

/// A position's phase, and its value at each depth from 0.
pub type Measurement = (usize, [f32; DEPTHS + 1]);

impl Margins {
    /// About half of `depth`, and with the same side to move at its end if it can, because values
    /// swing from ply to ply.
    #[inline(always)]
    pub fn shallow_depth(depth: i32) -> i32 {
        match depth {
            ..3 => 0,
            _ => (depth - 2) / 4 * 2 + depth % 2,
        }
    }

    /// The errors at `depth` of the shallow search and of the evaluation, if they were measured.
    #[inline(always)]
    pub fn errors(&self, (stage, stages): (usize, usize), depth: i32) -> Option<[SearchError; 2]> {
        let index = depth.max(1) as usize - 1;
        Some(self.0.as_ref()?[stage * PHASES / stages][index.min(DEPTHS - 2 + index % 2)])
    }

    /// A phase with too few measurements uses those of the nearest phase that has enough.
    pub fn fitted(measurements: &[Measurement]) -> Self {
        let of_phase = |phase| {
            measurements
                .iter()
                .filter(move |it| it.0 == phase)
                .map(|it| it.1)
        };
        let known =
            Vec::from_iter((0..PHASES).filter(|&at| of_phase(at).count() >= FEWEST_POSITIONS));
        let error = |phase: usize, deep: usize, shallow: usize| {
            let nearest = known.iter().min_by_key(|known| known.abs_diff(phase));
            let gaps =
                of_phase(*nearest.unwrap_or(&phase)).map(|values| values[deep] - values[shallow]);
            let gaps = Vec::from_iter(gaps);
            let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
            let variance =
                gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f32>() / gaps.len() as f32;
            SearchError {
                mean: mean as i16,
                spread: variance.sqrt() as u16,
            }
        };
        let errors = |phase, depth: usize| {
            [Self::shallow_depth(depth as i32) as usize, 0]
                .map(|shallow| error(phase, depth, shallow))
        };
        let table =
            || std::array::from_fn(|phase| std::array::from_fn(|index| errors(phase, index + 1)));
        Self((!known.is_empty()).then(table))
    }
}
