//! Several threads on one search.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use rayon::ThreadPool;

use super::Budget;
use crate::platform::threads::pool;

thread_local! {
    /// The helpers of this thread's searches. They last, since a tree search runs a team many times.
    static HELPERS: Cell<Option<ThreadPool>> = const { Cell::new(None) };
}

/// Runs `work` on this thread, as number 0, and on `threads - 1` more. The first to return spends
/// the budget of the others. The results come in the threads' order.
pub fn run_team<R: Send>(
    threads: usize,
    budget: Budget<'_>,
    work: impl Fn(usize, Budget<'_>) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::new();
    results.resize_with(threads.max(1), || Mutex::new(None));
    run_members(threads, budget, &|number, budget| {
        let result = work(number, budget);
        *results[number]
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = Some(result);
    });
    let mut finished = Vec::new();
    for result in results {
        finished.extend(result.into_inner().unwrap_or_else(PoisonError::into_inner));
    }
    finished
}

/// Not generic, so that the code for threads is compiled once.
fn run_members(threads: usize, budget: Budget<'_>, work: &(dyn Fn(usize, Budget<'_>) + Sync)) {
    let finished = AtomicBool::new(false);
    let member = |number: usize| {
        work(number, budget.until(&finished));
        finished.store(true, Relaxed);
    };
    if threads <= 1 {
        return member(0);
    }
    let kept = HELPERS
        .take()
        .filter(|pool| pool.current_num_threads() == threads - 1);
    match kept.map_or_else(|| pool(threads - 1), Ok) {
        Ok(helpers) => {
            helpers.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, helper| member(helper.index() + 1));
                member(0);
            });
            HELPERS.set(Some(helpers));
        }
        Err(error) => {
            log::warn!("searching on one thread: {error:#}");
            member(0);
        }
    }
}

/// Checks that the system lets a search have this many threads at once.
pub fn check_threads(threads: usize) -> Result<()> {
    if threads > 1 {
        pool(threads - 1).with_context(|| format!("cannot start {threads} threads"))?;
    }
    Ok(())
}
