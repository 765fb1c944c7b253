//! Checkpoints of earlier releases, converted to today's. Version 1 had the weights of `version_one`,
//! and version 2 stored Adam's state by layer.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::feature_set::{FeatureSet, FeatureSetV1, STAGES_V1 as STAGES};
use super::fitter::{BATCH, Fitter, NetworkFitter, TableFitter};
use super::game::Episode;
use super::network::{BLOCK, HIDDEN_ONE, Layers, OUTPUT_ONE};
use super::version_one::{WeightsV1, weights};
use crate::learn::training::{Adam, CHECKPOINT, Checkpoint, Progress, ReplayBuffer};
use crate::platform::simd::FloatTile;

/// The weights in logits, with only the first of two twins fitted.
#[derive(Deserialize)]
struct FitterV1 {
    tables: Vec<[f32; STAGES]>,
    network: Vec<f32>,
    /// Adam's running means, which are rebuilt within a few batches.
    _moments: [Vec<f32>; 2],
}

/// The tables, and the network's weights followed by Adam's two running means.
type FitterV2 = (TableFitter, [Layers<FloatTile>; 3]);

/// The elapsed time, the positions that were fitted to, and whether the model played, which is
/// now worked out anew in each round.
type OldProgress = (Duration, u64, bool);

/// Decodes a checkpoint of any version.
pub fn checkpoint(
    bytes: &[u8],
    set: &FeatureSet,
    first: &FeatureSetV1,
) -> Result<Checkpoint<Fitter, Episode>> {
    let progress = |(elapsed, fitted, _): OldProgress| Progress {
        elapsed,
        steps: fitted / BATCH as u64,
    };
    if let Some(format) = CHECKPOINT.earlier(2, bytes) {
        let ((fitter, replay, old), provenance) =
            format.decode_with_provenance(&set.rules, bytes)?;
        return Ok(((fitter_v2(fitter), replay, progress(old)), provenance));
    }
    let Some(format) = CHECKPOINT.earlier(1, bytes) else {
        return CHECKPOINT.decode_with_provenance(&set.rules, bytes);
    };
    let (fitter, replay, old): (_, ReplayBuffer<_>, _) = format.decode(&set.rules, bytes)?;
    // Version 1 kept no best moves, but nearly all moves played were the best that the search found.
    let episode = |(moves, targets): (Vec<u16>, _)| Episode {
        best: moves.clone(),
        moves,
        targets,
    };
    let [training, held_out] =
        [replay.training, replay.held_out].map(|games| games.into_iter().map(episode).collect());
    let replay = ReplayBuffer::new(training, held_out, replay.games, replay.positions);
    let fitter = fitter_v1(fitter, set, first)?;
    Ok(((fitter, replay, progress(old)), Default::default()))
}

fn fitter_v2((tables, [weights, means, squares]): FitterV2) -> Fitter {
    let [means, squares] =
        [means, squares].map(|mut layers| layers.tiles().flat_map(|tile| *tile).collect());
    let adam = Adam { means, squares };
    let network = NetworkFitter { weights, adam };
    Fitter { tables, network }
}

fn fitter_v1(old: FitterV1, set: &FeatureSet, first: &FeatureSetV1) -> Result<Fitter> {
    let mut tables = old.tables;
    if tables.len() == first.entries {
        for &(fitted, twin) in &first.twins {
            tables[twin as usize] = tables[fitted as usize];
        }
    }
    let rounded = |value: f32| value.round() as i16;
    let table = |stage: usize| {
        tables
            .iter()
            .map(move |entry| rounded(entry[stage] * set.scale))
    };
    let one = |index: usize| {
        if index < STAGES * BLOCK {
            OUTPUT_ONE
        } else {
            HIDDEN_ONE
        }
    };
    let quantised = WeightsV1 {
        tables: (0..STAGES).flat_map(table).collect(),
        network: (0..)
            .zip(old.network)
            .map(|(index, weight)| rounded(weight * one(index)))
            .collect(),
        scale: set.scale,
    };
    Ok(Fitter::from_weights(&weights(quantised, set, first)?, set))
}
