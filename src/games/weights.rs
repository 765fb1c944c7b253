//! Weights that take the place of the built-in ones in every engine that this process opens.

use std::collections::HashSet;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};

use crate::engine::Engine;
use crate::game::Spec;
use crate::learn::{Evaluation, Learned};

struct Chosen {
    evaluation: Evaluation,
    /// See `Learner::rules`.
    rules: Option<String>,
    learned: Learned,
}

static CHOSEN: OnceLock<Chosen> = OnceLock::new();

/// Loads `evaluation` for `game`. Every engine that is opened later shares that one copy, if it fits.
pub fn choose(game: &Spec, evaluation: &Evaluation) -> Result<()> {
    if *evaluation == Evaluation::BuiltIn {
        return Ok(());
    }
    let mut engine = super::open_bare(game)?;
    let chosen = Chosen {
        evaluation: evaluation.clone(),
        learned: engine.load(evaluation)?,
        rules: engine.learner().and_then(|game| game.rules()),
    };
    (CHOSEN.set(chosen)).map_err(|_| anyhow!("the weights can be chosen only once"))
}

/// As `choose`, for the `first` game, or else for any preset board that the weights fit.
#[cfg_attr(not(feature = "gui"), allow(dead_code))]
pub fn choose_for_any(first: Option<&Spec>, evaluation: &Evaluation) -> Result<()> {
    let Err(error) = choose(&first.cloned().unwrap_or_else(super::go), evaluation) else {
        return Ok(());
    };
    // Many boards take the same weights, and one attempt is enough for them all.
    let mut tried = HashSet::new();
    for (_, preset) in super::all().flat_map(|entry| entry.presets) {
        let spec = preset.parse()?;
        let rules = super::open_bare(&spec)?.learner().map(|game| game.rules());
        if tried.insert(rules) && choose(&spec, evaluation).is_ok() {
            return Ok(());
        }
    }
    Err(error).context("the weights serve neither this game nor any usual board")
}

impl Chosen {
    fn fits(&self, engine: &mut dyn Engine) -> bool {
        self.evaluation == Evaluation::HandWritten
            || (engine.learner())
                .is_some_and(|game| game.rules() == self.rules && game.check(&self.learned).is_ok())
    }
}

/// The weights that a new engine starts with.
pub fn of(engine: &mut dyn Engine) -> Result<Learned> {
    match CHOSEN.get().filter(|chosen| chosen.fits(engine)) {
        Some(chosen) => Ok(chosen.learned.clone()),
        None => engine.load(&Evaluation::BuiltIn),
    }
}

/// A note for the user, if weights were chosen that this game cannot use.
pub fn misfit_note(engine: &mut dyn Engine) -> Option<&'static str> {
    let note = "The chosen weights do not fit this game, so it uses its built-in evaluation.";
    CHOSEN
        .get()
        .filter(|chosen| !chosen.fits(engine))
        .map(|_| note)
}
