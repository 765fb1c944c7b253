//! Boards, scores and results, for people.

use console::Style;

use crate::engine::{Engine, GoBoard, StoneStatus};
use crate::game::{Ink, Outcome, Side};
use crate::io::output::{printable, say};

/// The plies of a line that are worth reading.
const SHOWN_PLIES: usize = 6;

pub fn tell(text: &str) {
    say(&printable(text));
}

/// Black and white pieces bring their own background, to show on light and dark terminals alike.
fn style(ink: Ink) -> Style {
    let style = Style::new();
    match ink {
        Ink::Plain => style,
        Ink::Faint => style.dim(),
        Ink::Wall => style.color256(172).bold(),
        Ink::Goal => style.green().bold(),
        Ink::Red => style.red().bright().bold(),
        Ink::Yellow => style.color256(214).bold(),
        Ink::Blue => style.color256(33).bold(),
        Ink::Black => style.color256(231).on_color256(238).bold(),
        Ink::White => style.color256(16).on_color256(253).bold(),
    }
}

/// Prints the diagram, in colour unless stdout is a pipe or `NO_COLOR` is set.
pub fn board(engine: &dyn Engine) {
    let mut text = String::new();
    for (number, line) in printable(&engine.diagram()).lines().enumerate() {
        let letters = Vec::from_iter(
            line.chars()
                .map(|letter| (engine.ink(number, letter), letter)),
        );
        text.push('\n');
        for run in letters.chunk_by(|one, other| one.0 == other.0) {
            let word = String::from_iter(run.iter().map(|&(_, letter)| letter));
            text += &style(run[0].0).apply_to(word).to_string();
        }
    }
    say(&text);
}

pub fn line(moves: &[String]) -> String {
    moves[..moves.len().min(SHOWN_PLIES)].join(" ")
}

/// The stones that were taken off a finished game of Go, and how people can correct that.
pub fn dead_stones(board: &dyn GoBoard, has_human: bool) -> String {
    let dead = match board.stones_with_status(StoneStatus::Dead).join(" ") {
        stones if stones.is_empty() => "No stone is dead.".to_owned(),
        stones => format!("Dead, and taken off: {stones}."),
    };
    match has_human {
        true => dead + " Correct that with 'dead POINT' or 'alive POINT', or undo to play on.",
        false => dead,
    }
}

pub fn result(engine: &dyn Engine, players: u8, outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(_) if players == 1 => "The goal is reached.".to_owned(),
        Outcome::Draw if players == 1 => "There is no way to go.".to_owned(),
        Outcome::Win(side) => format!("{} wins.", engine.side_names()[side.index()]),
        Outcome::Draw => "It is a draw.".to_owned(),
    }
}

/// The sides that take part.
pub fn sides(players: u8) -> impl Iterator<Item = Side> {
    Side::BOTH.into_iter().take(players.into())
}
