//! The sequential probability ratio test (SPRT), which ends a match once the evidence is sufficient.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::statistics::{mean_and_deviation, normalized_scale, scores};
use crate::driver::key_values::KeyValues;

/// Stands in for a count of zero, which would make some hypotheses impossible.
const EMPTY_COUNT: f64 = 0.001;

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
        let words = KeyValues::new(words, &["elo0", "elo1", "alpha", "beta", "model"])?;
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
                constrained_mle(&weights, |score| score - mean)
            }
        });
        (0..counts.len())
            .map(|kind| weights[kind] * (other[kind] / null[kind]).ln())
            .sum()
    }
}

/// The maximum-likelihood distribution (not normalised) under which `excess` averages zero. It
/// divides each weight by 1 + λ · excess, and bisection finds the Lagrange multiplier λ.
fn constrained_mle(weights: &[f64], excess: impl Fn(f64) -> f64) -> Vec<f64> {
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

/// The maximum-likelihood distribution whose mean is `lead` standard deviations above a half. That
/// constraint is not linear, so it is linearised at the last solution until that converges.
fn with_lead(weights: &[f64], lead: f64) -> Vec<f64> {
    // Start from the distribution of only wins and losses, which exists for any lead.
    let mut mean = 0.5 + 0.5 * lead / lead.hypot(1.0);
    let mut deviation = (mean * (1.0 - mean)).sqrt();
    let mut distribution = Vec::new();
    for _ in 0..100 {
        distribution = constrained_mle(weights, |score| {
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
