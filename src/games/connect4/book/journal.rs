//! The text in which a book's positions are kept as they are solved.
//!
//! A line is `POSITION SCORE`, as `anyply solve` prints it. Where a move has been chosen, it goes on
//! `; MOVE SCORE NODES`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use nom::bytes::complete::is_not;
use nom::character::complete::{i8 as score, space1, u64 as count};
use nom::combinator::all_consuming;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::super::rules::Connect4;
use crate::engine::{GameState, split_position};
use crate::game::{Move, Notation, Rules};
use crate::io::FileKind;
use crate::io::input::{self, quoted};
use crate::io::journal::Journal;
use crate::platform::bits::Word;
use crate::search::Books;

const HEADING: &str = "# anyply book ";
/// Ends a line that an earlier run broke off in, and whose score may therefore lack digits.
const CUT_OFF: &str = " (cut off)";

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
    /// Takes in a journal for the game that begins at `start`. A last line without its end is left out.
    pub fn read<W: Word>(&mut self, start: &Connect4<W>, path: &Path) -> Result<()> {
        let context = || format!("cannot use the journal {}", path.display());
        let text = input::read_text(Some(path)).with_context(context)?;
        let (whole, rest) = text.rsplit_once('\n').unwrap_or(("", &text));
        if whole.is_empty() && !HEADING.starts_with(rest) && !rest.starts_with(HEADING) {
            return Err(anyhow!("it has no whole line").context(context()));
        }
        for (number, line) in (1..).zip(whole.lines()) {
            (self.take(start, line.trim()))
                .with_context(|| format!("{}: line {number}", context()))?;
        }
        Ok(())
    }

    pub fn take<W: Word>(&mut self, start: &Connect4<W>, line: &str) -> Result<()> {
        if line.ends_with(CUT_OFF) {
            return Ok(());
        }
        if let Some(named) = line.strip_prefix(HEADING) {
            let game = start.book_game();
            ensure!(named == game, "it is for {}, not {game}", quoted(named));
        }
        let line = input::without_comment(line);
        if line.is_empty() {
            return Ok(());
        }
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

/// Opens a journal for more lines, once all that it holds has gone into `findings`.
pub fn open<W: Word>(start: &Connect4<W>, path: &Path, findings: &mut Findings) -> Result<Journal> {
    let journal = Journal::open(path, FileKind::BookJournal)?;
    let (whole, torn) = journal.resume()?;
    if whole == 0 && torn.is_empty() {
        journal.append(format!("{HEADING}{}\n", start.book_game()).as_bytes())?;
        return Ok(journal);
    }
    findings.read(start, path)?;
    if !torn.is_empty() {
        journal.append(format!("{CUT_OFF}\n").as_bytes())?;
    }
    Ok(journal)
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
