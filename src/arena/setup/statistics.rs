//! Elo, its error and ratings, from counts of games or of pairs, worst result first.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

pub const Z_95: f64 = 1.959_963_984_540_054;
const NORMALIZED_SCALE: f64 = 800.0 / LN_10;

fn elo(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

/// The score, from 0 to 1, of each of `kinds` results.
pub fn scores(kinds: usize) -> impl Iterator<Item = f64> {
    (0..kinds).map(move |kind| kind as f64 / (kinds - 1) as f64)
}

pub fn mean_and_deviation(weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let expect = |of: &dyn Fn(f64) -> f64| {
        let terms = weights.iter().zip(scores(weights.len()));
        terms.map(|(weight, score)| weight * of(score)).sum::<f64>() / total
    };
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)).sqrt())
}

/// Turns a sample's lead, in standard deviations, into normalized Elo.
pub fn normalized_scale(kinds: usize) -> f64 {
    NORMALIZED_SCALE / ((kinds / 2) as f64).sqrt()
}

/// A figure that the counts cannot give, such as Elo at 100%, is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
    /// A one-sided 95% bound: the lower bound on Elo after a 100% score, or the upper bound after 0%.
    pub elo_bound: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

impl Estimate {
    pub fn new(counts: &[u64]) -> Self {
        let samples = counts.iter().sum::<u64>() as f64;
        if samples == 0.0 {
            return Self::default();
        }
        let weights: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
        let (mean, deviation) = mean_and_deviation(&weights);
        let lead = mean - 0.5;
        if deviation == 0.0 {
            return Self::without_spread(mean, samples * (counts.len() / 2) as f64);
        }
        let error = deviation / samples.sqrt();
        let elo_error = match elo(mean + Z_95 * error).zip(elo(mean - Z_95 * error)) {
            Some((high, low)) => (high - low) / 2.0,
            // The interval passes 0% or 100%, so go by the slope at the mean.
            None => Z_95 * error * 400.0 / LN_10 / (mean * (1.0 - mean)),
        };
        let scale = normalized_scale(counts.len());
        Self {
            elo: elo(mean),
            elo_error: Some(elo_error),
            elo_bound: None,
            nelo: Some(scale * lead / deviation),
            nelo_error: Some(scale * Z_95 / samples.sqrt()),
            los: Some(0.5 * libm::erfc(-lead / error / SQRT_2)),
        }
    }

    /// The estimate when every sample has the same score, so that only their number is informative.
    fn without_spread(mean: f64, games: f64) -> Self {
        let lead = mean - 0.5;
        let sign = if lead == 0.0 { 0.0 } else { lead.signum() };
        let bound = elo(0.05_f64.powf(1.0 / games)).filter(|_| lead.abs() == 0.5);
        let decisive = games * 2.0 * lead.abs();
        Self {
            elo: elo(mean),
            elo_bound: bound.map(|bound| sign * bound),
            los: Some(0.5 + sign * (0.5 - 0.5_f64.powf(decisive + 1.0))),
            ..Self::default()
        }
    }
}

/// Bradley-Terry ratings that average 0, from the points that each engine took from each other.
/// Each pairing that was played gets one extra draw, which keeps ratings finite at 100%.
pub fn ratings(points: &[Vec<f64>]) -> Vec<f64> {
    let count = points.len();
    let mut strengths = vec![1.0; count];
    for _ in 0..2000 {
        for own in 0..count {
            let mut taken = 0.0;
            let mut expected = 0.0;
            for other in 0..count {
                let games = points[own][other] + points[other][own];
                if games > 0.0 {
                    taken += points[own][other] + 0.5;
                    expected += (games + 1.0) / (strengths[own] + strengths[other]);
                }
            }
            if taken > 0.0 {
                strengths[own] = taken / expected;
            }
        }
    }
    let ratings = strengths
        .iter()
        .map(|strength: &f64| 400.0 * strength.log10());
    let average = ratings.clone().sum::<f64>() / count as f64;
    ratings.map(|rating| rating - average).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::setup::sprt::Sprt;

    fn test(words: &str) -> Sprt {
        Sprt::new(&words.split(' ').map(str::to_owned).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn the_figures_match_the_table() {
        let rows = include_str!("../../../tests/data/match-statistics.tsv")
            .lines()
            .skip(1);
        assert_eq!(rows.clone().count(), 7);
        for row in rows {
            let row: Vec<&str> = row.split('\t').collect();
            let counts: Vec<u64> = row[0]
                .split(',')
                .map(|count| count.parse().unwrap())
                .collect();
            let test = test(&format!("model={} elo0={} elo1={}", row[1], row[2], row[3]));
            let found = Estimate::new(&counts);
            let los = found.los.map(|los| 100.0 * los);
            let llr = Some(test.llr(&counts));
            let figures = [
                found.elo,
                found.elo_error,
                found.nelo,
                found.nelo_error,
                los,
                llr,
            ];
            for (figure, expected) in figures.into_iter().zip(&row[4..]) {
                let gap = figure.unwrap() - expected.parse::<f64>().unwrap();
                assert!(gap.abs() < 1e-4, "{row:?}: {figure:?} for {expected}");
            }
        }
    }

    #[test]
    fn a_clean_sweep_gives_a_bound() {
        let [won, lost] = [[0, 0, 0, 0, 50], [50, 0, 0, 0, 0]].map(|counts| Estimate::new(&counts));
        assert_eq!((won.elo, won.nelo), (None, None));
        assert_eq!(won.elo_bound.unwrap().round(), 607.0);
        assert_eq!(lost.elo_bound.unwrap().round(), -607.0);
        assert!(won.los > Some(0.999) && lost.los < Some(0.001));
        let level = Estimate::new(&[0, 0, 9, 0, 0]);
        assert_eq!(
            (level.elo, level.elo_error, level.los),
            (Some(0.0), None, Some(0.5))
        );
    }

    #[test]
    fn the_ratio_follows_lopsided_counts_under_any_hypotheses() {
        for model in ["normalized", "logistic"] {
            for bounds in ["elo0=0 elo1=5", "elo0=-1000 elo1=1000", "elo0=100 elo1=400"] {
                let test = test(&format!("model={model} {bounds}"));
                assert_eq!(test.verdict(test.llr(&[0, 0, 0, 0, 500])), Some("H1"));
                assert_eq!(test.verdict(test.llr(&[500, 0, 0, 0, 0])), Some("H0"));
                assert!(test.llr(&[0, 0, 1, 0, 0]).is_finite());
            }
        }
    }

    #[test]
    fn ratings_reproduce_the_scores() {
        // With the extra draw, each takes three quarters from the next.
        let ratings = ratings(&[
            vec![0.0, 2.5, 0.0],
            vec![0.5, 0.0, 2.5],
            vec![0.0, 0.5, 0.0],
        ]);
        let step = elo(0.75).unwrap();
        for (rating, expected) in ratings.into_iter().zip([step, 0.0, -step]) {
            assert!((rating - expected).abs() < 1e-6);
        }
    }
}
