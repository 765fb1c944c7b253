//! Long work that releases the interpreter's lock and hears Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use anyply::Stop;
use pyo3::prelude::*;

use crate::convert::ResourceError;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Runs `work`, which must end soon after `stop`. If a signal's handler raises, so does this.
///
/// Python runs the handlers only when its own thread asks, so the work gets another. That thread
/// is new each time, since a lasting one would be missing after a `fork`.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    stop: &Stop,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, || {
                let _running = running;
                work()
            });
            let worker = worker.map_err(|error| {
                ResourceError::new_err(format!("cannot start a thread: {error}"))
            })?;
            while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // There is nothing to attach to while the interpreter shuts down.
                let heard = Python::try_attach(|py| py.check_signals());
                heard.transpose().inspect_err(|_| stop.stop())?;
            }
            Ok((worker.join()).unwrap_or_else(|payload| panic::resume_unwind(payload)))
        })
    })
}
