//! The positions that wait or are being searched, and the share of the cores that each search has.
//!
//! A search that runs alone may use every core. When the shares change it is interrupted, and goes
//! on from its tree with another number of threads.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::query::Query;
use crate::search::Signals;

/// One position to analyse.
#[derive(Clone)]
pub struct Task {
    pub query: Arc<Query>,
    pub turn: usize,
    /// Counts the tasks in the order of their arrival.
    pub number: u64,
}

/// Leave to search with so many threads, until the signals say stop.
#[derive(Clone)]
pub struct Grant {
    pub threads: usize,
    pub signals: Arc<Signals>,
}

struct Running {
    task: Task,
    grant: Grant,
    is_terminated: bool,
}

#[derive(Default)]
struct State {
    cores: usize,
    workers: usize,
    /// By priority, and then by arrival.
    waiting: BTreeMap<(Reverse<i64>, u64), Task>,
    running: BTreeMap<u64, Running>,
    arrivals: u64,
    is_closed: bool,
}

impl State {
    /// The threads that a task is due.
    fn share(&self, task: &Task) -> usize {
        let searches = (self.running.len() + self.waiting.len()).clamp(1, self.workers);
        (task.query.config.threads("numSearchThreads")).min(self.cores / searches)
    }

    fn free_cores(&self) -> usize {
        let threads = self.running.values().map(|running| running.grant.threads);
        self.cores - threads.sum::<usize>()
    }

    /// Needs a free core.
    fn start(&mut self, task: &Task) -> Grant {
        let mut grant = Grant {
            threads: 0,
            signals: Arc::default(),
        };
        let running = |grant: &Grant| Running {
            task: task.clone(),
            grant: grant.clone(),
            is_terminated: false,
        };
        // The task must be counted among the searches, but hold no core yet.
        self.running.insert(task.number, running(&grant));
        grant.threads = self.share(task).min(self.free_cores());
        self.running.insert(task.number, running(&grant));
        grant
    }

    /// Interrupts the searches that have more than their share, or could have twice as much.
    fn rebalance(&self) {
        for Running { task, grant, .. } in self.running.values() {
            let share = self.share(task);
            if grant.threads > share
                || 2 * grant.threads <= share.min(grant.threads + self.free_cores())
            {
                grant.signals.stop();
            }
        }
    }
}

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

impl Queue {
    /// There are no more `workers` than `cores`.
    pub fn new(cores: usize, workers: usize) -> Self {
        Self {
            state: Mutex::new(State {
                cores,
                workers,
                ..State::default()
            }),
            changed: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let outcome = change(&mut state);
        state.rebalance();
        self.changed.notify_all();
        outcome
    }

    pub fn add(&self, query: Query) {
        let query = Arc::new(query);
        self.change(|state| {
            for (&turn, &priority) in &query.turns {
                state.arrivals += 1;
                let task = Task {
                    query: query.clone(),
                    turn,
                    number: state.arrivals,
                };
                state.waiting.insert((Reverse(priority), task.number), task);
            }
        });
    }

    /// Waits for a task and a core. None once the queue is closed and empty.
    pub fn next(&self) -> Option<(Task, Grant)> {
        let must_wait = |state: &mut State| match state.waiting.is_empty() {
            true => !state.is_closed,
            false => state.free_cores() == 0,
        };
        let state = self.changed.wait_while(self.state(), must_wait);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        let (_, task) = state.waiting.pop_first()?;
        let grant = state.start(&task);
        // Another worker may now find the queue empty, and end.
        self.changed.notify_all();
        Some((task, grant))
    }

    /// Lets an interrupted search go on, unless it was terminated.
    pub fn renew(&self, task: &Task) -> Option<Grant> {
        self.change(|state| {
            let is_terminated = state.running.get(&task.number)?.is_terminated;
            (!is_terminated).then(|| state.start(task))
        })
    }

    pub fn finish(&self, task: &Task) {
        self.change(|state| state.running.remove(&task.number));
    }

    /// Stops the chosen searches, and gives the chosen tasks that had not begun.
    pub fn terminate(&self, is_chosen: impl Fn(&Task) -> bool) -> Vec<Task> {
        self.change(|state| {
            for running in state
                .running
                .values_mut()
                .filter(|running| is_chosen(&running.task))
            {
                running.is_terminated = true;
                running.grant.signals.stop();
            }
            let chosen = state.waiting.extract_if(.., |_, task| is_chosen(task));
            chosen.map(|(_, task)| task).collect()
        })
    }

    /// No more tasks will come.
    pub fn close(&self) {
        self.change(|state| state.is_closed = true);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::fields::Fields;
    use super::*;
    use crate::protocol::katago::{Config, Protocol};

    fn query() -> Query {
        let fields = json!({
            "boardXSize": 2, "boardYSize": 2, "rules": "aga", "moves": [],
            "overrideSettings": { "numSearchThreads": 16 },
        });
        let fields = Fields(serde_json::from_value(fields).unwrap());
        let config = Config::new(Protocol::Analysis, 4);
        Query::read("", fields, &crate::games::go(), &config)
            .unwrap()
            .0
    }

    #[test]
    fn a_lone_search_has_every_core_and_shares_them_with_a_newcomer() {
        let queue = Queue::new(4, 2);
        queue.add(query());
        let (first, alone) = queue.next().unwrap();
        assert!(alone.threads == 4 && !alone.signals.is_stopped());
        queue.add(query());
        assert!(alone.signals.is_stopped());
        let shared = queue.renew(&first).unwrap();
        let (second, other) = queue.next().unwrap();
        assert_eq!((shared.threads, other.threads), (2, 2));
        assert!(!shared.signals.is_stopped());
        queue.finish(&second);
        assert!(shared.signals.is_stopped());
        assert_eq!(queue.renew(&first).unwrap().threads, 4);
        assert!(queue.terminate(|_| true).is_empty() && queue.renew(&first).is_none());
    }
}
