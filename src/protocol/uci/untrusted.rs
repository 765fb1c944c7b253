//! A session for a caller that is not trusted with the machine, and may vanish at any time.

use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, anyhow};

use super::inbox::Inbox;
use super::reply;
use super::session::{Admission, Session};
use crate::games;
use crate::io::input::without_comment;
use crate::io::output::Outlet;

const MAX_WAITING_COMMANDS: usize = 1024;
const MAX_WAITING_BYTES: usize = 8 << 20;

/// Obeys `lines` for as long as they come. Their end also ends every search.
pub fn serve_untrusted(
    lines: impl Iterator<Item = String>,
    outlet: Outlet,
    admit: Admission,
) -> Result<()> {
    let inbox = Arc::new(Inbox::new(outlet));
    let session = Session::new(games::usual(), inbox.clone(), admit)?;
    let keeps_up = |_: &String| {
        let (commands, bytes) = inbox.backlog();
        let keeps_up = commands < MAX_WAITING_COMMANDS && bytes < MAX_WAITING_BYTES;
        if !keeps_up {
            let error = anyhow!("too many commands are waiting, so the session ends");
            inbox.transcript.say(&reply::error(&error));
        }
        keeps_up
    };
    thread::scope(|scope| {
        (thread::Builder::new().spawn_scoped(scope, || session.run()))
            .context("cannot start a thread")?;
        let commands = lines.filter(|line| !without_comment(line).is_empty());
        inbox.read(commands.take_while(keeps_up).map(Ok));
        inbox.hang_up();
        Ok(())
    })
}
