//! A rating list: maximum-likelihood Bradley-Terry ratings, by Newton's method.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::standings::{Standings, Tally};
use crate::arena::setup::statistics::{Z_95, scores};
use crate::io::input::quoted;

/// Points for one unit of the logistic curve, on the scale of Ordo's lists: 202 points are 76%.
const SCALE: f64 = 175.243_854;
/// If one group never took a point from another, their ratings would diverge. Such pairings get an extra draw
/// and this weight, which is enough to place the groups but changes no rating within one.
const LOPSIDED_WEIGHT: f64 = 1e-6;
const MAX_ITERATIONS: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half of the 95% interval.
    pub error: Option<f64>,
}

/// An engine whose rating is given.
#[derive(Clone, Debug)]
pub struct Anchor {
    name: String,
    elo: f64,
}

impl FromStr for Anchor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let anchor = text.rsplit_once('=').and_then(|(name, elo)| {
            let elo = elo.parse().ok().filter(|elo: &f64| elo.abs() <= 1e4)?;
            Some(Self {
                name: name.to_owned(),
                elo,
            })
        });
        anchor.context("expected NAME=ELO, with ELO from -10000 to 10000")
    }
}

type Matrix = Vec<Vec<f64>>;

/// Whether a chain of `links` leads from each engine to each other (Warshall's algorithm).
fn reachable(standings: &Standings, links: impl Fn(&Tally) -> bool) -> Vec<Vec<bool>> {
    let row = |tallies: &Vec<Tally>| tallies.iter().map(&links).collect();
    let mut reaches: Vec<Vec<bool>> = standings.tallies.iter().map(row).collect();
    for via in 0..reaches.len() {
        reaches[via][via] = true;
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut()
                .zip(&onward)
                .for_each(|(own, onward)| *own |= onward);
        }
    }
    reaches
}

/// Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|cell| *cell /= divisor);
        let source = matrix[pivot].clone();
        for (_, row) in matrix
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| *index != pivot)
        {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut()
                .zip(&source)
                .for_each(|(cell, source)| *cell -= factor * source);
        }
    }
    matrix
}

/// The games between two engines, for the first.
struct Pairing {
    seats: [usize; 2],
    tally: Tally,
    is_lopsided: bool,
}

impl Pairing {
    fn expected_score(&self, strengths: &[f64]) -> f64 {
        1.0 / (1.0 + (strengths[self.seats[1]] - strengths[self.seats[0]]).exp())
    }

    /// The points and games that enter the fit, after weighting.
    fn evidence(&self) -> (f64, f64) {
        let points = self.tally.points();
        let games = self.tally.played() as f64;
        match self.is_lopsided {
            true => (
                LOPSIDED_WEIGHT * (points + 0.5),
                LOPSIDED_WEIGHT * (games + 1.0),
            ),
            false => (points, games),
        }
    }

    /// The variance of the points about what is expected, from pairs of games where there are any.
    fn variance(&self, strengths: &[f64]) -> f64 {
        let expected = self.expected_score(strengths);
        let samples = self.tally.samples();
        let squares = (samples.iter().zip(scores(samples.len())))
            .map(|(&count, score)| count as f64 * (score - expected).powi(2));
        let mean_square = squares.sum::<f64>() / samples.iter().sum::<u64>() as f64;
        mean_square * self.tally.played() as f64 * (samples.len() / 2) as f64
    }
}

/// One Newton step, which leaves the `fixed` engines unchanged. Returns the step's length and the
/// inverse of the log-likelihood's curvature.
fn newton_step(strengths: &mut [f64], fixed: &[bool], pairings: &[Pairing]) -> (f64, Matrix) {
    let count = strengths.len();
    let mut slope = vec![0.0; count];
    let mut curvature = vec![vec![0.0; count]; count];
    for pairing in pairings {
        let (points, games) = pairing.evidence();
        let expected = pairing.expected_score(strengths);
        // The floor keeps the matrix invertible when anchors lie extremely far apart.
        let weight = games * (expected * (1.0 - expected)).max(1e-9);
        let [first, second] = pairing.seats;
        for (own, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
            slope[own] += sign * (points - games * expected);
            curvature[own][own] += weight;
            if !fixed[own] && !fixed[other] {
                curvature[own][other] -= weight;
            }
        }
    }
    let mut inverse = inverse(curvature);
    (0..count)
        .filter(|&seat| fixed[seat])
        .for_each(|seat| inverse[seat][seat] = 0.0);
    let step = |row: &Vec<f64>| {
        row.iter()
            .zip(&slope)
            .map(|(cell, slope)| cell * slope)
            .sum()
    };
    let steps: Vec<f64> = inverse.iter().map(step).collect();
    let length = steps.iter().fold(0.0, |most, step| step.abs().max(most));
    for (strength, step) in strengths.iter_mut().zip(steps) {
        *strength += step / length.max(1.0);
    }
    (length, inverse)
}

/// Each engine's rating. Without anchors, the largest strongly connected group averages 0.
pub fn fit(standings: &Standings, anchors: &[Anchor]) -> Result<Vec<Rating>> {
    let names = &standings.names;
    let count = standings.names.len();
    ensure!(count > 0, "there is no game to rate");
    let took_points = reachable(standings, |tally| tally.points() > 0.0);
    let is_bound = |one: usize, other: usize| took_points[one][other] && took_points[other][one];
    let group = |seat| Vec::from_iter((0..count).filter(|&other| is_bound(seat, other)));

    let start = anchors.iter().map(|anchor| anchor.elo / SCALE).sum::<f64>();
    let mut strengths = vec![start / anchors.len().max(1) as f64; count];
    let mut references = Vec::new();
    for Anchor { name, elo } in anchors {
        let Some(seat) = names.iter().position(|known| known == name) else {
            bail!(
                "the anchor {} is not one of {}",
                quoted(name),
                names.join(", ")
            );
        };
        ensure!(
            !references.contains(&seat),
            "{} is anchored twice",
            quoted(name)
        );
        strengths[seat] = elo / SCALE;
        references.push(seat);
    }
    if anchors.is_empty() {
        references.extend((0..count).rev().max_by_key(|&seat| group(seat).len()));
    }
    let met = reachable(standings, |tally| tally.played() > 0);
    if let Some(apart) = (0..count).find(|&seat| !references.iter().any(|&other| met[seat][other]))
    {
        bail!(
            "no chain of games links {} with {}; let them meet, or give each group an --anchor",
            quoted(&names[apart]),
            quoted(&names[references[0]])
        );
    }

    let pairings: Vec<Pairing> = (0..count)
        .flat_map(|first| (first + 1..count).map(move |second| [first, second]))
        .map(|seats @ [first, second]| Pairing {
            seats,
            tally: standings.tallies[first][second],
            is_lopsided: !is_bound(first, second),
        })
        .filter(|pairing| pairing.tally.played() > 0)
        .collect();
    let fixed = Vec::from_iter((0..count).map(|seat| references.contains(&seat)));
    let mut inverse = Matrix::new();
    for _ in 0..MAX_ITERATIONS {
        let length;
        (length, inverse) = newton_step(&mut strengths, &fixed, &pairings);
        if length < 1e-7 {
            break;
        }
    }

    let centre = if anchors.is_empty() {
        group(references[0])
    } else {
        Vec::new()
    };
    let average = |of: &dyn Fn(usize) -> f64| {
        centre.iter().map(|&seat| of(seat)).sum::<f64>() / centre.len().max(1) as f64
    };
    let drift = Vec::from_iter((0..count).map(|column| average(&|seat| inverse[seat][column])));
    let variances: Vec<([usize; 2], f64)> =
        (pairings.iter().filter(|pairing| !pairing.is_lopsided))
            .map(|pairing| (pairing.seats, pairing.variance(&strengths)))
            .collect();
    // Huber's sandwich estimator: each pairing's variance, times its squared influence on the rating.
    let error = |seat: usize| {
        let pull = |column: usize| inverse[seat][column] - drift[column];
        let share = |&([first, second], variance): &([usize; 2], f64)| {
            variance * (pull(first) - pull(second)).powi(2)
        };
        Z_95 * SCALE * variances.iter().map(share).sum::<f64>().sqrt()
    };
    let zero = average(&|seat| strengths[seat]);
    let rating = |seat: usize| Rating {
        elo: SCALE * (strengths[seat] - zero),
        error: (references.iter().any(|&other| is_bound(seat, other)))
            .then(|| error(seat))
            .filter(|&error| error > 1e-3),
    };
    Ok((0..count).map(rating).collect())
}
