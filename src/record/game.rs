//! One game, whichever format its record has: a game spec, a start and the moves.

use std::path::Path;

use anyhow::{Context, Result};

use super::pgn::{self, Record, RecordedMove};
use super::{go, numbered};
use crate::engine::Engine;
use crate::game::{Outcome, Spec};
use crate::games;
use crate::io::{input, output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pgn,
    Sgf,
}

impl Format {
    /// SGF for Go, and PGN-style text for every other game.
    pub fn usual_for(spec: &Spec) -> Self {
        if games::is_go(spec) {
            Self::Sgf
        } else {
            Self::Pgn
        }
    }

    fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "pgn" => Some(Self::Pgn),
            "sgf" => Some(Self::Sgf),
            _ => None,
        }
    }

    /// SGF may have a mail's headers or the like before it, but never a PGN tag.
    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        let text: String = input::lossy_text_of(bytes)
            .lines()
            .map(input::without_comment)
            .flat_map(str::split_whitespace)
            .collect();
        if text.starts_with('(') || (!pgn::is_in([&text].into_iter()) && text.contains("(;")) {
            Self::Sgf
        } else {
            Self::Pgn
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedGame {
    pub spec: Spec,
    /// A fen, unless the game begins at the start position.
    pub start: Option<String>,
    /// Legal from the start on, named as the game prints them, forced passes included.
    pub moves: Vec<String>,
    /// The first player's name and the second's; empty where unknown.
    pub players: [String; 2],
    pub result: Option<Outcome>,
    /// The moves that went into `start`, because the record sets up stones or breaks the game's
    /// rules after them.
    pub moves_before_start: usize,
}

impl RecordedGame {
    /// The game in `engine`, which began at `start`.
    pub fn of(spec: &Spec, start: Option<&str>, engine: &dyn Engine) -> Self {
        Self {
            spec: spec.clone(),
            start: start.map(str::to_owned),
            moves: engine.history(),
            players: Default::default(),
            result: engine.outcome(),
            moves_before_start: 0,
        }
    }

    /// The main line of game `number`, from 1, in PGN-style text or SGF, and how many games there
    /// are. What the record leaves open is as in `usual`. A record cannot name a file.
    pub fn read(bytes: &[u8], number: usize, usual: &Spec) -> Result<(Self, usize)> {
        match Format::of_bytes(bytes) {
            Format::Sgf => go::read(bytes, number, usual),
            Format::Pgn => {
                let records = pgn::read(&input::text_of(bytes.to_vec())?)?;
                let game = Self::from_pgn(numbered(&records, number)?, usual)?;
                Ok((game, records.len()))
            }
        }
    }

    /// As `read`, from a file or, for `-`, stdin.
    pub fn load(path: &Path, number: usize, usual: &Spec) -> Result<(Self, usize)> {
        Self::read(&input::read_bytes(Some(path))?, number, usual)
            .with_context(|| path.display().to_string())
    }

    fn from_pgn(record: &Record, usual: &Spec) -> Result<Self> {
        let spec = &record.game()?.unwrap_or_else(|| usual.clone());
        let mut engine = games::open(spec)?;
        (record.replay(engine.as_mut()))
            .with_context(|| format!("as a game of {}", spec.name()))?;
        let name = |tag| record.tag(tag).filter(|&name| name != "?");
        Ok(Self {
            players: ["White", "Black"].map(|tag| name(tag).unwrap_or_default().to_owned()),
            result: engine.outcome().or(record.result),
            ..Self::of(spec, record.tag("FEN"), engine.as_ref())
        })
    }

    /// What a reader of game `number` of `count` should know about what was left out.
    pub fn remarks(&self, number: usize, count: usize) -> Vec<String> {
        let others = (count > 1).then(|| format!("This is game {number} of {count} in the file."));
        let earlier = (self.moves_before_start > 0).then(|| {
            format!(
                "The game begins after move {}, where the record sets up stones or departs from the rules.",
                self.moves_before_start
            )
        });
        others.into_iter().chain(earlier).collect()
    }

    /// An engine after the first `plies` moves of this game.
    pub fn engine_after(&self, plies: usize) -> Result<Box<dyn Engine>> {
        let mut engine = games::open(&self.spec)?;
        engine.set_position(self.start.as_deref(), "")?;
        for name in self.moves.iter().take(plies) {
            engine.play(name)?;
        }
        Ok(engine)
    }

    /// The record, which holds the text of any file that the spec names.
    pub fn text(&self, format: Format) -> Result<String> {
        let spec = self.spec.self_contained()?;
        if format == Format::Sgf {
            return go::text(self, &spec);
        }
        let tags = [
            ("White", self.players[0].clone()),
            ("Black", self.players[1].clone()),
            ("Result", pgn::result_text(self.result).to_owned()),
            ("Game", spec.to_string()),
            ("FEN", self.start.clone().unwrap_or_default()),
        ];
        let tags = tags.into_iter().filter(|(_, value)| !value.is_empty());
        let recorded = |name: &String| RecordedMove::new(name.clone(), String::new());
        let record = Record {
            tags: tags.map(|(tag, value)| (tag.to_owned(), value)).collect(),
            moves: self.moves.iter().map(recorded).collect(),
            result: self.result,
            line: 0,
        };
        Ok(record.text(self.engine_after(0)?.side_to_move()))
    }

    /// Writes the record whole or not at all, in the format that the name ends in or the usual one.
    pub fn save(&self, path: &Path) -> Result<()> {
        let format = Format::of_path(path).unwrap_or_else(|| Format::usual_for(&self.spec));
        output::save(path, self.text(format)?.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<RecordedGame> {
        Ok(RecordedGame::read(text.as_bytes(), 1, &"connect4".parse()?)?.0)
    }

    fn last_fen(game: &RecordedGame) -> String {
        game.engine_after(game.moves.len()).unwrap().fen()
    }

    #[test]
    fn every_game_comes_back_from_its_record() {
        for spec in games::all().flat_map(|entry| entry.examples) {
            let spec: Spec = spec.parse().unwrap();
            for set_up in [0, 3] {
                let mut engine = games::open(&spec).unwrap();
                let mut start = None;
                for ply in 0..8 {
                    if ply == set_up && ply > 0 {
                        start = Some(engine.fen());
                        engine.set_position(start.as_deref(), "").unwrap();
                    }
                    let mut legal = engine.legal_moves().into_iter().rev().cycle();
                    legal.nth(1).map(|name| engine.play(&name).unwrap());
                }
                let game = RecordedGame {
                    players: ["A ]\"b\\".to_owned(), "é".to_owned()],
                    ..RecordedGame::of(&spec, start.as_deref(), engine.as_ref())
                };
                for format in [Format::Pgn, Format::usual_for(&spec)] {
                    let text = game.text(format).unwrap();
                    let back = read(&text).unwrap();
                    assert_eq!(last_fen(&back), engine.fen(), "{text}");
                    assert_eq!(
                        (&back.moves, &back.players, back.result),
                        (&game.moves, &game.players, game.result),
                        "{text}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_go_record_may_move_out_of_turn_and_resume_after_passes() {
        for (moves, expected) in [
            (";B[aa];B[bb];W[cc]", "a5 pass b4 c3"),
            (";W[aa];W[];B[bb]", "a5 b4"),
            (";B[aa];W[];B[];W[bb]", "a5 b4"),
            (";B[aa];W[];B[];B[bb];W[];B[];W[]", "a5 pass b4 pass pass"),
        ] {
            let game = read(&format!("(;SZ[5]{moves})")).unwrap();
            assert_eq!(game.moves.join(" "), expected, "{moves}");
        }
    }

    #[test]
    fn stones_that_are_set_up_make_the_start() {
        let game = read("(;SZ[3]RE[W+R];B[aa];W[bb];AB[cc];B[ac])").unwrap();
        assert_eq!(game.start.as_deref(), Some("x2/1o1/2x x 0"));
        assert_eq!((game.moves_before_start, game.moves.len()), (2, 1));
        assert_eq!(game.result, Some(Outcome::Win(crate::game::Side::Second)));
        let handicap = read("(;SZ[9]HA[2];W[aa])").unwrap();
        assert_eq!(last_fen(&handicap), "o8/9/6x2/9/9/9/2x6/9/9 x 0");
    }

    #[test]
    fn a_bad_record_is_refused_with_the_cause() {
        for (text, cause) in [
            ("", "no game in the file"),
            ("[Game \"maze:file=secret\"] *", "not file="),
            ("(;XG[go:file=secret])", "not file="),
            ("1. d d 2. z", "as a game of connect4: line 1: move 3"),
            ("(;SZ[5];B[aa];W[aa])", "move 2"),
        ] {
            let error = format!("{:#}", read(text).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
