//! The commands that search: moves, resignation and pondering.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::{Preferences, Session};
use crate::engine::{Listener, Options, Verdict};
use crate::game::{PASS, Side};
use crate::record::Step;
use crate::search::{Clock, Limits, MAX_TIME, Signals};

const USUAL_MOVE_TIME: Duration = Duration::from_secs(2);
/// A game on a server can lose a second on each move, and one in a GUI a tenth.
const USUAL_LAG: Duration = Duration::from_secs(1);
const LEAST_LAG: Duration = Duration::from_millis(100);
/// For judging how quick a clock is.
const USUAL_MOVES_LEFT: u32 = 100;
/// Fewer visits are no ground for giving up, unless a config allows resignation in so many words.
const VISITS_TO_RESIGN: u64 = 100;

impl Session {
    pub(super) fn reset_clocks(&mut self) {
        self.clocks = [self.time_control.map(Clock::new); 2];
    }

    pub(super) fn limits(&self, side: Side) -> Limits {
        let asked = self.preferences.config.limits("");
        let clock = self.clocks[side.index()];
        let is_open = clock.is_none() && asked.nodes.is_none();
        let usual = (asked.move_time).or(is_open.then_some(USUAL_MOVE_TIME));
        // The lag may not take more than half of a move's time.
        let cap = (self.caps.move_time).map(|cap| cap - self.lag(side).min(cap / 2));
        Limits {
            move_time: usual.into_iter().chain(cap).min(),
            clocks: [clock; 2],
            ..asked
        }
    }

    /// What a move may lose on its way to the clock.
    fn lag(&self, side: Side) -> Duration {
        let usual = || usual_lag(self.clocks[side.index()].unwrap_or_default());
        (self.preferences.config.time("lagBuffer")).unwrap_or_else(usual)
    }

    /// Searches for `side`, whose turn it becomes.
    pub(super) fn think(&mut self, side: Side) -> Result<Verdict> {
        let options = self.preferences.options.clone();
        self.think_within(side, &self.limits(side), &options, &|_| {})
    }

    pub(super) fn think_within(
        &mut self,
        side: Side,
        limits: &Limits,
        options: &Options,
        listener: Listener<'_>,
    ) -> Result<Verdict> {
        let started = Instant::now();
        self.game.give_turn(side)?;
        let options = Options {
            move_overhead: self.lag(side),
            ..options.clone()
        };
        let verdict = (self.game.engine).search(limits, &options, &Signals::default(), listener);
        if let Some(clock) = &mut self.clocks[side.index()] {
            clock.run(started.elapsed());
            clock.press();
            clock.remaining = clock
                .remaining
                .min(self.caps.clock.unwrap_or(Duration::MAX));
        }
        verdict
    }

    pub(super) fn choice(verdict: &Verdict) -> &str {
        verdict.choice.first().map_or(PASS, String::as_str)
    }

    /// A handicap game looks hopeless at first, and a finished one is better counted.
    fn gives_up(&mut self, side: Side, verdict: &Verdict) -> bool {
        let config = &self.preferences.config;
        let number = |name| config.number(name).unwrap_or_default();
        // The threshold runs from −1 for a sure loss to 1 for a sure win.
        let least_chances = (number("resignThreshold") + 1.0) / 2.0;
        let scale = self.game.engine.score_scale();
        let is_hopeless = (verdict.nodes >= VISITS_TO_RESIGN
            || config.is_given("allowResignation"))
            && (verdict.variations.first())
                .is_some_and(|best| best.score.chances(scale) < least_chances);
        let run = &mut self.hopeless_moves[side.index()];
        *run = if is_hopeless {
            run.saturating_add(1)
        } else {
            0
        };
        self.game.is_go()
            && config.flag("allowResignation")
            && f64::from(*run) >= number("resignConsecTurns")
            && Self::choice(verdict) != PASS
            && self.game.moves().len() * 2 >= self.game.engine.legal_moves().len()
    }

    /// Plays the move that was found, or resigns, and gives the reply.
    pub(super) fn act(
        &mut self,
        side: Side,
        verdict: &Verdict,
        may_resign: bool,
    ) -> Result<String> {
        if may_resign && self.gives_up(side, verdict) {
            return Ok("resign".to_owned());
        }
        let name = Self::choice(verdict);
        self.game.take(&[Step::Move(side, name.to_owned())])?;
        self.has_moved = true;
        Ok(self.vertex(name))
    }

    /// Searches on the opponent's time, if the config asks for that. The next search keeps the tree.
    pub(super) fn ponder(&mut self, wait_for_input: impl FnOnce()) -> Result<()> {
        let Preferences {
            config, options, ..
        } = &self.preferences;
        if !(self.has_moved && self.game.is_go() && config.flag("ponderingEnabled")) {
            return Ok(());
        }
        let mut limits = config.limits("Pondering");
        // Without any limit this would be an analysis, whose tree does not suit a move to play.
        limits.move_time.get_or_insert(MAX_TIME);
        let engine = &mut self.game.engine;
        until_input(wait_for_input, |signals| {
            engine.search(&limits, options, signals, &|_| {})
        })?
        .map(drop)
    }
}

/// Runs `search` on another thread, and stops it once `wait_for_input` returns.
pub(super) fn until_input<T: Send>(
    wait_for_input: impl FnOnce(),
    search: impl FnOnce(&Signals) -> T + Send,
) -> Result<T> {
    let signals = Signals::default();
    thread::scope(|scope| {
        let searcher = thread::Builder::new().spawn_scoped(scope, || search(&signals));
        let searcher = searcher.context("cannot start a thread")?;
        wait_for_input();
        signals.stop();
        searcher.join().map_err(|_| anyhow!("the search failed"))
    })
}

/// The margin for a network's lag. A quick clock is a local one, and could not spare much.
fn usual_lag(clock: Clock) -> Duration {
    let affordable = clock.allowance(Duration::ZERO, USUAL_MOVES_LEFT).target * 2 / 5;
    affordable.clamp(LEAST_LAG, USUAL_LAG)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Overtime, TimeControl};

    #[test]
    fn a_servers_clock_keeps_a_second_for_lag_and_a_quick_one_a_tenth() {
        for (main_time, period, lag) in [(0, 3, USUAL_LAG), (600, 0, USUAL_LAG), (4, 0, LEAST_LAG)]
        {
            let clock = Clock::new(TimeControl {
                main: Duration::from_secs(main_time),
                overtime: Overtime::new(Duration::from_secs(period), 1, 1),
                ..TimeControl::default()
            });
            assert_eq!(usual_lag(clock), lag);
        }
    }
}
