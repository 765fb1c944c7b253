//! The game clock: main time, with an increment or with Japanese byo-yomi.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::game::Side;
use crate::io::input::quoted;
use crate::search::{Clock, Limits, MAX_TIME};

fn seconds(text: &str) -> Option<Duration> {
    let time = Duration::try_from_secs_f64(text.parse().ok()?).ok()?;
    (time <= MAX_TIME).then_some(time)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MainTime {
    time: Duration,
    increment: Duration,
}

impl MainTime {
    pub fn parse(text: &str) -> Result<Self> {
        let (time, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, more) = time.split_once(':').unwrap_or((time, "0"));
        let read = || {
            let time = seconds(minutes)? * 60 + seconds(more)?;
            let increment = seconds(increment)?;
            (!(time + increment).is_zero()).then_some(Self { time, increment })
        };
        read().with_context(|| {
            let text = quoted(text);
            format!("expected MINUTES[:SECONDS][+INCREMENT], such as 5+3, not {text}")
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByoYomi {
    periods: u32,
    period: Duration,
}

impl ByoYomi {
    pub fn parse(text: &str) -> Result<Self> {
        let (periods, period) = text.split_once('x').unwrap_or(("1", text));
        let read = || {
            Some(Self {
                periods: periods.parse().ok().filter(|&periods| periods > 0)?,
                period: seconds(period).filter(|period| !period.is_zero())?,
            })
        };
        read().with_context(|| {
            let text = quoted(text);
            format!("expected [PERIODSx]SECONDS, such as 3x30, not {text}")
        })
    }
}

/// What one side has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    main: Duration,
    overtime: ByoYomi,
}

impl Reading {
    /// What is left after thinking for `used`; nothing once the flag has fallen.
    fn less(mut self, used: Duration) -> Option<Self> {
        let over = used.saturating_sub(self.main);
        self.main = self.main.saturating_sub(used);
        if !over.is_zero() {
            let spent = (over.as_nanos()).checked_div(self.overtime.period.as_nanos())?;
            let left = self.overtime.periods.checked_sub(spent.try_into().ok()?);
            self.overtime.periods = left.filter(|&left| left > 0)?;
        }
        Some(self)
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.main.as_millis().div_ceil(1000);
        write!(out, "{}:{:02}", seconds / 60, seconds % 60)?;
        match self.overtime {
            ByoYomi { periods: 0, .. } => Ok(()),
            ByoYomi { periods, period } => write!(out, " + {periods}x{} s", period.as_secs_f64()),
        }
    }
}

/// Both sides' clocks, at every ply, so that a move that is taken back costs nothing.
pub struct Clocks {
    start: Reading,
    increment: Duration,
    /// By the number of plies played.
    readings: BTreeMap<usize, [Reading; 2]>,
    turn_began: Instant,
}

impl Clocks {
    pub fn new(main: MainTime, overtime: ByoYomi) -> Self {
        Self {
            start: Reading {
                main: main.time.max(main.increment),
                overtime,
            },
            increment: main.increment,
            readings: BTreeMap::new(),
            turn_began: Instant::now(),
        }
    }

    pub fn reset(&mut self) {
        self.readings.clear();
        self.begin_turn();
    }

    pub fn begin_turn(&mut self) {
        self.turn_began = Instant::now();
    }

    /// As they stood when the turn after so many plies began.
    pub fn at(&self, plies: usize) -> [Reading; 2] {
        let latest = self.readings.range(..=plies).next_back();
        latest.map_or([self.start; 2], |(_, &readings)| readings)
    }

    /// What the side to move has left at this moment; nothing once its flag has fallen.
    pub fn running(&self, plies: usize, side: Side) -> Option<Reading> {
        self.at(plies)[side.index()].less(self.turn_began.elapsed())
    }

    /// `side` has moved after so many plies, with `left` on its clock.
    pub fn press(&mut self, plies: usize, side: Side, mut left: Reading) {
        let mut readings = self.at(plies);
        left.main += self.increment;
        readings[side.index()] = left;
        self.readings.retain(|&earlier, _| earlier <= plies);
        self.readings.insert(plies + 1, readings);
        self.begin_turn();
    }

    /// `limits`, and those of a clock with `left` on it. They never spend a period of byo-yomi.
    pub fn limit(&self, left: Reading, limits: &Limits) -> Limits {
        let period = left.overtime.period;
        let clock = Clock {
            remaining: Some(left.main + period),
            increment: self.increment + period,
        };
        Limits {
            clocks: [clock; 2],
            moves_to_go: left.main.is_zero().then_some(1),
            ..limits.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clocks(main: &str, overtime: Option<&str>) -> Clocks {
        let overtime = overtime.map(|text| ByoYomi::parse(text).unwrap());
        Clocks::new(MainTime::parse(main).unwrap(), overtime.unwrap_or_default())
    }

    /// The first side's clock after each of its moves, until its flag falls.
    fn shown(mut clocks: Clocks, seconds: &[u64]) -> Vec<String> {
        let press = |(ply, &used)| {
            let left = clocks.at(ply)[0].less(Duration::from_secs(used))?;
            clocks.press(ply, Side::First, left);
            Some(clocks.at(ply + 1)[0].to_string())
        };
        seconds.iter().enumerate().map_while(press).collect()
    }

    #[test]
    fn the_increment_comes_after_the_move() {
        assert_eq!(shown(clocks("1+3", None), &[1, 62, 4]), ["1:02", "0:03"]);
    }

    #[test]
    fn a_period_is_lost_only_when_it_is_used_up() {
        assert_eq!(
            shown(clocks("0:10", Some("3x30")), &[39, 29, 65, 30]),
            ["0:00 + 3x30 s", "0:00 + 3x30 s", "0:00 + 1x30 s"]
        );
    }
}
