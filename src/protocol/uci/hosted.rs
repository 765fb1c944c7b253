//! A session on the web. It has one thread, so its host hands it one line at a time, and rings a
//! bell for each line that cannot wait for the end of a search.

use std::sync::Arc;

use anyhow::Result;

use super::command::Command;
use super::inbox::Inbox;
use super::session::{Admission, Session};
use crate::games;
use crate::io::input::Lines;
use crate::platform::host::{self, Bell, has_rung};
use crate::search::Signals;

pub struct HostedSession {
    inbox: Arc<Inbox>,
    session: Session,
}

impl HostedSession {
    pub fn new(admit: Admission) -> Result<Self> {
        let inbox = Arc::new(Inbox::new(Box::new(host::reply)));
        let session = Session::new(games::usual(), inbox.clone(), admit)?;
        Ok(Self { inbox, session })
    }

    pub fn obey(&mut self, text: Vec<u8>) {
        let lines = Lines::new(Box::new(std::io::Cursor::new(text)));
        self.inbox.read(lines.map(|(_, line)| line));
        while self.inbox.backlog().0 > 0
            && let Some(message) = self.inbox.next()
        {
            let limits = match &message.command {
                Ok(Command::Go(limits)) => Some(limits.clone()),
                _ => None,
            };
            // Listening costs time, so a search listens only for the bells that concern it.
            message.signals.poll_by(Box::new(move |signals: &Signals| {
                let open_ended = limits
                    .as_ref()
                    .filter(|limits| limits.is_open_ended(signals));
                if open_ended.is_some_and(|limits| limits.ponder && has_rung(Bell::PonderHit)) {
                    signals.ponder_hit();
                }
                if has_rung(Bell::Stop) || open_ended.is_some() && has_rung(Bell::EndOfInput) {
                    signals.stop();
                }
            }));
            self.session.answer(message);
        }
    }
}
