//! The draw by threefold repetition.

/// The repetition state of a position, given those since the last irreversible move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repetition {
    /// The plies since the last irreversible move. No earlier position can recur.
    plies: u32,
    /// How often this position has occurred before.
    earlier: u32,
    /// How many plies ago this position last occurred.
    distance: u32,
    /// The XOR of the keys of the positions that have occurred twice, so that reaching one again draws.
    ///
    /// No other history matters: the fastest win repeats no position, so it need only avoid these.
    pub drawn_key: u64,
}

impl Repetition {
    /// Updates the state after a reversible move to `now`. `history` holds all earlier positions.
    #[inline]
    pub fn advance<T: PartialEq>(&mut self, history: &[T], now: &T, key: impl FnOnce() -> u64) {
        (self.plies, self.earlier) = (self.plies + 1, 0);
        let past = self.reversible(history);
        // The same side must be to move.
        for (ply, _) in (past.iter().enumerate().skip(past.len() % 2).step_by(2))
            .filter(|(_, position)| *position == now)
        {
            (self.earlier, self.distance) = (self.earlier + 1, (past.len() - ply) as u32);
        }
        if self.earlier == 1 {
            self.drawn_key ^= key();
        }
    }

    fn reversible<T>(self, history: &[T]) -> &[T] {
        &history[history.len() - self.plies as usize..]
    }

    /// Whether this is the third occurrence.
    #[inline]
    pub fn is_draw(self) -> bool {
        self.earlier >= 2
    }

    /// How many plies ago this position last occurred, if it has.
    #[inline]
    pub fn distance(self) -> Option<usize> {
        (self.earlier > 0).then_some(self.distance as usize)
    }

    /// Whether any position has occurred twice.
    #[inline]
    pub fn any_seen_twice(self) -> bool {
        self.drawn_key != 0
    }

    /// The positions that have occurred twice, so that reaching one again draws.
    pub fn drawn<T: PartialEq + Copy>(self, history: &[T], now: T) -> Vec<T> {
        let seen = [self.reversible(history), &[now]].concat();
        let repeated = (0..seen.len()).filter(|&ply| seen[..ply].contains(&seen[ply]));
        repeated.map(|ply| seen[ply]).collect()
    }
}
