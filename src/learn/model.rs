//! A learned evaluation: its file, and its use in a search.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::network::{self, Accumulator, Network, RESULT_ONE, WIDTH};
use super::{Active, Layout, STAGES};
use crate::game::{Side, Term};
use crate::io::stored::{self, Format};

const FORMAT: Format = Format {
    kind: "weights",
    version: 1,
};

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
    /// The weight of every entry in units of the score, stage after stage.
    pub(super) tables: Vec<i16>,
    pub(super) network: Network,
    /// As in the layout.
    pub(super) scale: f32,
}

impl Model {
    fn fitting(self, layout: &Layout) -> Result<Self> {
        ensure!(
            self.tables.len() == STAGES * layout.entries
                && self.network.0.len() == WIDTH * network::row_count(layout.input_words)
                && self.scale == layout.scale,
            "the weights do not fit the features of {}",
            layout.rules
        );
        Ok(self)
    }

    pub fn read(path: &Path, layout: &Layout) -> Result<Self> {
        FORMAT.read::<Self>(&layout.rules, path)?.fitting(layout)
    }

    pub fn write(&self, path: &Path, layout: &Layout) -> Result<()> {
        FORMAT.write(&layout.rules, self, path)
    }

    /// The whole value, for a game that has no network.
    #[inline(always)]
    pub fn table_value(&self, active: Active<'_>) -> i32 {
        let entries = self.tables.len() / STAGES;
        let table = &self.tables[active.stage * entries..][..entries];
        let mut value = 0;
        for &entry in active.entries {
            value += i32::from(table[entry as usize]);
        }
        value.clamp(-MOST, MOST)
    }
}

/// A model with one thread's hidden sums. Each side has its own, as they see different inputs.
#[derive(Clone, Debug)]
pub struct Evaluator {
    pub model: Arc<Model>,
    accumulators: [Option<Accumulator>; 2],
}

impl Evaluator {
    pub fn new(model: Arc<Model>) -> Self {
        Self {
            accumulators: [model.network.accumulator(), model.network.accumulator()],
            model,
        }
    }

    /// The value for `mover`. It is vectorised only where it is inlined into an `Isa::call`.
    #[inline(always)]
    pub fn evaluate(&mut self, mover: Side, active: Active<'_>) -> i32 {
        let Model { network, scale, .. } = &*self.model;
        let output = match &mut self.accumulators[mover.index()] {
            Some(accumulator) => network.output(accumulator, active.inputs, active.stage),
            None => 0,
        };
        let value = self.model.table_value(active) + (output as f32 * (scale / RESULT_ONE)) as i32;
        value.clamp(-MOST, MOST)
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
