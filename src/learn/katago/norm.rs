//! Normalisation and activation, which come before each layer's weights.

use std::f32::consts::LOG2_E;

use anyhow::{Result, bail, ensure};

use super::file::File;
use super::pass::Pass;
use super::tensor::Tensor;
use crate::io::input::quoted;
use crate::platform::simd::{FloatTile, Floats, MatMul, Simd, accelerated};

/// From here on Mish and SiLU are the identity in floats, and a larger power could overflow.
const SATURATED: f32 = 30.0;

#[derive(Clone, Copy)]
pub enum Activation {
    Identity,
    Relu,
    Mish,
    Silu,
}

impl Activation {
    fn read(file: &mut File<'_>) -> Result<Self> {
        file.name()?;
        if file.version < 11 {
            return Ok(Self::Relu);
        }
        Ok(match file.word()? {
            "ACTIVATION_IDENTITY" => Self::Identity,
            "ACTIVATION_RELU" => Self::Relu,
            "ACTIVATION_MISH" => Self::Mish,
            "ACTIVATION_SILU" => Self::Silu,
            other => bail!("the activation {} is not known", quoted(other)),
        })
    }

    #[inline(always)]
    pub fn of(self, simd: impl Simd, values: Floats) -> Floats {
        let exponents = simd.min(simd.scale(values, LOG2_E), simd.splat(SATURATED));
        let (odds, against) = match self {
            Self::Identity => return values,
            Self::Relu => return simd.relu(values),
            Self::Silu => (simd.exp2(exponents), 1.0),
            Self::Mish => {
                // tanh(softplus(x)) is n / (n + 2), where n is eˣ(eˣ + 2).
                let power = simd.exp2(exponents);
                (simd.mul(power, simd.add(power, simd.splat(2.0))), 2.0)
            }
        };
        simd.div(simd.mul(values, odds), simd.add(odds, simd.splat(against)))
    }
}

/// RMSNorm (Zhang and Sennrich, 2019).
#[derive(Clone, Copy)]
struct Rms {
    channels: f32,
    epsilon: f32,
    /// Whether the mean is over the whole board, and not over each point alone.
    is_spatial: bool,
}

impl Rms {
    #[inline(always)]
    fn factor(self, simd: impl Simd, values: &[FloatTile], points: usize) -> f32 {
        let mean = simd.dot(values, values) / (self.channels * points as f32);
        1.0 / (mean + self.epsilon).sqrt()
    }
}

/// RMSNorm or none, then a scale and a bias for each channel, and then an activation.
pub struct Norm {
    rms: Option<Rms>,
    scales: Tensor,
    biases: Tensor,
    activation: Activation,
    /// The first tile of a row that it applies to.
    pub first_tile: usize,
}

impl Norm {
    fn new(rms: Option<Rms>, scales: &[f32], biases: &[f32], activation: Activation) -> Self {
        Self {
            rms,
            scales: Tensor::of(scales, scales.len()),
            biases: Tensor::of(biases, biases.len()),
            activation,
            first_tile: 0,
        }
    }

    /// Batch normalisation, whose statistics are fixed, and its activation.
    pub fn read(file: &mut File<'_>, channels: usize) -> Result<Self> {
        file.name()?;
        file.expect_channels(channels)?;
        let epsilon = file.positive()?;
        let has_scale = file.flag()?;
        let has_bias = file.flag()?;
        let mut list = |is_there: bool, otherwise: f32| match is_there {
            true => file.floats(channels).map(Vec::from),
            false => Ok(vec![otherwise; channels]),
        };
        let means = list(true, 0.0)?;
        let variances = list(true, 0.0)?;
        let mut scales = list(has_scale, 1.0)?;
        let mut biases = list(has_bias, 0.0)?;
        for at in 0..channels {
            ensure!(variances[at] >= 0.0, "a variance is negative");
            scales[at] /= (variances[at] + epsilon).sqrt();
            biases[at] -= scales[at] * means[at];
        }
        Ok(Self::new(None, &scales, &biases, Activation::read(file)?))
    }

    fn read_rms(file: &mut File<'_>, channels: usize) -> Result<Rms> {
        file.name()?;
        file.expect_channels(channels)?;
        Ok(Rms {
            channels: channels as f32,
            epsilon: file.positive()?,
            is_spatial: false,
        })
    }

    /// The RMSNorm with which a transformer's block starts.
    pub fn read_for_transformer(file: &mut File<'_>, channels: usize) -> Result<Self> {
        let rms = Some(Self::read_rms(file, channels)?);
        Ok(Self::new(
            rms,
            file.floats(channels)?,
            &vec![0.0; channels],
            Activation::Identity,
        ))
    }

    /// The RMSNorm at the end of a trunk, and its activation.
    pub fn read_for_tip(file: &mut File<'_>, channels: usize) -> Result<Self> {
        let mut rms = Self::read_rms(file, channels)?;
        rms.is_spatial = file.flag()?;
        file.reserved(1)?;
        let scales = file.floats(channels)?.to_vec();
        let biases = file.floats(channels)?.to_vec();
        Ok(Self::new(
            Some(rms),
            &scales,
            &biases,
            Activation::read(file)?,
        ))
    }

    /// A bias alone, and its activation if it `has_one`.
    pub fn read_bias(file: &mut File<'_>, channels: usize, has_one: bool) -> Result<Self> {
        file.name()?;
        file.expect_channels(channels)?;
        let biases = file.floats(channels)?.to_vec();
        let activation = match has_one {
            true => Activation::read(file)?,
            false => Activation::Identity,
        };
        Ok(Self::new(None, &vec![1.0; channels], &biases, activation))
    }

    pub fn tiles(&self) -> usize {
        self.scales.tiles
    }

    /// Normalises one row. A spatial RMSNorm is left to `apply`.
    #[inline(always)]
    pub fn row(&self, simd: impl Simd, inputs: &[FloatTile], outputs: &mut [FloatTile]) {
        let factor = match self.rms {
            Some(rms) => rms.factor(simd, inputs, 1),
            None => 1.0,
        };
        self.scaled_row(simd, inputs, factor, outputs);
    }

    #[inline(always)]
    fn scaled_row(
        &self,
        simd: impl Simd,
        inputs: &[FloatTile],
        factor: f32,
        outputs: &mut [FloatTile],
    ) {
        let tiles = outputs.len();
        let inputs = &inputs[self.first_tile..][..tiles];
        let scales = &self.scales.all()[..tiles];
        let biases = &self.biases.all()[..tiles];
        for tile in 0..tiles {
            let scaled = simd.mul(simd.scale(inputs[tile].0, factor), scales[tile].0);
            outputs[tile].0 = self.activation.of(simd, simd.add(scaled, biases[tile].0));
        }
    }

    pub fn apply<K: MatMul>(&self, pass: &mut Pass<'_, K>, inputs: &Tensor) -> Tensor {
        let simd = pass.simd;
        let points = pass.points();
        let mut outputs = pass.take(inputs.rows, self.tiles());
        accelerated!(simd, || {
            let mut factor = 1.0;
            for (row, outputs) in outputs.rows_mut().enumerate() {
                match self.rms.filter(|rms| rms.is_spatial) {
                    Some(rms) => {
                        if row % points == 0 {
                            let board =
                                &inputs.all()[row * inputs.tiles..][..points * inputs.tiles];
                            factor = rms.factor(simd, board, points);
                        }
                        self.scaled_row(simd, inputs.row(row), factor, outputs);
                    }
                    None => self.row(simd, inputs.row(row), outputs),
                }
            }
        });
        outputs
    }
}
