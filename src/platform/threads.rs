//! Work that several threads share out.

use std::thread::{self, Builder};

use anyhow::{Context, Result};

/// Runs `work` on this thread, as number 0, and on `threads - 1` more. Results come in that order.
pub fn in_parallel<R: Send>(threads: usize, work: &(dyn Fn(usize) -> R + Sync)) -> Result<Vec<R>> {
    thread::scope(|scope| {
        let spawn = |number| Builder::new().spawn_scoped(scope, move || work(number));
        let helpers: Result<Vec<_>, _> = (1..threads).map(spawn).collect();
        let helpers = helpers.context("cannot start a thread")?;
        let mut results = vec![work(0)];
        for helper in helpers {
            let result = helper.join();
            results.push(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        Ok(results)
    })
}
