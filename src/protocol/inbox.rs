//! Commands on their way from the reading thread to the session. Most wait their turn; `stop`,
//! `ponderhit`, `quit` and `isready` act on arrival.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::command::{self, Command};
use super::transcript::{Outlet, Transcript};
use crate::input::Lines;
use crate::search::{Limits, Signals};

/// Reading pauses this far ahead of the session, unless a search may be waiting for its `stop`.
const READ_AHEAD: usize = 4096;

pub struct Message {
    pub line: String,
    pub command: Result<Command>,
    pub signals: Arc<Signals>,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Message>,
    /// The searches that are running or waiting, oldest first; no limits for a perft.
    searches: VecDeque<(Option<Limits>, Arc<Signals>)>,
    searching: bool,
    closed: bool,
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

    fn state_when(&self, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_while(self.state(), |state| !ready(state));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads stdin until `quit` or its end.
    pub fn read_input(&self) {
        match Lines::open(None) {
            Ok(lines) => self.read(lines.map(|(_, line)| line)),
            Err(error) => self.post(String::new(), Err(error)),
        }
        let mut state = self.state();
        for (limits, signals) in &state.searches {
            if limits
                .as_ref()
                .is_some_and(|limits| limits.is_open_ended(signals))
            {
                signals.stop();
            }
        }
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
        let lengths = state.waiting.iter().map(|message| message.line.len());
        (state.waiting.len(), lengths.sum())
    }

    /// Takes commands until `quit` or the last of `lines`.
    pub fn read(&self, lines: impl Iterator<Item = Result<String>>) {
        let mut shook_hands = false;
        for line in lines {
            let (line, command) = match line {
                Ok(line) => (line.clone(), command::parse(&line)),
                Err(error) => (String::new(), Err(error)),
            };
            shook_hands |= matches!(command, Ok(Command::Handshake(_)));
            match command {
                Ok(Command::Stop) => self.signal(&line, Signals::stop),
                Ok(Command::PonderHit) => self.signal(&line, Signals::ponder_hit),
                Ok(Command::Quit) if shook_hands => return self.signal(&line, Signals::stop),
                Ok(Command::Quit) => return self.transcript.heard(&line),
                command => self.post(line, command),
            }
        }
    }

    fn signal(&self, line: &str, signal: fn(&Signals)) {
        self.transcript.heard(line);
        self.state()
            .searches
            .iter()
            .for_each(|(_, signals)| signal(signals));
    }

    fn post(&self, line: String, command: Result<Command>) {
        let mut state =
            self.state_when(|state| state.searching || state.waiting.len() < READ_AHEAD);
        let signals = Arc::new(Signals::default());
        match &command {
            Ok(Command::Go(limits)) => state
                .searches
                .push_back((Some(limits.clone()), signals.clone())),
            Ok(Command::Perft(_)) => state.searches.push_back((None, signals.clone())),
            _ => {}
        }
        state.waiting.push_back(Message {
            line,
            command,
            signals,
        });
        self.answer_pings(&mut state);
        self.changed.notify_all();
    }

    /// Answers each `isready` that waits for nothing but the running search.
    fn answer_pings(&self, state: &mut State) {
        let is_ping = |message: &mut Message| matches!(message.command, Ok(Command::IsReady));
        while state.searching
            && let Some(ping) = state.waiting.pop_front_if(is_ping)
        {
            self.transcript.heard(&ping.line);
            self.transcript.say("readyok");
        }
    }

    /// The next command, or `None` after the last.
    pub fn next(&self) -> Option<Message> {
        let message = self
            .state_when(|state| state.closed || !state.waiting.is_empty())
            .waiting
            .pop_front();
        self.changed.notify_all();
        message
    }

    /// Runs the oldest search that was asked for.
    pub fn while_searching<R>(&self, search: impl FnOnce() -> R) -> R {
        let mut state = self.state();
        state.searching = true;
        self.answer_pings(&mut state);
        self.changed.notify_all();
        drop(state);

        let result = search();
        let mut state = self.state();
        state.searching = false;
        state.searches.pop_front();
        result
    }
}
