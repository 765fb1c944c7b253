//! Several threads on one search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread::{self, Builder};

use anyhow::{Context, Result};

use super::Budget;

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
    thread::scope(|scope| {
        for number in 1..threads {
            if let Err(error) = Builder::new().spawn_scoped(scope, move || member(number)) {
                log::warn!("searching on {number} threads: {error}");
                break;
            }
        }
        member(0);
    });
}

/// Checks that the system lets a search have this many threads at once.
pub fn check_threads(threads: usize) -> Result<()> {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        for _ in 1..threads {
            let spawned = Builder::new().spawn_scoped(scope, || drop(gate.read()));
            spawned.with_context(|| format!("cannot start {threads} threads"))?;
        }
        Ok(())
    })
}
