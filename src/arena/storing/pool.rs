//! Different matches of one game, for one rating list.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::finished_game::FinishedGame;
use super::merge::Merged;
use crate::driver::programs::Fingerprint;
use crate::game::{Kind, Settings, Spec};
use crate::games;
use crate::io::input::quoted;
use crate::io::output::complain;
use crate::io::provenance::Digest;
use crate::record::sgf::kata_rules;

/// A game's rules, however its spec spells them.
fn rules_of(game: &str) -> Result<Value> {
    let spec = Spec::from_record(game)?.without("notation");
    let engine = games::open(&spec)?;
    // Go's defaults depend on each other, and there are many ways to spell one board.
    if let Some(board) = engine.go_board() {
        let links = |point: &String| {
            let mut neighbours = board.neighbours(point)?;
            neighbours.sort();
            anyhow::Ok((point.clone(), json!(neighbours)))
        };
        let graph = Value::Object(board.points().iter().map(links).collect::<Result<_>>()?);
        return Ok(json!([
            kata_rules(&spec)?,
            board.komi(),
            graph,
            engine.fen()
        ]));
    }
    let parameters = games::find(&spec)?.parameters;
    let settings = Settings::new(&spec, parameters)?;
    let values = parameters.iter().map(|parameter| match parameter.kind {
        Kind::Size(..) => json!(settings.size(parameter.name)),
        Kind::Number(..) | Kind::Integer(..) => json!(settings.number(parameter.name)),
        Kind::File => json!(spec.get("data")),
        _ => json!(settings.choice(parameter.name)),
    });
    Ok(json!([spec.name(), Value::from_iter(values)]))
}

/// The runs of one match's settings, as indices into `Pool::matches`.
#[derive(Default)]
struct Runs {
    all: Vec<usize>,
    /// How many of them have a game of each number.
    counts: HashMap<u64, usize>,
    /// Those that have a game, by its `key`.
    holders: HashMap<u64, Vec<usize>>,
}

fn key(game: &FinishedGame) -> u64 {
    Digest::of(&(game.number, game.course())).value()
}

impl Runs {
    /// A short list that includes every run compatible with `part`. If all runs have a game of some
    /// number, only those in which that game went the same way can be compatible.
    fn candidates(&self, part: &Merged) -> &[usize] {
        let is_in_all =
            |game: &&FinishedGame| self.counts.get(&game.number) == Some(&self.all.len());
        let holders = |game| self.holders.get(&key(game)).map_or(&[][..], Vec::as_slice);
        let lists = part.games.values().filter(is_in_all).map(holders);
        lists.min_by_key(|list| list.len()).unwrap_or(&self.all)
    }

    fn note(&mut self, place: usize, game: &FinishedGame) {
        *self.counts.entry(game.number).or_default() += 1;
        self.holders.entry(key(game)).or_default().push(place);
    }
}

#[derive(Default)]
pub struct Pool {
    pub matches: Vec<Merged>,
    /// By the match's id.
    runs: HashMap<String, Runs>,
    /// The first match's rules, and the specs that are known to give them.
    rules: Option<Value>,
    specs: HashSet<String>,
}

impl Pool {
    fn check_game(&mut self, game: &str) -> Result<()> {
        if !self.specs.insert(game.to_owned()) {
            return Ok(());
        }
        let rules = rules_of(game)?;
        ensure!(
            *self.rules.get_or_insert_with(|| rules.clone()) == rules,
            "its game is {}, and a pool is of one game, here {}",
            quoted(game),
            quoted(&self.matches[0].heading.game)
        );
        Ok(())
    }

    /// Adds games to the match that they are from. The same settings with other games or other
    /// engines are another match.
    pub fn add(&mut self, part: Merged) -> Result<()> {
        self.check_game(&part.heading.game)?;
        let runs = self.runs.entry(part.heading.id.clone()).or_default();
        let takes_it = |&place: &usize| {
            let known = &self.matches[place];
            known.conflicts(&part).next().is_none()
                && known.heading.has_engines_like(&part.heading)
                && known.check_settings(&part).is_ok()
        };
        let Some(place) = runs.candidates(&part).iter().copied().find(takes_it) else {
            let place = self.matches.len();
            runs.all.push(place);
            part.games.values().for_each(|game| runs.note(place, game));
            self.matches.push(part);
            return Ok(());
        };
        let known = &mut self.matches[place];
        let is_new = |game: &&FinishedGame| !known.games.contains_key(&game.number);
        (part.games.values().filter(is_new)).for_each(|game| runs.note(place, game));
        known.absorb(part)
    }

    /// Appends a number to the names of different engines that share a default name.
    pub fn tell_namesakes_apart(&mut self) {
        let mut namesakes: HashMap<String, Vec<Fingerprint>> = HashMap::new();
        for merged in &mut self.matches {
            for (name, print) in merged.heading.fingerprints.clone() {
                let known = namesakes.entry(name.clone()).or_default();
                let place = known.iter().position(|known| known.is_like(&print));
                let number = 1 + place.unwrap_or(known.len());
                known.extend(place.is_none().then_some(print));
                if number == 1 {
                    continue;
                }
                let new_name = format!("{name} ({number})");
                if place.is_none() {
                    complain(&format!(
                        "note: another engine is called {name} too, and is listed as {new_name}; \
                         --allow-changes would take them for one"
                    ));
                }
                merged.heading.rename(&name, &new_name);
                let players = (merged.games.values_mut())
                    .flat_map(|game| [&mut game.first, &mut game.second]);
                (players.filter(|player| **player == name))
                    .for_each(|player| player.clone_from(&new_name));
            }
        }
    }
}
