//! Reviews for the page. Each message asks about one move, and a few threads answer them as they
//! come. Closing the socket ends their searches.

use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::{Context, Result};

use super::restrictions::admit_game;
use super::socket::Socket;
use crate::engine::Options;
use crate::review::{self, Reviewer};
use crate::search::Signals;

const MAX_THREADS: usize = 4;
/// The page asks for no more moves at a time than there are threads.
const MAX_WAITING: usize = 2 * MAX_THREADS;

/// How many moves are reviewed at a time. One core is left to the analysis of the position shown.
pub fn threads() -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    (cores - 1).clamp(1, MAX_THREADS)
}

pub fn serve(mut socket: Socket) -> Result<()> {
    let sender = socket.sender();
    let reviewer = Reviewer::new(Options::default());
    let signals = Signals::default();
    let (queue, requests) = mpsc::sync_channel::<String>(MAX_WAITING);
    let requests = Mutex::new(requests);
    let next = || requests.lock().ok()?.recv().ok();
    let work = || {
        while let Some(message) = next().filter(|_| !signals.is_stopped()) {
            let reply = review::answer(&reviewer, &message, admit_game, &signals);
            sender.send(&reply.to_string());
        }
    };
    thread::scope(|scope| {
        for _ in 0..threads() {
            (thread::Builder::new().spawn_scoped(scope, work)).context("cannot start a thread")?;
        }
        let queued = socket.try_for_each(|message| queue.try_send(message));
        signals.stop();
        drop(queue);
        queued.context("too many moves are waiting for their review")
    })
}
