//! The clocks of a GGF game: what its header grants, less the time that each move took.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::game::Side;
use crate::io::input::quoted;
use crate::search::{Clock, MAX_TIME, TimeControl};

fn duration(seconds: f64) -> Option<Duration> {
    Some(Duration::try_from_secs_f64(seconds).ok()?.min(MAX_TIME))
}

/// `[[[DAYS.]HOURS:]MINUTES:]SECONDS`, or nothing for no time.
fn time(text: &str) -> Option<Duration> {
    let days = text.split_once('.').filter(|(_, rest)| rest.contains(':'));
    let (days, rest) = days.unwrap_or(("", text));
    let number = |field: &str| match field.trim() {
        "" => Some(0.0),
        field => field.parse::<f64>().ok(),
    };
    let add = |sum: f64, field| Some(60.0 * sum + number(field)?);
    duration(86_400.0 * number(days)? + rest.split(':').try_fold(0.0, add)?)
}

/// `TIME[/INCREMENT[/GRACE]]`. NBoard writes a bare 0 for a game without clocks.
fn clock(text: &str) -> Result<Option<Clock>> {
    let read = |field| time(field).with_context(|| format!("{} is no clock", quoted(text)));
    let mut fields = text.split('/');
    let control = TimeControl {
        main: read(fields.next().unwrap_or_default())?,
        increment: read(fields.next().unwrap_or_default())?,
        ..TimeControl::default()
    };
    Ok((!control.main.is_zero() || text.contains('/')).then(|| Clock::new(control)))
}

/// Black's and White's.
#[derive(Clone, Copy, Default)]
pub struct Clocks(pub [Option<Clock>; 2]);

impl Clocks {
    /// As they stand at the end of the game.
    pub fn of_game(ggf: &str) -> Result<Self> {
        let mut clocks = Self::default();
        for (name, value) in ggf.split(']').filter_map(|text| text.split_once('[')) {
            match name.trim() {
                "TI" => clocks.0 = [clock(value)?; 2],
                "TB" => clocks.0[0] = clock(value)?,
                "TW" => clocks.0[1] = clock(value)?,
                "B" => clocks.charge(Side::First, value),
                "W" => clocks.charge(Side::Second, value),
                _ => {}
            }
        }
        Ok(clocks)
    }

    /// `item` is `MOVE[/EVALUATION[/SECONDS]]`.
    pub fn charge(&mut self, side: Side, item: &str) {
        let used = item.split('/').nth(2).and_then(time).unwrap_or_default();
        if let Some(clock) = &mut self.0[side.index()] {
            clock.run(used);
            clock.press();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_move_is_taken_off_its_own_clock() {
        let left = |ggf| {
            let Clocks(clocks) = Clocks::of_game(ggf).unwrap();
            clocks.map(|clock| clock.map(|clock| clock.remaining.as_secs_f64()))
        };
        assert_eq!(
            left("(;GM[Othello]TI[15:00//2:00]B[F5//2.5]W[D6/-1.00/60.0]B[C3/0.5];)"),
            [Some(897.5), Some(840.0)]
        );
        assert_eq!(
            left("(;GM[Othello]TB[1.01:00:00]TW[7.5/2]B[F5]W[D6//1];)"),
            [Some(90_000.0), Some(8.5)]
        );
        assert_eq!(left("(;GM[Othello]TI[0]B[F5//3];)"), [None; 2]);
        assert_eq!(left("(;GM[Othello]TI[0:00/0:00/0];)"), [Some(0.0); 2]);
        assert!(Clocks::of_game("(;GM[Othello]TI[-1];)").is_err());
    }
}
