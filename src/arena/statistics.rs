//! Elo, its error, and the sequential test, from counts of games or of pairs, worst result first.

use std::f64::consts::{LN_10, SQRT_2};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::words::Words;

const Z_95: f64 = 1.959_963_984_540_054;
const NORMALIZED_SCALE: f64 = 800.0 / LN_10;
/// Stands in for a count of zero, which would make some hypotheses impossible.
const EMPTY_COUNT: f64 = 0.001;

fn elo(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

/// The score, from 0 to 1, of each of `kinds` results.
fn scores(kinds: usize) -> impl Iterator<Item = f64> {
    (0..kinds).map(move |kind| kind as f64 / (kinds - 1) as f64)
}

fn mean_and_deviation(weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let expect = |of: &dyn Fn(f64) -> f64| {
        let terms = weights.iter().zip(scores(weights.len()));
        terms.map(|(weight, score)| weight * of(score)).sum::<f64>() / total
    };
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)).sqrt())
}

/// Turns a sample's lead, in standard deviations, into normalized Elo.
fn normalized_scale(kinds: usize) -> f64 {
    NORMALIZED_SCALE / ((kinds / 2) as f64).sqrt()
}

/// A figure that the counts cannot give, such as Elo at 100%, is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
    /// At 100% the least Elo, and at 0% the most, that gives such a run one time in twenty.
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

    /// When every sample has the same score, all there is to go by is the length of the run.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Normalized,
    Logistic,
}

/// The sequential probability ratio test of H0, a lead of `elo0`, against H1, a lead of `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub model: Model,
}

impl Sprt {
    pub fn new(words: &[String]) -> Result<Self> {
        let words = Words::new(words, &["elo0", "elo1", "alpha", "beta", "model"])?;
        let elo = |key| words.number(key, -1000.0..=1000.0);
        let risk = |key| anyhow::Ok(words.number(key, 0.000_001..=0.49)?.unwrap_or(0.05));
        let model = words.choice("model", &["normalized", "logistic"])?;
        let test = Self {
            elo0: elo("elo0")?.unwrap_or(0.0),
            elo1: elo("elo1")?.context("elo1= is missing")?,
            alpha: risk("alpha")?,
            beta: risk("beta")?,
            model: match model.as_deref() {
                Some("logistic") => Model::Logistic,
                _ => Model::Normalized,
            },
        };
        ensure!(test.elo0 < test.elo1, "elo0 must be less than elo1");
        Ok(test)
    }

    pub fn bounds(&self) -> [f64; 2] {
        [
            self.beta / (1.0 - self.alpha),
            (1.0 - self.beta) / self.alpha,
        ]
        .map(f64::ln)
    }

    /// The hypothesis that a log-likelihood ratio accepts.
    pub fn verdict(&self, llr: f64) -> Option<&'static str> {
        let [lower, upper] = self.bounds();
        (llr <= lower)
            .then_some("H0")
            .or((llr >= upper).then_some("H1"))
    }

    pub fn llr(&self, counts: &[u64]) -> f64 {
        if counts.iter().all(|&count| count == 0) {
            return 0.0;
        }
        let weights: Vec<f64> = (counts.iter())
            .map(|&count| (count as f64).max(EMPTY_COUNT))
            .collect();
        let [null, other] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Normalized => with_lead(&weights, elo / normalized_scale(counts.len())),
            Model::Logistic => {
                let mean = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
                likeliest(&weights, |score| score - mean)
            }
        });
        (0..counts.len())
            .map(|kind| weights[kind] * (other[kind] / null[kind]).ln())
            .sum()
    }
}

/// The likeliest distribution, up to the weights' total, under which `excess` averages zero.
/// It divides each weight by 1 + λ · excess, and bisection finds the multiplier λ.
fn likeliest(weights: &[f64], excess: impl Fn(f64) -> f64) -> Vec<f64> {
    let excesses: Vec<f64> = scores(weights.len()).map(excess).collect();
    let terms = || weights.iter().zip(&excesses);
    let mut low = -1.0 / excesses.iter().copied().fold(1e-9, f64::max);
    let mut high = -1.0 / excesses.iter().copied().fold(-1e-9, f64::min);
    for _ in 0..64 {
        let middle = (low + high) / 2.0;
        let average: f64 = terms()
            .map(|(weight, excess)| weight * excess / (1.0 + middle * excess))
            .sum();
        *(if average > 0.0 { &mut low } else { &mut high }) = middle;
    }
    let multiplier = (low + high) / 2.0;
    terms()
        .map(|(weight, excess)| weight / (1.0 + multiplier * excess))
        .collect()
}

/// The likeliest distribution whose mean is `lead` standard deviations above a half. That condition
/// is not linear, so it is replaced by its tangent at the last solution until nothing moves.
fn with_lead(weights: &[f64], lead: f64) -> Vec<f64> {
    // Wins and losses alone can have any lead.
    let mut mean = 0.5 + 0.5 * lead / lead.hypot(1.0);
    let mut deviation = (mean * (1.0 - mean)).sqrt();
    let mut distribution = Vec::new();
    for _ in 0..100 {
        distribution = likeliest(weights, |score| {
            score - 0.5 - lead * (deviation + (score - mean).powi(2) / deviation) / 2.0
        });
        let before = (mean, deviation);
        (mean, deviation) = mean_and_deviation(&distribution);
        if (mean - before.0).abs() + (deviation - before.1).abs() < 1e-10 {
            break;
        }
    }
    distribution
}

/// Bradley-Terry ratings that average 0, from the points that each engine took from each other.
/// Every two that met are given one more game, a draw, which keeps ratings finite at 100%.
pub fn ratings(points: &[Vec<f64>]) -> Vec<f64> {
    let count = points.len();
    let mut strengths = vec![1.0; count];
    for _ in 0..2000 {
        for own in 0..count {
            let (mut taken, mut expected) = (0.0, 0.0);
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

    fn test(words: &str) -> Sprt {
        Sprt::new(&words.split(' ').map(str::to_owned).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn the_figures_match_the_table() {
        let rows = include_str!("../../tests/data/match-statistics.tsv")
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
            let (los, llr) = (found.los.map(|los| 100.0 * los), Some(test.llr(&counts)));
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
