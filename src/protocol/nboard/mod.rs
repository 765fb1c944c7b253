//! Version 2 of the NBoard protocol, which the Othello GUI of that name speaks.

mod clock;
mod thinking;

use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};

use crate::engine::{Engine, Options};
use crate::game::Spec;
use crate::games;
use crate::io::input::{Lines, quoted};
use crate::io::output::{Outlet, printable};
use crate::record::Collection;
use crate::search::{MAX_DEPTH, Signals};
use clock::Clocks;

const USUAL_DEPTH: u32 = 12;
/// Reading pauses this many commands ahead of the session.
const READ_AHEAD: usize = 4096;

struct Session {
    spec: Spec,
    engine: Box<dyn Engine>,
    clocks: Clocks,
    depth: u32,
    options: Options,
    outlet: Outlet,
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

fn count(text: &str) -> Result<u32> {
    let number = text.parse().ok().filter(|&number| number > 0);
    number.with_context(|| format!("expected a number from 1, not {}", quoted(text)))
}

/// Answers commands until `quit` or the last of `lines`. They wait their turn, but `ping` and `quit`
/// end the searches that were asked for before them.
pub fn serve(spec: &Spec, options: Options, lines: Lines, outlet: Outlet) -> Result<()> {
    ensure!(
        spec.name() == "othello",
        "the NBoard protocol is for othello, not {}",
        spec.name()
    );
    let mut session = Session {
        spec: spec.clone(),
        engine: games::open(spec)?,
        clocks: Clocks::default(),
        depth: USUAL_DEPTH,
        options,
        outlet,
    };
    let (sender, commands) = mpsc::sync_channel::<(Result<String>, Arc<Signals>)>(READ_AHEAD);
    let worker = thread::Builder::new().spawn(move || {
        for (line, signals) in commands {
            if let Err(error) = line.and_then(|line| session.obey(&line, &signals)) {
                let reason = printable(&format!("{error:#}")).replace('\n', " ");
                (session.outlet)(&format!("status error: {reason}"));
            }
        }
    });
    let worker = worker.context("cannot start a thread")?;
    let mut signals = Arc::new(Signals::default());
    for (_, line) in lines {
        let word = line.as_deref().map_or("", |line| split_word(line).0);
        if matches!(word, "ping" | "quit") {
            std::mem::take(&mut signals).stop();
        }
        if word == "quit" || sender.send((line, signals.clone())).is_err() {
            break;
        }
    }
    drop(sender);
    worker.join().map_err(|_| anyhow!("the session failed"))
}

impl Session {
    fn obey(&mut self, line: &str, signals: &Signals) -> Result<()> {
        match split_word(line) {
            ("nboard", _) => (self.outlet)("set myname anyply"),
            ("ping", number) => (self.outlet)(&printable(&format!("pong {number}"))),
            ("learn", _) => (self.outlet)("learned"),
            ("move", item) => self.play(item)?,
            ("go", _) => self.go(signals)?,
            ("hint", "") => self.hint(1, signals)?,
            ("hint", moves) => self.hint(count(moves)? as usize, signals)?,
            ("analyze", _) => self.analyze(signals)?,
            ("set", setting) => match split_word(setting) {
                ("depth", plies) => self.depth = count(plies)?.min(MAX_DEPTH),
                ("game", ggf) => self.set_game(ggf)?,
                _ => {}
            },
            // The protocol has an engine ignore what it does not know.
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, item: &str) -> Result<()> {
        let side = self.engine.side_to_move();
        let name = item.split('/').next().unwrap_or_default();
        self.engine.play(name.trim())?;
        self.clocks.charge(side, item);
        Ok(())
    }

    fn set_game(&mut self, ggf: &str) -> Result<()> {
        let fault = || format!("expected a game of Othello in GGF, not {}", quoted(ggf));
        ensure!(ggf.starts_with("(;"), fault());
        let game = (Collection::read(ggf.into(), None, &self.spec)?.open(1, &self.spec)?).game;
        ensure!(game.spec.name() == self.spec.name(), fault());
        let clocks = Clocks::of_game(ggf)?;
        // The same engine keeps its tables.
        if game.spec == self.spec {
            (self.engine).set_position(game.start.as_deref(), &game.moves.join(" "))?;
        } else {
            self.engine = game.engine_after(game.moves.len())?;
        }
        (self.spec, self.clocks) = (game.spec, clocks);
        Ok(())
    }
}
