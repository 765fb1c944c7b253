//! Main time and byo-yomi. The controller's word counts; without it the clocks are kept here.

use std::time::Duration;

use crate::game::Side;
use crate::search::{Clock, Limits};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overtime {
    pub period: Duration,
    /// The moves to make in each period; 0 for no overtime.
    pub stones: u32,
    /// Japanese byo-yomi, where `time_left` counts periods in place of stones.
    pub counts_periods: bool,
}

/// The time left, and the stones to play in it; none in main time.
type Reading = (Duration, u32);

#[derive(Default)]
pub struct Clocks {
    /// None in a game without clocks.
    main_time: Option<Duration>,
    overtime: Overtime,
    readings: [Option<Reading>; 2],
}

impl Clocks {
    /// As in GTP, a period without stones means no limit; so does no time at all.
    pub fn new(main_time: Duration, overtime: Overtime) -> Self {
        let is_limited = match overtime.period {
            Duration::ZERO => !main_time.is_zero(),
            _ => overtime.stones > 0,
        };
        let mut clocks = Self {
            main_time: is_limited.then_some(main_time),
            overtime: if overtime.period.is_zero() {
                Overtime::default()
            } else {
                overtime
            },
            readings: [None; 2],
        };
        clocks.reset();
        clocks
    }

    pub fn reset(&mut self) {
        self.readings = [self.main_time.map(|time| self.or_next_period((time, 0))); 2];
    }

    fn or_next_period(&self, reading: Reading) -> Reading {
        match reading {
            (Duration::ZERO, 0) => (self.overtime.period, self.overtime.stones),
            _ => reading,
        }
    }

    pub fn set(&mut self, side: Side, time: Duration, stones: u32) {
        let stones = if self.overtime.counts_periods {
            stones.min(1)
        } else {
            stones
        };
        self.readings[side.index()] = Some(self.or_next_period((time, stones)));
    }

    /// Takes the time of a move off a clock.
    pub fn charge(&mut self, side: Side, mut used: Duration) {
        let Some((mut time, mut stones)) = self.readings[side.index()] else {
            return;
        };
        if stones == 0 && used >= time {
            (used, (time, stones)) = (used - time, self.or_next_period((Duration::ZERO, 0)));
        }
        self.readings[side.index()] = Some(match stones {
            1 if self.overtime.stones > 0 => self.or_next_period((Duration::ZERO, 0)),
            _ => (time.saturating_sub(used), stones.saturating_sub(1)),
        });
    }

    /// The limits that the clock of `side` sets, if it has one.
    pub fn limits(&self, side: Side) -> Option<Limits> {
        let (time, stones) = self.readings[side.index()]?;
        // In main time, each move may also use what it would have in overtime.
        let increment = match stones {
            0 => self.overtime.period.checked_div(self.overtime.stones),
            _ => None,
        };
        let increment = increment.unwrap_or_default();
        Some(Limits {
            clocks: [Clock {
                remaining: Some(time + increment),
                increment,
            }; 2],
            moves_to_go: (stones > 0).then_some(stones),
            ..Limits::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    fn canadian(period: u64, stones: u32) -> Overtime {
        Overtime {
            period: seconds(period),
            stones,
            counts_periods: false,
        }
    }

    #[test]
    fn main_time_runs_into_periods_that_renew() {
        let mut clocks = Clocks::new(seconds(10), canadian(30, 3));
        for (used, left, stones) in [(4, 6, 0), (8, 28, 2), (5, 23, 1), (20, 30, 3)] {
            clocks.charge(Side::First, seconds(used));
            assert_eq!(
                clocks.readings,
                [Some((seconds(left), stones)), Some((seconds(10), 0))]
            );
        }
    }

    #[test]
    fn a_move_stays_within_a_japanese_period_however_many_are_left() {
        let overtime = Overtime {
            counts_periods: true,
            ..canadian(10, 1)
        };
        let mut clocks = Clocks::new(seconds(0), overtime);
        clocks.set(Side::Second, seconds(10), 5);
        let limits = clocks.limits(Side::Second).unwrap();
        let allowance = limits.allowance(Side::Second, Duration::ZERO, 50).unwrap();
        assert!(allowance.target > seconds(8) && allowance.hard < seconds(10));
    }

    #[test]
    fn a_period_without_stones_is_no_limit() {
        assert_eq!(
            Clocks::new(seconds(60), canadian(1, 0)).limits(Side::First),
            None
        );
        assert!(
            Clocks::new(seconds(60), canadian(0, 0))
                .limits(Side::First)
                .is_some()
        );
    }
}
