//! A match's games as PGN-style records.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::played::{Note, Played, Termination};
use super::setup::Setup;
use crate::engine::Engine;
use crate::game::{Side, Spec};
use crate::games;
use crate::io::input;
use crate::io::output::Appender;
use crate::record::pgn::{self, Record, RecordedMove};

/// The comment on a move of the opening.
const BOOK: &str = "book";

pub struct Archive<'a> {
    file: Appender,
    setup: &'a Setup,
    id: String,
}

impl<'a> Archive<'a> {
    /// Opens the file for more games, and adds those of `played` that it lacks or breaks off in.
    pub fn open<'b>(
        path: &Path,
        setup: &'a Setup,
        played: impl Iterator<Item = &'b Played>,
    ) -> Result<Self> {
        let archive = Self {
            file: Appender::open(path)?,
            setup,
            id: setup.id(),
        };
        let bytes = match path.is_file() {
            true => input::read_bytes(Some(path))?,
            false => Vec::new(),
        };
        ensure!(
            !bytes.starts_with(b"{") && !input::is_utf16(&bytes),
            "{} is no PGN file in UTF-8, so no games are added to it",
            path.display()
        );
        let held = records_in(&bytes);
        let mut missing: Vec<String> = played
            .map(|game| archive.text(game))
            .collect::<Result<_>>()?;
        let whole: HashSet<&[u8]> = held.iter().copied().collect();
        missing.retain(|text| !whole.contains(text.as_bytes()));
        let last = held.last().copied().unwrap_or_default();
        if let Some(torn) = missing
            .iter()
            .position(|text| text.as_bytes().starts_with(last))
        {
            archive
                .file
                .append(&missing.remove(torn).as_bytes()[last.len()..])?;
        } else if !last.is_empty() && !last.ends_with(b"\n\n") {
            archive.file.append(b"\n\n")?;
        }
        archive.file.append(missing.concat().as_bytes())?;
        Ok(archive)
    }

    pub fn append(&self, game: &Played) -> Result<()> {
        self.file.append(self.text(game)?.as_bytes())
    }

    fn text(&self, game: &Played) -> Result<String> {
        let mut tags = vec![
            ("Event", "anyply match".to_owned()),
            ("Round", game.round.to_string()),
            ("White", game.first.clone()),
            ("Black", game.second.clone()),
            ("Result", pgn::result_text(Some(game.result)).to_owned()),
            ("Game", self.setup.game.clone()),
            ("Match", self.id.clone()),
            ("GameNumber", game.number.to_string()),
            ("Termination", game.termination.to_string()),
            ("Reason", game.reason.clone()),
            ("FEN", game.fen.clone().unwrap_or_default()),
        ];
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

    fn starter(&self, game: &Played) -> Result<Side> {
        let Some(fen) = &game.fen else {
            return Ok(Side::First);
        };
        let mut engine = games::open(&self.setup.game.parse()?)?;
        engine.set_position(Some(fen), "")?;
        Ok(engine.side_to_move())
    }
}

/// Splits a file before each tag that follows a blank line.
fn records_in(bytes: &[u8]) -> Vec<&[u8]> {
    let later = (2..bytes.len()).filter(|&at| bytes[at - 2..=at] == *b"\n\n[");
    let cuts: Vec<usize> = [0].into_iter().chain(later).chain([bytes.len()]).collect();
    cuts.windows(2).map(|cut| &bytes[cut[0]..cut[1]]).collect()
}

/// The games of a file, checked against the rules, each with its match's id and game spec.
pub fn read(path: &Path) -> Result<Vec<((String, String), Played)>> {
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
) -> Result<((String, String), Played)> {
    let line = || format!("line {}", record.line);
    let spec = (record.game()?.context("the tag Game is missing")).with_context(line)?;
    let (_, engine) = match rules.take().filter(|(known, _)| *known == spec) {
        Some(kept) => rules.insert(kept),
        None => rules.insert((spec.clone(), games::open(&spec).with_context(line)?)),
    };
    record.replay(engine.as_mut())?;
    let (id, game) = played(record, engine.as_ref()).with_context(line)?;
    Ok(((id, spec.to_string()), game))
}

/// The id of the match, and the game that `engine` has replayed.
fn played(record: &Record, engine: &dyn Engine) -> Result<(String, Played)> {
    let tag = |name| {
        record
            .tag(name)
            .with_context(|| format!("the tag {name} is missing"))
    };
    let number =
        |name| (tag(name)?.parse()).with_context(|| format!("the tag {name} is no number"));
    let result = record.result.context("the game has no result")?;
    ensure!(
        engine.outcome().is_none_or(|outcome| outcome == result),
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
    let game = Played {
        number: number("GameNumber")?,
        round: number("Round")?,
        first: tag("White")?.to_owned(),
        second: tag("Black")?.to_owned(),
        result,
        termination: serde_json::from_value(json!(record.tag("Termination")))
            .unwrap_or(Termination::Normal),
        reason: record.tag("Reason").unwrap_or_default().to_owned(),
        fen: record.tag("FEN").map(str::to_owned),
        opening,
        moves: engine.history(),
        notes: (record.moves[opening..].iter())
            .map(|mv| Note::from_comment(&mv.comment))
            .collect(),
    };
    Ok((tag("Match")?.to_owned(), game))
}
