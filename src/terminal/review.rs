//! A recorded game's mistakes: how much each move gave away against the best one.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::show::{self, tell};
use crate::engine::{Engine, Event, Options, Variation};
use crate::game::Side;
use crate::games;
use crate::record::{RecordedGame, pgn};
use crate::search::{Limits, Score, Signals, Tally};

/// The classes of fault: the least loss of winning chances, the name, and its plural.
const FAULTS: [(f64, &str, &str); 3] = [
    (0.1, "inaccuracy", "inaccuracies"),
    (0.2, "mistake", "mistakes"),
    (0.3, "blunder", "blunders"),
];
/// The index in `FAULTS` for a one-player game's step off every shortest route.
const DETOUR: usize = 1;
/// The error of a tree search's winning chances is taken to be `TREE_ERROR` / √visits.
const TREE_ERROR: f64 = 1.5;
/// A shallower alpha-beta estimate is too unreliable to blame a move.
const MIN_DEPTH: u32 = 4;
/// The same holds below this many nodes, unless a depth was given: a narrow search gets deep on few.
const MIN_NODES: u64 = 500;
/// A smaller loss of discs is not listed.
const MIN_DISCS: f64 = 1.0;

/// A line, with what its score means for the side that begins it.
#[derive(Clone)]
struct Judged {
    line: Variation,
    chances: f64,
    /// How far off the chances may be.
    error: f64,
    discs: Option<f64>,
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
    /// Whether the loss looked like a fault, but was within the error of the searches.
    is_doubtful: bool,
}

fn discs_lost(best: &Judged, played: &Judged) -> Option<f64> {
    Some((best.discs? - played.discs?).max(0.0))
}

/// The discs lost, if they are enough to list and both scores are reliable.
fn notable_loss(best: &Judged, played: &Judged) -> Option<f64> {
    discs_lost(best, played).filter(|&lost| lost >= MIN_DISCS && best.error + played.error < 1.0)
}

/// An exact number of discs has no decimals.
fn discs_text(discs: f64, is_exact: bool) -> String {
    format!("{:+.*}", usize::from(!is_exact), discs + 0.0)
}

impl ReviewedMove {
    fn written(&self) -> String {
        let dots = [".", "..."][self.side.index()];
        format!("{}{dots} {}", self.number, self.played.line.moves[0])
    }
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
        // Listing the moves bypasses a heuristic book, whose choice need not be the best.
        let limits = Limits {
            search_moves: only.map_or_else(|| self.engine.legal_moves(), |name| vec![name.clone()]),
            ..self.limits.clone()
        };
        let depth = AtomicU32::new(0);
        let found = (self.engine).search(&limits, self.options, &Signals::default(), &|event| {
            if let Event::Info(info) = event {
                depth.fetch_max(info.depth, Relaxed);
            }
        })?;
        let line = (found.variations.into_iter().next())
            .context("the search was too short to score a move; allow it more")?;
        let error = match (line.score, line.tally) {
            (Score::Proven { .. } | Score::Decided(_), _) => 0.0,
            (_, Some(tally)) => TREE_ERROR / f64::from(tally.visits.max(1)).sqrt(),
            _ if found.nodes < MIN_NODES && limits.depth.is_none() => 1.0,
            _ => f64::from(depth.into_inner() < MIN_DEPTH),
        };
        Ok(Judged {
            error,
            discs: show::discs(self.engine.as_ref(), line.score),
            chances: line.score.chances(self.engine.score_scale()),
            verdict: show::verdict(self.engine.as_ref(), self.players, &line),
            line,
            ownership: found
                .findings
                .map(|findings| findings.ownership)
                .unwrap_or_default(),
        })
    }

    /// Classifies the played move, given that its loss of chances may be overestimated by `error`.
    fn fault(&self, best: &Judged, played: &Judged, error: f64) -> Option<usize> {
        match (best.line.score, played.line.score) {
            _ if self.players > 1 => {
                let loss = best.chances - played.chances;
                let fault = FAULTS.iter().rposition(|&(least, ..)| loss >= least);
                fault.filter(|_| loss - error >= FAULTS[0].0)
            }
            (Score::Proven { value: best, .. }, Score::Proven { value, .. }) => {
                (value > best + 1e-6).then_some(DETOUR)
            }
            _ => None,
        }
    }

    /// Judges the move called `name` and the best move, and returns them in that order.
    fn compare(&mut self, name: &String) -> Result<(Judged, Judged)> {
        let best = self.judge(None)?;
        if best.line.moves[0] == *name {
            return Ok((best.clone(), best));
        }
        let played = self.judge(Some(name))?;
        if self.fault(&best, &played, 0.0).is_none() && notable_loss(&best, &played).is_none() {
            return Ok((played, best));
        }
        // The played move had a whole search to itself, so give the best move one too before blaming it.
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
        let engine = record.engine_after(record.moves.len())?;
        let players = games::find(&record.spec)?.players;
        let mut reviewer = Reviewer {
            engine,
            players,
            limits,
            options,
        };
        let mut moves = Vec::new();
        // Go backwards, so that the transposition table already knows what each move led to.
        for (index, name) in record.moves.iter().enumerate().rev() {
            reviewer.engine.undo()?;
            let (played, best) = reviewer.compare(name)?;
            let fault = reviewer.fault(&best, &played, best.error.hypot(played.error));
            moves.push(ReviewedMove {
                number: (first_ply + index) / usize::from(players) + 1,
                side: reviewer.engine.side_to_move(),
                fault,
                is_doubtful: fault != reviewer.fault(&best, &played, 0.0),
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

    /// A note on the moves that could not be judged, if there are any.
    pub fn caveat(&self) -> Option<String> {
        let doubtful = self.moves.iter().filter(|mv| mv.is_doubtful).count();
        (doubtful > 0).then(|| {
            format!("note: the searches were too short to judge {doubtful} of the moves; allow them more with --movetime or --nodes")
        })
    }

    fn print_discs(&self) {
        let mut lines = String::new();
        let mut totals = [0.0; 2];
        for mv in &self.moves {
            let Some(lost) = notable_loss(&mv.best, &mv.played) else {
                continue;
            };
            totals[mv.side.index()] += lost;
            let is_exact = mv.best.line.score.is_proven() && mv.played.line.score.is_proven();
            let [before, after] = [&mv.best, &mv.played].map(|judged| {
                discs_text(
                    judged.discs.unwrap_or_default(),
                    judged.line.score.is_proven(),
                )
            });
            lines += &format!(
                "\n  {:<11} {:>5}  from {before} to {after}; best was {}",
                mv.written(),
                discs_text(-lost, is_exact),
                mv.best.line.moves[0]
            );
        }
        if !lines.is_empty() {
            let [first, second] = self.side_names;
            let [one, other] = totals;
            tell(&format!(
                "Discs lost by {first} {one:.1}, by {second} {other:.1}{lines}"
            ));
        }
    }

    pub fn print(&self) {
        tell(&format!(
            "{}: {}, {} plies, {}",
            self.record.spec.name(),
            Vec::from_iter(show::sides(self.players).map(|side| self.name(side))).join(" against "),
            self.moves.len(),
            pgn::result_text(self.record.result)
        ));
        for mv in &self.moves {
            let Some(fault) = mv.fault else { continue };
            let written = mv.written();
            let played = &mv.played;
            let best = &mv.best;
            tell(&format!(
                "{written:<11} {:<10}  {}; better was {} ({}: {})",
                FAULTS[fault].1,
                played.verdict,
                best.line.moves[0],
                best.verdict,
                show::line(&best.line.moves)
            ));
        }
        self.print_discs();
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
            if let Some(discs) = judged.discs {
                entry["discs"] = (discs + 0.0).into();
            }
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
            let mut entry = json!({
                "ply": ply,
                "side": self.side_names[mv.side.index()],
                "played": judged(&mv.played),
                "best": judged(&mv.best),
                "fault": mv.fault.map(|fault| FAULTS[fault].1),
                "doubtful": mv.is_doubtful,
            });
            if let Some(lost) = discs_lost(&mv.best, &mv.played) {
                entry["discs_lost"] = ((lost * 100.0).round() / 100.0).into();
            }
            entry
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
