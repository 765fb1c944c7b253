//! A move beside the best one, with all that the searches found about both.

use super::{Judgement, Mark, Unit};
use crate::engine::Variation;
use crate::game::Side;
use crate::search::Score;

/// The most moves of the better line that a judgement keeps.
const KEPT_PLIES: usize = 10;

/// A line, with what its score means for the side that begins it.
#[derive(Clone)]
pub struct Assessment {
    pub line: Variation,
    pub chances: f64,
    /// In points or discs, if the search tells it.
    pub lead: Option<f64>,
    /// The score in words.
    pub verdict: String,
    /// See `Findings`.
    pub ownership: Vec<f32>,
    /// Whether the search was too short to blame a move.
    pub is_shallow: bool,
}

impl Assessment {
    pub fn first_move(&self) -> &str {
        &self.line.moves[0]
    }
}

pub struct Comparison {
    pub side: Side,
    pub unit: Unit,
    pub played: Assessment,
    pub best: Assessment,
    /// Whether the move is the best one, and the obvious move would have been a mistake.
    pub avoids_trap: bool,
}

fn rounded(value: f64, per_unit: f64) -> f64 {
    // Adding zero turns −0 into 0.
    (value * per_unit).round() / per_unit + 0.0
}

impl Comparison {
    /// What the move gives away, in `unit`. It is rounded as it is shown, so that it agrees with the mark.
    pub fn loss(&self) -> f64 {
        let Self { played, best, .. } = self;
        let loss = match (self.unit, best.line.score, played.line.score) {
            (Unit::Steps, Score::Proven { value: least, .. }, Score::Proven { value, .. }) => {
                rounded(value - least, 100.0)
            }
            (Unit::Steps, ..) => 0.0,
            (Unit::Chances, ..) => rounded(100.0 * (best.chances - played.chances), 1.0),
            _ => (best.lead.zip(played.lead)).map_or(0.0, |(best, own)| rounded(best - own, 10.0)),
        };
        loss.max(0.0)
    }

    /// Whether both scores are proven, as far as the loss depends on them.
    pub fn is_exact(&self) -> bool {
        [&self.played, &self.best].iter().all(|assessment| {
            let score = assessment.line.score;
            score.is_proven() || self.unit == Unit::Chances && score.is_decisive()
        })
    }

    /// The fault that the scores show, however short the searches were.
    fn apparent_fault(&self) -> Option<Mark> {
        // Giving away a proven win or draw is a mistake, even by a narrow margin.
        let changes_result =
            self.unit != Unit::Steps && self.is_exact() && self.played.chances < self.best.chances;
        (self.unit.fault(self.loss())).max(changes_result.then_some(Mark::Mistake))
    }

    pub fn is_shallow(&self) -> bool {
        self.played.is_shallow || self.best.is_shallow
    }

    pub fn fault(&self) -> Option<Mark> {
        self.apparent_fault().filter(|_| !self.is_shallow())
    }

    /// Whether the move looks like a fault, but is spared because a search was too short.
    pub fn is_doubtful(&self) -> bool {
        self.fault() != self.apparent_fault()
    }

    pub fn judgement(&self) -> Judgement {
        let loss = self.loss();
        let is_first = self.side == Side::First;
        let Assessment { chances, lead, .. } = self.played;
        let better = self.best.line.moves.iter().take(KEPT_PLIES);
        Judgement {
            side: self.side.index(),
            unit: self.unit,
            loss,
            mark: self.fault().or(self.avoids_trap.then_some(Mark::Good)),
            is_exact: self.is_exact(),
            chances: rounded(if is_first { chances } else { 1.0 - chances }, 1000.0),
            lead: lead.map(|lead| rounded(if is_first { lead } else { -lead }, 10.0)),
            better: better.filter(|_| loss > 0.0).cloned().collect(),
        }
    }
}
