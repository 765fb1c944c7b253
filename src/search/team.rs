//! Several threads on one search.

use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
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
    let finished = AtomicBool::new(false);
    let member = |number: usize| {
        let result = work(number, budget.until(&finished));
        finished.store(true, Relaxed);
        result
    };
    thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads)
            .map_while(|number| {
                let spawned = Builder::new().spawn_scoped(scope, move || member(number));
                spawned
                    .inspect_err(|error| log::warn!("searching on {number} threads: {error}"))
                    .ok()
            })
            .collect();
        let mut results = vec![member(0)];
        for helper in helpers {
            results.push(
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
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
