//! GTP's time commands. The controller's word counts; without it the clocks are kept here.

use std::time::Duration;

use anyhow::{Result, bail};

use super::request::Request;
use crate::io::input::quoted;
use crate::search::{Clock, Overtime, TimeControl};

pub const SYSTEMS: [&str; 6] = [
    "none",
    "absolute",
    "byoyomi",
    "canadian",
    "fischer",
    "fischer-capped",
];

/// The further limits of `fischer-capped`.
#[derive(Clone, Copy, Default)]
pub struct Caps {
    /// The increment never takes the clock above this.
    pub clock: Option<Duration>,
    pub move_time: Option<Duration>,
}

/// Reads the numbers of a time `system`. Gives no control for a game without clocks.
pub fn time_control(
    system: &str,
    request: &mut Request<'_>,
) -> Result<(Option<TimeControl>, Caps)> {
    let mut control = TimeControl::default();
    let mut caps = Caps::default();
    match system {
        "none" => {}
        "absolute" => control.main = request.seconds()?,
        "fischer" | "fischer-capped" => {
            control.main = request.seconds()?;
            control.increment = request.seconds()?;
            if system == "fischer-capped" {
                caps.clock = request.optional_seconds()?;
                caps.move_time = request.optional_seconds()?;
            }
        }
        "canadian" | "byoyomi" => {
            control.main = request.seconds()?;
            let period = request.seconds()?;
            control.overtime = match (system, request.number()?) {
                ("byoyomi", periods) => Overtime::new(period, 1, periods),
                // A period without stones is GTP's way to say that there is no limit.
                (_, 0) if !period.is_zero() => return Ok((None, caps)),
                (_, stones) => Overtime::new(period, stones, 1),
            };
        }
        _ => bail!(
            "syntax error: expected one of {}, not {}",
            SYSTEMS.join(", "),
            quoted(system)
        ),
    }
    Ok(((control != TimeControl::default()).then_some(control), caps))
}

/// The clock that `time_left` describes. `stones` is 0 in main time; in byo-yomi it counts periods.
pub fn reported(control: TimeControl, time: Duration, stones: u32) -> Clock {
    let mut clock = Clock::new(control);
    match &mut clock.overtime {
        Some(left) if stones > 0 => {
            clock.remaining = Duration::ZERO;
            left.period = time;
            left.moves = left.moves.min(stones);
            left.periods = 1;
        }
        _ => {
            clock.remaining = time;
            clock.moves_to_go = (stones > 0).then_some(stones);
        }
    }
    clock
}
