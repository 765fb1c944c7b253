//! The registry of games. A new game is one folder and one line here.

mod connect4;
mod description;
mod go;
pub mod maze;
mod quoridor;
mod reversi;

#[cfg(test)]
mod conformance;

use anyhow::{Result, anyhow};

use crate::engine::Engine;
use crate::game::{Parameter, Settings, Spec};
use crate::input::quoted;
use crate::learn::Evaluation;

pub const DEFAULT_GAME: &str = "connect4";

const FAMILIES: &[&[Entry]] = &[
    connect4::ENTRIES,
    quoridor::ENTRIES,
    reversi::ENTRIES,
    go::ENTRIES,
    maze::ENTRIES,
];

/// A title and a spec.
pub type Preset = (&'static str, &'static str);

pub struct Entry {
    pub name: &'static str,
    pub summary: &'static str,
    pub players: u8,
    pub parameters: &'static [Parameter],
    /// The boards that a picker offers. The first has the title of the game itself. A `seed` in
    /// one is drawn afresh for each game.
    pub presets: &'static [Preset],
    /// Specs that show the range of the game. The conformance tests run on each.
    pub examples: &'static [&'static str],
    /// The depth of the search from the start position in `anyply bench`.
    pub bench_depth: u32,
    pub open: fn(&Settings<'_>) -> Result<Box<dyn Engine>>,
}

pub fn all() -> impl Iterator<Item = &'static Entry> {
    FAMILIES.iter().copied().flatten()
}

pub fn names() -> Vec<&'static str> {
    all().map(|entry| entry.name).collect()
}

pub fn find(spec: &Spec) -> Result<&'static Entry> {
    all()
        .find(|entry| entry.name == spec.name())
        .ok_or_else(|| {
            anyhow!(
                "unknown game {}; expected one of {}",
                quoted(spec.name()),
                names().join(", ")
            )
        })
}

/// An engine at the start position of the game that `spec` names.
pub fn open(spec: &Spec) -> Result<Box<dyn Engine>> {
    let entry = find(spec)?;
    let mut engine = (entry.open)(&Settings::new(spec, entry.parameters)?)?;
    engine.set_evaluation(&Evaluation::BuiltIn)?;
    Ok(engine)
}
