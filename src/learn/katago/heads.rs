//! The heads, which turn the trunk into a policy, a value and each point's owner.

use anyhow::Result;

use super::file::File;
use super::layers::{Layer, Matrix, PoolingLayer, Third, pool};
use super::norm::Norm;
use super::pass::Pass;
use super::tensor::Tensor;
use crate::platform::simd::MatMul;

/// The logits of a move: in the usual policy, and in the optimistic one, which favours moves that
/// may prove better than expected. They are the same in networks before version 12.
pub type Logits = [f32; 2];

/// What the network makes of a board, for the side to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Outputs {
    pub policy: Vec<Logits>,
    pub pass: Logits,
    /// Before `tanh`.
    pub owners: Vec<f32>,
    /// The logits of a win, a loss, and a game without a result.
    pub outcome: [f32; 3],
    pub score_mean: f32,
    pub score_deviation: f32,
    pub lead: f32,
}

impl Outputs {
    pub(super) fn are_finite(&self) -> bool {
        let scores =
            [self.score_mean, self.score_deviation, self.lead].map(|points| points * points);
        let lists = [
            self.policy.as_flattened(),
            &self.pass,
            &self.owners,
            &self.outcome,
            &scores,
        ];
        lists.into_iter().flatten().all(|value| value.is_finite())
    }
}

/// The points that 1 stands for in the outputs for the score.
#[derive(Clone, Copy)]
pub struct ScoreUnits {
    pub mean: f32,
    pub deviation: f32,
    pub lead: f32,
}

/// Dense layers in a row, each with what follows it.
struct Perceptron(Vec<(Layer, Option<Norm>)>);

impl Perceptron {
    fn apply<K: MatMul>(&self, pass: &mut Pass<'_, K>, inputs: &Tensor) -> Tensor {
        let mut last: Option<Tensor> = None;
        for (layer, norm) in &self.0 {
            let mut outputs = layer.apply(pass, None, last.as_ref().unwrap_or(inputs));
            if let Some(norm) = norm {
                let normed = norm.apply(pass, &outputs);
                pass.give_back(std::mem::replace(&mut outputs, normed));
            }
            if let Some(used) = last.replace(outputs) {
                pass.give_back(used);
            }
        }
        last.unwrap_or_default()
    }
}

pub struct Heads {
    policy_layer: PoolingLayer,
    policy_norm: Norm,
    policy: Layer,
    /// The channel of the optimistic policy.
    optimistic: usize,
    pass: Perceptron,
    value_layer: Perceptron,
    hidden: Perceptron,
    outcome: Perceptron,
    score: Perceptron,
    owners: Layer,
    units: ScoreUnits,
}

/// The `matrix`, and the bias that follows it in the file.
fn with_bias(
    matrix: &Matrix,
    file: &mut File<'_>,
    has_activation: bool,
) -> Result<(Layer, Option<Norm>)> {
    let bias = Norm::read_bias(file, matrix.outputs, has_activation)?;
    Ok((matrix.layer()?, Some(bias)))
}

impl Heads {
    pub fn read(file: &mut File<'_>, channels: usize, units: ScoreUnits) -> Result<Self> {
        let reserved = if file.version >= 17 { 3 } else { 0 };
        file.name()?;
        let policies = match file.version {
            17.. => file.number("the number of policies", 2..=4)?,
            16 => 4,
            12.. => 2,
            _ => 1,
        };
        file.reserved(reserved)?;
        let policy_layer = PoolingLayer::read(file, channels)?;
        let policy_norm = Norm::read(file, policy_layer.channels)?;
        let policy =
            Matrix::read_convolution(file, policy_layer.channels, Some(policies))?.layer()?;
        let pooled = policy_layer.pooled_channels;
        let pass = if file.version >= 15 {
            let first = Matrix::read_after_pooling(file, pooled, None)?;
            vec![
                with_bias(&first, file, true)?,
                (
                    Matrix::read(file, first.outputs, Some(policies))?.layer()?,
                    None,
                ),
            ]
        } else {
            vec![(
                Matrix::read_after_pooling(file, pooled, Some(policies))?.layer()?,
                None,
            )]
        };

        file.name()?;
        file.reserved(reserved)?;
        let first = Matrix::read_convolution(file, channels, None)?;
        let value_layer = (first.layer()?, Some(Norm::read(file, first.outputs)?));
        let second = Matrix::read_after_pooling(file, first.outputs, None)?;
        let hidden = with_bias(&second, file, true)?;
        let outcome = with_bias(&Matrix::read(file, second.outputs, Some(3))?, file, false)?;
        let scores = if file.version >= 9 { 6 } else { 4 };
        let score = with_bias(
            &Matrix::read(file, second.outputs, Some(scores))?,
            file,
            false,
        )?;
        Ok(Self {
            policy_layer,
            policy_norm,
            policy,
            optimistic: usize::from(policies > 1),
            pass: Perceptron(pass),
            value_layer: Perceptron(vec![value_layer]),
            hidden: Perceptron(vec![hidden]),
            outcome: Perceptron(vec![outcome]),
            score: Perceptron(vec![score]),
            owners: Matrix::read_convolution(file, first.outputs, Some(1))?.layer()?,
            units,
        })
    }

    pub fn apply<K: MatMul>(&self, pass: &mut Pass<'_, K>, trunk: &Tensor) -> Vec<Outputs> {
        let [for_policy, for_pass] = self.policy_layer.apply(pass, None, trunk);
        let policy = self
            .policy
            .apply(pass, Some(&self.policy_norm), &for_policy);
        let passes = self.pass.apply(pass, &for_pass);
        let for_value = self.value_layer.apply(pass, trunk);
        let owners = self.owners.apply(pass, None, &for_value);
        let pooled = pool(pass, &for_value, Third::SquareScaledMean);
        let hidden = self.hidden.apply(pass, &pooled);
        let outcomes = self.outcome.apply(pass, &hidden);
        let scores = self.score.apply(pass, &hidden);

        let logits =
            |tensor: &Tensor, row: usize| [0, self.optimistic].map(|at| tensor.at(row, at));
        let of_board = |board: usize| {
            let points = board * pass.points()..(board + 1) * pass.points();
            Outputs {
                policy: points.clone().map(|point| logits(&policy, point)).collect(),
                pass: logits(&passes, board),
                owners: points.map(|point| owners.at(point, 0)).collect(),
                outcome: [0, 1, 2].map(|at| outcomes.at(board, at)),
                score_mean: scores.at(board, 0) * self.units.mean,
                score_deviation: softplus(scores.at(board, 1)) * self.units.deviation,
                lead: scores.at(board, 2) * self.units.lead,
            }
        };
        let outputs = (0..pass.boards).map(of_board).collect();
        for used in [
            scores, outcomes, hidden, pooled, owners, for_value, passes, policy, for_pass,
            for_policy,
        ] {
            pass.give_back(used);
        }
        outputs
    }
}

fn softplus(value: f32) -> f32 {
    value.max(0.0) + (-value.abs()).exp().ln_1p()
}
