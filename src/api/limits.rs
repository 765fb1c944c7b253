//! When a search ends, and how many lines it gives.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::Options;
use crate::search::{self, Goal, Signals};

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// After this many plies, at most 120.
    Depth(u32),
    /// After this many nodes, or playouts in a Monte Carlo search.
    Nodes(u64),
    /// After this long.
    Time(Duration),
    /// Once the value is proven, which on a large board may be never.
    Solved,
}

/// Any number of limits, of which the first to be reached ends the search. The default has none.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(super) search: search::Limits,
    lines: Option<usize>,
    stop: Stop,
}

/// Ends searches from another thread. Its clones are the same switch, which cannot be reset.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<Signals>);

impl Limits {
    /// Adds a limit, in place of any earlier one of its kind.
    pub fn with(mut self, limit: Limit) -> Self {
        match limit {
            Limit::Depth(plies) => self.search.depth = Some(plies.min(search::MAX_DEPTH)),
            Limit::Nodes(nodes) => self.search.nodes = Some(nodes),
            Limit::Time(time) => self.search.move_time = Some(time.min(search::MAX_TIME)),
            Limit::Solved => self.search.solve = Some(Goal::Score),
        }
        self
    }

    /// Asks for so many of the best moves, at least one, in place of the option `MultiPV`.
    pub fn with_lines(mut self, lines: usize) -> Self {
        self.lines = Some(lines.max(1));
        self
    }

    /// Lets `stop` end the search.
    pub fn with_stop(mut self, stop: &Stop) -> Self {
        self.stop = stop.clone();
        self
    }

    pub(super) fn signals(&self) -> &Signals {
        &self.stop.0
    }

    /// The engine's options, as this search changes them.
    pub(super) fn options(&self, usual: &Options) -> Options {
        Options {
            multi_pv: self.lines.unwrap_or(usual.multi_pv),
            ..usual.clone()
        }
    }
}

impl From<Limit> for Limits {
    fn from(limit: Limit) -> Self {
        Self::default().with(limit)
    }
}

impl Stop {
    /// Makes every search that has this switch return what it has found so far.
    pub fn stop(&self) {
        self.0.stop();
    }
}
