//! Who plays whom in which game. A match may grow, and no game then changes its number.

use std::str::FromStr;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use super::Setup;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Every engine meets every other
    #[value(name = "roundrobin", alias = "round-robin")]
    RoundRobin,
    /// The first engine meets every other
    Gauntlet,
    /// In each round, engines with like scores meet
    Swiss,
}

/// The size of a match at some time: its first `engines` play `rounds`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stage {
    pub engines: usize,
    pub rounds: u32,
}

/// One game of the schedule. Games 2n − 1 and 2n are a pair.
#[derive(Clone, Copy, Debug)]
pub struct Fixture {
    pub number: u64,
    pub round: u64,
    /// The engines' indices, the first player's first.
    pub seats: [usize; 2],
}

impl Fixture {
    /// Both games of a pair. Pairs count from 0.
    pub fn pair(pair: u64, round: u64, [host, guest]: [usize; 2]) -> [Self; 2] {
        [(1, [host, guest]), (2, [guest, host])].map(|(leg, seats)| Self {
            number: 2 * pair + leg,
            round,
            seats,
        })
    }
}

impl Setup {
    /// Each stage with the one before it, the present size last.
    fn stages(&self) -> impl Iterator<Item = (Stage, Stage)> {
        let present = Stage {
            engines: self.engines.len(),
            rounds: self.rounds,
        };
        let stages = self.earlier.iter().copied().chain([present]);
        std::iter::once(Stage::default())
            .chain(stages.clone())
            .zip(stages)
    }

    fn pairings(&self, engines: usize) -> impl Iterator<Item = [usize; 2]> + Send + use<> {
        let hosts = match self.tournament {
            Format::Gauntlet => self.seeds.unwrap_or(1).min(engines),
            _ => engines,
        };
        (0..hosts).flat_map(move |host| (host + 1..engines).map(move |guest| [host, guest]))
    }

    /// The number of pairs in the first `rounds`.
    pub fn pairs_in(&self, rounds: u64) -> u64 {
        let until = |stage: Stage| u64::from(stage.rounds).min(rounds);
        if self.tournament != Format::Swiss {
            let per_round = self.pairings(self.engines.len()).count() as u64;
            return u64::from(self.rounds).min(rounds) * per_round;
        }
        let added = |(before, stage): (Stage, Stage)| {
            until(stage).saturating_sub(until(before)) * (stage.engines / 2) as u64
        };
        self.stages().map(added).sum()
    }

    /// How many engines take part in a round of a Swiss.
    pub fn entrants_in(&self, round: u64) -> usize {
        let mut stages = self.stages().map(|(_, stage)| stage);
        let stage = stages.find(|stage| round <= stage.rounds.into());
        stage.map_or(0, |stage| stage.engines)
    }

    pub fn games(&self, shard: Shard) -> u64 {
        2 * (self.pairs_in(u64::MAX) + shard.count - shard.index).div_euclid(shard.count)
    }

    /// The games of a round robin or a gauntlet, in the order in which the stages added them.
    /// Shards take whole pairs in rotation.
    pub fn schedule(&self, shard: Shard) -> impl Iterator<Item = Fixture> + Send {
        let pairs = self.stages().flat_map(move |(before, stage)| {
            (1..=stage.rounds).flat_map(move |round| {
                (self.pairings(stage.engines))
                    .filter(move |&[_, guest]| round > before.rounds || guest >= before.engines)
                    .map(move |seats| (round, seats))
            })
        });
        ((0..).zip(pairs))
            .skip(shard.index as usize - 1)
            .step_by(shard.count as usize)
            .flat_map(|(pair, (round, seats))| Fixture::pair(pair, round.into(), seats))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Whether the game of this number is one of the shard's.
    pub fn has(self, number: u64) -> bool {
        number.div_ceil(2) % self.count == self.index % self.count
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.parse::<u32>().ok().map(u64::from);
        let parts = text.split_once('/');
        let (index, count) = parts
            .and_then(|(index, count)| number(index).zip(number(count)))
            .filter(|&(index, count)| (1..=count).contains(&index))
            .context("expected I/N with I from 1 to N")?;
        Ok(Self { index, count })
    }
}
