//! The games of one match, put together from its files.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::finished_game::FinishedGame;
use super::pgn_file::{self, Heading};
use super::results::{self, Games, Header, ResultsFile};
use crate::arena::setup::schedule::Shard;
use crate::driver::programs::{PROGRAM, Programs};
use crate::io::input::Lines;
use crate::io::output::complain;
use crate::io::{FileKind, guard};
use crate::record::pgn;

/// Games of one match, with no number twice.
pub struct Merged {
    pub heading: Heading,
    /// `None` if the games come only from records. Lists the programs of the engines that have played.
    pub header: Option<Header>,
    pub games: Games,
}

/// Refuses two parts of a match in which an engine had different programs.
fn check_programs(known: &Header, other: &Programs) -> Result<()> {
    for engine in &known.settings.engines {
        let name = &engine.name;
        let Some((ours, theirs)) = known.programs.get(name).zip(other.get(name)) else {
            continue;
        };
        let shared = theirs.only(|file| ours.has(file));
        // Each machine that plays a shard may have its own build of anyply.
        let telling = shared.only(|file| engine.cmd.is_some() || file != PROGRAM);
        if let Some(change) = ours.change_since(&telling) {
            bail!(
                "engine {name} is not the same in all the games: {change}; play its older games \
                 again with anyply match --replay, or add --allow-changes to count them all"
            );
        }
        if ours.change_since(&shared).is_some() {
            complain(&format!(
                "note: {name} was played by different builds of anyply"
            ));
        }
    }
    Ok(())
}

impl Merged {
    /// Checks that the two have the same settings, though one may have grown further.
    pub fn check_settings(&self, other: &Self) -> Result<()> {
        if let Some((known, other)) = self.header.as_ref().zip(other.header.as_ref()) {
            return results::larger(&known.settings, &other.settings).map(drop);
        }
        ensure!(
            (&self.heading.id, &self.heading.game) == (&other.heading.id, &other.heading.game),
            "it holds games from a match with other settings"
        );
        Ok(())
    }

    pub fn check_programs(&self, other: &Self) -> Result<()> {
        match self.header.as_ref().zip(other.header.as_ref()) {
            Some((known, other)) => check_programs(known, &other.programs),
            None => Ok(()),
        }
    }

    /// The numbers of the games that both have, and that went differently.
    pub fn conflicts<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u64> {
        let differs = |game: &&FinishedGame| {
            (self.games.get(&game.number)).is_some_and(|kept| kept.course() != game.course())
        };
        other.games.values().filter(differs).map(|game| game.number)
    }

    /// Adds the games of `other`. Where both have a game of the same number, this one's is kept.
    pub fn absorb(&mut self, other: Self) -> Result<()> {
        self.heading.absorb(other.heading);
        if let Some((known, other)) = self.header.as_mut().zip(other.header.as_ref()) {
            known.settings = results::larger(&known.settings, &other.settings)?.clone();
            for (name, program) in &other.programs {
                (known.programs.entry(name.clone())).or_insert_with(|| program.clone());
            }
        }
        self.header = self.header.take().or(other.header);
        for (number, game) in other.games {
            self.games.entry(number).or_insert(game);
        }
        Ok(())
    }

    /// The games of a results file, split into several parts if a game number occurs more than once.
    pub fn of_results(file: ResultsFile) -> Vec<Self> {
        let ResultsFile {
            mut header, games, ..
        } = file;
        (header.programs).retain(|name, _| games.iter().any(|game| game.is_by(name)));
        header.shard = [Shard::WHOLE.index, Shard::WHOLE.count];
        let part = |games| Self {
            heading: Heading::of_run(&header),
            header: Some(header.clone()),
            games,
        };
        split(games).into_iter().map(part).collect()
    }

    /// The games of a file of records, in the parts that the results of their runs would give.
    fn of_records(records: Vec<(Heading, FinishedGame)>) -> Vec<Self> {
        let mut runs: Vec<(Heading, Vec<FinishedGame>)> = Vec::new();
        let mut places = HashMap::new();
        for (heading, game) in records {
            let key = (
                heading.id.clone(),
                heading.game.clone(),
                heading.run.clone(),
            );
            let place = *places.entry(key).or_insert(runs.len());
            match runs.get_mut(place) {
                Some((known, _)) => known.absorb(heading),
                None => runs.push((heading, Vec::new())),
            }
            runs[place].1.push(game);
        }
        let parts = |(heading, games): (Heading, _)| {
            split(games).into_iter().map(move |games| Self {
                heading: heading.clone(),
                header: None,
                games,
            })
        };
        runs.into_iter().flat_map(parts).collect()
    }
}

/// The first game of each number, then the second of each, and so on.
fn split(games: Vec<FinishedGame>) -> Vec<Games> {
    let mut parts = vec![Games::new()];
    let mut counts: HashMap<u64, usize> = HashMap::new();
    for game in games {
        let count = counts.entry(game.number).or_default();
        if *count == parts.len() {
            parts.push(Games::new());
        }
        parts[*count].insert(game.number, game);
        *count += 1;
    }
    parts
}

fn is_pgn(path: &Path) -> Result<bool> {
    Ok(path.is_file() && pgn::is_in(Lines::open(Some(path))?.map_while(|(_, line)| line.ok())))
}

/// The games of a file of results or records. Other games may then be merged into that file.
pub fn read(path: &Path, allow_changes: bool) -> Result<Vec<Merged>> {
    if is_pgn(path)? {
        let records = pgn_file::read(path)?;
        guard::note_document(path, FileKind::Pgn);
        return Ok(Merged::of_records(records));
    }
    let file = results::read(path)?;
    guard::note_document(path, FileKind::Results);
    if !allow_changes {
        (file.joined.values()).try_for_each(|programs| check_programs(&file.header, programs))?;
    }
    Ok(Merged::of_results(file))
}
