//! Moves and positions as text.

use anyhow::{Context, Result, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{satisfy, u32 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::rules::Connect4;
use crate::game::rows::{self, side_letter};
use crate::game::{Move, Notation, Rules, Side, file_letter, without_move_number};
use crate::io::input::{CELL_LIST, is_cell_list, is_separator, quoted};
use crate::platform::bits::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Letters,
    Digits,
    DigitsFromZero,
    Drop,
    /// As `Drop`, without its `P@`.
    Point,
}

impl Spelling {
    pub const NAMES: [&str; 4] = ["letters", "digits", "digits0", "drop"];

    pub fn named(name: &str) -> Self {
        match name {
            "digits" => Self::Digits,
            "digits0" => Self::DigitsFromZero,
            "drop" => Self::Drop,
            _ => Self::Letters,
        }
    }

    /// What a board calls a column.
    pub fn label(self, column: u32) -> String {
        match self {
            Self::Letters | Self::Drop | Self::Point => file_letter(column).to_string(),
            Self::Digits | Self::DigitsFromZero => (column + self.first_digit()).to_string(),
        }
    }

    /// The number of the leftmost column.
    fn first_digit(self) -> u32 {
        u32::from(self != Self::DigitsFromZero)
    }
}

enum Written {
    /// A column from 0, and perhaps a rank from 1.
    Lettered(u32, Option<u32>),
    Numbered(u32),
}

fn written(input: &str) -> IResult<&str, Written> {
    let column = satisfy(|letter| letter.is_ascii_alphabetic())
        .map(|letter| u32::from(letter.to_ascii_lowercase()) - u32::from('a'));
    let lettered = preceded(opt(tag_no_case("p@")), (column, opt(number)));
    all_consuming(alt((
        lettered.map(|(column, rank)| Written::Lettered(column, rank)),
        number.map(Written::Numbered),
    )))
    .parse(input)
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

impl<W: Word> Connect4<W> {
    fn landing_rank(&self, column: u32) -> u32 {
        self.stack(column) + 1
    }

    pub fn owner(&self, column: u32, row: u32) -> Option<Side> {
        let cell = self.board.cell(column, row);
        Side::BOTH
            .into_iter()
            .find(|&side| (self.discs_of(side) & cell).any())
    }

    /// The discs of the first and of the second player.
    fn read_rows(&self, text: &str) -> Result<[W; 2]> {
        let (width, height) = (self.board.width, self.board.height);
        let mut discs = [W::ZERO; 2];
        for (row, text) in (0..).zip(rows::split(text, height as usize)?.into_iter().rev()) {
            for (column, owner) in (0..).zip(rows::read(text, width as usize, "cells")?) {
                if let Some(side) = owner {
                    discs[side.index()] |= self.board.cell(column, row);
                }
            }
        }
        Ok(discs)
    }
}

impl<W: Word> Notation for Connect4<W> {
    fn move_name(&self, mv: Move) -> String {
        let column = u32::from(mv.0);
        match self.spelling {
            Spelling::Drop => format!("P@{}{}", file_letter(column), self.landing_rank(column)),
            Spelling::Point => format!("{}{}", file_letter(column), self.landing_rank(column)),
            spelling => spelling.label(column),
        }
    }

    fn name_moves_by_point(&mut self) {
        self.spelling = Spelling::Point;
    }

    fn has_fixed_names(&self) -> bool {
        !matches!(self.spelling, Spelling::Drop | Spelling::Point)
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let (column, rank) = match written(text) {
            Ok((_, Written::Lettered(column, rank))) => (Some(column), rank),
            Ok((_, Written::Numbered(digit))) => {
                (digit.checked_sub(self.spelling.first_digit()), None)
            }
            Err(_) => bail!("a move is a column's letter or number"),
        };
        let column = column
            .filter(|&column| column < self.board.width)
            .context("there is no such column")?;
        ensure!(self.landing(column).any(), "the column is full");
        let landing = self.landing_rank(column);
        ensure!(
            rank.is_none_or(|rank| rank == landing),
            "the disc lands on rank {landing}"
        );
        Ok(Move(column as u16))
    }

    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        match without_move_number(word) {
            Some(digits) if self.board.width <= 9 && is_digits(digits) => (0..digits.len())
                .map(|index| &digits[index..=index])
                .collect(),
            name => name.into_iter().collect(),
        }
    }

    fn fen(&self) -> String {
        let rows: Vec<String> = (0..self.board.height)
            .rev()
            .map(|row| rows::write((0..self.board.width).map(|column| self.owner(column, row))))
            .collect();
        format!("{} {}", rows.join("/"), side_letter(self.side_to_move()))
    }

    fn with_fen(&self, fen: &str) -> Result<Self> {
        ensure!(!is_cell_list(fen), "this is {CELL_LIST}");
        let (rows, mover) = fen
            .trim()
            .split_once(char::is_whitespace)
            .unwrap_or((fen.trim(), ""));
        let [first, second] = self.read_rows(rows)?;
        let filled = first | second;
        ensure!(
            !(filled & !self.board.bottom & !(filled << 1)).any(),
            "a disc floats above an empty cell"
        );
        let game = match first.count().checked_sub(second.count()) {
            Some(0) => self.with_discs(first, second),
            Some(1) => self.with_discs(second, first),
            _ => bail!(
                "x moves first, so it cannot have {} discs against {}",
                first.count(),
                second.count()
            ),
        };
        let mover = mover.trim();
        let due = side_letter(game.side_to_move()).to_string();
        ensure!(
            mover.is_empty() || mover.eq_ignore_ascii_case(&due),
            "by the discs {due} is to move, not {}",
            quoted(mover)
        );
        ensure!(
            !self.board.lines(game.own).any(),
            "{due} has a line, so the game ended before the last disc"
        );
        Ok(game)
    }

    fn looks_like_fen(&self, text: &str) -> bool {
        // A board of one row has no slash, but ends in the side to move.
        let ends_in_side =
            matches!(text.split_once(' '), Some((row, "x" | "o")) if rows::runs(row).is_some());
        text.contains('/') || (self.board.height == 1 && ends_in_side) || is_cell_list(text)
    }

    fn split_expected<'a>(&self, line: &'a str) -> Option<(&'a str, f64)> {
        let (digits, score) = line.split_once(is_separator)?;
        let score: i32 = score.trim_start_matches(is_separator).parse().ok()?;
        let run_together = self.board.width <= 9 && digits.len() > 1;
        (is_digits(digits) && (run_together || score < 0)).then_some((digits, score.into()))
    }
}
