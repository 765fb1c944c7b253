//! How far the network's outputs are from a position's labels, and the gradient of that.

use serde::Serialize;

use super::{Observation, Outputs, SQUASH_WIDTH, squash};
use crate::game::Move;
use crate::learn::data::{Labels, WHOLE_POINT};

// Each term's weight beside the policy's. Those of the value and the lead are divided by the side
// of the board: their errors pull at all points at once, and would drown what the others teach.
const OWNERSHIP: f32 = 16.0;
const VALUE: f32 = 4.5;
const LEAD: f32 = 0.6;

/// How near the network comes to the labels, in terms that a player knows.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Accuracy {
    /// The share of positions in which its first choice is theirs.
    pub agreement: f32,
    /// The error of the winning chances, without its sign.
    pub value_error: f32,
    /// The same of the lead, in points.
    pub lead_error: f32,
}

/// Of one position, or the means of several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    /// What training makes small.
    pub loss: f32,
    pub accuracy: Accuracy,
}

impl Losses {
    pub fn add(&mut self, share: f32, Self { loss, accuracy }: Self) {
        self.loss += share * loss;
        self.accuracy.agreement += share * accuracy.agreement;
        self.accuracy.value_error += share * accuracy.value_error;
        self.accuracy.lead_error += share * accuracy.lead_error;
    }
}

/// `share` × ln(`share` / `predicted`): a term of the Kullback-Leibler divergence.
fn divergence(share: f32, log_predicted: f32) -> f32 {
    share * (share.max(1e-20).ln() - log_predicted)
}

fn log_logistic(logit: f32) -> f32 {
    logit.min(0.0) - (-logit.abs()).exp().ln_1p()
}

/// The losses, and the gradient of the whole loss by each output.
pub fn judge(outputs: &Outputs, seen: &Observation, labels: &Labels<u16>) -> (Losses, Outputs) {
    let mut gradient = Outputs {
        points: vec![[0.0; 4]; outputs.points.len()],
        board: [0.0; 2],
    };
    let mut losses = judge_policy(outputs, seen, labels, &mut gradient);
    let forecast = outputs.forecast(seen);
    let points = outputs.points.len() as f32;
    let side = points.sqrt();
    let [value_weight, lead_weight] = [VALUE, LEAD].map(|weight| weight / side);

    losses.accuracy.value_error = (forecast.chances() - labels.value).abs();
    losses.loss += value_weight * divergence(labels.value, log_logistic(forecast.logit));
    losses.loss += value_weight * divergence(1.0 - labels.value, log_logistic(-forecast.logit));
    let d_logit = value_weight * (forecast.chances() - labels.value);
    gradient.board[1] = d_logit;

    // A pseudo-Huber loss, in units that grow with the side of the board.
    let unit = side / 4.0;
    let error = (forecast.lead - labels.score) / unit;
    losses.accuracy.lead_error = error.abs() * unit;
    losses.loss += lead_weight * (error.hypot(1.0) - 1.0);
    let d_area = lead_weight * error / error.hypot(1.0) / unit + d_logit / forecast.spread;
    let d_variance = -d_logit * forecast.safety / (2.0 * forecast.spread.powi(2));

    let owners = labels.ownership.iter();
    for ((d_point, point), &label) in gradient.points.iter_mut().zip(&outputs.points).zip(owners) {
        let &[_, owner, _, doubt] = point;
        let label = f32::from(label) / WHOLE_POINT;
        let root = (SQUASH_WIDTH + owner * owner).sqrt();
        // The loss whose gradient is the plain error, as cross-entropy's is for a logistic curve.
        let least = (SQUASH_WIDTH * (1.0 - label * label).max(0.0)).sqrt();
        losses.loss += OWNERSHIP / points * (root - label * owner - least);
        d_point[1] =
            OWNERSHIP / points * (squash(owner) - label) + d_area * SQUASH_WIDTH / root.powi(3);
        d_point[2] = d_area * Outputs::FINE;
        d_point[3] = d_variance * 2.0 * Outputs::FINE.powi(2) * (1.0 + doubt);
    }
    (losses, gradient)
}

fn judge_policy(
    outputs: &Outputs,
    seen: &Observation,
    labels: &Labels<u16>,
    gradient: &mut Outputs,
) -> Losses {
    let mut losses = Losses::default();
    let total: f32 = labels.policy.iter().map(|&(_, share)| share).sum();
    if total == 0.0 {
        return losses;
    }
    let mut add = |mv: u16, slope: f32| match mv.checked_sub(1) {
        Some(point) => gradient.points[usize::from(point)][0] += slope,
        None => gradient.board[0] += slope,
    };
    let logit = |mv: u16| outputs.logit(Move(mv));
    let moves = || seen.playable.iter().copied().chain([0]);
    let first = moves().fold(
        0,
        |best, mv| if logit(mv) > logit(best) { mv } else { best },
    );
    let sum: f32 = moves().map(|mv| (logit(mv) - logit(first)).exp()).sum();
    let log_share = |mv: u16| logit(mv) - logit(first) - sum.ln();
    moves().for_each(|mv| add(mv, log_share(mv).exp()));
    for &(mv, share) in &labels.policy {
        add(mv, -share / total);
        losses.loss += divergence(share / total, log_share(mv));
    }
    let best = (labels.policy.iter()).max_by(|one, other| one.1.total_cmp(&other.1));
    losses.accuracy.agreement = f32::from(best.is_some_and(|&(mv, _)| mv == first));
    losses
}
