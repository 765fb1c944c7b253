//! A player's game in brief: the mean loss, the faults and the worst moves.

use anyhow::Result;

use super::{Judgement, Mark, Unit};
use crate::game::{PASS, Side};
use crate::games::{self, Numbering};
use crate::record::RecordedGame;

/// How many of a player's worst moves are named.
const WORST_MOVES: usize = 3;

pub struct NumberedMove {
    /// Its index among the game's moves.
    pub index: usize,
    /// As its players count it.
    pub number: usize,
    /// Such as `37. q4`, or `12... d` for the second move of a pair.
    pub label: String,
    pub judgement: Judgement,
}

impl NumberedMove {
    /// The moves of `game` for which `judgement` gives one, by their index.
    pub fn all(
        game: &RecordedGame,
        judgement: impl Fn(usize) -> Option<Judgement>,
    ) -> Result<Vec<Self>> {
        let numbering = games::numbering(&game.spec)?;
        let mut count = match numbering {
            Numbering::Pairs => game.engine_after(0)?.side_to_move().index(),
            Numbering::Moves | Numbering::Placements => game.moves_before_start,
        };
        let mut moves = Vec::new();
        for (index, name) in game.moves.iter().enumerate() {
            let (number, dots) = match numbering {
                Numbering::Pairs => (count / 2 + 1, [".", "..."][count % 2]),
                Numbering::Moves | Numbering::Placements => (count + 1, "."),
            };
            count += usize::from(numbering != Numbering::Placements || name != PASS);
            moves.extend(judgement(index).map(|judgement| Self {
                index,
                number,
                label: format!("{number}{dots} {name}"),
                judgement,
            }));
        }
        Ok(moves)
    }
}

pub struct Summary<'a> {
    /// One player's moves.
    moves: Vec<&'a NumberedMove>,
}

impl<'a> Summary<'a> {
    pub fn of(moves: &'a [NumberedMove], side: Side) -> Self {
        let own = moves.iter().filter(|mv| mv.judgement.side == side.index());
        Self {
            moves: own.collect(),
        }
    }

    pub fn count(&self, mark: Mark) -> usize {
        let marks = self.moves.iter().map(|mv| mv.judgement.mark);
        marks.filter(|&other| other == Some(mark)).count()
    }

    /// `None` for a player who has made no move.
    pub fn mean_loss(&self) -> Option<(f64, Unit)> {
        let unit = self.moves.first()?.judgement.unit;
        let total: f64 = self.moves.iter().map(|mv| mv.judgement.loss).sum();
        Some((total / self.moves.len() as f64, unit))
    }

    /// The faults that lose most, the worst first.
    pub fn worst(&self) -> Vec<&'a NumberedMove> {
        let mut faults = self.moves.clone();
        faults.retain(|mv| mv.judgement.is_fault());
        faults.sort_by(|one, other| other.judgement.loss.total_cmp(&one.judgement.loss));
        faults.truncate(WORST_MOVES);
        faults
    }

    /// Such as "mean loss 2.1 points; worst moves 37. q4 (14.2 points), 55. c3 (6.5 points)".
    pub fn losses_in_words(&self) -> Option<String> {
        let (mean, unit) = self.mean_loss()?;
        let worst = self.worst().into_iter().map(|mv| {
            let Judgement { loss, is_exact, .. } = mv.judgement;
            format!("{} ({})", mv.label, unit.amount(loss, is_exact))
        });
        let worst = match &Vec::from_iter(worst)[..] {
            [] => String::new(),
            [only] => format!("; worst move {only}"),
            several => format!("; worst moves {}", several.join(", ")),
        };
        Some(format!("mean loss {}{worst}", unit.amount(mean, false)))
    }
}
