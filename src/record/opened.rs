//! One game opened from a file. Saving it preserves the rest of the file.

use anyhow::{Context, Result, ensure};

use super::sgf::Points;
use super::{Collection, Format, Record, RecordedGame, pgn};
use crate::game::Spec;
use crate::games;
use crate::io::input::quoted;

pub struct Opened {
    collection: Collection,
    /// From 1.
    number: usize,
    pub record: Record,
    /// The main line, as it was read.
    pub game: RecordedGame,
}

impl Collection {
    /// Game `number`, from 1. What it does not specify is taken from `usual`.
    pub fn record(&self, number: usize, usual: &Spec) -> Result<Record> {
        let mut record = Record::of_tree(self.tree(number)?, self.format, usual)?;
        record.notes.extend_from_slice(&self.notes);
        Ok(record)
    }

    /// Game `number` under the rules of `game`, whatever rules the record names.
    pub fn record_as(&self, number: usize, game: &Spec) -> Result<Record> {
        if self.format == Format::Pgn {
            return pgn::record(self.tree(number)?, game.clone());
        }
        let record = self.record(number, game)?;
        let spec = game.without("handicap");
        ensure!(
            games::is_go(game),
            "it is a game of Go, not of {}",
            game.name()
        );
        ensure!(
            Points::on_board(games::open(&spec)?.as_ref()) == record.points,
            "it is played on another board, that of {}",
            quoted(&record.spec.to_string())
        );
        Ok(Record {
            spec,
            handicap: 0,
            ..record
        })
    }

    /// Game `number`, if its main line can be played.
    pub fn open(&self, number: usize, usual: &Spec) -> Result<Opened> {
        let open = || {
            let record = self.record(number, usual)?;
            anyhow::Ok(Opened {
                collection: self.clone(),
                number,
                game: record.main_line(usize::MAX)?,
                record,
            })
        };
        match self.count() > 1 && (1..=self.count()).contains(&number) {
            true => open().with_context(|| format!("game {number} of {}", self.count())),
            false => open(),
        }
    }

    /// Like `open`, but a bare list of moves that fits no other game is tried as the game `in_play`.
    pub fn open_or_else_as(&self, number: usize, usual: &Spec, in_play: &Spec) -> Result<Opened> {
        self.open(number, usual).or_else(|error| match self.format {
            Format::Pgn if !games::is_go(in_play) => self.open(number, in_play).or(Err(error)),
            _ => Err(error),
        })
    }
}

impl Opened {
    /// Notes for a reader who sees only the main line.
    pub fn remarks(&self) -> Vec<String> {
        let number = self.number;
        let count = self.collection.count();
        let others = (count > 1).then(|| format!("This is game {number} of {count} in the file."));
        others.into_iter().chain(self.notes()).collect()
    }

    /// The same, without the game's place in the file.
    pub fn notes(&self) -> Vec<String> {
        let earlier = (self.game.moves_before_start > 0).then(|| {
            format!(
                "The game begins after move {}, where the record sets up stones or departs from the rules.",
                self.game.moves_before_start
            )
        });
        self.game.notes.iter().cloned().chain(earlier).collect()
    }

    /// The whole file, with `changed` for this game.
    pub fn text_with(&self, changed: &Record) -> String {
        // SGF is always rewritten, which repairs lax syntax and loses nothing.
        let is_kept = changed.format == Format::Pgn && changed.tree == self.record.tree;
        let text = (!is_kept).then(|| changed.text());
        self.collection.text_with(self.number, text.as_deref())
    }

    /// The record with the moves of `played`, which has the same start. Where they leave the main
    /// line, they are a variation.
    pub fn with_line(&self, played: &RecordedGame) -> Result<Record> {
        let mut record = self.record.clone();
        let known = &self.game.moves;
        let pairs = known.iter().zip(&played.moves);
        let shared = pairs.take_while(|(known, played)| known == played).count();
        let goes_on = shared == known.len() && played.moves.len() > shared;
        let mut node = match goes_on {
            true => record.tree.line_from(0).last().unwrap_or(0),
            false => self.game.nodes[shared],
        };
        let mut side = self.game.engine_after(shared)?.side_to_move();
        for name in &played.moves[shared..] {
            node = record.follow_move(node, side, name);
            side = side.other();
        }
        if goes_on && played.result.is_some() && record.result().is_none() {
            record.set_result(played.result, &played.margin);
        }
        Ok(record)
    }
}
