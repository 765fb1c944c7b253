//! The clocks of a game in the terminal: their flags, their faces, and their past.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::game::Side;
use crate::io::input::quoted;
use crate::search::{Clock, MAX_TIME, Overtime, TimeControl};

fn seconds(text: &str) -> Option<Duration> {
    let time = Duration::try_from_secs_f64(text.parse().ok()?).ok()?;
    (time <= MAX_TIME).then_some(time)
}

pub fn parse_main_time(text: &str) -> Result<TimeControl> {
    let (time, increment) = text.split_once('+').unwrap_or((text, "0"));
    let (minutes, more) = time.split_once(':').unwrap_or((time, "0"));
    let read = || {
        let increment = seconds(increment)?;
        let main = (seconds(minutes)? * 60 + seconds(more)?).max(increment);
        (!main.is_zero()).then(|| TimeControl {
            main,
            increment,
            ..TimeControl::default()
        })
    };
    read().with_context(|| {
        let text = quoted(text);
        format!("expected MINUTES[:SECONDS][+INCREMENT], such as 5+3, not {text}")
    })
}

pub fn parse_byo_yomi(text: &str) -> Result<Overtime> {
    let (periods, period) = text.split_once('x').unwrap_or(("1", text));
    let read = || Overtime::new(seconds(period)?, 1, periods.parse().ok()?);
    read().with_context(|| {
        let text = quoted(text);
        format!("expected [PERIODSx]SECONDS, such as 3x30, not {text}")
    })
}

pub fn face(clock: Clock) -> String {
    let seconds = clock.remaining.as_millis().div_ceil(1000);
    let main = format!("{}:{:02}", seconds / 60, seconds % 60);
    match clock.overtime.zip(clock.control.overtime) {
        Some((left, full)) => format!("{main} + {}x{} s", left.periods, full.period.as_secs_f64()),
        None => main,
    }
}

/// Both sides' clocks, at every ply, so that a move that is taken back costs nothing.
pub struct Clocks {
    start: Clock,
    /// By the number of plies played.
    readings: BTreeMap<usize, [Clock; 2]>,
    turn_began: Instant,
}

impl Clocks {
    pub fn new(control: TimeControl) -> Self {
        Self {
            start: Clock::new(control),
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
    pub fn at(&self, plies: usize) -> [Clock; 2] {
        let latest = self.readings.range(..=plies).next_back();
        latest.map_or([self.start; 2], |(_, &readings)| readings)
    }

    /// What the side to move has left at this moment; nothing once its flag has fallen.
    pub fn running(&self, plies: usize, side: Side) -> Option<Clock> {
        let mut clock = self.at(plies)[side.index()];
        clock.run(self.turn_began.elapsed()).then_some(clock)
    }

    /// `side` has moved after so many plies, with `left` on its clock.
    pub fn press(&mut self, plies: usize, side: Side, mut left: Clock) {
        let mut readings = self.at(plies);
        left.press();
        readings[side.index()] = left;
        self.readings.retain(|&earlier, _| earlier <= plies);
        self.readings.insert(plies + 1, readings);
        self.begin_turn();
    }
}
