//! Solving a list of positions on several threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Analysis, Engine, Error, ErrorKind, Limits};
use crate::engine::{MAX_THREADS, all_cores};
use crate::platform::threads::in_parallel;

impl Engine {
    /// Does [`solve`](Self::solve) for each of `positions`, which are written as for
    /// [`set_position`](Self::set_position). The results come in the same order.
    ///
    /// Each of the `threads`, by default one for each core, solves one position at a time and has
    /// its own `Hash`. The `limits` hold for each position. A bad position is refused before any is
    /// solved, and after a stop the positions that were not begun get an empty result.
    pub fn solve_all(
        &self,
        positions: &[impl AsRef<str> + Sync],
        limits: impl Into<Limits>,
        threads: Option<usize>,
    ) -> Result<Vec<Analysis>, Error> {
        let limits = limits.into();
        let is_stopped = || limits.signals().is_stopped();
        let mut solver = self.clone();
        solver.set_option("Threads", "1")?;
        for (index, position) in positions.iter().enumerate().take_while(|_| !is_stopped()) {
            (solver.set_position(position.as_ref()))
                .map_err(|error| error.context(format!("the position at index {index}")))?;
        }

        let most_threads = positions.len().clamp(1, MAX_THREADS as usize);
        let threads = threads.unwrap_or_else(all_cores).clamp(1, most_threads);
        let solver = Mutex::new(solver);
        let results = Vec::from_iter(positions.iter().map(|_| OnceLock::new()));
        let next = AtomicUsize::new(0);
        let work = |_| {
            let mut solver = (solver.lock().unwrap_or_else(PoisonError::into_inner)).clone();
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(position) = positions.get(index).filter(|_| !is_stopped()) else {
                    return Ok(());
                };
                solver.set_position(position.as_ref())?;
                let analysis = (solver.solve(limits.clone()))
                    .inspect_err(|_| next.store(positions.len(), Relaxed))?;
                results[index].get_or_init(|| analysis);
            }
        };
        let endings = in_parallel(threads, &work);
        let endings = endings.map_err(|cause| ErrorKind::Resources.because(cause))?;
        endings.into_iter().collect::<Result<(), Error>>()?;
        let results = results.into_iter().map(OnceLock::into_inner);
        Ok(results.map(Option::unwrap_or_default).collect())
    }
}
