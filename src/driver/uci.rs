//! Speaking UCI and UGI to an engine.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::config::{EngineConfig, Protocol};
use super::process::{Fault, Process};
use super::{Answer, Driver, MoveInfo, Termination, Turn, patience};
use crate::game::Spec;
use crate::io::input::quoted;
use crate::platform::time::Instant;

pub const GAME: &str = "Game";
pub const VARIANT: &str = "UCI_Variant";
const SEED: &str = "Seed";

/// The words in which the two protocols differ.
pub struct Dialect {
    pub hello: &'static str,
    pub times: [&'static str; 2],
    pub increments: [&'static str; 2],
}

impl Dialect {
    pub fn of(protocol: Protocol) -> &'static Self {
        if protocol == Protocol::Ugi {
            &Self {
                hello: "ugi",
                times: ["p1time", "p2time"],
                increments: ["p1inc", "p2inc"],
            }
        } else {
            &Self {
                hello: "uci",
                times: ["wtime", "btime"],
                increments: ["winc", "binc"],
            }
        }
    }
}

/// An `option` line of the handshake.
#[derive(Clone, Debug)]
pub struct UciOption {
    pub name: String,
    pub kind: String,
    /// `default`, `min`, `max` and each `var`, with their values.
    fields: Vec<(String, String)>,
}

impl UciOption {
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let words = words.strip_prefix(&["option", "name"])?;
        let (name, rest) = words.split_at(words.iter().position(|word| *word == "type")?);
        let starts_field = |word: &str| matches!(word, "default" | "min" | "max" | "var");
        let fields = rest.get(2..)?.chunk_by(|_, next| !starts_field(next));
        Some(Self {
            name: name.join(" "),
            kind: rest[1].to_owned(),
            fields: fields
                .map(|field| (field[0].to_owned(), field[1..].join(" ")))
                .collect(),
        })
    }

    pub fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let fields = self.fields.iter().filter(move |(known, _)| known == key);
        fields.map(|(_, value)| value.as_str())
    }

    pub fn number(&self, key: &str) -> Option<i128> {
        self.values(key).next()?.parse().ok()
    }

    pub fn lists(&self, choice: &str) -> bool {
        (self.values("var")).any(|listed| listed.eq_ignore_ascii_case(choice))
    }

    pub fn command(&self, value: &str) -> String {
        match value {
            // fastchess presses a button with `true`.
            _ if value.is_empty() || self.kind == "button" => {
                format!("setoption name {}", self.name)
            }
            _ => format!("setoption name {} value {value}", self.name),
        }
    }
}

/// Whether an engine's line says that it did not accept a command.
pub fn is_refusal(line: &str) -> bool {
    let line = line.trim().to_ascii_lowercase();
    let text = line.strip_prefix("info string ").unwrap_or(&line);
    [
        "error",
        "no such",
        "unknown",
        "invalid",
        "illegal",
        "unsupported",
    ]
    .iter()
    .any(|start| text.starts_with(start))
}

/// Updates `note` from an `info` line about the best move.
fn read_info(words: &[&str], note: &mut MoveInfo) {
    let is_field = |word: &&&str| !matches!(**word, "string" | "pv");
    let words = &words[..words.iter().take_while(is_field).count()];
    let value = |key: &str| Some(words.windows(2).find(|pair| pair[0] == key)?[1]);
    if value("multipv").is_some_and(|rank| rank != "1") {
        return;
    }
    let [cp, mate] = ["cp", "mate"].map(|key| value(key)?.parse().ok());
    if cp.or(mate).is_some() {
        (note.cp, note.mate) = (cp, mate);
        note.depth = value("depth").and_then(|depth| depth.parse().ok());
    }
    note.nodes = (value("nodes").and_then(|nodes| nodes.parse().ok())).or(note.nodes);
}

/// Reads an engine's line in every way that a line is read.
#[cfg(any(test, feature = "fuzzing"))]
pub fn hear(line: &str) {
    let mut note = MoveInfo::from_comment(line);
    read_info(&Vec::from_iter(line.split_whitespace()), &mut note);
    drop((
        note.to_string(),
        is_refusal(line),
        UciOption::parse(line).map(|offer| offer.number("min")),
    ));
}

pub struct Uci<'a> {
    process: Process<'a>,
    config: &'a EngineConfig,
    dialect: &'static Dialect,
    offers: Vec<UciOption>,
}

impl<'a> Uci<'a> {
    pub fn start(process: Process<'a>, config: &'a EngineConfig, game: &Spec) -> Result<Self> {
        let mut engine = Self {
            process,
            config,
            dialect: Dialect::of(config.proto),
            offers: Vec::new(),
        };
        let hello = engine.dialect.hello;
        let lines = engine.ask(hello, &format!("{hello}ok"))?;
        engine.offers = lines
            .iter()
            .filter_map(|line| UciOption::parse(line))
            .collect();
        // Whatever follows the handshake must not pass for the refusal of an option.
        engine.ask("isready", "readyok")?;
        if !config.sets(GAME) && !config.sets(VARIANT) {
            engine.choose(game)?;
        }
        for (name, value) in &config.options {
            engine.set(name, value)?;
        }
        Ok(engine)
    }

    /// Sends `command`, and gives the lines that come before `last`.
    fn ask(&mut self, command: &str, last: &str) -> Result<Vec<String>, Fault> {
        let deadline = self.process.send(command) + self.config.reply_timeout();
        let question = command.lines().last().unwrap_or_default();
        let mut lines = Vec::new();
        loop {
            match self.process.reply(question, deadline)? {
                line if line.trim() == last => return Ok(lines),
                line => lines.push(line),
            }
        }
    }

    fn offer(&self, name: &str) -> Option<&UciOption> {
        (self.offers.iter()).find(|offer| offer.name.eq_ignore_ascii_case(name))
    }

    pub fn spin_options(&self) -> Vec<&str> {
        let spins = self.offers.iter().filter(|offer| offer.kind == "spin");
        spins.map(|offer| &*offer.name).collect()
    }

    /// The option of that name, or an error that lists the others.
    pub fn require(&self, name: &str) -> Result<&UciOption> {
        self.offer(name).with_context(|| {
            let names: Vec<&str> = self.offers.iter().map(|offer| &*offer.name).collect();
            format!(
                "it has no option {}; it has: {}",
                quoted(name),
                names.join(", ")
            )
        })
    }

    fn choose(&mut self, game: &Spec) -> Result<()> {
        if self.offer(GAME).is_some() {
            return self.set(GAME, &game.to_string());
        }
        let Some(offer) = self.offer(VARIANT) else {
            return Ok(());
        };
        let plain = game.without("notation").to_string();
        ensure!(
            offer.kind != "combo" || offer.lists(&plain),
            "its {VARIANT} does not offer {}; if it knows the game by another name, give option.{VARIANT}=NAME",
            quoted(&plain)
        );
        self.set(VARIANT, &plain)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let offer = self.require(name)?;
        if offer.kind == "button" && value == "false" {
            return Ok(());
        }
        let command = format!("{}\nisready", offer.command(value));
        let lines = self.ask(&command, "readyok")?;
        if let Some(refusal) = lines.iter().find(|line| is_refusal(line)) {
            let refusal = refusal
                .trim_start_matches("info string ")
                .replace(char::is_control, " ");
            anyhow::bail!("it refused {name}={}: {refusal}", quoted(value));
        }
        Ok(())
    }

    fn go(&self, turn: &Turn<'_>) -> String {
        let mut go = "go".to_owned();
        let mut add = |key: &str, value: Option<u64>| {
            go.extend(value.map(|value| format!(" {key} {value}")));
        };
        if let Some(own) = turn.clocks[turn.side.index()] {
            for (side, clock) in turn.clocks.iter().enumerate() {
                // Engines expect both clocks, even if the opponent plays without one.
                let clock = clock.unwrap_or(own);
                let [time, increment] =
                    [clock.remaining, clock.control.increment].map(|time| time.as_millis() as u64);
                add(self.dialect.times[side], Some(time.max(1)));
                add(self.dialect.increments[side], Some(increment));
            }
            add("movestogo", own.moves_to_go.map(u64::from));
        }
        add("movetime", self.config.st_ms);
        add("nodes", self.config.nodes);
        add("depth", self.config.depth);
        go
    }

    fn await_move(&mut self, sent: Instant, allowed: Option<Duration>) -> Result<Answer, Fault> {
        let (wait, late) = patience(self.config, allowed);
        let mut note = MoveInfo::default();
        while let Some(line) = self.process.line(sent + wait)? {
            match line.text.split_whitespace().collect::<Vec<_>>()[..] {
                // Left over from the last search.
                _ if line.at < sent => {}
                ["info", ref words @ ..] => read_info(words, &mut note),
                ["bestmove"] => {
                    return Err(Fault::new(Termination::IllegalMove, "named no move"));
                }
                ["bestmove", name, ..] => {
                    return Ok(Answer {
                        choice: Some(name.to_owned()),
                        note,
                        time: line.at.saturating_duration_since(sent),
                    });
                }
                _ => {}
            }
        }
        Err(late)
    }
}

impl Driver for Uci<'_> {
    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.set(name, value)
    }

    fn stderr(&mut self) -> String {
        self.process.stderr()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        let mut commands = String::new();
        if let Some(offer) = self.offer(SEED).filter(|_| !self.config.sets(SEED)) {
            let bound = |key| {
                offer
                    .number(key)
                    .map(|bound| bound.clamp(0, i32::MAX.into()))
            };
            let min = bound("min").unwrap_or(0);
            let max = bound("max").unwrap_or(i32::MAX.into()).max(min);
            let seed = min + i128::from(seed) % (max - min + 1);
            commands = offer.command(&seed.to_string()) + "\n";
        }
        commands += &format!("{}newgame\nisready", self.dialect.hello);
        self.ask(&commands, "readyok").map(drop)
    }

    fn think(&mut self, turn: &Turn<'_>) -> Result<Answer, Fault> {
        let mut commands = match turn.fen {
            Some(fen) => format!("position fen {fen}"),
            None => "position startpos".to_owned(),
        };
        if !turn.plies.is_empty() {
            commands += " moves";
            commands.extend(turn.plies.iter().flat_map(|ply| [" ", &ply.name]));
        }
        commands.extend(["\n", &self.go(turn)]);
        let on_clock = turn.clocks[turn.side.index()].map(|clock| clock.remaining);
        let allowed = on_clock.or(self.config.st_ms.map(Duration::from_millis));
        let sent = self.process.send(&commands);
        self.await_move(sent, allowed)
    }

    fn caveats(&self, _game: &Spec) -> Vec<String> {
        let unknown = |(name, value): &(String, String)| {
            let offer = self.offer(name)?;
            (offer.kind == "combo" && !offer.lists(value)).then(|| {
                format!(
                    "does not list {} for {name}; it is sent all the same",
                    quoted(value)
                )
            })
        };
        self.config.options.iter().filter_map(unknown).collect()
    }

    fn quit(&mut self) {
        self.process.quit();
    }
}
