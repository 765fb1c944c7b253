//! A game's positions and moves as text.

use anyhow::Result;

use super::{Move, Rules};

/// What every game calls a pass.
pub const PASS: &str = "pass";

pub trait Notation: Rules {
    /// The name of a move that is legal here.
    fn move_name(&self, mv: Move) -> String;

    /// The legal move of that name in an unfinished game. An error gives the reason, and need not
    /// repeat the text.
    fn parse_move(&self, text: &str) -> Result<Move>;

    /// The moves in one word of a move list: none in `12.`, several where they can run together.
    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        without_move_number(word).into_iter().collect()
    }

    /// A forced pass here, which a move list may leave out.
    fn implied_pass(&self) -> Option<Move> {
        None
    }

    /// The position on one line.
    fn fen(&self) -> String;

    /// The position that `fen` describes, under the same rules.
    fn with_fen(&self, fen: &str) -> Result<Self>;

    /// Tells a fen from a move list, where either may stand.
    fn looks_like_fen(&self, text: &str) -> bool {
        text.contains('/')
    }

    /// Splits a line of the game's own problem files into the position and its solved score.
    fn split_expected<'a>(&self, _line: &'a str) -> Option<(&'a str, f64)> {
        None
    }
}

/// How a terminal shows a letter of a diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Faint,
    Wall,
    Goal,
    Red,
    Yellow,
    Blue,
    Black,
    White,
}

pub trait View {
    /// The `cp` lead that means about 73% winning chances: one unit of the logistic curve.
    fn score_scale(&self) -> f64;

    /// What the first and the second player are called.
    fn side_names(&self) -> [&'static str; 2];

    /// The ink of `letter` on a line of the diagram, counted from 0.
    fn ink(&self, _line: usize, _letter: char) -> Ink {
        Ink::Plain
    }

    /// The board as lines of text.
    fn diagram(&self) -> String;

    /// The reply to a protocol command of this game's own, if `name` is one.
    fn command(&self, _name: &str, _argument: &str) -> Option<Result<String>> {
        None
    }
}

/// The letter of a file, from 0 to 25.
pub fn file_letter(file: u32) -> char {
    char::from(b'a' + file as u8)
}

/// What is left of `12.e4`, `12.` or `12...` without the number.
pub fn without_move_number(word: &str) -> Option<&str> {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let numbered = rest.len() < word.len() && rest.starts_with('.');
    let name = if numbered {
        rest.trim_start_matches('.')
    } else {
        word
    };
    (!name.is_empty()).then_some(name)
}
