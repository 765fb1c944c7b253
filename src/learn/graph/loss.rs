//! How far the network's outputs are from a position's labels, and the gradient of that.

use super::signals::{Observation, Outputs, SQUASH_WIDTH, squash};
use crate::game::Move;
use crate::learn::data::{Labels, WHOLE_POINT};
use crate::learn::training::Accuracy;

// The weight of each term, where the policy's is 1. The weights of the value and the lead are divided
// by the board's side, because their gradients reach every point and would drown the other terms.
const OWNERSHIP: f32 = 16.0;
const VALUE: f32 = 4.5;
const LEAD: f32 = 0.6;

/// The loss of one position, or the mean of several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    pub total: f32,
    pub accuracy: Accuracy,
}

impl Loss {
    pub fn mean(losses: Vec<Self>) -> Option<Self> {
        let mean = |of: fn(&Self) -> f32| losses.iter().map(of).sum::<f32>() / losses.len() as f32;
        (!losses.is_empty()).then(|| Self {
            total: mean(|loss| loss.total),
            accuracy: Accuracy {
                agreement: mean(|loss| loss.accuracy.agreement),
                value_error: mean(|loss| loss.accuracy.value_error),
                lead_error: mean(|loss| loss.accuracy.lead_error),
            },
        })
    }
}

/// `share` × ln(`share` / `predicted`): a term of the Kullback-Leibler divergence.
fn divergence(share: f32, log_predicted: f32) -> f32 {
    share * (share.max(1e-20).ln() - log_predicted)
}

fn log_logistic(logit: f32) -> f32 {
    logit.min(0.0) - (-logit.abs()).exp().ln_1p()
}

/// The loss, and its gradient with respect to each output.
pub fn loss_and_gradient(
    outputs: &Outputs,
    inputs: &Observation,
    labels: &Labels<u16>,
) -> (Loss, Outputs) {
    let mut gradient = Outputs {
        points: vec![[0.0; 4]; outputs.points.len()],
        board: [0.0; 2],
    };
    let mut loss = policy_loss(outputs, inputs, labels, &mut gradient);
    let forecast = outputs.forecast(inputs);
    let points = outputs.points.len() as f32;
    let side = points.sqrt();
    let [value_weight, lead_weight] = [VALUE, LEAD].map(|weight| weight / side);

    loss.accuracy.value_error = (forecast.chances() - labels.value).abs();
    loss.total += value_weight * divergence(labels.value, log_logistic(forecast.logit));
    loss.total += value_weight * divergence(1.0 - labels.value, log_logistic(-forecast.logit));
    let d_logit = value_weight * (forecast.chances() - labels.value);
    gradient.board[1] = d_logit;

    // A pseudo-Huber loss, in units that grow with the side of the board.
    let unit = side / 4.0;
    let error = (forecast.lead - labels.score) / unit;
    loss.accuracy.lead_error = error.abs() * unit;
    loss.total += lead_weight * (error.hypot(1.0) - 1.0);
    let d_area = lead_weight * error / error.hypot(1.0) / unit + d_logit / forecast.spread;
    let d_variance = -d_logit * forecast.z_score / (2.0 * forecast.spread.powi(2));

    let owners = labels.ownership.iter();
    for ((d_point, point), &label) in gradient.points.iter_mut().zip(&outputs.points).zip(owners) {
        let &[_, owner, _, deviation] = point;
        let label = f32::from(label) / WHOLE_POINT;
        let root = (SQUASH_WIDTH + owner * owner).sqrt();
        // The matching loss of `squash`: its gradient is simply the prediction minus the label.
        let least = (SQUASH_WIDTH * (1.0 - label * label).max(0.0)).sqrt();
        loss.total += OWNERSHIP / points * (root - label * owner - least);
        d_point[1] =
            OWNERSHIP / points * (squash(owner) - label) + d_area * SQUASH_WIDTH / root.powi(3);
        d_point[2] = d_area * Outputs::POINT_SCALE;
        d_point[3] = d_variance * 2.0 * Outputs::POINT_SCALE.powi(2) * (1.0 + deviation);
    }
    (loss, gradient)
}

fn policy_loss(
    outputs: &Outputs,
    inputs: &Observation,
    labels: &Labels<u16>,
    gradient: &mut Outputs,
) -> Loss {
    let mut loss = Loss::default();
    let total: f32 = labels.policy.iter().map(|&(_, share)| share).sum();
    if total == 0.0 {
        return loss;
    }
    let mut add = |mv: u16, slope: f32| match mv.checked_sub(1) {
        Some(point) => gradient.points[usize::from(point)][0] += slope,
        None => gradient.board[0] += slope,
    };
    let logit = |mv: u16| outputs.logit(Move(mv));
    let moves = || inputs.playable.iter().copied().chain([0]);
    let first = moves().fold(
        0,
        |best, mv| if logit(mv) > logit(best) { mv } else { best },
    );
    let sum: f32 = moves().map(|mv| (logit(mv) - logit(first)).exp()).sum();
    let log_share = |mv: u16| logit(mv) - logit(first) - sum.ln();
    moves().for_each(|mv| add(mv, log_share(mv).exp()));
    for &(mv, share) in &labels.policy {
        add(mv, -share / total);
        loss.total += divergence(share / total, log_share(mv));
    }
    loss.accuracy.agreement = f32::from(labels.best() == Some(&first));
    loss
}
