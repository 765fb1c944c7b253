//! Commands on their way from the reading thread to the session. Most wait their turn; `stop`,
//! `ponderhit`, `quit` and `isready` act on arrival.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::command::{self, Command};
use super::transcript::Transcript;
use crate::io::input::{Unreadable, quoted};
use crate::io::output::Outlet;
use crate::platform::time::Instant;
use crate::search::{Limits, Signals};

/// About what a waiting command takes, beside its text.
const MESSAGE_BYTES: usize = 512;
/// Reading pauses this far ahead of the session, unless a search may be waiting for its `stop`.
const READ_AHEAD_BYTES: usize = 2 << 20;
/// A search that has run this long is taken to be waiting for a `stop` further on in the input.
const LONG_SEARCH: Duration = Duration::from_millis(100);
const MAX_WAITING_BYTES: usize = 256 << 20;

pub struct Message {
    pub line: String,
    pub command: Result<Command>,
    /// The unknown words around the command.
    skipped: String,
    pub signals: Arc<Signals>,
}

impl Message {
    fn new(line: Result<String>) -> Self {
        let (line, parsed) = match line {
            Ok(line) => {
                let parsed = command::parse_leniently(&line)
                    .map(|(command, skipped)| (command, skipped.join(" ")));
                (line, parsed)
            }
            Err(error) => {
                let start = (error.downcast_ref()).map(|line: &Unreadable| line.start.clone());
                (start.unwrap_or_default(), Err(error))
            }
        };
        Self {
            line,
            skipped: (parsed.as_ref().map(|(_, skipped)| skipped.clone())).unwrap_or_default(),
            command: parsed.map(|(command, _)| command),
            signals: Arc::default(),
        }
    }
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Message>,
    /// The length of their lines.
    waiting_text: usize,
    /// The searches that are running or waiting, oldest first; no limits for perft, playouts and life.
    searches: VecDeque<(Option<Limits>, Arc<Signals>)>,
    searching_since: Option<Instant>,
    closed: bool,
}

impl State {
    fn pop_if(&mut self, wanted: impl FnOnce(&Message) -> bool) -> Option<Message> {
        let message = self.waiting.pop_front_if(|message| wanted(message))?;
        self.waiting_text -= message.line.len();
        Some(message)
    }

    /// Stops those of the `count` oldest searches that only further input could end.
    fn stop_open_ended(&self, count: usize) {
        for (limits, signals) in self.searches.iter().take(count) {
            if limits
                .as_ref()
                .is_some_and(|limits| limits.is_open_ended(signals))
            {
                signals.stop();
            }
        }
    }
}

pub struct Inbox {
    pub transcript: Transcript,
    state: Mutex<State>,
    changed: Condvar,
}

impl Inbox {
    pub fn new(outlet: Outlet) -> Self {
        Self {
            transcript: Transcript::new(outlet),
            state: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until another command may be added.
    fn state_with_room(&self) -> MutexGuard<'_, State> {
        let mut state = self.state();
        loop {
            let bytes = state.waiting.len() * MESSAGE_BYTES + state.waiting_text;
            let is_held_up =
                || (state.searching_since).is_some_and(|start| start.elapsed() >= LONG_SEARCH);
            match bytes {
                ..READ_AHEAD_BYTES => return state,
                _ if !is_held_up() => {}
                MAX_WAITING_BYTES.. => state.stop_open_ended(1),
                _ => return state,
            }
            let waited = self.changed.wait_timeout(state, LONG_SEARCH);
            (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Lets the commands that wait finish, as the input has ended.
    pub fn close(&self) {
        let mut state = self.state();
        state.stop_open_ended(usize::MAX);
        state.closed = true;
        self.changed.notify_all();
    }

    /// Ends every search, and drops the commands that wait.
    #[cfg(feature = "gui")]
    pub fn hang_up(&self) {
        let mut state = self.state();
        state
            .searches
            .iter()
            .for_each(|(_, signals)| signals.stop());
        state.waiting.clear();
        state.closed = true;
        self.changed.notify_all();
    }

    /// The number of commands that wait, and their bytes.
    #[cfg(feature = "gui")]
    pub fn backlog(&self) -> (usize, usize) {
        let state = self.state();
        (state.waiting.len(), state.waiting_text)
    }

    /// Takes commands until `quit` or the last of `lines`.
    pub fn read(&self, lines: impl Iterator<Item = Result<String>>) {
        let mut shook_hands = false;
        for line in lines {
            let message = Message::new(line);
            let command = &message.command;
            shook_hands |= matches!(command, Ok(Command::Handshake(_)));
            match command {
                Ok(Command::Stop) => self.signal(&message, Signals::stop),
                Ok(Command::PonderHit) => self.signal(&message, Signals::ponder_hit),
                Ok(Command::Quit) if shook_hands => return self.signal(&message, Signals::stop),
                Ok(Command::Quit) => return self.acknowledge(&message),
                _ => self.post(message),
            }
        }
    }

    /// Logs a command as it is taken up, and names the words of it that were skipped.
    pub fn acknowledge(&self, message: &Message) {
        self.transcript.heard(&message.line);
        if !message.skipped.is_empty() {
            let words = quoted(&message.skipped);
            (self.transcript).say(&format!("info string skipped the unknown {words}"));
        }
    }

    fn signal(&self, message: &Message, signal: fn(&Signals)) {
        self.acknowledge(message);
        self.state()
            .searches
            .iter()
            .for_each(|(_, signals)| signal(signals));
    }

    fn post(&self, message: Message) {
        let mut state = self.state_with_room();
        let signals = &message.signals;
        match &message.command {
            Ok(Command::Go(limits)) => state
                .searches
                .push_back((Some(Limits::clone(limits)), signals.clone())),
            Ok(Command::Perft(_) | Command::Playouts(..) | Command::Life(..)) => {
                state.searches.push_back((None, signals.clone()))
            }
            _ => {}
        }
        state.waiting_text += message.line.len();
        state.waiting.push_back(message);
        self.answer_pings(&mut state);
        self.changed.notify_all();
    }

    /// Answers each `isready` that waits for nothing but the running search.
    fn answer_pings(&self, state: &mut State) {
        let is_ping = |message: &Message| matches!(message.command, Ok(Command::IsReady));
        while state.searching_since.is_some()
            && let Some(ping) = state.pop_if(is_ping)
        {
            self.acknowledge(&ping);
            self.transcript.say("readyok");
        }
    }

    /// The next command, or `None` after the last.
    pub fn next(&self) -> Option<Message> {
        let is_idle = |state: &mut State| !state.closed && state.waiting.is_empty();
        let waited = self.changed.wait_while(self.state(), is_idle);
        let message = waited
            .unwrap_or_else(PoisonError::into_inner)
            .pop_if(|_| true);
        self.changed.notify_all();
        message
    }

    /// Runs the oldest search that was asked for.
    pub fn while_searching<R>(&self, search: impl FnOnce() -> R) -> R {
        let mut state = self.state();
        state.searching_since = Some(Instant::now());
        self.answer_pings(&mut state);
        self.changed.notify_all();
        drop(state);

        let result = search();
        let mut state = self.state();
        state.searching_since = None;
        state.searches.pop_front();
        result
    }
}
