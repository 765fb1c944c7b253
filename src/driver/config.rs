//! One engine of a match, as `--engine` and `--each` describe it.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nom::character::complete::{char, u32 as integer};
use nom::combinator::{all_consuming, opt};
use nom::number::complete::double;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use serde::{Deserialize, Serialize};

use super::key_values::KeyValues;
use crate::game::Spec;
use crate::io::input::quoted;
use crate::search::{Clock, TimeControl};

pub const MAX_ENGINES: usize = 256;
const KEYS: [&str; 15] = [
    "name",
    "cmd",
    "args",
    "dir",
    "proto",
    "notation",
    "option.",
    "tc",
    "st",
    "nodes",
    "depth",
    "timemargin",
    "timeout",
    "plies",
    "restart",
];
const MAX_SECONDS: f64 = 1e7;
const DEFAULT_CLOCK: ClockSetting = ClockSetting {
    moves: None,
    base_ms: 1000,
    increment_ms: 10,
};
/// An engine may use all of `st`, so its answer always comes a little later.
const MOVE_TIME_MARGIN_MS: u64 = 1000;
const REPLY_TIMEOUT_MS: u64 = 60_000;
const MOVE_TIMEOUT_MS: u64 = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Uci,
    Ugi,
    #[value(skip)]
    Gtp,
    #[value(skip)]
    NBoard,
}

impl Protocol {
    pub fn title(self) -> &'static str {
        match self {
            Self::Uci => "UCI",
            Self::Ugi => "UGI",
            Self::Gtp => "GTP",
            Self::NBoard => "the NBoard protocol",
        }
    }

    pub fn cannot_carry(self, key: &str) -> bool {
        let is_option = key.starts_with("option.");
        match self {
            Self::Uci | Self::Ugi => false,
            Self::Gtp => is_option || matches!(key, "nodes" | "depth" | "plies"),
            Self::NBoard => is_option || matches!(key, "nodes" | "st"),
        }
    }
}

/// A time control as `tc=` gives it, and as results files store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockSetting {
    /// After this many moves the base time is added again.
    pub moves: Option<u32>,
    pub base_ms: u64,
    pub increment_ms: u64,
}

fn milliseconds(seconds: f64) -> u64 {
    (seconds * 1000.0).round() as u64
}

impl ClockSetting {
    /// The clock before the first move. It already has one increment on it.
    pub fn start(self) -> Clock {
        let mut clock = Clock::new(TimeControl {
            main: Duration::from_millis(self.base_ms),
            increment: Duration::from_millis(self.increment_ms),
            moves: self.moves,
            overtime: None,
        });
        clock.remaining += clock.control.increment;
        clock
    }

    fn parse(text: &str) -> Result<Self> {
        let parsed: IResult<&str, _> = all_consuming((
            opt(terminated(integer, char('/'))),
            opt(terminated(integer, char(':'))),
            terminated(double, opt(char('s'))),
            opt(preceded(char('+'), terminated(double, opt(char('s'))))),
        ))
        .parse(text);
        let control = parsed
            .ok()
            .and_then(|(_, (moves, minutes, seconds, increment))| {
                let base = f64::from(minutes.unwrap_or(0)) * 60.0 + seconds;
                let increment = increment.unwrap_or(0.0);
                let in_range = |time: &f64| (0.0..=MAX_SECONDS).contains(time);
                let valid = [seconds, base, increment].iter().all(in_range)
                    && base + increment >= 0.001
                    && moves != Some(0);
                valid.then(|| Self {
                    moves,
                    base_ms: milliseconds(base),
                    increment_ms: milliseconds(increment),
                })
            });
        control.with_context(|| {
            format!(
                "tc cannot be {}; expected [MOVES/][MINUTES:]SECONDS[+INCREMENT], such as 1+0.01",
                quoted(text)
            )
        })
    }
}

/// As PGN's `TimeControl` tag has it.
impl fmt::Display for ClockSetting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(out, "{moves}/")?;
        }
        write!(out, "{}", self.base_ms as f64 / 1000.0)?;
        match self.increment_ms {
            0 => Ok(()),
            increment => write!(out, "+{}", increment as f64 / 1000.0),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineConfig {
    pub name: String,
    /// This program, if there is none.
    pub cmd: Option<String>,
    pub args: Vec<String>,
    pub dir: Option<String>,
    pub proto: Protocol,
    pub notation: Option<String>,
    pub options: Vec<(String, String)>,
    pub tc: Option<ClockSetting>,
    pub st_ms: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    pub timemargin_ms: u64,
    pub timeout_ms: Option<u64>,
    /// Whether each game gets a new process.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restart: bool,
}

impl EngineConfig {
    /// The engines of a match, each under a name of its own.
    pub fn all(engines: &[Vec<String>], each: &[String]) -> Result<Vec<Self>> {
        ensure!(
            engines.len() <= MAX_ENGINES,
            "a match has at most {MAX_ENGINES} engines"
        );
        let each = KeyValues::new(each, &KEYS).context("--each")?;
        let mut all: Vec<Self> = Vec::new();
        for (number, words) in (1..).zip(engines) {
            let mut next = Self::new(words, &each).with_context(|| format!("engine {number}"))?;
            let stem = next.name.clone();
            for copy in 2.. {
                if all.iter().all(|other| other.name != next.name) {
                    break;
                }
                next.name = format!("{stem}-{copy}");
            }
            all.push(next);
        }
        Ok(all)
    }

    /// A note on each key in which an engine departs from `--each`, where fastchess would not.
    pub fn overrides(engines: &[Vec<String>], each: &[String]) -> Result<Vec<String>> {
        let each = KeyValues::new(each, &KEYS)?;
        let mut notes = Vec::new();
        for (number, words) in (1..).zip(engines) {
            for (key, own) in KeyValues::new(words, &KEYS)?.pairs() {
                notes.extend(each.text(key).filter(|shared| *shared != own).map(|shared| {
                    format!("engine {number} keeps its own {key}={own}; in fastchess, -each would make it {shared}")
                }));
            }
        }
        Ok(notes)
    }

    fn new(words: &[String], each: &KeyValues<'_>) -> Result<Self> {
        let mut words = KeyValues::new(words, &KEYS)?;
        words.inherit(each, |key| key == "proto");
        let proto = match words
            .choice("proto", &["uci", "ugi", "gtp", "nboard"])?
            .as_deref()
        {
            Some("gtp") => Protocol::Gtp,
            Some("nboard") => Protocol::NBoard,
            Some("ugi") => Protocol::Ugi,
            _ => Protocol::Uci,
        };
        let unusable = |key: &str| proto.cannot_carry(key);
        if let Some((key, _)) = words.pairs().find(|(key, _)| unusable(key)) {
            let title = proto.title();
            anyhow::bail!("{title} has no way to set {key}; give the engine's own flag in args=");
        }
        let is_time = |key: &str| matches!(key, "tc" | "st");
        let has_time = words.pairs().any(|(key, _)| is_time(key));
        let is_depth = |key: &str| matches!(key, "depth" | "plies");
        let has_depth = words.pairs().any(|(key, _)| is_depth(key));
        words.inherit(each, |key| {
            !(unusable(key) || has_time && is_time(key) || has_depth && is_depth(key))
        });
        Self::from_words(&words, proto)
    }

    fn from_words(words: &KeyValues<'_>, proto: Protocol) -> Result<Self> {
        let text = |key| words.text(key).map(str::to_owned);
        let seconds = |key| anyhow::Ok(words.number(key, 0.001..=MAX_SECONDS)?.map(milliseconds));
        let has_no_clock = matches!(words.text("tc"), Some("inf" | "infinite"));
        let tc = words.text("tc").filter(|_| !has_no_clock);
        let mut tc = tc.map(ClockSetting::parse).transpose()?;
        let st_ms = seconds("st")?;
        ensure!(tc.is_none() || st_ms.is_none(), "give tc= or st=, not both");
        let nodes = words.integer("nodes", 1..=i64::MAX as u64)?;
        let depth = words.integer("depth", 1..=10_000)?;
        let depth = depth.or(words.integer("plies", 1..=10_000)?);
        if proto != Protocol::Gtp && st_ms.or(nodes).or(depth).is_none() {
            ensure!(
                !has_no_clock || words.text("cmd").is_some(),
                "with tc=inf this program would never move; give nodes=, depth= or st= too"
            );
            tc = tc.or((!has_no_clock).then_some(DEFAULT_CLOCK));
        }
        let option = |(key, value): (&str, &str)| {
            Some((key.strip_prefix("option.")?.to_owned(), value.to_owned()))
        };
        Ok(Self {
            name: name_in(words)?,
            cmd: text("cmd"),
            args: shlex::split(words.text("args").unwrap_or_default())
                .context("args= has an unclosed quote")?,
            dir: text("dir"),
            proto,
            notation: text("notation"),
            options: words.pairs().filter_map(option).collect(),
            tc,
            st_ms,
            nodes,
            depth,
            timemargin_ms: words
                .integer("timemargin", 0..=milliseconds(MAX_SECONDS))?
                .unwrap_or(st_ms.map_or(0, |_| MOVE_TIME_MARGIN_MS)),
            timeout_ms: seconds("timeout")?,
            restart: words.choice("restart", &["on", "off", "auto"])?.as_deref() == Some("on"),
        })
    }

    /// Whether its name is one that it would get without `name=`.
    pub fn has_default_name(&self) -> bool {
        let strategy = self.options.iter().find(|(name, _)| name == "Strategy");
        let default = default_name(self.cmd.as_deref(), strategy.map(|(_, value)| &**value));
        let is_copy =
            |rest: &str| (rest.strip_prefix('-')).is_some_and(|copy| copy.parse::<u32>().is_ok());
        (self.name.strip_prefix(default)).is_some_and(|rest| rest.is_empty() || is_copy(rest))
    }

    /// The game as this engine spells it.
    pub fn spec(&self, game: &Spec) -> Spec {
        match &self.notation {
            Some(notation) => game.with("notation", notation),
            None => game.clone(),
        }
    }

    /// The value of a record's `TimeControl` tag.
    pub fn time_control(&self) -> String {
        let per_move = self
            .st_ms
            .map(|time| format!("{}/move", time as f64 / 1000.0));
        (self.tc.map(|control| control.to_string()).or(per_move)).unwrap_or("-".to_owned())
    }

    pub fn sets(&self, option: &str) -> bool {
        self.options
            .iter()
            .any(|(name, _)| name.eq_ignore_ascii_case(option))
    }

    /// How long anything but a move may take before it counts as a hang.
    pub fn reply_timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(REPLY_TIMEOUT_MS))
    }

    /// The same for a move that has no time limit.
    pub fn move_timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(MOVE_TIMEOUT_MS))
    }
}

fn default_name<'a>(cmd: Option<&'a str>, strategy: Option<&'a str>) -> &'a str {
    let program = cmd.and_then(|cmd| Path::new(cmd).file_stem()?.to_str());
    program.or(strategy).unwrap_or("anyply")
}

fn name_in(words: &KeyValues<'_>) -> Result<String> {
    let default = default_name(words.text("cmd"), words.text("option.Strategy"));
    let name = words.text("name").unwrap_or(default);
    ensure!(!name.trim().is_empty(), "name= cannot be empty");
    Ok(name.to_owned())
}
