//! A whole network: reading it, and evaluating a batch of boards.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::blocks::{Block, MOST_BLOCKS};
use super::file::File;
use super::heads::{Heads, Outputs, ScoreUnits};
use super::layers::{Layer, Matrix, add_to_boards};
use super::norm::Norm;
use super::pass::{Pass, Scratch};
use super::tensor::Tensor;
use super::winograd;
use crate::game::Stop;
use crate::io::input::quoted;
use crate::io::provenance::Digest;
use crate::platform::simd::{FloatTile, MatMul, Simd, accelerated};

/// The inputs for each point, and those for the whole board.
pub const PLANES: usize = 22;
pub const GLOBALS: usize = 19;
/// Of any board.
pub const LONGEST_SIDE: usize = 25;

/// So many weights of 3x3 convolutions take a megabyte, once they are transformed.
const CACHED_PARAMETERS: usize = 128 << 10;
const ENOUGH_PATCHES: usize = 36;
/// Enough for several searches at a time.
const KEPT_ROOTS: usize = 16;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// A board as the network sees it.
#[derive(Clone, PartialEq)]
pub struct Inputs {
    pub width: usize,
    /// For each point, row by row, a bit for each plane.
    pub points: Vec<u32>,
    pub globals: [f32; GLOBALS],
}

pub struct Network {
    pub name: String,
    pub digest: Digest,
    pub parameters: usize,
    winograd_parameters: usize,
    /// The latest results of `evaluate_root`.
    roots: Mutex<VecDeque<(Inputs, Outputs)>>,
    /// Whether the network expects Benson's rule as it is where suicide is allowed, under all rules.
    pub assumes_suicide: bool,
    /// Its inputs are bits, and few are set, so this layer only adds up rows of weights.
    first: Matrix,
    globals: Layer,
    blocks: Vec<Block>,
    tip: Norm,
    heads: Heads,
}

impl Network {
    /// Reads a file that is no longer compressed.
    pub(super) fn read(source: &mut dyn BufRead) -> Result<Self> {
        let mut file = File::new(source);
        let name = file.word()?.to_owned();
        file.version = file.number("the version of KataGo's format", 8..=17)?;
        let network = Self::read_layers(&mut file, name);
        let network = network.with_context(|| format!("in {}", quoted(&file.layer)))?;
        // A compressed file's checksum is verified only at its end.
        ensure!(file.is_at_end()?, "more follows the last layer");
        let trial = Inputs {
            width: 2,
            points: vec![1; 4],
            globals: [0.0; GLOBALS],
        };
        network.evaluate(&[trial], &|| false)?;
        Ok(network)
    }

    fn read_layers(file: &mut File<'_>, name: String) -> Result<Self> {
        file.layer.clone_from(&name);
        file.expect_channels(PLANES)?;
        file.expect_channels(GLOBALS)?;
        let mut units = [20.0; 7];
        for unit in &mut units[..if file.version >= 13 { 7 } else { 0 }] {
            *unit = file.positive()?;
        }
        let [_, mean, deviation, lead, ..] = units;
        let mut assumes_suicide = false;
        if file.version >= 15 {
            let is_human = file.number("the version of the players' ranks", 0..=usize::MAX)? > 0;
            ensure!(
                !is_human,
                "this network imitates people of a given rank, and is not for a search"
            );
            assumes_suicide = file.flag()?;
            file.reserved(6)?;
        }

        file.name()?;
        let blocks = file.number("the number of blocks", 1..=MOST_BLOCKS)?;
        let channels = file.channels()?;
        // The layers repeat the widths that follow.
        for _ in 0..4 {
            file.word()?;
        }
        let mut has_rms_tip = false;
        if file.version >= 15 {
            has_rms_tip = file.flag()?;
            file.reserved(5)?;
        }
        Ok(Self {
            name,
            assumes_suicide,
            first: Matrix::read_convolution(file, PLANES, Some(channels))?,
            globals: Matrix::read(file, GLOBALS, Some(channels))?.layer()?,
            blocks: Block::read_all(file, blocks, channels, 0)?,
            tip: match has_rms_tip {
                true => Norm::read_for_tip(file, channels)?,
                false => Norm::read(file, channels)?,
            },
            heads: Heads::read(
                file,
                channels,
                ScoreUnits {
                    mean,
                    deviation,
                    lead,
                },
            )?,
            digest: file.digest.clone(),
            parameters: file.parameters,
            winograd_parameters: file.winograd_parameters,
            roots: Mutex::default(),
        })
    }

    /// How many boards of this size are best evaluated together. Weights that do not stay in the
    /// cache take longer to fetch than to use, unless they serve enough Winograd patches at once.
    pub fn batch_size(&self, (width, height): (usize, usize)) -> usize {
        match self.winograd_parameters > CACHED_PARAMETERS {
            true => (ENOUGH_PATCHES / winograd::patches(width, height)).max(1),
            false => 1,
        }
    }

    /// Evaluates a board that is likely to be asked about again: before its search, in it and after it.
    pub fn evaluate_root(&self, board: Inputs, is_stopped: Stop<'_>) -> Result<Option<Outputs>> {
        let roots = || self.roots.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, outputs)) = roots().iter().find(|(known, _)| *known == board) {
            return Ok(Some(outputs.clone()));
        }
        let outputs = self.evaluate(std::slice::from_ref(&board), is_stopped)?;
        Ok(outputs
            .and_then(|mut outputs| outputs.pop())
            .inspect(|outputs| {
                let mut roots = roots();
                roots.truncate(KEPT_ROOTS);
                roots.push_front((board, outputs.clone()));
            }))
    }

    /// The outputs for one or more boards of the same size, or none if the work `is_stopped`.
    pub fn evaluate(
        &self,
        boards: &[Inputs],
        is_stopped: Stop<'_>,
    ) -> Result<Option<Vec<Outputs>>> {
        accelerated!(widest, |simd| self.evaluate_with(simd, boards, is_stopped))
    }

    #[inline(never)]
    pub(super) fn evaluate_with(
        &self,
        simd: impl MatMul,
        boards: &[Inputs],
        is_stopped: Stop<'_>,
    ) -> Result<Option<Vec<Outputs>>> {
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.rows.has_overflowed = false;
            let mut pass = Pass {
                simd,
                width: boards[0].width,
                height: boards[0].points.len() / boards[0].width,
                boards: boards.len(),
                scratch,
            };
            let mut trunk = pass.take(boards.len() * pass.points(), self.first.weights.tiles);
            accelerated!(simd, || self.embed(simd, boards, &mut trunk));
            let globals = Vec::from_iter(boards.iter().flat_map(|board| board.globals));
            let biases = self
                .globals
                .apply(&mut pass, None, &Tensor::of(&globals, GLOBALS));
            add_to_boards(&mut pass, biases, &mut trunk);
            for block in &self.blocks {
                if is_stopped() {
                    pass.give_back(trunk);
                    return Ok(None);
                }
                block.apply(&mut pass, &mut trunk);
            }
            let tip = self.tip.apply(&mut pass, &trunk);
            let outputs = self.heads.apply(&mut pass, &tip);
            pass.give_back(tip);
            pass.give_back(trunk);
            let is_sound = !scratch.rows.has_overflowed && outputs.iter().all(Outputs::are_finite);
            ensure!(is_sound, "the values of the network {} overflow", self.name);
            Ok(Some(outputs))
        })
    }

    /// The first convolution.
    #[inline(always)]
    fn embed(&self, simd: impl Simd, boards: &[Inputs], trunk: &mut Tensor) {
        let Matrix { side, weights, .. } = &self.first;
        let reach = side / 2;
        let mut rows = Vec::new();
        let mut outputs = trunk.rows_mut();
        for Inputs { width, points, .. } in boards {
            let height = points.len() / width;
            for (point, outputs) in (0..points.len()).zip(&mut outputs) {
                let (x, y) = (point % width, point / width);
                rows.clear();
                for near_y in y.saturating_sub(reach)..height.min(y + reach + 1) {
                    for near_x in x.saturating_sub(reach)..(*width).min(x + reach + 1) {
                        let offset = (near_y + reach - y) * side + near_x + reach - x;
                        let mut planes = points[near_y * width + near_x];
                        while planes != 0 {
                            rows.push(
                                (offset * PLANES + planes.trailing_zeros() as usize)
                                    * weights.tiles,
                            );
                            planes &= planes - 1;
                        }
                    }
                }
                let weights = weights.all();
                for (tile, output) in outputs.iter_mut().enumerate() {
                    let mut sum = simd.splat(0.0);
                    for row in &rows {
                        sum = simd.add(sum, weights[row + tile].0);
                    }
                    *output = FloatTile(sum);
                }
            }
        }
    }
}
