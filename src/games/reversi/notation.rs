//! Moves, transcripts, fens and `.obf` lines.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::u16 as number;
use nom::character::complete::{alphanumeric1, char, i32 as integer, satisfy, space0};
use nom::combinator::{all_consuming, opt, recognize, value};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::geometry::Point;
use super::kernel::Kernel;
use super::rules::{PASS, Reversi};
use crate::game::rows::{self, side_letter};
use crate::game::{Move, Notation, file_letter, without_move_number};
use crate::io::input::quoted;
use crate::platform::bits::Word;

/// No board has fewer cells.
const SHORTEST_PICTURE: usize = 16;

/// A point, or `None` for any of the usual ways to write a pass.
fn written(input: &str) -> IResult<&str, Option<Point>> {
    let pass = alt(["pass", "pa", "ps", "--"].map(tag_no_case));
    let point = (satisfy(|letter| letter.is_ascii_alphabetic()), number).map(|(file, rank)| {
        let file = file.to_ascii_lowercase() as i32 - 'a' as i32;
        Some((file, i32::from(rank) - 1))
    });
    alt((value(None, pass), point)).parse(input)
}

/// The scores in what follows an `.obf` line's position: `G8:+18; H1:+12;`.
fn move_scores(input: &str) -> IResult<&str, Vec<i32>> {
    let name = alt((recognize(written), alphanumeric1));
    let scored = preceded((name, space0, char(':'), space0), integer);
    let entry = delimited(space0, scored, (space0, opt(char(';'))));
    all_consuming(terminated(many0(entry), space0)).parse(input)
}

/// Splits a fen or an `.obf` line into the position and the scores.
fn without_scores(line: &str) -> Result<(&str, Vec<i32>)> {
    let (position, rest) = line.split_once(';').unwrap_or((line, ""));
    let (_, scores) = move_scores(rest).map_err(|_| {
        anyhow!(
            "expected scores such as 'G8:+18;', not {}",
            quoted(rest.trim())
        )
    })?;
    Ok((position.trim(), scores))
}

/// Edax's FEN as our fen. It is that of chess: the last rank comes first, and Black's discs are `p`.
fn from_edax(fen: &str) -> Option<String> {
    let mut fields = fen.split_whitespace();
    let picture = fields
        .next()
        .filter(|picture| picture.contains(['p', 'P']))?;
    let side = match fields.next()? {
        "b" => 'x',
        "w" => 'o',
        _ => return None,
    };
    let rows = Vec::from_iter(picture.rsplit('/')).join("/");
    Some(format!(
        "{} {side}",
        rows.replace('p', "x").replace('P', "o")
    ))
}

impl<K: Kernel> Reversi<K> {
    /// Adds the discs that `text` puts on `points`.
    fn read_cells(&self, text: &str, points: Vec<Point>, discs: &mut [K::Word; 2]) -> Result<()> {
        let owners = rows::read(text, points.len(), "cells")?;
        for (point, owner) in points.into_iter().zip(owners) {
            if let Some(side) = owner {
                discs[side.index()] |= K::Word::bit(self.board.geometry.shape.cell(point));
            }
        }
        Ok(())
    }

    /// Each player's discs, from rows separated by `/` or run together.
    fn read_picture(&self, text: &str) -> Result<[K::Word; 2]> {
        let shape = self.board.geometry.shape;
        let mut discs = [K::Word::ZERO; 2];
        if !text.contains('/') {
            self.read_cells(text, shape.points().collect(), &mut discs)?;
            return Ok(discs);
        }
        for (rank, row) in (0..).zip(rows::split(text, shape.span() as usize)?) {
            self.read_cells(row, shape.row(rank).collect(), &mut discs)?;
        }
        Ok(discs)
    }

    fn read_passes(&self, fields: &[&str]) -> Result<u8> {
        match (fields, self.board.passes_freely()) {
            ([] | ["0"], _) => Ok(0),
            (["1"], true) => Ok(1),
            (["2"], true) => Ok(2),
            (_, free) => bail!(
                "expected {} after the side to move, not {}",
                if free { "0, 1 or 2 passes" } else { "nothing" },
                quoted(&fields.join(" "))
            ),
        }
    }
}

impl<K: Kernel> Notation for Reversi<K> {
    fn move_name(&self, mv: Move) -> String {
        if mv == PASS {
            return "pass".to_owned();
        }
        let (file, rank) = self.board.geometry.point(mv.0.into());
        format!("{}{}", file_letter(file as u32), rank + 1)
    }

    fn has_fixed_names(&self) -> bool {
        true
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let (_, point) = all_consuming(written)
            .parse(text)
            .map_err(|_| anyhow!("expected a cell such as d3, or pass"))?;
        let Some(point) = point else {
            ensure!(self.may_pass(), "a player who can place a disc must do so");
            return Ok(PASS);
        };
        let shape = self.board.geometry.shape;
        ensure!(shape.contains(point), "the board has no such cell");
        let cell = shape.cell(point);
        ensure!(self.owner(cell).is_none(), "the cell is taken");
        ensure!(self.state.placements.has(cell), "it would flip no disc");
        Ok(Move(cell as u16))
    }

    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        let word = without_move_number(word).unwrap_or_default();
        let (rest, mut names) = many0(recognize(written))
            .parse(word)
            .unwrap_or((word, Vec::new()));
        // Keep any unparsed rest in the list, so that the error can name it.
        names.extend((!rest.is_empty()).then_some(rest));
        names
    }

    fn implied_pass(&self) -> Option<Move> {
        (self.may_pass() && !self.state.placements.any()).then_some(PASS)
    }

    fn fen(&self) -> String {
        let shape = self.board.geometry.shape;
        let row =
            |rank: i32| rows::write(shape.row(rank).map(|point| self.owner(shape.cell(point))));
        let rows = Vec::from_iter((0..shape.span()).map(row));
        let fen = format!("{} {}", rows.join("/"), side_letter(self.state.side));
        match self.state.passes {
            0 => fen,
            passes => format!("{fen} {passes}"),
        }
    }

    fn with_fen(&self, fen: &str) -> Result<Self> {
        let translated = from_edax(fen);
        let fen = translated.as_deref().unwrap_or(fen);
        let fields: Vec<&str> = without_scores(fen)?.0.split_whitespace().collect();
        let [picture, side, rest @ ..] = &fields[..] else {
            bail!("expected the board, a space and the side to move");
        };
        let discs = self.read_picture(picture)?;
        let (_, side) = all_consuming(rows::piece)
            .parse(side)
            .map_err(|_| anyhow!("the side to move must be x or o, not {}", quoted(side)))?;
        let passes = self.read_passes(rest)?;
        let mut game = Self::new(Arc::clone(&self.board), discs, side, passes);
        game.evaluator.clone_from(&self.evaluator);
        Ok(game)
    }

    fn looks_like_fen(&self, text: &str) -> bool {
        let first = text.split_whitespace().next().unwrap_or_default();
        let is_picture = first.len() >= SHORTEST_PICTURE
            && !first.contains(|letter: char| letter.is_ascii_digit());
        is_picture || text.contains('/')
    }

    fn split_expected<'a>(&self, line: &'a str) -> Option<(&'a str, f64)> {
        let (position, scores) = without_scores(line).ok()?;
        Some((position, scores.into_iter().max()?.into()))
    }
}
