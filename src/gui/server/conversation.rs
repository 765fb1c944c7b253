//! The ways to serve a WebSocket.

use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::{Context, Result};

use super::socket::Socket;
use crate::gui::{Service, records, restrictions, review};
use crate::protocol;

/// The page asks for no more reviews at a time than there are threads, and for one of all else.
const MAX_WAITING: usize = 2 * review::MAX_THREADS;

/// The text protocol: each message holds one or more lines.
pub fn protocol(socket: Socket) -> Result<()> {
    let sender = socket.sender();
    let lines = socket.flat_map(|message| Vec::from_iter(message.lines().map(str::to_owned)));
    let outlet = Box::new(move |text: &str| sender.send(text));
    protocol::uci::serve_untrusted(lines, outlet, restrictions::admit_option)
}

/// A message may be a whole file, so the next is not read before this one is answered.
pub fn records(socket: Socket) -> Result<()> {
    let sender = socket.sender();
    for message in socket {
        records::Records.answer(&message, &|text| sender.send(text));
    }
    Ok(())
}

/// So many `threads` answer the messages as they come, while this one watches for the socket's end.
pub fn in_background(mut socket: Socket, service: &dyn Service, threads: usize) -> Result<()> {
    let sender = socket.sender();
    let (queue, messages) = mpsc::sync_channel::<String>(MAX_WAITING);
    let messages = Mutex::new(messages);
    let next = || messages.lock().ok()?.recv().ok();
    let work = || {
        while let Some(message) = next() {
            service.answer(&message, &|text| sender.send(text));
        }
    };
    thread::scope(|scope| {
        for _ in 0..threads {
            (thread::Builder::new().spawn_scoped(scope, work)).context("cannot start a thread")?;
        }
        let queued = socket.try_for_each(|message| queue.try_send(message));
        service.call_off();
        drop(queue);
        queued.context("too many messages are waiting")
    })
}
