//! The commands that search, and their reports in discs.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Session;
use crate::engine::{Event, FULL_STRENGTH, Options, Variation, Verdict};
use crate::game::{PASS, Side};
use crate::search::{Limits, Score, Signals};

/// The solver may take over with half as many empty squares again as the depth, up to so many more.
const MOST_SOLVED_BEYOND: u32 = 8;
/// Without a clock, a great depth would keep a move from ever coming.
const LONGEST_MOVE: Duration = Duration::from_secs(60);

fn move_text(name: &str) -> String {
    match name {
        PASS => "PA".to_owned(),
        _ => name.to_ascii_uppercase(),
    }
}

/// `disc` is the evaluation of one disc. A proof of the winner alone counts as the least win.
fn discs(score: Score, disc: f64) -> f64 {
    let least_win = f64::from(score.rank().signum());
    let certain = score.margin().filter(|&margin| margin != 0.0);
    score.points(disc).or(certain).unwrap_or(least_win) + 0.0
}

fn report(line: &Variation, depth: u32, disc: f64) -> String {
    let moves = Vec::from_iter(line.moves.iter().map(|name| move_text(name)));
    let depth = match line.score {
        Score::Proven { .. } => "100%".to_owned(),
        Score::Decided(_) => "100%W".to_owned(),
        _ => depth.to_string(),
    };
    let value = discs(line.score, disc);
    format!("search {} {value:.2} 0 {depth}", moves.join("-"))
}

impl Session {
    fn disc(&self) -> f64 {
        self.engine.point().unwrap_or(1.0)
    }

    /// A depth keeps the solver out, so near the end there is none.
    fn limits(&self) -> Limits {
        let rows = (self.engine.abilities().grid()).map_or(Vec::new(), |grid| grid.0);
        let empty = rows.iter().flatten().filter(|owner| owner.is_none());
        let reach = self.depth + (self.depth / 2).min(MOST_SOLVED_BEYOND);
        Limits {
            depth: (empty.count() > reach as usize).then_some(self.depth),
            ..Limits::default()
        }
    }

    fn full_strength(&self, lines: usize) -> Options {
        Options {
            multi_pv: lines,
            skill: FULL_STRENGTH,
            ..self.options.clone()
        }
    }

    fn search(&mut self, limits: &Limits, options: &Options, signals: &Signals) -> Result<Verdict> {
        let disc = self.disc();
        let say = &self.outlet;
        let started = Instant::now();
        let verdict = self.engine.search(limits, options, signals, &|event| {
            if let Event::Info(info) = event {
                (info.variations.iter()).for_each(|line| say(&report(line, info.depth, disc)));
            }
        })?;
        let seconds = started.elapsed().as_secs_f64();
        say(&format!("nodestats {} {seconds:.3}", verdict.nodes));
        Ok(verdict)
    }

    pub(super) fn go(&mut self, signals: &Signals) -> Result<()> {
        let started = Instant::now();
        let mut verdict = self.engine.think(&Limits::nodes(1), &self.options)?;
        if !verdict.is_from_book {
            let mut limits = self.limits();
            limits.clocks = self.clocks.0;
            limits.move_time = (!limits.has_clock()).then_some(LONGEST_MOVE);
            (self.outlet)("status Thinking");
            verdict = self.search(&limits, &self.options.clone(), signals)?;
        }
        let name = verdict.choice.first().map_or(PASS, String::as_str);
        let line = (verdict.variations.iter()).find(|line| line.moves[0] == name);
        let value = line.map(|line| format!("{:.2}", discs(line.score, self.disc())));
        (self.outlet)(&format!(
            "=== {}/{}/{:.3}",
            move_text(name),
            value.unwrap_or_default(),
            started.elapsed().as_secs_f64()
        ));
        Ok(())
    }

    pub(super) fn hint(&mut self, moves: usize, signals: &Signals) -> Result<()> {
        (self.outlet)("status Analysing");
        self.search(&self.limits(), &self.full_strength(moves), signals)?;
        (self.outlet)("status");
        Ok(())
    }

    /// Black's lead in the position, unless the search was stopped before it had one.
    fn lead(&mut self, signals: &Signals) -> Result<Option<f64>> {
        let limits = self.limits();
        let options = self.full_strength(1);
        let verdict = (self.engine).search(&limits, &options, signals, &|_| {})?;
        let best = verdict.variations.first();
        let lead = (self.engine.margin()).or(best.map(|line| discs(line.score, self.disc())));
        Ok(lead.map(|lead| match self.engine.side_to_move() {
            Side::First => lead,
            Side::Second => 0.0 - lead,
        }))
    }

    /// From the end, so that the table knows where each move led.
    fn judge_backwards(&mut self, signals: &Signals) -> Result<()> {
        while let Some(lead) = self.lead(signals)?.filter(|_| !signals.is_stopped()) {
            let played = self.engine.history().len();
            (self.outlet)(&format!("analysis {played} {lead:.2}"));
            if played == 0 {
                break;
            }
            self.engine.undo()?;
        }
        Ok(())
    }

    pub(super) fn analyze(&mut self, signals: &Signals) -> Result<()> {
        (self.outlet)("status Analysing the game");
        let moves = self.engine.history();
        let outcome = self.judge_backwards(signals);
        for name in &moves[self.engine.history().len()..] {
            self.engine.play(name)?;
        }
        (self.outlet)("status");
        outcome
    }
}
