//! The commands that search: moves and resignation.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Session;
use crate::engine::{Listener, Options, Verdict};
use crate::game::{PASS, Side};
use crate::record::Step;
use crate::search::{Limits, Signals};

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

    pub(super) fn limits(&self, side: Side) -> Limits {
        let move_time = self.preferences.move_time;
        let nodes = self.preferences.nodes;
        let clock = self.clocks.limits(side);
        let is_open = clock.is_none() && nodes.is_none();
        Limits {
            move_time: move_time.or(is_open.then_some(USUAL_MOVE_TIME)),
            nodes,
            ..clock.unwrap_or_default()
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
        let clock = self.clocks.limits(side).unwrap_or_default();
        let options = Options {
            move_overhead: (self.preferences.lag).unwrap_or_else(|| usual_lag(&clock)),
            ..options.clone()
        };
        let verdict = (self.game.engine).search(limits, &options, &Signals::default(), listener);
        self.clocks.charge(side, started.elapsed());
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
fn usual_lag(clock: &Limits) -> Duration {
    let allowance = clock.allowance(Side::First, Duration::ZERO, USUAL_MOVES_LEFT);
    let affordable = allowance.map_or(Duration::ZERO, |time| time.target * 2 / 5);
    affordable.clamp(LEAST_LAG, USUAL_LAG)
}

#[cfg(test)]
mod tests {
    use super::super::clock::{Clocks, Overtime};
    use super::*;

    #[test]
    fn a_servers_clock_keeps_a_second_for_lag_and_a_quick_one_a_tenth() {
        for (main_time, period, lag) in [(0, 3, USUAL_LAG), (600, 0, USUAL_LAG), (4, 0, LEAST_LAG)]
        {
            let overtime = Overtime {
                period: Duration::from_secs(period),
                stones: 1,
                counts_periods: true,
            };
            let clocks = Clocks::new(Duration::from_secs(main_time), overtime);
            assert_eq!(usual_lag(&clocks.limits(Side::First).unwrap()), lag);
        }
    }
}
