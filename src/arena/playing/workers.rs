//! Concurrent games: each thread has its own referee and engines.

use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::referee::Referee;
use super::signals::resumptions;
use crate::arena::setup::Opening;
use crate::arena::setup::schedule::Fixture;
use crate::arena::storing::finished_game::FinishedGame;
use crate::driver::supervisor::Supervisor;
use crate::io::output::complain;

/// How long to wait for a signal that may have caused a fault. A scheduler sends SIGTERM to the
/// engines along with the runner, and a clock may be read before SIGCONT is handled.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

/// Plays a game, and replays it if a suspension may have affected it. `None` if the match is cancelled.
pub fn play_fairly(
    referee: &mut Referee<'_>,
    fixture: Fixture,
    opening: &Opening,
) -> Result<Option<FinishedGame>> {
    loop {
        let before = resumptions();
        let game = referee.play(fixture, opening)?;
        let is_fault = game.termination.is_fault();
        if game.termination.may_follow_a_signal() && !referee.is_walkover(fixture) {
            thread::sleep(SIGNAL_DELAY);
        }
        // Cancelling a match ends each wait as if the engine had hung, so discard such a result.
        if referee.supervisor.is_called_off() && !game.termination.is_certain() {
            return Ok(None);
        }
        if resumptions() == before || !(is_fault || referee.has_clock(fixture)) {
            return Ok(Some(game));
        }
        complain(&format!(
            "note: game {} is played again, because the match was suspended",
            fixture.number
        ));
    }
}

/// Runs the `tasks` in order on `threads` workers, until `receive` returns false. A task that
/// returns `None` ends its worker.
pub fn share_out<'a, T, R: Send>(
    supervisor: &Supervisor,
    threads: usize,
    referee: impl Fn() -> Referee<'a> + Sync,
    tasks: impl Iterator<Item = Result<T>> + Send,
    perform: impl Fn(&mut Referee<'a>, T) -> Result<Option<R>> + Sync,
    mut receive: impl FnMut(R) -> Result<bool>,
) -> Result<()> {
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().ok()?.next();
    let work = |finished: mpsc::Sender<Result<R>>| {
        let mut referee = referee();
        while !supervisor.is_called_off()
            && let Some(task) = next()
            && let Some(result) = task
                .and_then(|task| perform(&mut referee, task))
                .transpose()
            && finished.send(result).is_ok()
        {}
    };
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        let started = (0..threads).try_for_each(|_| {
            let sender = sender.clone();
            let work = &work;
            let thread = thread::Builder::new().spawn_scoped(scope, move || work(sender));
            thread.map(drop).context("cannot start a thread")
        });
        drop(sender);
        let wants_more = started.and_then(|()| {
            for result in finished {
                if !receive(result?)? {
                    return Ok(false);
                }
            }
            Ok(true)
        });
        if !matches!(wants_more, Ok(true)) {
            supervisor.call_off();
        }
        wants_more.map(drop)
    })
}
