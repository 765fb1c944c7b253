//! A file of games. It is kept as text, and only the game that is asked for becomes a tree.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Format, GameTree, MAX_GAMES, ggf, pgn, sgf, transcripts, wthor};
use crate::game::Spec;
use crate::io::input;

/// A format is recognised from at most this many of a file's first bytes.
const HEAD_BYTES: usize = 64 << 10;

/// The start of a file, without its comments and spaces.
fn head(bytes: &[u8]) -> String {
    input::tidied(input::lossy_text_of(&bytes[..bytes.len().min(HEAD_BYTES)]).into_owned())
        .lines()
        .map(input::without_comment)
        .flat_map(str::split_whitespace)
        .collect()
}

/// SGF may have a mail's headers or the like before it, but never a PGN tag.
fn is_sgf(head: &str) -> bool {
    head.starts_with('(') || !pgn::is_in([head].into_iter()) && head.contains("(;")
}

/// A game's byte range in the text, and its first line number (0 in a converted file).
type Place = (Range<usize>, usize);

/// Clones share the text.
#[derive(Clone)]
pub struct Collection {
    pub format: Format,
    text: Arc<String>,
    games: Arc<[Place]>,
    /// What was assumed in reading the file.
    pub notes: Vec<String>,
}

impl Collection {
    /// Whether these bytes are in a record format, rather than bare lists of moves.
    pub fn is_in(bytes: &[u8]) -> bool {
        let start = input::lossy_text_of(&bytes[..bytes.len().min(HEAD_BYTES)]);
        let lines = start.split(['\n', '\r']).map(input::without_comment);
        let lines = lines.map(str::trim_start).filter(|line| !line.is_empty());
        wthor::is_in(bytes) || is_sgf(&head(bytes)) || pgn::is_in(lines)
    }

    /// `path` is where the bytes came from, for a format that keeps its names in other files.
    /// Bare moves are taken to be those of `usual`.
    pub fn read(bytes: Vec<u8>, path: Option<&Path>, usual: &Spec) -> Result<Self> {
        if wthor::is_in(&bytes) {
            return Ok(Self::converted(Format::Pgn, wthor::to_pgn(&bytes, path)?));
        }
        input::refuse_binary(&bytes)?;
        let head = head(&bytes);
        if ggf::is_in(&head) {
            let text = input::tidied(input::guess_encoding(&bytes).decode(&bytes).0.into_owned());
            return Ok(Self::converted(Format::Pgn, ggf::to_pgn(&text)));
        }
        if is_sgf(&head) && !head.starts_with(['<', '\\']) {
            let (text, notes) = sgf::decode(bytes);
            let mut collection = Self::new(Format::Sgf, text);
            // The text before the first game is saved as decoded, and must not then hide that game.
            let shows_game = |(span, _): &Place| {
                let start = format!("{}(;", &collection.text[..span.start]);
                is_sgf(&self::head(start.as_bytes()))
            };
            ensure!(
                collection.games.first().is_some_and(shows_game),
                "the file holds no SGF game"
            );
            if collection
                .tree(1)
                .is_ok_and(|tree| sgf::othello::is_in(&tree))
            {
                let game = |(span, line): &Place| {
                    sgf::othello::to_pgn(&collection.text[span.clone()], *line)
                };
                collection =
                    Self::converted(Format::Pgn, collection.games.iter().map(game).collect());
            }
            collection.notes = notes;
            return Ok(collection);
        }
        input::refuse_foreign_record(&bytes)?;
        let text = input::text_of(bytes)?;
        Ok(match transcripts::to_pgn(&text, usual) {
            Some(games) => Self::converted(Format::Pgn, games),
            None => Self::new(Format::Pgn, text),
        })
    }

    pub fn new(format: Format, text: String) -> Self {
        let spans = match format {
            Format::Pgn => pgn::split(&text),
            Format::Sgf => sgf::split(&text),
        };
        let mut counted = 0;
        let mut line = 1;
        let with_line = |span: Range<usize>| {
            line += text[counted..span.start].matches('\n').count();
            counted = span.start;
            (span, line)
        };
        let games = spans.into_iter().map(with_line).collect();
        Self {
            format,
            text: Arc::new(text),
            games,
            notes: Vec::new(),
        }
    }

    /// Games that were converted from another format, so that they have no line numbers for errors.
    pub fn converted(format: Format, text: String) -> Self {
        let mut collection = Self::new(format, text);
        collection.games = (collection.games.iter().map(|(span, _)| (span.clone(), 0))).collect();
        collection
    }

    /// One game of `indexed`, whose errors give line numbers in the whole file.
    #[cfg(feature = "gui")]
    pub fn of_game(format: Format, text: String, line: usize) -> Self {
        Self {
            games: [(0..text.len(), line)].into(),
            ..Self::new(format, text)
        }
    }

    /// The text as it would be saved, with each game's byte range in it and original first line.
    #[cfg(feature = "gui")]
    pub fn indexed(&self) -> Result<(String, Vec<Place>)> {
        self.check_count()?;
        let saved = Self::new(self.format, self.text_with(0, None));
        let line = |index: usize| self.games.get(index).map_or(0, |game| game.1);
        let games = saved.games.iter().enumerate();
        let games = Vec::from_iter(games.map(|(index, game)| (game.0.clone(), line(index))));
        Ok((Arc::unwrap_or_clone(saved.text), games))
    }

    pub fn count(&self) -> usize {
        self.games.len()
    }

    fn check_count(&self) -> Result<()> {
        ensure!(self.count() > 0, "there is no game in the file");
        ensure!(
            self.count() <= MAX_GAMES,
            "the file is over the limit of {MAX_GAMES} games"
        );
        Ok(())
    }

    /// Game `number`, from 1. A fault in one game leaves the others readable.
    pub fn tree(&self, number: usize) -> Result<GameTree> {
        self.check_count()?;
        let (span, line) = (self.games.get(number.wrapping_sub(1)).cloned())
            .with_context(|| format!("there is no game {number}; the file has {}", self.count()))?;
        match self.format {
            Format::Pgn => pgn::read(&self.text[span], line),
            Format::Sgf => sgf::read(&self.text[span], line),
        }
    }

    /// The whole file, with `game` in place of game `number` if it is given.
    pub fn text_with(&self, number: usize, game: Option<&str>) -> String {
        self.text_with_each(|other| game.filter(|_| other == number))
    }

    /// The whole file, with each game for whose number `changed` gives a text replaced by that.
    pub fn text_with_each<'a>(&self, changed: impl Fn(usize) -> Option<&'a str>) -> String {
        let mut text = String::new();
        let mut copied = 0;
        for (other, (span, _)) in (1..).zip(self.games.iter()) {
            let replacement = match changed(other) {
                Some(game) => game.to_owned(),
                // Its `CA` must name the encoding that it is now written in.
                _ if self.format == Format::Sgf && sgf::needs_charset(&self.text[span.clone()]) => {
                    let Ok(tree) = self.tree(other) else { continue };
                    sgf::text(&tree)
                }
                _ => continue,
            };
            text.extend([&self.text[copied..span.start], replacement.trim_end()]);
            copied = span.end;
        }
        text + &self.text[copied..]
    }
}
