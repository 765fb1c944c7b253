//! The results file: a line of JSON for the settings, then one for each game. When the match
//! grows, the new settings follow on a line of their own.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::finished_game::FinishedGame;
use super::json_lines::{self, JsonLines};
use super::schedule::Shard;
use super::setup::{Setup, check_same};
use crate::io::FileKind;
use crate::io::input::{self, Lines};

const FORMAT: &str = "anyply-match";
const VERSION: u64 = 1;

/// A match's games by their numbers.
pub type Games = BTreeMap<u64, FinishedGame>;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    shard: [u64; 2],
    settings: Setup,
}

impl Header {
    fn new(setup: &Setup, shard: Shard) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            shard: [shard.index, shard.count],
            settings: setup.clone(),
        }
    }

    fn parse(line: &str) -> Result<Self> {
        let value = json_lines::header(line, FORMAT, VERSION, "results file of anyply match")?;
        let header: Self = serde_json::from_value(value)?;
        header.settings.check_sizes()?;
        Ok(header)
    }
}

pub struct Contents {
    /// The settings as far as the match has grown.
    pub setup: Setup,
    shard: [u64; 2],
    planned: u64,
    pub games: Vec<FinishedGame>,
}

impl Contents {
    fn start(line: &str) -> Result<Self> {
        let header = Header::parse(line)?;
        Ok(Self {
            planned: header.settings.games(Shard::WHOLE),
            setup: header.settings,
            shard: header.shard,
            games: Vec::new(),
        })
    }

    fn add(&mut self, line: &str) -> Result<()> {
        // Shards joined by `cat` also repeat the header.
        if line.contains(FORMAT)
            && let Ok(header) = Header::parse(line)
        {
            self.setup = larger(&self.setup, &header.settings)?.clone();
            self.planned = self.planned.max(self.setup.games(Shard::WHOLE));
            return Ok(());
        }
        let game: FinishedGame = serde_json::from_str(line)?;
        let plays = |name: &String| (self.setup.engines.iter()).any(|engine| engine.name == *name);
        ensure!(
            (1..=self.planned).contains(&game.number)
                && game.first != game.second
                && plays(&game.first)
                && plays(&game.second)
                && game.opening <= game.moves.len(),
            "game {} does not belong to this match",
            game.number
        );
        self.games.push(game);
        Ok(())
    }
}

/// Of two states of one match, the one that has grown further.
pub fn larger<'a>(known: &'a Setup, other: &'a Setup) -> Result<&'a Setup> {
    match known.check_extends(other) {
        Ok(()) => Ok(known),
        Err(error) => other.check_extends(known).map(|()| other).or(Err(error)),
    }
}

/// Also says whether the last line breaks off.
pub fn read(path: &Path) -> Result<(Contents, bool)> {
    read_lines(Lines::open(Some(path))?)
}

pub fn read_lines(lines: Lines) -> Result<(Contents, bool)> {
    json_lines::read(lines, Contents::start, Contents::add)
}

/// Whether a file of these bytes begins as results do.
pub fn is_in(bytes: &[u8]) -> bool {
    let head = input::lossy_text_of(&bytes[..bytes.len().min(64 << 10)]);
    let mut lines = head.split(['\n', '\r']).map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| line.starts_with('{') && line.contains(&format!("\"{FORMAT}\"")))
}

/// Starts the file or takes it up again. `sequel` makes the settings to go on with from those in
/// the file and the last round that it has. Gives these settings, and the games that it holds.
pub fn open(
    path: &Path,
    setup: &Setup,
    shard: Shard,
    sequel: impl FnOnce(&Setup, u64) -> Result<Setup>,
) -> Result<(JsonLines, Setup, Games)> {
    let header = Header::new(setup, shard);
    let (journal, stored) = JsonLines::open(path, FileKind::Results, &header, || {
        let (stored, is_torn) = read(path)?;
        let last_round = stored.games.iter().map(|game| game.round).max();
        let grown = sequel(&stored.setup, last_round.unwrap_or(0))?;
        check_same(
            &json!({ "shard": stored.shard }),
            &json!({ "shard": header.shard }),
        )?;
        Ok(((stored, grown), is_torn))
    })?;
    let Some((stored, grown)) = stored else {
        return Ok((journal, setup.clone(), Games::new()));
    };
    if check_same(&stored.setup, &grown).is_err() {
        journal.append(&Header::new(&grown, shard))?;
    }
    // Of a game that is there twice, the first counts.
    let games = stored.games.into_iter().rev();
    Ok((
        journal,
        grown,
        games.map(|game| (game.number, game)).collect(),
    ))
}
