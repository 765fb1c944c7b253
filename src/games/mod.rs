//! The registry of games. A new game is one folder and one line here.

mod connect4;
mod description;
mod go;
pub mod maze;
mod quoridor;
mod ratings;
mod reversi;
pub mod weights;

#[cfg(test)]
mod conformance;

use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};

use crate::engine::Engine;
use crate::game::{Parameter, Settings, Spec};
use crate::io::input::quoted;
use crate::search::{Tunable, mcts};

const FAMILIES: &[&[Entry]] = &[
    connect4::ENTRIES,
    quoridor::ENTRIES,
    reversi::ENTRIES,
    go::ENTRIES,
    maze::ENTRIES,
];

/// A game from outside the crate.
static ADDED: OnceLock<Entry> = OnceLock::new();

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
    ADDED
        .get()
        .into_iter()
        .chain(FAMILIES.iter().copied().flatten())
}

/// The game to play when none is named: the first.
pub fn usual() -> Spec {
    Spec::named(ADDED.get().unwrap_or(&FAMILIES[0][0]).name)
}

/// Puts a game first in the registry.
pub fn add(entry: Entry) -> Result<()> {
    let (name, is_plain) = (
        entry.name,
        |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_'),
    );
    ensure!(
        !name.is_empty() && name.chars().all(is_plain),
        "a game cannot be called {}; expected small letters, digits, - and _",
        quoted(name)
    );
    ensure!(
        !names().contains(&name),
        "there is a game called {name} already"
    );
    ADDED
        .set(entry)
        .map_err(|_| anyhow!("a program can add only one game"))
}

/// The search constants of every game.
pub fn tunables() -> impl Iterator<Item = &'static Tunable> {
    [
        go::TUNABLES,
        quoridor::TUNABLES,
        reversi::TUNABLES,
        mcts::TUNABLES,
    ]
    .into_iter()
    .flatten()
    .copied()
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

/// Go with its usual rules.
pub fn go() -> Spec {
    Spec::named(go::ENTRIES[0].name)
}

/// Whether an engine of this game would have a `GoBoard`, without opening one.
pub fn is_go(spec: &Spec) -> bool {
    go::ENTRIES.iter().any(|entry| entry.name == spec.name())
}

/// How a game's players number its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Numbering {
    /// A move and its reply share a number, as in chess.
    Pairs,
    Moves,
    /// Each move has a number, but a pass has none.
    Placements,
}

pub fn numbering(spec: &Spec) -> Result<Numbering> {
    let entry = find(spec)?;
    let is_reversi = (reversi::ENTRIES.iter()).any(|other| other.name == entry.name);
    Ok(match entry.players {
        _ if is_reversi => Numbering::Placements,
        2 if !is_go(spec) => Numbering::Pairs,
        _ => Numbering::Moves,
    })
}

/// The game that a GUI asks for by a title or a spec. The bare name of `current` keeps its rules.
pub fn titled(title: &str, current: &Spec) -> Result<Spec> {
    match title.to_ascii_lowercase().as_str() {
        name if name == current.name() => Ok(current.clone()),
        "reversi" => Ok(Spec::named("othello")),
        _ => title.parse(),
    }
}

pub fn check_two_players(spec: &Spec) -> Result<()> {
    ensure!(
        find(spec)?.players == 2,
        "{} is no game for two players",
        spec.name()
    );
    Ok(())
}

/// An engine at the start position of the game that `spec` names.
pub fn open(spec: &Spec) -> Result<Box<dyn Engine>> {
    let mut engine = open_bare(spec)?;
    let learned = weights::of(engine.as_mut())?;
    engine.set_learned(&learned);
    Ok(engine)
}

/// As `open`, but with no weights loaded.
fn open_bare(spec: &Spec) -> Result<Box<dyn Engine>> {
    let entry = find(spec)?;
    let mut engine = (entry.open)(&Settings::new(spec, entry.parameters)?)?;
    engine.set_ratings(ratings::of(entry.name));
    Ok(engine)
}
