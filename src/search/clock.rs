//! Time controls, and the clock that runs under one. Every front end parses into these.

use std::time::Duration;

/// A year: longer times are cut to this, so that no sum of them overflows.
pub const MAX_TIME: Duration = Duration::from_hours(366 * 24);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    pub main: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// After this many moves the main time is added again.
    pub moves: Option<u32>,
    pub overtime: Option<Overtime>,
}

/// What follows the main time. A period begins afresh once its moves are made, and is lost if it
/// runs out first. Japanese byo-yomi has one move a period, and Canadian overtime has one period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overtime {
    pub period: Duration,
    pub moves: u32,
    pub periods: u32,
}

impl Overtime {
    /// None if any of the three is zero.
    pub fn new(period: Duration, moves: u32, periods: u32) -> Option<Self> {
        (!period.is_zero() && moves > 0 && periods > 0).then_some(Self {
            period,
            moves,
            periods,
        })
    }
}

/// What one side has left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub control: TimeControl,
    /// Of the main time.
    pub remaining: Duration,
    /// Until the main time is added again.
    pub moves_to_go: Option<u32>,
    /// The time and the moves that are left of the present period, and the periods.
    pub overtime: Option<Overtime>,
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        Self {
            control,
            remaining: control.main,
            moves_to_go: control.moves,
            overtime: control.overtime,
        }
    }

    /// Runs the clock for so long, and tells whether its flag is still up.
    pub fn run(&mut self, time: Duration) -> bool {
        let over = time.saturating_sub(self.remaining);
        self.remaining = self.remaining.saturating_sub(time);
        let (Some(left), Some(full)) = (&mut self.overtime, self.control.overtime) else {
            return over.is_zero();
        };
        let mut later = over;
        while later >= left.period && left.periods > 1 {
            later -= left.period;
            left.period = full.period;
            left.periods -= 1;
        }
        left.period = left.period.saturating_sub(later);
        !left.period.is_zero()
    }

    /// Ends a move: adds the increment, and renews whatever the move completes.
    pub fn press(&mut self) {
        if let (Some(left), Some(full)) = (&mut self.overtime, self.control.overtime)
            && self.remaining.is_zero()
        {
            left.moves -= 1;
            if left.moves == 0 {
                left.period = full.period;
                left.moves = full.moves;
            }
        }
        self.remaining = (self.remaining + self.control.increment).min(MAX_TIME);
        self.moves_to_go = self.moves_to_go.map(|moves| moves.saturating_sub(1));
        if self.moves_to_go == Some(0) {
            self.moves_to_go = self.control.moves;
            self.remaining += self
                .control
                .moves
                .map_or(Duration::ZERO, |_| self.control.main);
        }
    }

    /// What a move should take on average, and what it may never exceed. Neither loses a period.
    /// `overhead` is what a move loses on its way to the clock, and `moves_left` is the game's guess.
    pub fn allowance(&self, overhead: Duration, moves_left: u32) -> Allowance {
        let increment = self.control.increment;
        let (time, gain, moves) = match self.overtime {
            Some(left) if self.remaining.is_zero() => (left.period, increment, Some(left.moves)),
            // In main time, each move may also use what it would have in overtime.
            Some(left) => {
                let share = left.period / left.moves;
                (self.remaining + share, increment + share, self.moves_to_go)
            }
            None => (self.remaining, increment, self.moves_to_go),
        };
        let moves = moves
            .filter(|&moves| moves > 0)
            .unwrap_or(moves_left)
            .clamp(1, 100);
        // Every move until the next refill pays the overhead, less what it gains.
        let reserve = overhead + overhead.saturating_sub(gain) * (moves - 1).min(10);
        let usable = time.saturating_sub(reserve);
        // One slow move must leave time for the rest, so it takes at most half of the clock.
        let ceiling = usable.mul_f64(if moves == 1 { 0.9 } else { 0.5 });
        let target = (usable / moves + gain.mul_f64(0.75)).min(ceiling);
        Allowance {
            target,
            hard: target.mul_f64(2.5).min(ceiling),
        }
    }
}

/// The time for one move: what it should take on average, and what it may never exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub target: Duration,
    pub hard: Duration,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The overtime is a period's seconds, its moves and the periods.
    fn clock(main: u64, increment: u64, moves: Option<u32>, overtime: (u64, u32, u32)) -> Clock {
        Clock::new(TimeControl {
            main: Duration::from_secs(main),
            increment: Duration::from_secs(increment),
            moves,
            overtime: Overtime::new(Duration::from_secs(overtime.0), overtime.1, overtime.2),
        })
    }

    /// The main time and the overtime after each move, until the flag falls.
    fn readings(mut clock: Clock, seconds: &[u64]) -> Vec<(u64, (u64, u32, u32))> {
        let after = |&used| {
            clock
                .run(Duration::from_secs(used))
                .then(|| clock.press())?;
            let left = clock
                .overtime
                .map(|left| (left.period.as_secs(), left.moves, left.periods));
            Some((clock.remaining.as_secs(), left.unwrap_or_default()))
        };
        seconds.iter().map_while(after).collect()
    }

    #[test]
    fn each_kind_of_clock_runs_until_its_flag_falls() {
        let none = (0, 0, 0);
        let fischer = readings(clock(60, 3, None, none), &[1, 62, 4]);
        assert_eq!(fischer, [(62, none), (3, none)]);
        let tournament = readings(clock(10, 0, Some(2), none), &[4, 4, 11, 2]);
        assert_eq!(tournament, [(6, none), (12, none), (1, none)]);
        let japanese = readings(clock(10, 0, None, (30, 1, 3)), &[39, 65, 30]);
        assert_eq!(japanese, [(0, (30, 1, 3)), (0, (30, 1, 1))]);
        let canadian = readings(clock(10, 0, None, (30, 2, 1)), &[4, 8, 20, 30]);
        assert_eq!(
            canadian,
            [(6, (30, 2, 1)), (0, (28, 1, 1)), (0, (30, 2, 1))]
        );
    }

    #[test]
    fn a_move_gets_neither_the_whole_clock_nor_a_second_period() {
        let overhead = Duration::from_millis(20);
        for (clock, least, most) in [
            (clock(1, 5, None, (0, 0, 0)), 0.4, 0.5),
            (clock(1, 0, Some(1), (0, 0, 0)), 0.8, 0.98),
            (clock(0, 0, None, (10, 1, 5)), 8.0, 9.98),
            (Clock::default(), 0.0, 0.0),
        ] {
            let Allowance { target, hard } = clock.allowance(overhead, 20);
            assert!(
                [least, target.as_secs_f64(), hard.as_secs_f64(), most].is_sorted(),
                "{clock:?}"
            );
        }
    }
}
