//! Weights that take the place of the built-in ones in every engine that this process opens.

use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use crate::engine::Engine;
use crate::learn::{Evaluation, Learned};

struct Chosen {
    evaluation: Evaluation,
    /// See `Learner::rules`.
    rules: Option<String>,
    learned: Learned,
}

static CHOSEN: OnceLock<Chosen> = OnceLock::new();

/// Loads `evaluation` for the game of `engine`. Every engine that is opened later shares that one
/// copy, if it fits.
pub fn choose(engine: &mut dyn Engine, evaluation: &Evaluation) -> Result<()> {
    let chosen = Chosen {
        evaluation: evaluation.clone(),
        learned: engine.load(evaluation)?,
        rules: engine.learner().and_then(|game| game.rules()),
    };
    (CHOSEN.set(chosen)).map_err(|_| anyhow!("the weights can be chosen only once"))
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
