//! The stop and ponder-hit signals that other threads send to a running search.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

use crate::platform::time::Instant;

/// Looks for signals from outside, and gives them to the search.
#[cfg(web)]
type Poll = Box<dyn Fn(&Signals) + Send + Sync>;

#[derive(Default)]
pub struct Signals {
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    sleeper: Mutex<()>,
    changed: Condvar,
    /// The web has no other threads, so there the search has to ask.
    #[cfg(web)]
    poll: OnceLock<Poll>,
}

impl fmt::Debug for Signals {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (out.debug_struct("Signals").field("stopped", &self.stopped)).finish_non_exhaustive()
    }
}

impl Signals {
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    /// The expected move was played: the clock runs from now.
    pub fn ponder_hit(&self) {
        self.ponder_hit.get_or_init(Instant::now);
        self.wake();
    }

    #[cfg(web)]
    pub fn poll_by(&self, poll: Poll) {
        self.poll.get_or_init(|| poll);
    }

    pub fn is_stopped(&self) -> bool {
        #[cfg(web)]
        self.poll.get().inspect(|poll| poll(self));
        self.stopped.load(Relaxed)
    }

    pub fn ponder_hit_at(&self) -> Option<Instant> {
        self.ponder_hit.get().copied()
    }

    /// Sleeps until the search is stopped, or `released` holds after a signal.
    #[cfg(web)]
    pub fn wait(&self, released: impl Fn() -> bool) {
        while !self.is_stopped() && !released() {
            crate::platform::host::doze();
        }
    }

    /// Sleeps until the search is stopped, or `released` holds after a signal.
    #[cfg(not(web))]
    pub fn wait(&self, released: impl Fn() -> bool) {
        let guard = self.sleeper.lock().unwrap_or_else(PoisonError::into_inner);
        drop(
            self.changed
                .wait_while(guard, |()| !self.is_stopped() && !released()),
        );
    }

    fn wake(&self) {
        // Taking the lock keeps the signal from slipping between a waiter's check and its sleep.
        drop(self.sleeper.lock());
        self.changed.notify_all();
    }
}
