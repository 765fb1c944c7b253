//! The quantised weights: their file, and their use in a search.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::cache::ValueCache;
use super::feature_set::{Active, FeatureSet, FeatureSetV1};
use super::margins::Margins;
use super::network::{Accumulator, Network, RESULT_ONE, Rating};
use super::tables::Tables;
use super::version_one;
use crate::game::{Move, Side, Term};
use crate::io::FileKind;
use crate::io::asset::Asset;
use crate::io::stored::Format;
use crate::platform::simd::Simd;

const FORMAT: Format = Format {
    kind: "weights",
    version: 2,
    file_kind: FileKind::Weights,
};

/// Keeps the values of any weights well below the scores that mean a win.
const LARGEST_VALUE: i32 = 10_000;

#[derive(Debug, Serialize, Deserialize)]
pub struct Nnue {
    pub(super) tables: Tables,
    pub(super) network: Network,
    pub margins: Margins,
    /// As in `FeatureSet`.
    pub(super) scale: f32,
    #[serde(skip)]
    pub cache: ValueCache,
}

impl Nnue {
    fn checked(self, set: &FeatureSet) -> Result<Self> {
        ensure!(
            self.tables.fit(set) && self.network.fits(set) && self.scale == set.scale,
            "the weights do not fit the features of {}",
            set.rules
        );
        Ok(self)
    }

    pub fn read(path: &Path, set: &FeatureSet, first: &FeatureSetV1) -> Result<Self> {
        FORMAT.read_with(path, |bytes| {
            let model: Self = match FORMAT.earlier(1, bytes) {
                Some(format) => {
                    version_one::weights(format.decode(&set.rules, bytes)?, set, first)?
                }
                None => FORMAT.decode(&set.rules, bytes)?,
            };
            model.checked(set)
        })
    }

    pub fn write(&self, path: &Path, set: &FeatureSet) -> Result<()> {
        FORMAT.write(&set.rules, self, path)
    }

    pub fn has_policy(&self) -> bool {
        self.network.has_policy()
    }

    /// The value by the tables, and by the `network`'s output if the game has one.
    #[inline(always)]
    pub fn value(&self, simd: impl Simd, active: Active<'_>, network: i32) -> i32 {
        let (linear, activated) = self.tables.outputs(simd, active);
        let activated = activated.wrapping_add(network) as f32 * (self.scale / RESULT_ONE);
        (linear.saturating_add(activated as i32)).clamp(-LARGEST_VALUE, LARGEST_VALUE)
    }
}

/// The weights with one thread's accumulators. Each side has its own, as the sides' inputs differ.
#[derive(Clone, Debug)]
pub struct Evaluator {
    pub model: Arc<Nnue>,
    accumulators: [Accumulator; 2],
    /// The keys of the positions that the accumulators were last updated to.
    pub(super) keys: [u64; 2],
    pub(super) ratings: Vec<(Move, i32)>,
}

impl Evaluator {
    pub fn new(model: Arc<Nnue>) -> Self {
        Self {
            accumulators: [model.network.accumulator(), model.network.accumulator()],
            keys: [0; 2],
            ratings: Vec::new(),
            model,
        }
    }

    /// The value for `mover`.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, simd: impl Simd, mover: Side, active: Active<'_>) -> i32 {
        let accumulator = &mut self.accumulators[mover.index()];
        let output = self.model.network.output(simd, accumulator, active);
        self.model.value(simd, active, output)
    }

    /// Starts to rate the moves of the position that was last evaluated for `mover`.
    #[inline(always)]
    pub(super) fn rating(&mut self, mover: Side) -> Rating<'_> {
        let accumulator = &self.accumulators[mover.index()];
        Rating::new(&self.model.network, accumulator, &mut self.ratings)
    }
}

/// The hand-written `terms`, and what a `learned` value adds to them.
pub fn with_learned_term(mut terms: Vec<Term>, learned: Option<i32>) -> Vec<Term> {
    let hand_written: i32 = terms.iter().map(|term| term.value).sum();
    terms.extend(learned.map(|learned| Term {
        name: "learned",
        value: learned - hand_written,
        detail: "what the trained weights add to the terms above".to_owned(),
    }));
    terms
}

/// A weights file that comes with the program, decoded when it is first needed.
pub struct Embedded {
    file: Asset,
    model: OnceLock<Arc<Nnue>>,
}

impl Embedded {
    pub const fn new(file: Asset) -> Self {
        Self {
            file,
            model: OnceLock::new(),
        }
    }

    /// The weights, if they are for these rules.
    pub fn decoded(&self, set: &FeatureSet) -> Result<Option<Arc<Nnue>>> {
        if !self.file.is_for(&set.rules) {
            return Ok(None);
        }
        if self.model.get().is_none() {
            let model = FORMAT.decode::<Nnue>(&set.rules, self.file.bytes()?)?;
            let model = Arc::new(model.checked(set)?);
            self.model.get_or_init(|| model);
        }
        Ok(self.model.get().cloned())
    }
}
