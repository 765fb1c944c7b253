//! The keys of KataGo's config that have a meaning here.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use super::Perspective;
use crate::engine::MAX_THREADS;
use crate::game::{Kind, Side, Spec};
use crate::record::sgf::nearest_rules;
use crate::search::{Limits, MAX_TIME};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Gtp,
    Analysis,
}

struct Key {
    name: &'static str,
    kind: Kind,
    /// Empty if it depends on something else.
    default: &'static str,
    /// The one protocol that has a use for it, unless both do.
    only: Option<Protocol>,
    /// Whether it can change after the start.
    is_live: bool,
}

const fn live(
    name: &'static str,
    kind: Kind,
    default: &'static str,
    only: Option<Protocol>,
) -> Key {
    Key {
        name,
        kind,
        default,
        only,
        is_live: true,
    }
}

const fn fixed(name: &'static str, kind: Kind, only: Option<Protocol>) -> Key {
    Key {
        is_live: false,
        ..live(name, kind, "", only)
    }
}

const BOTH: Option<Protocol> = None;
const GTP: Option<Protocol> = Some(Protocol::Gtp);
const ANALYSIS: Option<Protocol> = Some(Protocol::Analysis);

/// KataGo's values for no limit.
const ANY_COUNT: &str = "1125899906842624";
const ANY_TIME: &str = "1e+20";

const VISITS: Kind = Kind::Integer(1, u64::MAX);
const PLAYOUTS: Kind = Kind::Integer(0, u64::MAX);
const SECONDS: Kind = Kind::Number(0.0, 1e20);
const THREADS: Kind = Kind::Integer(1, 1 << 14);
const NOISE: Kind = Kind::Number(0.0, 5.0);
const KOMI: Kind = Kind::Number(-400.0, 400.0);
const SIDE: Kind = Kind::Integer(1, 25);
const VIEWERS: Kind = Kind::Choice(&["BLACK", "WHITE", "SIDETOMOVE", "B", "W"]);

const KEYS: &[Key] = &[
    live("maxVisits", VISITS, ANY_COUNT, BOTH),
    live("maxPlayouts", PLAYOUTS, ANY_COUNT, BOTH),
    live("maxTime", SECONDS, ANY_TIME, BOTH),
    live("numSearchThreads", THREADS, "1", BOTH),
    live("reportAnalysisWinratesAs", VIEWERS, "SIDETOMOVE", BOTH),
    live("analysisPVLen", Kind::Integer(1, 1000), "1000", BOTH),
    fixed("nnCacheSizePowerOfTwo", Kind::Number(-1.0, 48.0), BOTH),
    live("wideRootNoise", NOISE, "0", ANALYSIS),
    fixed("numAnalysisThreads", THREADS, ANALYSIS),
    live("warnUnusedFields", Kind::Flag, "true", ANALYSIS),
    live("allowResignation", Kind::Flag, "true", GTP),
    live("resignThreshold", Kind::Number(-1.0, 0.0), "-0.9", GTP),
    live("resignConsecTurns", Kind::Integer(1, 100), "1", GTP),
    live("ponderingEnabled", Kind::Flag, "false", GTP),
    live("maxVisitsPondering", VISITS, ANY_COUNT, GTP),
    live("maxPlayoutsPondering", PLAYOUTS, ANY_COUNT, GTP),
    live("maxTimePondering", SECONDS, ANY_TIME, GTP),
    live("lagBuffer", SECONDS, "", GTP),
    fixed("komi", KOMI, GTP),
    fixed("ignoreGTPAndForceKomi", KOMI, GTP),
    fixed("defaultBoardSize", SIDE, GTP),
    fixed("rules", Kind::Text, GTP),
    fixed("koRule", Kind::Text, GTP),
    fixed("scoringRule", Kind::Text, GTP),
    fixed("taxRule", Kind::Text, GTP),
    fixed("multiStoneSuicideLegal", Kind::Flag, GTP),
    fixed("hasButton", Kind::Flag, GTP),
    fixed("whiteHandicapBonus", Kind::Text, GTP),
];

/// The keys that give one rule each, with their names in the JSON form of the rules.
const RULE_KEYS: [(&str, &str); 6] = [
    ("koRule", "ko"),
    ("scoringRule", "scoring"),
    ("taxRule", "tax"),
    ("multiStoneSuicideLegal", "suicide"),
    ("hasButton", "hasButton"),
    ("whiteHandicapBonus", "whiteHandicapBonus"),
];

/// The values that were given, each of which suits its key.
#[derive(Clone, Debug)]
pub struct Config {
    protocol: Protocol,
    /// The most threads that may run at a time.
    cores: usize,
    given: BTreeMap<&'static str, String>,
}

impl Config {
    pub fn new(protocol: Protocol, cores: usize) -> Self {
        let cores = cores.clamp(1, MAX_THREADS as usize);
        Self {
            protocol,
            cores,
            given: BTreeMap::new(),
        }
    }

    fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        let protocol = self.protocol;
        KEYS.iter()
            .filter(move |key| key.only.is_none_or(|only| only == protocol))
    }

    fn key(&self, name: &str) -> Option<&'static Key> {
        let name = match name {
            "numSearchThreadsPerAnalysisThread" => "numSearchThreads",
            _ => name,
        };
        self.keys().find(|key| key.name == name)
    }

    /// Says whether the key has a meaning here. An empty value brings back the default.
    pub fn set(&mut self, name: &str, value: &str) -> Result<bool> {
        let Some(key) = self.key(name) else {
            return Ok(false);
        };
        if value.is_empty() {
            self.given.remove(key.name);
            return Ok(true);
        }
        key.kind.check(name, value)?;
        if name == "rules" {
            self.given
                .retain(|name, _| RULE_KEYS.iter().all(|(part, _)| part != name));
        }
        self.given.insert(key.name, value.to_owned());
        Ok(true)
    }

    /// As `set`, for the keys that can change after the start.
    pub fn change(&mut self, name: &str, value: &str) -> Result<bool> {
        Ok(self.key(name).is_some_and(|key| key.is_live) && self.set(name, value)?)
    }

    /// The keys that `change` takes.
    pub fn live_names(&self) -> impl Iterator<Item = &'static str> {
        self.keys().filter(|key| key.is_live).map(|key| key.name)
    }

    /// The value that was given, or else the default.
    pub fn get(&self, name: &str) -> Option<&str> {
        let key = self.key(name)?;
        Some(self.given.get(key.name).map_or(key.default, String::as_str))
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.parse().ok()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// None if it is longer than any search.
    pub fn time(&self, name: &str) -> Option<Duration> {
        let time = Duration::try_from_secs_f64(self.number(name)?).ok();
        time.filter(|&time| time < MAX_TIME)
    }

    /// The limits of a search. `suffix` is empty, or `Pondering` for the keys that end in it.
    pub fn limits(&self, suffix: &str) -> Limits {
        let count = |name: &str| {
            let value = self.get(&format!("{name}{suffix}"))?;
            value.parse::<u64>().ok().filter(|_| value != ANY_COUNT)
        };
        // The evaluation of the root is a visit, but not a playout.
        let nodes = [
            count("maxVisits").map(|visits| visits - 1),
            count("maxPlayouts"),
        ];
        Limits {
            nodes: nodes.into_iter().flatten().min(),
            move_time: self.time(&format!("maxTime{suffix}")),
            ..Limits::default()
        }
    }

    pub fn cores(&self) -> usize {
        self.cores
    }

    /// A count of threads. Configs are written for GPUs, where far more threads than cores pay.
    pub fn threads(&self, name: &str) -> usize {
        (self.number(name).unwrap_or(1.0) as usize).min(self.cores)
    }

    /// The memory for all searches, at 256 bytes for each entry of KataGo's cache.
    pub fn hash_mib(&self) -> Option<usize> {
        let power = self.number("nnCacheSizePowerOfTwo")?;
        Some((power - 12.0).exp2().clamp(16.0, 1024.0) as usize)
    }

    pub fn perspective(&self, mover: Side) -> Perspective {
        let viewer = match self.get("reportAnalysisWinratesAs").map(str::as_bytes) {
            Some([b'B' | b'b', ..]) => Side::First,
            Some([b'W' | b'w', ..]) => Side::Second,
            _ => mover,
        };
        Perspective { mover, viewer }
    }

    /// The most moves of a line, with its first.
    pub fn line_length(&self) -> usize {
        self.number("analysisPVLen")
            .map_or(usize::MAX, |replies| replies as usize + 1)
    }

    /// The game of Go `given`, with the size, komi and rules that it leaves open taken from here.
    /// There is a note if the rules had to be changed.
    pub fn game(&self, given: &Spec) -> Result<(Spec, Option<String>)> {
        let mut spec = given.clone();
        for (name, parameter) in [("defaultBoardSize", "size"), ("komi", "komi")] {
            if let Some(value) = self
                .given
                .get(name)
                .filter(|_| given.get(parameter).is_none())
            {
                spec = spec.with(parameter, value);
            }
        }
        if let Some(komi) = self.given.get("ignoreGTPAndForceKomi") {
            spec = spec.with("komi", komi);
        }
        if given
            .keys()
            .any(|key| ["rules", "suicide", "superko"].contains(&key))
        {
            return Ok((spec, None));
        }
        let part = |(name, rule): &(&str, &str)| {
            Some((
                rule.to_string(),
                Value::from(self.given.get(name)?.as_str()),
            ))
        };
        let parts = Map::from_iter(RULE_KEYS.iter().filter_map(part));
        let parts = (!parts.is_empty()).then(|| Value::from(parts).to_string());
        let mut note = None;
        for rules in self.given.get("rules").into_iter().chain(&parts) {
            let nearest = nearest_rules(&spec, rules).context("the config's rules")?;
            (spec, note) = (nearest.0, nearest.1.or(note));
        }
        Ok((spec, note))
    }
}
