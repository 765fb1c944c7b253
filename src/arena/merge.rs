//! The files of one match, put together.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::archive::{self, Archive};
use super::played::Played;
use super::results::{Journal, check_same, collect, read};
use super::setup::{MAX_ENGINES, Setup, Shard};
use super::standings::Standings;
use crate::io::input::Lines;
use crate::io::output::complain;
use crate::record::pgn;

fn is_pgn(path: &Path) -> Result<bool> {
    Ok(path.is_file() && pgn::is_in(Lines::open(Some(path))?.map_while(|(_, line)| line.ok())))
}

/// The games of several files of one match.
#[derive(Default)]
struct Merger {
    setup: Option<Setup>,
    /// The match's id and its game.
    identity: Option<(String, String)>,
    games: BTreeMap<u64, Played>,
    conflicts: usize,
}

impl Merger {
    fn add_file(&mut self, path: &Path) -> Result<()> {
        if is_pgn(path)? {
            for (identity, game) in archive::read(path)? {
                self.add(identity, vec![game])?;
            }
            return Ok(());
        }
        let contents = read(path)?;
        if contents.is_torn {
            complain(&format!(
                "note: {} breaks off in its last line, which is left out",
                path.display()
            ));
        }
        let setup = contents.setup().clone();
        check_same(&setup, self.setup.get_or_insert_with(|| setup.clone()))?;
        self.add((setup.id(), setup.game), contents.games)
    }

    fn add(&mut self, identity: (String, String), games: Vec<Played>) -> Result<()> {
        ensure!(
            *self.identity.get_or_insert_with(|| identity.clone()) == identity,
            "it holds games from a match with other settings"
        );
        self.conflicts += collect(games, &mut self.games);
        Ok(())
    }

    fn write(&self, out: Option<&Path>, pgnout: Option<&Path>) -> Result<()> {
        let setup =
            || (self.setup.as_ref()).context("--out and --pgnout need a results file to read from");
        if let Some(path) = out {
            let (journal, held) = Journal::open(path, setup()?, Shard::WHOLE)?;
            let mut missing = self
                .games
                .values()
                .filter(|game| !held.contains_key(&game.number));
            missing.try_for_each(|game| journal.append(game))?;
        }
        if let Some(path) = pgnout {
            Archive::open(path, setup()?, self.games.values())?;
        }
        Ok(())
    }
}

/// Gives the report on the games of all `files`, and adds them to `out` and `pgnout`.
pub fn merge(
    files: &[PathBuf],
    out: Option<&Path>,
    pgnout: Option<&Path>,
    json: bool,
) -> Result<String> {
    let mut merger = Merger::default();
    for path in files {
        merger
            .add_file(path)
            .with_context(|| path.display().to_string())?;
    }
    if merger.conflicts > 0 {
        complain(&format!(
            "note: {} games were played again and went differently; the first of each counts",
            merger.conflicts
        ));
    }
    let names: HashSet<&String> = (merger.games.values())
        .flat_map(|game| [&game.first, &game.second])
        .collect();
    ensure!(
        names.len() <= MAX_ENGINES,
        "a match has at most {MAX_ENGINES} engines"
    );
    merger.write(out, pgnout)?;
    let mut standings = match &merger.setup {
        Some(setup) => Standings::new(setup, Shard::WHOLE),
        None => Standings::default(),
    };
    standings.game = merger.identity.unwrap_or_default().1;
    merger.games.values().for_each(|game| standings.add(game));
    Ok(standings.render(json))
}
