//! The settings that define a match, and how they may change between runs.

pub mod adjudication;
mod ending;
mod opening;
pub mod schedule;
pub mod scoring;
pub mod sprt;
pub mod statistics;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::driver::config::{EngineConfig, MAX_ENGINES};
use crate::game::mix;
use crate::io::input::quoted;
use adjudication::Adjudication;
pub use ending::Ending;
pub use opening::{Opening, OpeningSource};
use schedule::{Format, Stage};
use sprt::Sprt;

/// The match's id is a hash of these settings as JSON, so a new field must be omitted at its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub game: String,
    pub engines: Vec<EngineConfig>,
    pub tournament: Format,
    pub rounds: u32,
    pub seed: u64,
    pub openings: OpeningSource,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
    /// How many engines run the gauntlet, if more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seeds: Option<usize>,
    /// The match's size each time that late entrants joined it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Stage>,
    /// The id from before the match was extended, which it keeps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
}

impl Setup {
    /// A round robin without an SPRT.
    pub fn new(
        game: String,
        engines: Vec<EngineConfig>,
        rounds: u32,
        seed: u64,
        openings: OpeningSource,
        adjudication: Adjudication,
    ) -> Self {
        Self {
            game,
            engines,
            tournament: Format::RoundRobin,
            rounds,
            seed,
            openings,
            adjudication,
            sprt: None,
            seeds: None,
            earlier: Vec::new(),
            origin: None,
        }
    }

    /// A short name that tells this match from others.
    pub fn id(&self) -> String {
        self.origin.clone().unwrap_or_else(|| {
            let text = serde_json::to_vec(self).unwrap_or_default();
            let hash = (text.iter()).fold(0, |hash, &byte| mix(hash ^ u64::from(byte)));
            format!("{hash:016x}")
        })
    }

    /// These settings as an extension of `stored`, whose games have reached `last_round`.
    pub fn continuing(&self, stored: &Self, last_round: u64) -> Result<Self> {
        let seat = |engine: &EngineConfig| {
            (stored.engines.iter()).position(|known| known.name == engine.name)
        };
        let mut grown = self.clone();
        grown.earlier.clone_from(&stored.earlier);
        // Engines keep their seats, and late entrants go last. Skip this for two engines, whose
        // order matters, and when an engine is missing, which `check_extends` reports.
        if self.engines.len() > 2
            && self.engines.iter().filter_map(seat).count() == stored.engines.len()
        {
            let seeds = self.seeds.unwrap_or(1);
            let mut hosts = self.engines.iter().take(seeds).map(seat);
            ensure!(
                self.tournament != Format::Gauntlet
                    || hosts.all(|seat| seat.is_some_and(|seat| seat < seeds)),
                "another engine runs the gauntlet there; name late entrants last"
            );
            grown
                .engines
                .sort_by_key(|engine| seat(engine).unwrap_or(usize::MAX));
        }
        if self.engines.len() > stored.engines.len() {
            let rounds = match self.tournament {
                Format::Swiss => last_round.min(stored.rounds.into()) as u32,
                _ => stored.rounds,
            };
            ensure!(
                self.tournament != Format::Swiss || rounds < self.rounds,
                "a late entrant joins a Swiss in its next round, so give more than {rounds} --rounds"
            );
            grown.earlier.push(Stage {
                engines: stored.engines.len(),
                rounds,
            });
        }
        grown.check_extends(stored)?;
        grown.origin = Some(stored.id()).filter(|id| *id != grown.id());
        Ok(grown)
    }

    /// Checks that this is the match `stored`, perhaps with more rounds or late entrants.
    pub fn check_extends(&self, stored: &Self) -> Result<()> {
        let mut then = self.clone();
        let joined = self.earlier.get(stored.earlier.len());
        if let Some(stage) = joined {
            then.earlier.truncate(stored.earlier.len());
            then.engines.truncate(stage.engines);
            if self.tournament != Format::Swiss {
                then.rounds = stage.rounds;
            }
        }
        then.rounds = then.rounds.min(stored.rounds);
        then.origin.clone_from(&stored.origin);
        check_same(stored, &then)
    }

    /// Checks the engine counts, which may be invalid in an edited header.
    pub fn check_sizes(&self) -> Result<()> {
        let sizes = self.earlier.iter().map(|stage| stage.engines);
        let sizes = Vec::from_iter(
            [2].into_iter()
                .chain(sizes)
                .chain([self.engines.len(), MAX_ENGINES]),
        );
        ensure!(sizes.is_sorted(), "a match has 2 to {MAX_ENGINES} engines");
        Ok(())
    }
}

/// Describes the first setting in which two JSON values differ.
fn difference(path: &str, theirs: &Value, ours: &Value) -> Option<String> {
    match (theirs, ours) {
        (Value::Object(their_keys), Value::Object(our_keys)) => {
            (their_keys.keys().chain(our_keys.keys()))
                .find_map(|key| difference(&format!("{path}.{key}"), &theirs[key], &ours[key]))
        }
        (Value::Array(theirs), Value::Array(ours))
            if theirs.len() == ours.len() && theirs.iter().all(Value::is_object) =>
        {
            (1..)
                .zip(theirs.iter().zip(ours))
                .find_map(|(number, (theirs, ours))| {
                    difference(&format!("{path}.{number}"), theirs, ours)
                })
        }
        (Value::Array(theirs), Value::Array(ours)) if path == ".engines" => Some(format!(
            "it has {} engines and there are {} here",
            theirs.len(),
            ours.len()
        )),
        _ if theirs == ours => None,
        _ => Some(format!(
            "{} is {} there and {} here",
            path.trim_start_matches('.'),
            quoted(&theirs.to_string()),
            quoted(&ours.to_string())
        )),
    }
}

/// Names the first difference between settings read from a file and `ours`.
pub fn check_same(theirs: &impl Serialize, ours: &impl Serialize) -> Result<()> {
    // A JSON round trip can change a float's last digit, so give ours one too.
    let ours: Value = serde_json::from_str(&serde_json::to_string(ours)?)?;
    match difference("", &json!(theirs), &ours) {
        Some(difference) => bail!("the file is from other settings: {difference}"),
        None => Ok(()),
    }
}
