//! All that decides which games a match consists of, and their schedule.

use std::str::FromStr;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use super::{Adjudication, Contestant, Source, Sprt};
use crate::game::mix;

pub const MAX_ENGINES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Every engine meets every other
    #[value(name = "roundrobin", alias = "round-robin")]
    RoundRobin,
    /// The first engine meets every other
    Gauntlet,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub game: String,
    pub engines: Vec<Contestant>,
    pub tournament: Format,
    pub rounds: u32,
    pub seed: u64,
    pub openings: Source,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
}

/// One game of the schedule. Games 2n − 1 and 2n are a pair.
#[derive(Clone, Copy, Debug)]
pub struct Fixture {
    pub number: u64,
    pub round: u64,
    /// The engines' indices, the first player's first.
    pub seats: [usize; 2],
}

impl Setup {
    fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let hosts = match self.tournament {
            Format::RoundRobin => count,
            Format::Gauntlet => 1,
        };
        (0..hosts)
            .flat_map(|host| (host + 1..count).map(move |guest| [host, guest]))
            .collect()
    }

    fn pairs(&self) -> u64 {
        u64::from(self.rounds) * self.pairings().len() as u64
    }

    pub fn games(&self, shard: Shard) -> u64 {
        2 * (self.pairs() + shard.count - shard.index).div_euclid(shard.count)
    }

    /// A shard takes whole pairs, in turn with the other shards.
    pub fn schedule(&self, shard: Shard) -> impl Iterator<Item = Fixture> + Send + use<> {
        let pairings = self.pairings();
        let pairs = (shard.index - 1..self.pairs()).step_by(shard.count as usize);
        pairs.flat_map(move |pair| {
            let per_round = pairings.len() as u64;
            let [host, guest] = pairings[(pair % per_round) as usize];
            [(1, [host, guest]), (2, [guest, host])].map(|(leg, seats)| Fixture {
                number: 2 * pair + leg,
                round: pair / per_round + 1,
                seats,
            })
        })
    }

    /// A short name that tells this match from others.
    pub fn id(&self) -> String {
        let text = serde_json::to_vec(self).unwrap_or_default();
        let hash = (text.iter()).fold(0, |hash, &byte| mix(hash ^ u64::from(byte)));
        format!("{hash:016x}")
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
