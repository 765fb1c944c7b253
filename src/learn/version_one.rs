//! Weights and checkpoints of format version 1, turned into today's. They evaluate as they did.
//!
//! There an entry had one weight for each of eight stages. Here those weights become channels of its
//! tile, and each stage picks its own.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::model::{HIDDEN_ONE, OUTPUT_ONE};
use super::network::{BLOCK, Block, Network};
use super::tables::{Head, Tables};
use super::{Checkpoint, Episode, Fitter, Layout, Learner, Margins, Model, ReplayBuffer};
use crate::platform::simd::ShortTile;

pub const STAGES: usize = 8;

/// A game's features in version 1. Its entries and inputs are the first of today's.
pub struct FirstLayout {
    pub entries: usize,
    pub input_words: usize,
    /// For each of today's stages, the one that it lies in.
    pub stages: Vec<usize>,
    /// The entries that two regions now look up, where there was one look.
    pub doubled: Vec<Range<usize>>,
    pub twins: Vec<(u32, u32)>,
}

impl FirstLayout {
    pub fn like(layout: &Layout) -> Self {
        Self {
            entries: layout.entries,
            input_words: layout.input_words,
            stages: (0..STAGES).collect(),
            doubled: Vec::new(),
            twins: Vec::new(),
        }
    }
}

#[derive(Deserialize)]
pub struct FirstModel {
    /// The weight of every entry in units of the score, stage after stage.
    tables: Vec<i16>,
    /// Rows of one block: each stage's output weights, the biases, and a row for each input.
    network: Vec<i16>,
    scale: f32,
}

/// The same in logits, with only the first of two twins fitted.
#[derive(Deserialize)]
pub struct FirstFitter {
    tables: Vec<[f32; STAGES]>,
    network: Vec<f32>,
    /// Adam's running means, which a few batches bring back.
    _moments: [Vec<f32>; 2],
}

/// The moves and the targets of a game.
type FirstEpisode = (Vec<u16>, Vec<u16>);

pub fn model(old: FirstModel, game: &dyn Learner) -> Result<Model> {
    let layout = game.layout();
    let first = game.first_layout();
    let rows = (STAGES + 1 + 64 * first.input_words) * usize::from(first.input_words > 0);
    ensure!(
        (old.tables.len(), old.network.len()) == (STAGES * first.entries, BLOCK * rows),
        "the weights do not fit the features of {}",
        layout.rules
    );
    // Doubled entries take the upper eight channels, which count half.
    let mut entries = vec![ShortTile::default(); layout.entries];
    for (index, &weight) in old.tables.iter().enumerate() {
        let entry = index % first.entries;
        let stage = index / first.entries;
        let is_doubled = first.doubled.iter().any(|range| range.contains(&entry));
        entries[entry].0[stage + STAGES * usize::from(is_doubled)] = weight;
    }
    let head = |&stage: &usize| {
        let mut head = Head::<ShortTile>::default();
        head.linear.0[stage] = OUTPUT_ONE as i16;
        head.linear.0[stage + STAGES] = OUTPUT_ONE as i16 / 2;
        head
    };
    let stages = first.stages.iter().map(head).collect();

    let (rows, _) = old.network.as_chunks().0.as_chunks();
    let mut outputs: Vec<Block<_>> = rows.iter().map(|row| row.map(ShortTile)).collect();
    let blocks = outputs.len().min(1);
    let mut inputs = outputs.split_off(blocks * STAGES);
    inputs.resize(blocks * (1 + 64 * layout.input_words), Block::default());
    Ok(Model {
        tables: Tables { entries, stages },
        network: Network {
            blocks,
            inputs,
            outputs,
            policy: Vec::new(),
        },
        margins: Margins::default(),
        scale: old.scale,
        cache: Default::default(),
    })
}

pub fn checkpoint(
    old: Checkpoint<FirstFitter, ReplayBuffer<FirstEpisode>>,
    game: &dyn Learner,
) -> Result<Checkpoint> {
    let layout = game.layout();
    let first = game.first_layout();
    let FirstFitter {
        mut tables,
        network,
        ..
    } = old.fitter;
    if tables.len() == first.entries {
        for (fitted, twin) in first.twins {
            tables[twin as usize] = tables[fitted as usize];
        }
    }
    let rounded = |value: f32| value.round() as i16;
    let table = |stage: usize| {
        tables
            .iter()
            .map(move |entry| rounded(entry[stage] * layout.scale))
    };
    let one = |index: usize| {
        if index < STAGES * BLOCK {
            OUTPUT_ONE
        } else {
            HIDDEN_ONE
        }
    };
    let quantised = FirstModel {
        tables: (0..STAGES).flat_map(table).collect(),
        network: (0..)
            .zip(network)
            .map(|(index, weight)| rounded(weight * one(index)))
            .collect(),
        scale: layout.scale,
    };
    Ok(Checkpoint {
        fitter: Fitter::adopting(&model(quantised, game)?, &layout),
        // Nearly all of the moves played were the best that the search had found.
        buffer: old.buffer.map(|(moves, targets)| Episode {
            best: moves.clone(),
            moves,
            targets,
        }),
        elapsed: old.elapsed,
        fitted: old.fitted,
        plays: old.plays,
    })
}
