//! A learned evaluation: its file, and its use in a search.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::cache::ValueCache;
use super::network::{Accumulator, Network, Rating};
use super::tables::Tables;
use super::{Active, Layout, Learner, Margins, version_one};
use crate::game::{Move, Side, Term};
use crate::io::FileKind;
use crate::io::stored::{self, Format};
use crate::platform::simd::Simd;

const FORMAT: Format = Format {
    kind: "weights",
    version: 2,
    file_kind: FileKind::Weights,
};

/// A hidden sum of 1 is stored as this, and the activation saturates there.
pub const HIDDEN_ONE: f32 = 255.0;
/// An output weight of 1 is stored as this.
pub const OUTPUT_ONE: f32 = 1024.0;
/// What an activation of 1 gives with such a weight.
pub const RESULT_ONE: f32 = HIDDEN_ONE * HIDDEN_ONE / 16.0 * OUTPUT_ONE;

/// Keeps any weights well clear of the scores that mean a result.
const MOST: i32 = 10_000;

/// Which evaluation to use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Evaluation {
    /// The embedded weights where the game has them, and otherwise the hand-written evaluation.
    #[default]
    BuiltIn,
    HandWritten,
    File(PathBuf),
}

impl From<&str> for Evaluation {
    fn from(text: &str) -> Self {
        match text {
            "" | "<empty>" => Self::BuiltIn,
            _ if text.eq_ignore_ascii_case("none") => Self::HandWritten,
            _ => Self::File(text.into()),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Model {
    pub(super) tables: Tables,
    pub(super) network: Network,
    pub margins: Margins,
    /// As in the layout.
    pub(super) scale: f32,
    #[serde(skip)]
    pub cache: ValueCache,
}

impl Model {
    fn fitting(self, layout: &Layout) -> Result<Self> {
        ensure!(
            self.tables.fit(layout) && self.network.fits(layout) && self.scale == layout.scale,
            "the weights do not fit the features of {}",
            layout.rules
        );
        Ok(self)
    }

    pub fn read(path: &Path, game: &dyn Learner) -> Result<Self> {
        let layout = game.layout();
        FORMAT.read_with(path, |bytes| {
            let model: Self = match FORMAT.earlier(1, bytes) {
                Some(format) => version_one::model(format.decode(&layout.rules, bytes)?, game)?,
                None => FORMAT.decode(&layout.rules, bytes)?,
            };
            model.fitting(&layout)
        })
    }

    pub fn write(&self, path: &Path, layout: &Layout) -> Result<()> {
        FORMAT.write(&layout.rules, self, path)
    }

    pub fn has_policy(&self) -> bool {
        self.network.has_policy()
    }

    /// The value by the tables, and by the `network`'s output if the game has one.
    #[inline(always)]
    pub fn value(&self, simd: impl Simd, active: Active<'_>, network: i32) -> i32 {
        let (linear, activated) = self.tables.outputs(simd, active);
        let activated = activated.wrapping_add(network) as f32 * (self.scale / RESULT_ONE);
        (linear.saturating_add(activated as i32)).clamp(-MOST, MOST)
    }
}

/// A model with one thread's hidden sums. Each side has its own, as they see different inputs.
#[derive(Clone, Debug)]
pub struct Evaluator {
    pub model: Arc<Model>,
    accumulators: [Accumulator; 2],
    /// The positions that those are of.
    pub(super) keys: [u64; 2],
    pub(super) ratings: Vec<(Move, i32)>,
}

impl Evaluator {
    pub fn new(model: Arc<Model>) -> Self {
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

/// A weights file inside the program, decoded when it is first needed.
pub struct Embedded {
    bytes: &'static [u8],
    model: OnceLock<Arc<Model>>,
}

impl Embedded {
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self {
            bytes,
            model: OnceLock::new(),
        }
    }

    /// The model, if it is for this layout's rules.
    pub(super) fn model(&self, layout: &Layout) -> Result<Option<Arc<Model>>> {
        if !stored::names_game(self.bytes, &layout.rules) {
            return Ok(None);
        }
        if self.model.get().is_none() {
            let model = FORMAT.decode::<Model>(&layout.rules, self.bytes)?;
            let model = Arc::new(model.fitting(layout)?);
            self.model.get_or_init(|| model);
        }
        Ok(self.model.get().cloned())
    }
}
