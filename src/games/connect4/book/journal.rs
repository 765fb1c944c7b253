//! The text in which a book's positions are kept as they are solved.
//!
//! A line is `POSITION SCORE`, as `anyply solve` prints it. Where a move has been chosen, it goes on
//! `; MOVE SCORE NODES`.

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};
use nom::bytes::complete::is_not;
use nom::character::complete::{i8 as score, space1, u64 as count};
use nom::combinator::all_consuming;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::super::rules::Connect4;
use crate::engine::{GameState, split_position};
use crate::game::{Move, Notation, Rules};
use crate::io::input::{self, quoted};
use crate::platform::bits::Word;
use crate::search::Books;

/// The move to play in a position.
#[derive(Clone, Copy)]
pub struct Choice {
    /// As the book counts columns there.
    pub column: u8,
    pub score: i8,
    /// What it took to find.
    pub nodes: u64,
}

/// What the journals hold, by book key.
#[derive(Default)]
pub struct Findings {
    pub scores: HashMap<u128, i8>,
    pub choices: HashMap<u128, Choice>,
}

fn choice_fields(input: &str) -> IResult<&str, (&str, i8, u64)> {
    let name = terminated(is_not(" \t"), space1);
    all_consuming((name, terminated(score, space1), count)).parse(input)
}

impl Findings {
    /// Takes in a line of a journal for the game that begins at `start`.
    pub fn take<W: Word>(&mut self, start: &Connect4<W>, line: &str) -> Result<()> {
        let malformed = || anyhow!("expected a position and its score, not {}", quoted(line));
        let (solved, chosen) = line.split_once(';').unwrap_or((line, ""));
        let (position, score) = (solved.trim_end().rsplit_once(input::is_separator))
            .and_then(|(position, score)| Some((position, score.parse::<i8>().ok()?)))
            .ok_or_else(malformed)?;
        let (fen, moves) = split_position(position, |text| start.looks_like_fen(text));
        let from = fen.map_or_else(|| Ok(start.clone()), |fen| start.with_fen(&fen))?;
        let position = GameState::after(from, &moves)?;
        let game = &position.game;
        self.note(game, score)?;
        if !chosen.is_empty() {
            let (_, (name, score, nodes)) =
                choice_fields(chosen.trim()).map_err(|_| malformed())?;
            let mv = position.parse(name)?;
            self.note(&game.after(mv), score.saturating_neg())?;
            let choice = Choice {
                column: game.oriented(mv.0 as u8),
                score,
                nodes,
            };
            self.choices.insert(game.book_key(), choice);
        }
        Ok(())
    }

    fn note<W: Word>(&mut self, game: &Connect4<W>, score: i8) -> Result<()> {
        ensure!(
            f64::from(score).abs() <= game.win_score(0),
            "the score {score} is impossible on this board"
        );
        let known = *self.scores.entry(game.book_key()).or_insert(score);
        ensure!(
            known == score,
            "the score {score} contradicts an earlier {known}"
        );
        Ok(())
    }
}

/// The position after `moves` from `start`, in a form that `anyply solve` reads.
pub fn position_text<W: Word>(start: &Connect4<W>, moves: &[Move]) -> String {
    let names = Vec::from_iter(moves.iter().map(|&mv| start.move_name(mv)));
    match start.board.width {
        _ if moves.is_empty() => "startpos".to_owned(),
        ..=9 => names.concat(),
        _ => names.join(","),
    }
}
