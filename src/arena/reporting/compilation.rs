//! `anyply results`: the files of one match put together, or those of many pooled.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;

use super::page;
use super::ratings::{self, Anchor};
use super::selection::{self, Selection};
use super::standings::Standings;
use crate::arena::setup::check_same;
use crate::arena::setup::schedule::Shard;
use crate::arena::storing::merge::{self, Merged};
use crate::arena::storing::outputs::Outputs;
use crate::arena::storing::pgn_file::Entry;
use crate::arena::storing::pool::Pool;
use crate::arena::storing::record_file::RecordFile;
use crate::arena::storing::results::{self, Games};
use crate::driver::config::MAX_ENGINES;
use crate::io::journal;
use crate::io::output::complain;

/// What `anyply results` is asked for.
#[derive(Default)]
pub struct Compilation {
    pub files: Vec<PathBuf>,
    /// Whether the files may be of different matches.
    pub pool: bool,
    /// Whether engines of one name count as one, whatever their programs.
    pub allow_changes: bool,
    pub anchors: Vec<Anchor>,
    pub selection: Selection,
    /// Whether the games are listed in place of the standings.
    pub list: bool,
    pub outputs: Outputs,
}

impl Compilation {
    fn each_part(&self, mut add: impl FnMut(Merged) -> Result<()>) -> Result<()> {
        for path in &self.files {
            merge::read(path, self.allow_changes)
                .and_then(|parts| parts.into_iter().try_for_each(&mut add))
                .with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    fn pooled(&self) -> Result<Vec<Merged>> {
        let mut pool = Pool::default();
        self.each_part(|part| pool.add(part))?;
        if !self.allow_changes {
            pool.tell_namesakes_apart();
        }
        Ok(pool.matches)
    }

    fn merged(&self) -> Result<Vec<Merged>> {
        let mut whole: Option<Merged> = None;
        let mut conflicts = 0;
        self.each_part(|part| {
            let Some(known) = &mut whole else {
                whole = Some(part);
                return Ok(());
            };
            (known.check_settings(&part))
                .map_err(|error| anyhow!("{error:#}; --pool rates several matches together"))?;
            if !self.allow_changes {
                known.check_programs(&part)?;
            }
            conflicts += known.conflicts(&part).count();
            known.absorb(part)
        })?;
        if conflicts > 0 {
            complain(&format!(
                "note: {conflicts} games were played again and went differently; the first of each counts"
            ));
        }
        Ok(Vec::from_iter(whole))
    }

    fn gather(&self) -> Result<Vec<Merged>> {
        let mut matches = if self.pool {
            self.pooled()?
        } else {
            self.merged()?
        };
        let names: HashSet<&String> = (matches.iter().flat_map(|merged| merged.games.values()))
            .flat_map(|game| [&game.first, &game.second])
            .collect();
        ensure!(
            names.len() <= MAX_ENGINES,
            "a match or a pool has at most {MAX_ENGINES} engines"
        );
        self.selection.check_names(&names)?;
        for merged in &mut matches {
            merged.games.retain(|_, game| self.selection.takes(game));
            merged.heading = std::mem::take(&mut merged.heading).titled(&self.outputs);
        }
        Ok(matches)
    }

    fn standings(&self, matches: &[Merged]) -> Result<Standings> {
        let first = matches.first().context("there is no file")?;
        let mut standings = match &first.header {
            Some(header) if !self.pool && self.selection.is_all() => {
                Standings::new(&header.settings, Shard::WHOLE)
            }
            _ => Standings::default(),
        };
        standings.game.clone_from(&first.heading.game);
        for merged in matches {
            standings.next_match();
            merged.games.values().for_each(|game| standings.add(game));
        }
        if self.pool {
            standings.pooled = Some(ratings::fit(&standings, &self.anchors)?);
        }
        Ok(standings)
    }

    /// Checks that the games in the file of `--out` are of the same run as the `merged` ones.
    fn check_out(&self, held: &Merged, merged: &Merged) -> Result<()> {
        held.check_settings(merged)?;
        if let Some(number) = held.conflicts(merged).next() {
            bail!(
                "it is from another run, in which game {number} went differently; choose another --out"
            );
        }
        if !self.allow_changes {
            held.check_programs(merged)?;
        }
        Ok(())
    }

    /// Appends to a results file the games that it lacks.
    fn write_results(&self, path: &Path, merged: &Merged) -> Result<()> {
        let mut header =
            (merged.header.clone()).context("--out needs a results file to read from")?;
        header.event.clone_from(&merged.heading.event);
        let (recovery, file) = results::recover(path)?;
        let mut held = Games::new();
        let mut is_current = false;
        if let Some(file) = file {
            let stored = file.header.clone();
            let first = Merged::of_results(file).swap_remove(0);
            check_same(
                &json!({ "shard": stored.shard }),
                &json!({ "shard": header.shard }),
            )
            .and_then(|()| self.check_out(&first, merged))
            .with_context(|| journal::refusal(path))?;
            header.settings = results::larger(&header.settings, &stored.settings)?.clone();
            is_current = check_same(&stored.settings, &header.settings).is_ok()
                && (header.event.is_none() || header.event == stored.event)
                && (header.programs.iter())
                    .all(|(name, program)| stored.programs.get(name) == Some(program));
            held = first.games;
        }
        let journal = recovery.resume()?;
        if !is_current {
            journal.append_json(&header)?;
        }
        let mut missing = merged
            .games
            .values()
            .filter(|game| !held.contains_key(&game.number));
        missing.try_for_each(|game| journal.append_json(game))
    }

    /// Writes the files that are asked for, and gives the report.
    pub fn run(&self) -> Result<String> {
        let matches = self.gather()?;
        let outputs = &self.outputs;
        outputs.reserve()?;
        let standings = self.standings(&matches)?;
        let games: Vec<Entry<'_>> = (matches.iter())
            .flat_map(|merged| merged.games.values().map(|game| (&merged.heading, game)))
            .collect();
        if let Some(path) = &outputs.out {
            self.write_results(path, &matches[0])?;
        }
        RecordFile::open(outputs, &matches[0].heading, &games, None)?;
        if let Some(path) = &outputs.html {
            page::save(path, &standings, &games, &self.selection.in_words())?;
        }
        let games = Vec::from_iter(games.iter().map(|(_, game)| *game));
        Ok(match (self.list, outputs.json) {
            (true, true) => json!(games).to_string(),
            (true, false) => selection::listing(&games),
            (false, json) => standings.render(json),
        })
    }
}
