//! Signal handling during a match: Ctrl-C, Ctrl-Z and hangups.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use anyhow::{Context, Result};

use crate::driver::supervisor::Supervisor;

static RESUMPTIONS: AtomicU32 = AtomicU32::new(0);

/// How often the process has been continued after a suspension, during which the game clocks kept running.
pub fn resumptions() -> u32 {
    RESUMPTIONS.load(Relaxed)
}

fn catch_interruptions(supervisor: Arc<Supervisor>) -> Result<()> {
    ctrlc::set_handler(move || supervisor.call_off()).context("cannot catch Ctrl-C")
}

/// Makes Ctrl-C, SIGTERM and SIGHUP cancel the match. Under `nohup`, SIGHUP stays ignored.
#[cfg(unix)]
pub fn watch(supervisor: Arc<Supervisor>) -> Result<()> {
    use libc::{SIG_IGN, SIGCONT, SIGHUP, c_int, sighandler_t, signal};

    extern "C" fn count_resumption(_: c_int) {
        RESUMPTIONS.fetch_add(1, Relaxed);
    }
    // SAFETY: ignoring a signal runs no code, and the one handler only adds to an atomic.
    unsafe {
        signal(
            SIGCONT,
            count_resumption as extern "C" fn(c_int) as sighandler_t,
        );
        let is_under_nohup = signal(SIGHUP, SIG_IGN) == SIG_IGN;
        catch_interruptions(supervisor)?;
        if is_under_nohup {
            signal(SIGHUP, SIG_IGN);
        }
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn watch(supervisor: Arc<Supervisor>) -> Result<()> {
    catch_interruptions(supervisor)
}
