//! A recorded game's mistakes: how much each move gave away against the best one.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::show::{self, tell};
use crate::engine::{Engine, Options, Variation};
use crate::game::Side;
use crate::games;
use crate::record::{RecordedGame, pgn};
use crate::search::{Limits, Score, Tally};

/// What a move is called from each loss of winning chances on, with its plural.
const FAULTS: [(f64, &str, &str); 3] = [
    (0.1, "inaccuracy", "inaccuracies"),
    (0.2, "mistake", "mistakes"),
    (0.3, "blunder", "blunders"),
];
/// The fault of a lone player's step off every shortest route.
const DETOUR: usize = 1;

/// A line, with what its score means for the side that begins it.
#[derive(Clone)]
struct Judged {
    line: Variation,
    chances: f64,
    verdict: String,
    ownership: Vec<f32>,
}

struct ReviewedMove {
    number: usize,
    side: Side,
    played: Judged,
    best: Judged,
    /// An index of `FAULTS`.
    fault: Option<usize>,
}

pub struct Review {
    record: RecordedGame,
    side_names: [&'static str; 2],
    players: u8,
    moves: Vec<ReviewedMove>,
}

struct Reviewer<'a> {
    engine: Box<dyn Engine>,
    players: u8,
    limits: &'a Limits,
    options: &'a Options,
}

impl Reviewer<'_> {
    /// The best line that begins with `only`, or with any move.
    fn judge(&mut self, only: Option<&String>) -> Result<Judged> {
        let limits = Limits {
            search_moves: only.into_iter().cloned().collect(),
            ..self.limits.clone()
        };
        let found = (self.engine).think(&limits, self.options)?;
        let line = (found.variations.into_iter().next())
            .context("the search was too short to score a move; allow it more")?;
        Ok(Judged {
            chances: line.score.chances(self.engine.score_scale()),
            verdict: show::verdict(self.engine.as_ref(), self.players, &line),
            line,
            ownership: found
                .findings
                .map(|findings| findings.ownership)
                .unwrap_or_default(),
        })
    }

    fn fault(&self, best: &Judged, played: &Judged) -> Option<usize> {
        match (best.line.score, played.line.score) {
            _ if self.players > 1 => {
                let loss = best.chances - played.chances;
                FAULTS.iter().rposition(|&(least, ..)| loss >= least)
            }
            (Score::Proven { value: best, .. }, Score::Proven { value, .. }) => {
                (value > best + 1e-6).then_some(DETOUR)
            }
            _ => None,
        }
    }

    /// The move called `name` beside the best one.
    fn compare(&mut self, name: &String) -> Result<(Judged, Judged)> {
        let best = self.judge(None)?;
        if best.line.moves[0] == *name {
            return Ok((best.clone(), best));
        }
        let played = self.judge(Some(name))?;
        if self.fault(&best, &played).is_none() {
            return Ok((played, best));
        }
        // The played move had a whole search to itself, so before it is blamed the other gets one too.
        Ok((played, self.judge(Some(&best.line.moves[0]))?))
    }
}

impl Review {
    /// Searches each position within `limits`, and calls `progress` after each.
    pub fn of(
        record: RecordedGame,
        limits: &Limits,
        options: &Options,
        progress: impl Fn(),
    ) -> Result<Self> {
        let first_ply = record.engine_after(0)?.side_to_move().index();
        let (engine, players) = (
            record.engine_after(record.moves.len())?,
            games::find(&record.spec)?.players,
        );
        let mut reviewer = Reviewer {
            engine,
            players,
            limits,
            options,
        };
        let mut moves = Vec::new();
        // From the end, so that the table knows where each move led.
        for (index, name) in record.moves.iter().enumerate().rev() {
            reviewer.engine.undo()?;
            let (played, best) = reviewer.compare(name)?;
            moves.push(ReviewedMove {
                number: (first_ply + index) / usize::from(players) + 1,
                side: reviewer.engine.side_to_move(),
                fault: reviewer.fault(&best, &played),
                played,
                best,
            });
            progress();
        }
        moves.reverse();
        Ok(Self {
            side_names: reviewer.engine.side_names(),
            record,
            players,
            moves,
        })
    }

    fn name(&self, side: Side) -> String {
        match (
            self.side_names[side.index()],
            &self.record.players[side.index()],
        ) {
            (colour, name) if name.is_empty() => colour.to_owned(),
            (colour, name) => format!("{colour} ({})", name.replace('\n', " ")),
        }
    }

    fn count(&self, side: Side, fault: usize) -> usize {
        let moves = self.moves.iter();
        moves
            .filter(|mv| (mv.side, mv.fault) == (side, Some(fault)))
            .count()
    }

    pub fn print(&self) {
        tell(&format!(
            "{}: {}, {} plies, {}",
            self.record.spec.name(),
            Vec::from_iter(show::sides(self.players).map(|side| self.name(side))).join(" against "),
            self.moves.len(),
            pgn::result_text(self.record.result)
        ));
        for ReviewedMove {
            number,
            side,
            played,
            best,
            fault,
        } in &self.moves
        {
            let Some(fault) = *fault else { continue };
            let written = format!(
                "{number}{} {}",
                [".", "..."][side.index()],
                played.line.moves[0]
            );
            tell(&format!(
                "{written:<11} {:<10}  {}; better was {} ({}: {})",
                FAULTS[fault].1,
                played.verdict,
                best.line.moves[0],
                best.verdict,
                show::line(&best.line.moves)
            ));
        }
        for side in show::sides(self.players) {
            let tally = |(fault, (_, one, many))| match self.count(side, fault) {
                1 => format!("1 {one}"),
                count => format!("{count} {many}"),
            };
            let tallies = Vec::from_iter(FAULTS.into_iter().enumerate().map(tally));
            tell(&format!("{}: {}", self.name(side), tallies.join(", ")));
        }
    }

    pub fn json(&self) -> Value {
        let judged = |judged: &Judged| {
            let score = match judged.line.score {
                Score::Proven { value, plies } => json!({ "solved": value + 0.0, "plies": plies }),
                other => json!({ "cp": other.rank() }),
            };
            let mut entry = json!({
                "move": judged.line.moves[0],
                "score": score,
                "chances": (self.players > 1).then(|| (judged.chances * 1000.0).round() / 1000.0),
                "verdict": judged.verdict,
                "line": judged.line.moves,
            });
            if let Some(Tally {
                visits,
                lead: Some(lead),
                ..
            }) = judged.line.tally
            {
                let rounded = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
                entry["visits"] = visits.into();
                entry["lead"] = rounded(lead).into();
                entry["ownership"] = judged.ownership.iter().copied().map(rounded).collect();
            }
            entry
        };
        let moves = (1..).zip(&self.moves).map(|(ply, mv): (usize, _)| {
            json!({
                "ply": ply,
                "side": self.side_names[mv.side.index()],
                "played": judged(&mv.played),
                "best": judged(&mv.best),
                "fault": mv.fault.map(|fault| FAULTS[fault].1),
            })
        });
        let players = show::sides(self.players).map(|side| {
            let mut player = json!({
                "side": self.side_names[side.index()],
                "name": self.record.players[side.index()],
            });
            for (fault, (.., many)) in FAULTS.into_iter().enumerate() {
                player[many] = self.count(side, fault).into();
            }
            player
        });
        json!({
            "game": self.record.spec.to_string(),
            "start": self.record.start,
            "result": pgn::result_text(self.record.result),
            "players": Value::from_iter(players),
            "moves": Value::from_iter(moves),
        })
    }
}
