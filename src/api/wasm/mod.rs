//! The functions that the WebAssembly module exports. An instance serves one connection at a time:
//! the text protocol, or one of the page's services. `package` has the JavaScript around it.

use std::cell::RefCell;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::games;
use crate::gui::records::Records;
use crate::gui::review::Reviews;
use crate::gui::tournament::Tournament;
use crate::gui::{Service, catalogue, refusal, restrictions};
use crate::learn::Evaluation;
use crate::platform::host;
use crate::protocol::uci::HostedSession;

enum Connection {
    Protocol(Box<HostedSession>),
    Service(Box<dyn Service>),
}

thread_local! {
    static CONNECTION: RefCell<Option<Connection>> = const { RefCell::new(None) };
}

#[derive(Deserialize)]
struct Opening {
    service: String,
    /// A file of weights to use from now on, as with `anyply gui --weights`.
    weights: Option<PathBuf>,
    /// A game that they may be for, beside the usual boards.
    game: Option<String>,
}

/// Answers any message with the list of games. `scripts/build-web` writes that to a file.
struct Catalogue;

impl Service for Catalogue {
    fn answer(&self, _message: &str, say: &dyn Fn(&str)) {
        say(&catalogue::json(None).unwrap_or_else(refusal).to_string());
    }
}

fn connect() -> Result<Connection> {
    let opening: Opening = serde_json::from_slice(&host::parcel()?)?;
    if let Some(path) = opening.weights {
        let game = opening.game.map(|game| game.parse()).transpose()?;
        games::weights::choose_for_any(game.as_ref(), &Evaluation::File(path))?;
    }
    let protocol = |admit| Ok(Connection::Protocol(Box::new(HostedSession::new(admit)?)));
    Ok(Connection::Service(match opening.service.as_str() {
        "uci" => return protocol(|_, _| Ok(())),
        "engine" => return protocol(restrictions::admit_option),
        "records" => Box::new(Records),
        "review" => Box::new(Reviews::default()),
        "tournament" => Box::new(Tournament::new()?),
        "catalogue" => Box::new(Catalogue),
        other => bail!("there is no service {other}"),
    }))
}

fn or_fail(outcome: Result<()>) {
    if let Err(error) = outcome {
        host::report_failure(&format!("{error:#}"));
    }
}

/// Starts the connection that the parcel describes, in place of the last one.
#[unsafe(no_mangle)]
extern "C" fn anyply_open() {
    std::panic::set_hook(Box::new(|panic| {
        host::report_failure(&format!("the engine {panic}"));
    }));
    CONNECTION.set(None);
    or_fail(connect().map(|connection| CONNECTION.set(Some(connection))));
}

/// Answers the message in the parcel.
#[unsafe(no_mangle)]
extern "C" fn anyply_answer() {
    or_fail(CONNECTION.with_borrow_mut(|connection| {
        let message = host::parcel()?;
        match connection {
            Some(Connection::Protocol(session)) => session.obey(message),
            Some(Connection::Service(service)) => {
                service.answer(str::from_utf8(&message)?, &host::reply);
            }
            None => bail!("no connection is open"),
        }
        Ok(())
    }));
}
