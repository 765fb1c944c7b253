//! A match's games as PGN-style records.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::finished_game::{FinishedGame, MoveInfo, Termination};
use super::runner::Outputs;
use super::scoring::Count;
use super::setup::Setup;
use crate::engine::Engine;
use crate::game::{Side, Spec};
use crate::games;
use crate::io::input;
use crate::io::journal::Journal;
use crate::record::pgn::{self, Record, RecordedMove};

/// The comment on a move of the opening.
const BOOK: &str = "book";
const USUAL_EVENT: &str = "anyply match";
/// Whatever is longer than this between two blank lines is none of our records.
const MAX_RECORD_BYTES: u64 = 16 << 20;

/// What the records of one match have in common.
#[derive(Clone, Default)]
pub struct Heading {
    pub id: String,
    pub game: String,
    pub event: Option<String>,
    site: Option<String>,
    /// By the engine's name.
    pub time_controls: HashMap<String, String>,
}

impl Heading {
    pub fn new(setup: &Setup) -> Self {
        let engines = setup.engines.iter();
        Self {
            id: setup.id(),
            game: setup.game.clone(),
            time_controls: (engines.map(|engine| (engine.name.clone(), engine.time_control())))
                .collect(),
            ..Self::default()
        }
    }

    /// Adds what another file says about the same match.
    pub fn absorb(&mut self, other: Self) {
        self.event = self.event.take().or(other.event);
        self.site = self.site.take().or(other.site);
        self.time_controls.extend(other.time_controls);
    }

    pub fn titled(self, outputs: &Outputs) -> Self {
        Self {
            event: outputs.event.clone().or(self.event),
            site: outputs.site.clone().or(self.site),
            ..self
        }
    }

    fn text(&self, game: &FinishedGame) -> Result<String> {
        let mut tags = vec![
            (
                "Event",
                self.event.clone().unwrap_or(USUAL_EVENT.to_owned()),
            ),
            ("Site", self.site.clone().unwrap_or_default()),
            ("Date", game.date.clone().unwrap_or_default()),
            ("Round", game.round.to_string()),
            ("White", game.first.clone()),
            ("Black", game.second.clone()),
            ("Result", pgn::result_text(Some(game.result)).to_owned()),
            ("Game", self.game.clone()),
            ("Match", self.id.clone()),
            ("GameNumber", game.number.to_string()),
            ("Termination", game.termination.to_string()),
            ("Reason", game.reason.clone()),
            ("Dead", game.dead.join(" ")),
            ("FEN", game.fen.clone().unwrap_or_default()),
        ];
        // A game from before results had dates keeps the record that a file may hold of it.
        if game.date.is_some() {
            let control = |name| self.time_controls.get(name).cloned().unwrap_or_default();
            tags.extend(match [&game.first, &game.second].map(control) {
                [first, second] if first == second => vec![("TimeControl", first)],
                [first, second] => vec![("WhiteTimeControl", first), ("BlackTimeControl", second)],
            });
        }
        tags.retain(|(_, value)| !value.is_empty());
        let book = std::iter::repeat_n(BOOK.to_owned(), game.opening);
        let comments = book.chain(game.notes.iter().map(ToString::to_string));
        let comments = comments.chain(std::iter::repeat(String::new()));
        let record = Record {
            tags: (tags
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value)))
            .collect(),
            moves: (game.moves.iter().cloned().zip(comments))
                .map(|(name, comment)| RecordedMove::new(name, comment))
                .collect(),
            result: Some(game.result),
            line: 0,
        };
        Ok(record.text(self.starter(game)?))
    }

    fn starter(&self, game: &FinishedGame) -> Result<Side> {
        let Some(fen) = &game.fen else {
            return Ok(Side::First);
        };
        let mut engine = games::open(&self.game.parse()?)?;
        engine.set_position(Some(fen), "")?;
        Ok(engine.side_to_move())
    }
}

/// A game, and the match that it is from.
pub type Entry<'a> = (&'a Heading, &'a FinishedGame);

pub struct PgnFile(Journal);

impl PgnFile {
    /// Opens the file for more games, and adds those of `played` that it lacks or breaks off in.
    pub fn open<'a>(path: &Path, played: impl Iterator<Item = Entry<'a>>) -> Result<Self> {
        let file = Journal::open(path)?;
        let mut missing: Vec<String> =
            (played.map(|(heading, game)| heading.text(game))).collect::<Result<_>>()?;
        let last = match path.is_file() {
            true => strike_off(path, &mut missing)?,
            false => Vec::new(),
        };
        if let Some(torn) = (missing.iter()).position(|text| text.as_bytes().starts_with(&last)) {
            file.append(&missing.remove(torn).as_bytes()[last.len()..])?;
        } else if !last.is_empty() && !last.ends_with(b"\n\n") {
            file.append(b"\n\n")?;
        }
        file.append(missing.concat().as_bytes())?;
        Ok(Self(file))
    }

    pub fn append(&self, heading: &Heading, game: &FinishedGame) -> Result<()> {
        self.0.append(heading.text(game)?.as_bytes())
    }
}

/// A record from its `Round` tag on. The tags before it may change from run to run.
fn identity(record: &[u8]) -> &[u8] {
    let start = record.windows(8).position(|bytes| bytes == b"\n[Round ");
    &record[start.unwrap_or(0)..]
}

/// Takes the records that a file holds out of `missing`, and gives its last one. The file may be
/// of any size: it is read a record at a time, and only its end if nothing is missing.
fn strike_off(path: &Path, missing: &mut Vec<String>) -> Result<Vec<u8>> {
    let mut source = BufReader::new(File::open(path)?);
    let start = source.fill_buf()?;
    ensure!(
        !start.starts_with(b"{") && !input::is_utf16(start),
        "{} is no PGN file in UTF-8, so no games are added to it",
        path.display()
    );
    if missing.is_empty() {
        source.seek(SeekFrom::Start(path.metadata()?.len().saturating_sub(2)))?;
    }
    let mut wanted: HashSet<&[u8]> = missing
        .iter()
        .map(|text| identity(text.as_bytes()))
        .collect();
    let mut record = Vec::new();
    while let Some(&next) = source.fill_buf()?.first() {
        if next == b'[' && record.ends_with(b"\n\n") {
            wanted.remove(identity(&record));
            record.clear();
        } else if record.len() as u64 > MAX_RECORD_BYTES {
            record.drain(..record.len() - 1);
        }
        (source.by_ref().take(MAX_RECORD_BYTES)).read_until(b'\n', &mut record)?;
    }
    wanted.remove(identity(&record));
    let is_wanted = |text: &String| wanted.contains(identity(text.as_bytes()));
    let mut keeps = Vec::from_iter(missing.iter().map(is_wanted)).into_iter();
    missing.retain(|_| keeps.next() == Some(true));
    Ok(record)
}

/// The games of a file, checked against the rules, each with what it says about its match.
pub fn read(path: &Path) -> Result<Vec<(Heading, FinishedGame)>> {
    let records = pgn::read(&input::read_text(Some(path))?)?;
    ensure!(!records.is_empty(), "there is no game in the file");
    let mut rules = None;
    let load = |(place, record): (usize, &Record)| {
        load(record, &mut rules).with_context(|| format!("game {place}"))
    };
    (1..).zip(&records).map(load).collect()
}

/// `rules` keeps the game of one record open for the next.
fn load(
    record: &Record,
    rules: &mut Option<(Spec, Box<dyn Engine>)>,
) -> Result<(Heading, FinishedGame)> {
    let line = || format!("line {}", record.line);
    let spec = (record.game()?.context("the tag Game is missing")).with_context(line)?;
    let (_, engine) = match rules.take().filter(|(known, _)| *known == spec) {
        Some(kept) => rules.insert(kept),
        None => rules.insert((spec.clone(), games::open(&spec).with_context(line)?)),
    };
    record.replay(engine.as_mut())?;
    let (id, game) = played(record, engine.as_ref()).with_context(line)?;
    let text = |name| record.tag(name).map(str::to_owned);
    let control =
        |(name, tag): (&String, _)| Some((name.clone(), text(tag).or(text("TimeControl"))?));
    let players = [
        (&game.first, "WhiteTimeControl"),
        (&game.second, "BlackTimeControl"),
    ];
    let heading = Heading {
        id,
        game: spec.to_string(),
        event: text("Event").filter(|event| event != USUAL_EVENT),
        site: text("Site"),
        time_controls: players.into_iter().filter_map(control).collect(),
    };
    Ok((heading, game))
}

/// The id of the match, and the game that `engine` has replayed.
fn played(record: &Record, engine: &dyn Engine) -> Result<(String, FinishedGame)> {
    let tag = |name| {
        record
            .tag(name)
            .with_context(|| format!("the tag {name} is missing"))
    };
    let number =
        |name| (tag(name)?.parse()).with_context(|| format!("the tag {name} is no number"));
    let result = record.result.context("the game has no result")?;
    let dead =
        Vec::from_iter(input::items(record.tag("Dead").unwrap_or_default()).map(str::to_owned));
    let outcome = match dead.is_empty() {
        true => engine.outcome(),
        false => Some(
            Count::without(engine, dead.clone())
                .context("the tag Dead")?
                .result,
        ),
    };
    ensure!(
        outcome.is_none_or(|outcome| outcome == result),
        "the result is not the one that the moves lead to"
    );
    ensure!(
        tag("White")? != tag("Black")?,
        "both players have the same name"
    );
    let opening = record
        .moves
        .iter()
        .take_while(|mv| mv.comment.eq_ignore_ascii_case(BOOK))
        .count();
    let game = FinishedGame {
        number: number("GameNumber")?,
        round: number("Round")?,
        first: tag("White")?.to_owned(),
        second: tag("Black")?.to_owned(),
        result,
        termination: serde_json::from_value(json!(record.tag("Termination")))
            .unwrap_or(Termination::Normal),
        reason: record.tag("Reason").unwrap_or_default().to_owned(),
        stderr: String::new(),
        dead,
        date: record.tag("Date").map(str::to_owned),
        fen: record.tag("FEN").map(str::to_owned),
        opening,
        moves: engine.history(),
        notes: (record.moves[opening..].iter())
            .map(|mv| MoveInfo::from_comment(&mv.comment))
            .collect(),
    };
    Ok((tag("Match")?.to_owned(), game))
}
