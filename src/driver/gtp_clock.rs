//! A clock in GTP's terms: whole seconds of main time, then periods for a number of stones.

use super::config::ClockSetting;
use crate::search::Clock;

/// With less than a period left, a move is offered this share of the clock.
const LAST_SHARE: u64 = 3;

/// GTP has no increment. Its nearest kin is a period, in seconds, for so many stones that each
/// takes no more than the increment.
fn period_for(increment_ms: u64) -> Option<(u64, u64)> {
    let seconds = (increment_ms / 1000).max(1);
    (increment_ms > 0).then(|| (seconds, (1000 * seconds).div_ceil(increment_ms)))
}

/// The arguments of `time_settings`. Without overtime, an increment shows only in `time_left`.
pub fn settings(control: ClockSetting, has_overtime: bool) -> String {
    let seconds = control.base_ms.div_ceil(1000).max(1);
    let period = period_for(control.increment_ms).filter(|_| has_overtime);
    match (control.moves, period) {
        (Some(moves), _) => format!("0 {seconds} {moves}"),
        (None, Some((period, stones))) => format!("{seconds} {period} {stones}"),
        (None, None) => format!("{seconds} 0 0"),
    }
}

/// The seconds and stones of `time_left`. One period is held back from the main time, because the
/// engine counts on having it afterwards.
pub fn left(clock: Clock, has_overtime: bool) -> (u64, u64) {
    let remaining_ms = clock.remaining.as_millis() as u64;
    let seconds = remaining_ms / 1000;
    match (
        clock.moves_to_go,
        period_for(clock.control.increment.as_millis() as u64).filter(|_| has_overtime),
    ) {
        (Some(moves), _) => (seconds, moves.into()),
        (None, None) => (seconds, 0),
        (None, Some((period, _))) if seconds > period => (seconds - period, 0),
        (None, Some((period, 1))) => (period, 1),
        (None, Some((period, stones))) => {
            let safe = (LAST_SHARE * 1000 * period).div_ceil(remaining_ms.max(1));
            (period, stones.max(safe))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engine_is_never_promised_more_than_its_clock_holds() {
        for increment in [1, 30, 100, 999, 1000, 2500] {
            for remaining in (increment..increment + 5000).step_by(37) {
                let setting = ClockSetting {
                    moves: None,
                    base_ms: remaining - increment,
                    increment_ms: increment,
                };
                let (seconds, stones) = left(setting.start(), true);
                let (period, _) = period_for(increment).unwrap();
                let promised = (1000 * seconds).checked_div(stones);
                assert!(promised.unwrap_or(1000 * (seconds + period)) <= remaining);
            }
        }
    }
}
