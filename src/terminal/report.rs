//! A game's review, as text for people and as JSON.

use anyhow::Result;
use serde_json::{Value, json};

use super::show;
use crate::game::Side;
use crate::games;
use crate::record::{RecordedGame, pgn};
use crate::review::{Assessment, Comparison, Mark, NumberedMove, Summary, Unit};
use crate::search::{Score, Tally};

/// A smaller loss of discs is not listed.
const MIN_DISCS: f64 = 1.0;

pub struct Report<'a> {
    game: &'a RecordedGame,
    side_names: [&'static str; 2],
    players: u8,
    comparisons: &'a [Comparison],
    moves: Vec<NumberedMove>,
}

/// An exact number of discs has no decimals.
fn discs_text(discs: f64, is_exact: bool) -> String {
    format!("{:+.*}", usize::from(!is_exact), discs + 0.0)
}

fn to_hundredths(value: impl Into<f64>) -> f64 {
    (value.into() * 100.0).round() / 100.0
}

impl<'a> Report<'a> {
    /// `comparisons` has one for each move.
    pub fn new(game: &'a RecordedGame, comparisons: &'a [Comparison]) -> Result<Self> {
        Ok(Self {
            game,
            side_names: game.engine_after(0)?.side_names(),
            players: games::find(&game.spec)?.players,
            comparisons,
            moves: NumberedMove::all(game, |index| Some(comparisons[index].judgement()))?,
        })
    }

    fn name(&self, side: Side) -> String {
        let colour = self.side_names[side.index()];
        match &self.game.players[side.index()] {
            name if name.is_empty() => colour.to_owned(),
            name => format!("{colour} ({})", name.replace('\n', " ")),
        }
    }

    /// A note on the moves that could not be judged, if there are any.
    pub fn caveat(&self) -> Option<String> {
        let doubtful = self.comparisons.iter().filter(|mv| mv.is_doubtful());
        let doubtful = doubtful.count();
        (doubtful > 0).then(|| {
            format!("note: the searches were too short to judge {doubtful} of the moves; allow them more with --movetime, --nodes or --depth")
        })
    }

    fn fault_line(mv: &NumberedMove, comparison: &Comparison) -> Option<String> {
        let Comparison { played, best, .. } = comparison;
        Some(format!(
            "{:<11} {:<10}  loses {}: {}; better was {} ({}: {})",
            mv.label,
            comparison.fault()?.name(),
            (comparison.unit).amount(comparison.loss(), comparison.is_exact()),
            played.verdict,
            best.first_move(),
            best.verdict,
            show::line(&best.line.moves)
        ))
    }

    /// In Reversi, every move that loses a disc, under the totals.
    fn disc_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut totals = [0.0; 2];
        for (mv, comparison) in self.moves.iter().zip(self.comparisons) {
            let lost = comparison.loss();
            if comparison.unit != Unit::Discs || lost < MIN_DISCS || comparison.is_shallow() {
                continue;
            }
            totals[comparison.side.index()] += lost;
            let [before, after] = [&comparison.best, &comparison.played].map(|assessment| {
                let is_exact = assessment.line.score.is_proven();
                discs_text(assessment.lead.unwrap_or_default(), is_exact)
            });
            lines.push(format!(
                "  {:<11} {:>5}  from {before} to {after}; best was {}",
                mv.label,
                discs_text(-lost, comparison.is_exact()),
                comparison.best.first_move()
            ));
        }
        if !lines.is_empty() {
            let [first, second] = self.side_names;
            let [one, other] = totals;
            let heading = format!("Discs lost by {first} {one:.1}, by {second} {other:.1}");
            lines.insert(0, heading);
        }
        lines
    }

    /// With `is_brief`, it leaves out the lines on single moves.
    pub fn text(&self, is_brief: bool) -> String {
        let names = Vec::from_iter(show::sides(self.players).map(|side| self.name(side)));
        let mut lines = vec![format!(
            "{}: {}, {} plies, {}",
            self.game.spec.name(),
            names.join(" against "),
            self.moves.len(),
            pgn::result_text(self.game.result)
        )];
        if !is_brief {
            let moves = self.moves.iter().zip(self.comparisons);
            lines.extend(moves.filter_map(|(mv, comparison)| Self::fault_line(mv, comparison)));
            lines.extend(self.disc_lines());
        }
        for (side, name) in show::sides(self.players).zip(names) {
            let summary = Summary::of(&self.moves, side);
            let counts = Mark::FAULTS.map(|mark| match summary.count(mark) {
                1 => format!("1 {}", mark.name()),
                count => format!("{count} {}", mark.plural()),
            });
            let losses = summary.losses_in_words().map(|text| format!("; {text}"));
            let losses = losses.unwrap_or_default();
            lines.push(format!("{name}: {}{losses}", counts.join(", ")));
        }
        lines.join("\n")
    }

    fn assessment_json(&self, assessment: &Assessment, unit: Unit) -> Value {
        let Assessment { line, chances, .. } = assessment;
        let score = match line.score {
            Score::Proven { value, plies } => json!({ "solved": value + 0.0, "plies": plies }),
            other => json!({ "cp": other.rank() }),
        };
        let mut entry = json!({
            "move": assessment.first_move(),
            "score": score,
            "chances": (self.players > 1).then(|| (chances * 1000.0).round() / 1000.0),
            "verdict": assessment.verdict,
            "line": line.moves,
        });
        match (assessment.lead, line.tally) {
            (Some(discs), _) if unit == Unit::Discs => entry["discs"] = (discs + 0.0).into(),
            (Some(lead), Some(Tally { visits, .. })) => {
                let ownership = assessment.ownership.iter().copied();
                entry["visits"] = visits.into();
                entry["lead"] = to_hundredths(lead).into();
                entry["ownership"] = ownership.map(to_hundredths).collect();
            }
            _ => {}
        }
        entry
    }

    pub fn json(&self) -> Value {
        let of_move = |(mv, comparison): (&NumberedMove, &Comparison)| {
            let mut entry = json!({
                "ply": mv.index + 1,
                "number": mv.number,
                "side": self.side_names[comparison.side.index()],
                "played": self.assessment_json(&comparison.played, comparison.unit),
                "best": self.assessment_json(&comparison.best, comparison.unit),
                "loss": comparison.loss(),
                "exact": comparison.is_exact(),
                "fault": comparison.fault(),
                "good": comparison.avoids_trap,
                "doubtful": comparison.is_doubtful(),
            });
            if comparison.unit == Unit::Discs {
                entry["discs_lost"] = comparison.loss().into();
            }
            entry
        };
        let of_player = |side: Side| {
            let summary = Summary::of(&self.moves, side);
            let mut player = json!({
                "side": self.side_names[side.index()],
                "name": self.game.players[side.index()],
                "mean_loss": summary.mean_loss().map(|(mean, _)| to_hundredths(mean)),
                "worst": Value::from_iter(summary.worst().iter().map(|mv| mv.index + 1)),
            });
            for mark in Mark::FAULTS {
                player[mark.plural()] = summary.count(mark).into();
            }
            player
        };
        json!({
            "game": self.game.spec.to_string(),
            "start": self.game.start,
            "result": pgn::result_text(self.game.result),
            "unit": self.comparisons.first().map(|comparison| comparison.unit),
            "players": Value::from_iter(show::sides(self.players).map(of_player)),
            "moves": Value::from_iter(self.moves.iter().zip(self.comparisons).map(of_move)),
        })
    }
}
