//! When a search must end. Without a time limit no decision here reads the clock.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::Signals;
use super::clock::Allowance;
use crate::platform::time::Instant;

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    signals: &'a Signals,
    /// The nodes of all threads so far.
    nodes: &'a AtomicU64,
    node_limit: u64,
    started: Instant,
    time: Option<Allowance>,
    /// The clock stands still until a ponder hit.
    pondering: bool,
    /// Set when a teammate has finished the work.
    called_off: Option<&'a AtomicBool>,
    /// Called whenever a thread has added to the shared count, so that a long search can report.
    pulse: &'a (dyn Fn() + Sync),
}

impl<'a> Budget<'a> {
    /// A budget that only `signals` can end.
    pub fn new(signals: &'a Signals, nodes: &'a AtomicU64) -> Self {
        Self {
            signals,
            nodes,
            node_limit: u64::MAX,
            started: Instant::now(),
            time: None,
            pondering: false,
            called_off: None,
            pulse: &|| {},
        }
    }

    pub fn with_time(self, time: Option<Allowance>, pondering: bool) -> Self {
        Self {
            time,
            pondering,
            ..self
        }
    }

    /// At most `nodes` more.
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self {
            node_limit: self.node_limit.min(self.nodes().saturating_add(nodes)),
            ..self
        }
    }

    pub(super) fn until(self, called_off: &'a AtomicBool) -> Self {
        Self {
            called_off: Some(called_off),
            ..self
        }
    }

    pub(super) fn with_pulse(self, pulse: &'a (dyn Fn() + Sync)) -> Self {
        Self { pulse, ..self }
    }

    /// A `share` of the time and nodes that are left, to be used in full.
    pub fn portion(self, share: f64) -> Self {
        let time = self.time.map(|time| {
            let used = self.time_used();
            let hard = (used + time.hard.saturating_sub(used).mul_f64(share)).min(time.hard);
            Allowance { target: hard, hard }
        });
        match self.nodes_left() {
            Some(left) => Self { time, ..self }.with_nodes((left as f64 * share) as u64),
            None => Self { time, ..self },
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The time since the search began, for reports.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn nodes_left(&self) -> Option<u64> {
        (self.node_limit != u64::MAX).then(|| self.node_limit.saturating_sub(self.nodes()))
    }

    fn time_used(&self) -> Duration {
        if !self.pondering {
            return self.started.elapsed();
        }
        let hit = self.signals.ponder_hit_at();
        hit.map_or(Duration::ZERO, |hit| hit.max(self.started).elapsed())
    }

    /// How many nodes still fit at this rate; infinitely many without limits.
    pub fn affordable_nodes(&self, nodes_per_second: f64) -> f64 {
        let seconds = |time: Allowance| time.hard.saturating_sub(self.time_used()).as_secs_f64();
        let by_time = self.time.map_or(f64::INFINITY, seconds) * nodes_per_second;
        by_time.min(self.nodes_left().map_or(f64::INFINITY, |left| left as f64))
    }

    /// Whether the search must end now.
    pub fn is_spent(&self) -> bool {
        self.called_off.is_some_and(|flag| flag.load(Relaxed))
            || self.nodes_left() == Some(0)
            || self.is_interrupted()
    }

    /// Whether even the node that is under way must be given up.
    pub fn is_interrupted(&self) -> bool {
        self.signals.is_stopped() || self.time.is_some_and(|time| self.time_used() >= time.hard)
    }

    /// Whether `share` of the move's usual time is used, on a clock that keeps what is saved.
    pub fn is_past_target(&self, share: f64) -> bool {
        self.time.is_some_and(|time| {
            time.target < time.hard && self.time_used() >= time.target.mul_f64(share)
        })
    }

    /// A counter for one thread that looks at the budget every `interval` nodes.
    pub fn meter(self, interval: u64) -> Meter<'a> {
        Meter {
            budget: self,
            interval,
            counted: 0,
            shared: 0,
            next_look: 0,
        }
    }
}

/// One thread's node count. It joins the shared count in batches, and when dropped.
pub struct Meter<'a> {
    budget: Budget<'a>,
    interval: u64,
    counted: u64,
    shared: u64,
    next_look: u64,
}

impl Meter<'_> {
    /// Counts a node, or gives `None` once the budget is spent.
    #[inline(always)]
    pub fn tick(&mut self) -> Option<()> {
        if self.counted >= self.next_look {
            self.look()?;
        }
        self.counted += 1;
        Some(())
    }

    /// Counts nodes that were searched without ticks.
    #[inline(always)]
    pub fn add(&mut self, nodes: u64) {
        self.counted += nodes;
    }

    /// This thread's nodes.
    #[inline(always)]
    pub fn count(&self) -> u64 {
        self.counted
    }

    /// Brings the shared count up to date, as before a report.
    pub fn share(&mut self) {
        self.budget
            .nodes
            .fetch_add(self.counted - self.shared, Relaxed);
        self.shared = self.counted;
    }

    #[cold]
    fn look(&mut self) -> Option<()> {
        // Threads that write the shared count too often fight over its cache line.
        if self.budget.node_limit != u64::MAX || self.counted - self.shared >= 64 * self.interval {
            self.share();
            (self.budget.pulse)();
        }
        if self.budget.is_spent() {
            return None;
        }
        // The first nodes touch new pages of a table, which can take milliseconds each.
        let interval = self.interval.min(1 + self.counted / 512);
        self.next_look = self.counted + interval.min(self.budget.nodes_left().unwrap_or(u64::MAX));
        Some(())
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.share();
    }
}
