//! A game's positions and moves as text.

use anyhow::Result;

use super::{Move, Rules};

/// What every game calls a pass.
pub const PASS: &str = "pass";

pub trait Notation: Rules {
    /// The name of a move that is legal here.
    fn move_name(&self, mv: Move) -> String;

    /// Whether a move has the same name in every position of this game, whatever its fen.
    fn has_fixed_names(&self) -> bool {
        false
    }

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

    /// From now on names a move by the point that it fills, where that is not the usual name.
    fn name_moves_by_point(&mut self) {}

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
    /// What the first and the second player are called.
    fn side_names(&self) -> [&'static str; 2];

    /// The ink of `letter` on a line of the diagram, counted from 0.
    fn ink(&self, _line: usize, _letter: char) -> Ink {
        Ink::Plain
    }

    /// The board as lines of text.
    fn diagram(&self) -> String;
}

/// The first side's lead in points, as players of Go and Othello write it.
pub fn lead_text(lead: f64) -> String {
    match lead {
        0.0 => "0".to_owned(),
        0.0.. => format!("B+{lead}"),
        _ => format!("W+{}", -lead),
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
