//! Speaking the Go Text Protocol to an engine.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Answer, Driver, Turn, patience};
use crate::arena::contestant::Contestant;
use crate::arena::played::{Note, Termination};
use crate::arena::process::{Fault, Process};
use crate::game::{PASS, Settings, Spec};
use crate::games;
use crate::io::input::quoted;
use crate::protocol::gtp::colour_name;

pub struct Gtp<'a> {
    process: Process<'a>,
    contestant: &'a Contestant,
    commands: Vec<String>,
    /// How many moves of the game the engine knows.
    told: usize,
}

impl<'a> Gtp<'a> {
    pub fn start(process: Process<'a>, contestant: &'a Contestant, game: &Spec) -> Result<Self> {
        let mut engine = Self {
            process,
            contestant,
            commands: Vec::new(),
            told: 0,
        };
        engine.commands = engine.list("list_commands")?;
        // This program is given the game as an argument.
        if contestant.cmd.is_some() {
            engine.choose(game)?;
        }
        Ok(engine)
    }

    fn choose(&mut self, game: &Spec) -> Result<()> {
        if self.knows("list_games") && self.knows("set_game") {
            let games = self.list("list_games")?;
            let name = (games.iter()).find(|name| name.eq_ignore_ascii_case(game.name()));
            self.ask(&format!(
                "set_game {}",
                name.map_or(game.name(), |name| name)
            ))?;
        }
        let parameters = games::find(game)?.parameters;
        let settings = Settings::new(game, parameters)?;
        let has = |name| parameters.iter().any(|known| known.name == name);
        if has("size") {
            match settings.size("size") {
                (width, height) if width == height => self.ask(&format!("boardsize {width}"))?,
                (width, height) => self.ask(&format!("boardsize {width} {height}"))?,
            };
        }
        if has("komi") {
            self.ask(&format!("komi {}", settings.number("komi")))?;
        }
        Ok(())
    }

    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// A time limit binds only an engine that can be told of it.
    fn keeps_time(&self) -> bool {
        self.knows("time_settings") && (self.contestant.tc.is_none() || self.knows("time_left"))
    }

    /// GTP counts in whole seconds.
    fn seconds_per_move(&self) -> Option<u64> {
        self.contestant.st_ms.map(|time| time.div_ceil(1000))
    }

    fn time_caveat(&self) -> Option<String> {
        let Contestant { tc, st_ms, .. } = *self.contestant;
        if !self.keeps_time() {
            return (tc.is_some() || st_ms.is_some())
                .then(|| "lacks GTP's time commands, so it plays without a clock".to_owned());
        }
        let seconds = self.seconds_per_move()?;
        (st_ms != Some(seconds * 1000))
            .then(|| format!("gets {seconds} s a move, since GTP counts in whole seconds"))
    }

    fn list(&mut self, command: &str) -> Result<Vec<String>, Fault> {
        let text = self.ask(command)?;
        Ok(text.lines().map(|line| line.trim().to_owned()).collect())
    }

    fn ask(&mut self, command: &str) -> Result<String, Fault> {
        let deadline = self.process.send(command) + self.contestant.reply_timeout();
        let start = loop {
            let line = self.process.reply(command, deadline)?;
            if line.starts_with(['=', '?']) {
                break line;
            }
        };
        self.finish_reply(command, &start)
    }

    /// The text of the reply that began with the line `start`.
    fn finish_reply(&mut self, command: &str, start: &str) -> Result<String, Fault> {
        let deadline = Instant::now() + self.contestant.reply_timeout();
        let mut text = start[1..].trim().to_owned();
        loop {
            match self.process.reply(command, deadline)?.trim() {
                "" if start.starts_with('=') => return Ok(text),
                "" => {
                    let detail = format!("refused {} with {}", quoted(command), quoted(&text));
                    return Err(Fault::new(Termination::Refusal, detail));
                }
                line => text.extend(["\n", line]),
            }
        }
    }

    /// Tells the engine the time for its move, and gives that time.
    fn allow(&mut self, turn: &Turn<'_>) -> Result<Option<Duration>, Fault> {
        if !self.keeps_time() {
            return Ok(None);
        }
        let (time, stones) = match (turn.clocks[turn.side.index()], self.seconds_per_move()) {
            (Some(clock), _) => (clock.remaining, clock.moves_to_go.unwrap_or(0)),
            (None, Some(seconds)) => (Duration::from_secs(seconds), 1),
            (None, None) => return Ok(None),
        };
        if self.knows("time_left") {
            let colour = colour_name(turn.side);
            self.ask(&format!("time_left {colour} {} {stones}", time.as_secs()))?;
        }
        Ok(Some(time))
    }

    fn generate(&mut self, turn: &Turn<'_>) -> Result<(String, Duration), Fault> {
        let (wait, late) = patience(self.contestant, self.allow(turn)?);
        let command = format!("genmove {}", colour_name(turn.side));
        let sent = self.process.send(&command);
        while let Some(line) = self.process.line(sent + wait)? {
            if line.text.starts_with(['=', '?']) {
                let name = self.finish_reply(&command, &line.text)?;
                return Ok((name, line.at.saturating_duration_since(sent)));
            }
        }
        Err(late)
    }
}

impl Driver for Gtp<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), Fault> {
        self.told = 0;
        self.ask("clear_board")?;
        let settings = match (self.contestant.tc, self.seconds_per_move()) {
            _ if !self.keeps_time() => return Ok(()),
            (Some(control), _) => {
                let seconds = control.base_ms.div_ceil(1000).max(1);
                match control.moves {
                    Some(moves) => format!("0 {seconds} {moves}"),
                    None => format!("{seconds} 0 0"),
                }
            }
            (None, Some(seconds)) => format!("0 {seconds} 1"),
            (None, None) => return Ok(()),
        };
        self.ask(&format!("time_settings {settings}")).map(drop)
    }

    fn think(&mut self, turn: &Turn<'_>) -> Result<Answer, Fault> {
        // GTP lets a colour move twice, and Othello engines refuse to hear of a forced pass.
        for ply in (turn.plies.iter().skip(self.told)).filter(|ply| !ply.is_forced_pass) {
            self.ask(&format!("play {} {}", colour_name(ply.side), ply.name))?;
        }
        self.told = turn.plies.len() + 1;
        let (name, time) = if turn.must_pass {
            (PASS.to_owned(), Duration::ZERO)
        } else {
            self.generate(turn)?
        };
        Ok(Answer {
            choice: (!name.eq_ignore_ascii_case("resign")).then_some(name),
            note: Note::default(),
            time,
        })
    }

    fn caveats(&self, game: &Spec) -> Vec<String> {
        let is_untold =
            |key: &&str| self.contestant.cmd.is_some() && !matches!(*key, "size" | "komi");
        let caveat = |key| format!("cannot be told {key}= over GTP, so its args= must see to that");
        let untold = game.keys().filter(is_untold).map(caveat);
        untold.chain(self.time_caveat()).collect()
    }

    fn quit(&mut self) {
        self.process.quit();
    }
}
