//! Pools of lasting threads.

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Workers that last as long as the pool. Rayon's parallel calls inside it use only these.
pub fn pool(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.max(1));
    builder.build().context("cannot start a thread")
}

/// Runs `work` once on each of so many threads, which are numbered from 0. Results come in that order.
pub fn in_parallel<R: Send>(threads: usize, work: &(dyn Fn(usize) -> R + Sync)) -> Result<Vec<R>> {
    Ok(pool(threads)?.broadcast(|thread| work(thread.index())))
}
