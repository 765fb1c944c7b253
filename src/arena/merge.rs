//! `anyply results`: the files of one match put together, or those of many pooled.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::finished_game::FinishedGame;
use super::page;
use super::pgn_file::{self, Entry, Heading, PgnFile};
use super::ratings::{self, Anchor};
use super::results::{self, Games};
use super::runner::Outputs;
use super::schedule::Shard;
use super::selection::{self, Selection};
use super::setup::{MAX_ENGINES, Setup};
use super::standings::Standings;
use crate::game::{Kind, Settings, Spec};
use crate::games;
use crate::io::input::{Lines, quoted};
use crate::io::output::complain;
use crate::io::{FileKind, guard};
use crate::record::pgn;

/// What `anyply results` is asked for.
#[derive(Default)]
pub struct Compilation {
    pub files: Vec<PathBuf>,
    /// Whether the files may be of different matches.
    pub pool: bool,
    pub anchors: Vec<Anchor>,
    pub selection: Selection,
    /// Whether the games are listed in place of the standings.
    pub list: bool,
    pub outputs: Outputs,
}

/// The games of one match.
struct Merged {
    heading: Heading,
    /// Records alone do not give it.
    setup: Option<Setup>,
    games: Games,
}

impl Merged {
    fn is_of(&self, other: &Self) -> Result<()> {
        if let Some((known, other)) = self.setup.as_ref().zip(other.setup.as_ref()) {
            return results::larger(known, other).map(drop);
        }
        ensure!(
            (&self.heading.id, &self.heading.game) == (&other.heading.id, &other.heading.game),
            "it holds games from a match with other settings"
        );
        Ok(())
    }

    /// How many of the games that both have went differently.
    fn conflicts(&self, other: &Self) -> usize {
        let differs = |game: &&FinishedGame| {
            (self.games.get(&game.number))
                .is_some_and(|kept| (&kept.moves, kept.result) != (&game.moves, game.result))
        };
        other.games.values().filter(differs).count()
    }

    fn absorb(&mut self, other: Self) -> Result<()> {
        self.heading.absorb(other.heading);
        if let Some(setup) = &other.setup {
            self.setup =
                Some(results::larger(self.setup.as_ref().unwrap_or(setup), setup)?.clone());
        }
        for (number, game) in other.games {
            self.games.entry(number).or_insert(game);
        }
        Ok(())
    }
}

fn is_pgn(path: &Path) -> Result<bool> {
    Ok(path.is_file() && pgn::is_in(Lines::open(Some(path))?.map_while(|(_, line)| line.ok())))
}

/// A file's games, in parts that have no number twice. Other games may be merged into that file.
fn read(path: &Path) -> Result<Vec<Merged>> {
    let part = |heading, setup, games| Merged {
        heading,
        setup,
        games,
    };
    if is_pgn(path)? {
        let alone = |(heading, game): (Heading, FinishedGame)| {
            part(heading, None, [(game.number, game)].into())
        };
        let games = pgn_file::read(path)?;
        guard::note_document(path, FileKind::Pgn);
        return Ok(games.into_iter().map(alone).collect());
    }
    let (contents, is_torn) = results::read(path)?;
    guard::note_document(path, FileKind::Results);
    if is_torn {
        complain(&format!(
            "note: {} breaks off in its last line, which is left out",
            path.display()
        ));
    }
    let mut parts = vec![Games::new()];
    for game in contents.games {
        match parts
            .iter_mut()
            .find(|games| !games.contains_key(&game.number))
        {
            Some(games) => drop(games.insert(game.number, game)),
            None => parts.push([(game.number, game)].into()),
        }
    }
    let setup = contents.setup;
    let with_setup = |games| part(Heading::new(&setup), Some(setup.clone()), games);
    Ok(parts.into_iter().map(with_setup).collect())
}

/// A game's name and the value of each parameter, however its spec spells them.
fn rules_of(game: &str) -> Result<(String, Vec<String>)> {
    let spec = Spec::from_record(game)?.without("notation");
    let parameters = games::find(&spec)?.parameters;
    let settings = Settings::new(&spec, parameters)?;
    let values = parameters.iter().map(|parameter| match parameter.kind {
        Kind::Size(..) => format!("{:?}", settings.size(parameter.name)),
        Kind::Number(..) | Kind::Integer(..) => settings.number(parameter.name).to_string(),
        Kind::File => spec.get("data").unwrap_or_default().to_owned(),
        _ => settings.choice(parameter.name),
    });
    Ok((spec.name().to_owned(), values.collect()))
}

impl Compilation {
    /// Gives how many games were there already and went differently.
    fn add(&self, matches: &mut Vec<Merged>, part: Merged) -> Result<usize> {
        // In a pool, the same settings with other games are another match.
        let takes_it = |known: &&mut Merged| {
            !self.pool || known.is_of(&part).is_ok() && known.conflicts(&part) == 0
        };
        if let Some(known) = matches.iter_mut().find(takes_it) {
            let conflicts = known.conflicts(&part);
            (known.is_of(&part)).map_err(|error| {
                anyhow::anyhow!("{error:#}; --pool rates several matches together")
            })?;
            return known.absorb(part).map(|()| conflicts);
        }
        if let Some(first) = matches.first() {
            let [first, next] = [first, &part].map(|merged| &merged.heading.game);
            ensure!(
                rules_of(first)? == rules_of(next)?,
                "its game is {}, and a pool is of one game, here {}",
                quoted(next),
                quoted(first)
            );
        }
        matches.push(part);
        Ok(0)
    }

    fn gather(&self) -> Result<Vec<Merged>> {
        let (mut matches, mut conflicts) = (Vec::new(), 0);
        for path in &self.files {
            let add_all = |parts: Vec<Merged>| {
                let added = parts.into_iter().map(|part| self.add(&mut matches, part));
                added.sum::<Result<usize>>()
            };
            conflicts +=
                (read(path).and_then(add_all)).with_context(|| path.display().to_string())?;
        }
        if conflicts > 0 {
            complain(&format!(
                "note: {conflicts} games were played again and went differently; the first of each counts"
            ));
        }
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
        let mut standings = match &first.setup {
            Some(setup) if !self.pool && self.selection.is_all() => {
                Standings::new(setup, Shard::WHOLE)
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

    /// Writes the files that are asked for, and gives the report.
    pub fn run(&self) -> Result<String> {
        let (matches, outputs) = (self.gather()?, &self.outputs);
        outputs.reserve()?;
        let standings = self.standings(&matches)?;
        let games: Vec<Entry<'_>> = (matches.iter())
            .flat_map(|merged| merged.games.values().map(|game| (&merged.heading, game)))
            .collect();
        if let Some(path) = &outputs.out {
            let setup =
                (matches[0].setup.as_ref()).context("--out needs a results file to read from")?;
            let sequel = |stored: &Setup, _| results::larger(setup, stored).cloned();
            let (journal, _, held) = results::open(path, setup, Shard::WHOLE, sequel)?;
            (games
                .iter()
                .filter(|(_, game)| !held.contains_key(&game.number)))
            .try_for_each(|(_, game)| journal.append(game))?;
        }
        if let Some(path) = &outputs.pgnout {
            PgnFile::open(path, &standings.game, games.iter().copied())?;
        }
        if let Some(path) = &outputs.html {
            page::save(path, &standings, &games)?;
        }
        let games = Vec::from_iter(games.iter().map(|(_, game)| *game));
        Ok(match (self.list, outputs.json) {
            (true, true) => json!(games).to_string(),
            (true, false) => selection::listing(&games),
            (false, json) => standings.render(json),
        })
    }
}
