//! The commands that search: moves and resignation.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Session;
use crate::engine::{Listener, Options, Verdict};
use crate::game::{PASS, Side};
use crate::record::Step;
use crate::search::{Clock, Limits, Signals};

const USUAL_MOVE_TIME: Duration = Duration::from_secs(2);
/// A game on a server can lose a second on each move, and one in a GUI a tenth.
const USUAL_LAG: Duration = Duration::from_secs(1);
const LEAST_LAG: Duration = Duration::from_millis(100);
/// For judging how quick a clock is.
const USUAL_MOVES_LEFT: u32 = 100;
/// Fewer visits are no ground for giving up.
const VISITS_TO_RESIGN: u64 = 100;

impl Session {
    /// The chance of winning with a move, in hundredths of a percent.
    fn win_rate(&self, verdict: &Verdict, rank: usize) -> i32 {
        let score = verdict.variations[rank].score;
        (score.chances(self.game.engine.score_scale()) * 10_000.0).round() as i32
    }

    pub(super) fn reset_clocks(&mut self) {
        self.clocks = [self.time_control.map(Clock::new); 2];
    }

    pub(super) fn limits(&self, side: Side) -> Limits {
        let move_time = self.preferences.move_time;
        let nodes = self.preferences.nodes;
        let clock = self.clocks[side.index()];
        let is_open = clock.is_none() && nodes.is_none();
        Limits {
            move_time: move_time.or(is_open.then_some(USUAL_MOVE_TIME)),
            nodes,
            clocks: [clock; 2],
            ..Limits::default()
        }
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
        let clock = &mut self.clocks[side.index()];
        let options = Options {
            move_overhead: (self.preferences.lag)
                .unwrap_or_else(|| usual_lag(clock.unwrap_or_default())),
            ..options.clone()
        };
        let verdict = (self.game.engine).search(limits, &options, &Signals::default(), listener);
        if let Some(clock) = clock {
            clock.run(started.elapsed());
            clock.press();
        }
        verdict
    }

    pub(super) fn choice(verdict: &Verdict) -> &str {
        verdict.choice.first().map_or(PASS, String::as_str)
    }

    /// A handicap game looks hopeless at first, and a finished one is better counted.
    fn gives_up(&self, verdict: &Verdict) -> bool {
        self.game.is_go()
            && verdict.nodes >= VISITS_TO_RESIGN
            && Self::choice(verdict) != PASS
            && self.win_rate(verdict, 0) < i32::from(self.preferences.resign_percent) * 100
            && self.game.moves().len() * 2 >= self.game.engine.legal_moves().len()
    }

    /// Plays the move that was found, or resigns, and gives the reply.
    pub(super) fn act(
        &mut self,
        side: Side,
        verdict: &Verdict,
        may_resign: bool,
    ) -> Result<String> {
        if may_resign && self.gives_up(verdict) {
            return Ok("resign".to_owned());
        }
        let name = Self::choice(verdict);
        self.game.take(&[Step::Move(side, name.to_owned())])?;
        Ok(self.vertex(name))
    }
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
