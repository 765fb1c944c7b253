//! Weights of format version 1, converted to today's. They evaluate as they did.
//!
//! In version 1 an entry had one weight for each of eight stages. Those weights become channels of
//! its tile, and each stage picks its own.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::feature_set::{FeatureSet, FeatureSetV1, STAGES_V1 as STAGES};
use super::margins::Margins;
use super::network::{BLOCK, Block, Network, OUTPUT_ONE};
use super::tables::{Head, Tables};
use super::weights::Nnue;
use crate::platform::simd::ShortTile;

#[derive(Deserialize)]
pub struct WeightsV1 {
    /// The weight of every entry in units of the score, stage after stage.
    pub tables: Vec<i16>,
    /// Rows of one block: each stage's output weights, the biases, and a row for each input.
    pub network: Vec<i16>,
    pub scale: f32,
}

pub fn weights(old: WeightsV1, set: &FeatureSet, first: &FeatureSetV1) -> Result<Nnue> {
    let rows = (STAGES + 1 + 64 * first.input_words) * usize::from(first.input_words > 0);
    ensure!(
        (old.tables.len(), old.network.len()) == (STAGES * first.entries, BLOCK * rows),
        "the weights do not fit the features of {}",
        set.rules
    );
    // Doubled entries take the upper eight channels, which count half.
    let mut entries = vec![ShortTile::default(); set.entries];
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
    inputs.resize(blocks * (1 + 64 * set.input_words), Block::default());
    Ok(Nnue {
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
