//! The Go Text Protocol, version 2, with the extensions that Quarry, Sabaki and GoGui use.

mod analysis;
mod clock;
mod commands;
mod game;
mod kata;
mod request;
mod thinking;

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::katago::{Config, go_vertex};
use crate::engine::Options;
use crate::game::{PASS, Side, Spec};
use crate::io::input::{Lines, quoted};
use crate::io::output::Outlet;
use crate::search::{Clock, TimeControl};
use clock::Caps;
use commands::COMMANDS;
use game::Game;
use request::Request;

pub fn colour_name(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}

pub fn colour_named(word: &str) -> Result<Side> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Side::First),
        "w" | "white" => Ok(Side::Second),
        _ => bail!("expected black or white, not {}", quoted(word)),
    }
}

/// What the standard commands cannot set.
pub struct Preferences {
    pub options: Options,
    /// The limits of a move, resignation and pondering.
    pub config: Config,
    /// The replies to `name` and `version`.
    pub name: String,
    pub version: String,
}

struct Session {
    /// The game that the program was started with.
    given: Spec,
    /// The game that `clear_board` starts.
    spec: Spec,
    game: Game,
    time_control: Option<TimeControl>,
    clocks: [Option<Clock>; 2],
    caps: Caps,
    /// For each side, its latest moves in a row that were hopeless.
    hopeless_moves: [u32; 2],
    /// Whether the engine has moved, and nothing but its clock has changed since.
    has_moved: bool,
    preferences: Preferences,
    /// GoGui skips the letter I in every game, and knows only the longer side of a board.
    is_gogui: bool,
    /// Shared with the thread that analyses.
    outlet: Arc<Outlet>,
}

/// Answers commands until `quit` or the last of `lines`.
pub fn serve(
    spec: &Spec,
    preferences: Preferences,
    mut lines: Lines,
    outlet: Outlet,
) -> Result<()> {
    let spec = spec.self_contained()?;
    let mut session = Session {
        game: Game::new(&spec)?,
        given: spec.clone(),
        spec,
        time_control: None,
        clocks: [None; 2],
        caps: Caps::default(),
        hopeless_moves: [0; 2],
        has_moved: false,
        preferences,
        is_gogui: false,
        outlet: Arc::new(outlet),
    };
    while let Some((_, line)) = lines.next() {
        let line = match line {
            Ok(line) => request::cleaned(&line),
            Err(error) => {
                session.reply("", Err(error));
                continue;
            }
        };
        log::debug!("< {line}");
        let mut request = Request::parse(&line);
        session.has_moved &= request.name == "time_left";
        match request.name.as_str() {
            "" if line.is_empty() => {}
            "lz-analyze" | "kata-analyze" => {
                if let Err(error) = session.analyse(&mut request, || lines.wait()) {
                    session.reply(request.id, Err(error));
                }
            }
            "lz-genmove_analyze" | "kata-genmove_analyze" => {
                if let Err(error) = session.generate_with_analysis(&mut request) {
                    session.reply(request.id, Err(error));
                }
            }
            _ => {
                let answer = session.obey(&mut request);
                session.reply(request.id, answer);
                if request.name == "quit" {
                    break;
                }
            }
        }
        if let Err(error) = session.ponder(|| lines.wait()) {
            log::warn!("cannot ponder: {error:#}");
        }
    }
    Ok(())
}

impl Session {
    /// An empty line ends a reply, so there is none inside it.
    fn reply(&self, id: &str, answer: Result<String>) {
        let (sign, text) = match answer {
            Ok(text) => ('=', text),
            Err(error) => ('?', format!("{error:#}")),
        };
        let mut lines = text.lines();
        let first = format!("{sign}{id} {}\n", lines.next().unwrap_or_default());
        let further = lines.filter(|line| !line.trim().is_empty());
        let text = further.fold(first, |text, line| text + line + "\n");
        log::debug!("> {}", text.trim_end());
        (self.outlet)(&text);
    }

    fn obey(&mut self, request: &mut Request<'_>) -> Result<String> {
        let known = COMMANDS.iter().find(|(name, _)| *name == request.name);
        let (name, command) = known.context("unknown command")?;
        self.is_gogui |= name.starts_with("gogui-rules");
        command(self, request)
    }

    fn forced_komi(&self) -> Option<String> {
        let komi = self.preferences.config.number("ignoreGTPAndForceKomi");
        komi.map(|komi| komi.to_string())
    }

    /// Go's own points skip the letter I, and those of other games do not.
    fn skips_a_letter(&self) -> bool {
        self.is_gogui && !self.game.is_go()
    }

    /// A move as GTP writes it.
    fn vertex(&self, name: &str) -> String {
        match name.as_bytes() {
            [file @ b'i'..=b'y', ..] if self.skips_a_letter() && name != PASS => {
                format!(
                    "{}{}",
                    char::from(file + 1).to_ascii_uppercase(),
                    &name[1..]
                )
            }
            _ => go_vertex(name),
        }
    }

    fn vertices(&self, names: &[String]) -> String {
        let vertices: Vec<String> = names.iter().map(|name| self.vertex(name)).collect();
        vertices.join(" ")
    }

    /// The game's name for a move in GTP.
    fn move_name(&self, vertex: &str) -> String {
        let name = vertex.to_ascii_lowercase();
        match name.as_bytes() {
            [file @ b'j'..=b'z', b'0'..=b'9', ..] if self.skips_a_letter() => {
                format!("{}{}", char::from(file - 1), &name[1..])
            }
            _ => name,
        }
    }
}
