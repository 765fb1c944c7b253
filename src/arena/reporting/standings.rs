//! The counts that a report is made from.

use std::collections::{BTreeMap, HashMap};

use super::ratings::Rating;
use crate::arena::setup::Setup;
use crate::arena::setup::schedule::Shard;
use crate::arena::setup::sprt::Sprt;
use crate::arena::storing::finished_game::FinishedGame;
use crate::driver::Termination;
use crate::game::Side;

/// One engine's results against another: counts of games and of game pairs, by score, worst first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub games: [u64; 3],
    pub pairs: [u64; 5],
}

impl Tally {
    pub fn played(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    /// The pairs, or the games as long as no pair is complete.
    pub fn samples(&self) -> &[u64] {
        if self.pairs == [0; 5] {
            &self.games
        } else {
            &self.pairs
        }
    }

    fn plus(self, other: &Self) -> Self {
        Self {
            games: std::array::from_fn(|kind| self.games[kind] + other.games[kind]),
            pairs: std::array::from_fn(|kind| self.pairs[kind] + other.pairs[kind]),
        }
    }
}

#[derive(Default)]
pub struct Standings {
    pub game: String,
    pub planned: Option<u64>,
    pub sprt: Option<Sprt>,
    pub names: Vec<String>,
    /// Indexed by engine, then by opponent.
    pub tallies: Vec<Vec<Tally>>,
    /// How many games each engine lost by each kind of fault.
    pub faults: BTreeMap<(usize, Termination), u64>,
    pub played: u64,
    /// The games of Go whose players did not agree on the winner.
    pub disputes: u64,
    /// The ratings from `--pool`, which replace the match's own.
    pub pooled: Option<Vec<Rating>>,
    /// Games whose pair is incomplete, by pair number: the seats and the first player's half points.
    unpaired: HashMap<u64, ([usize; 2], usize)>,
}

impl Standings {
    pub fn new(setup: &Setup, shard: Shard) -> Self {
        let mut standings = Self {
            game: setup.game.clone(),
            planned: Some(setup.games(shard)),
            sprt: setup.sprt,
            ..Self::default()
        };
        for engine in &setup.engines {
            standings.seat(&engine.name);
        }
        standings
    }

    /// Empty standings with the same engines and the same SPRT.
    pub fn before_any_game(&self) -> Self {
        let mut standings = Self {
            sprt: self.sprt,
            ..Self::default()
        };
        for name in &self.names {
            standings.seat(name);
        }
        standings
    }

    fn seat(&mut self, name: &str) -> usize {
        if let Some(seat) = self.names.iter().position(|known| known == name) {
            return seat;
        }
        self.names.push(name.to_owned());
        let count = self.names.len();
        self.tallies.push(Vec::new());
        for row in &mut self.tallies {
            row.resize(count, Tally::default());
        }
        count - 1
    }

    pub fn add(&mut self, game: &FinishedGame) {
        let [first, second] = [&game.first, &game.second].map(|name| self.seat(name));
        let half_points = (game.result.sign_for(Side::First) + 1) as usize;
        self.played += 1;
        self.disputes += u64::from(game.termination == Termination::Dispute);
        self.tallies[first][second].games[half_points] += 1;
        self.tallies[second][first].games[2 - half_points] += 1;
        let pair = game.number.div_ceil(2);
        match self.unpaired.remove(&pair) {
            Some((seats, conceded)) if seats == [second, first] => {
                let total = half_points + 2 - conceded;
                self.tallies[first][second].pairs[total] += 1;
                self.tallies[second][first].pairs[4 - total] += 1;
            }
            _ => drop(self.unpaired.insert(pair, ([first, second], half_points))),
        }
        if let Some(loser) = game.loser().filter(|_| game.termination.is_fault()) {
            let loser = self.seat(loser);
            *self.faults.entry((loser, game.termination)).or_default() += 1;
        }
    }

    /// The games that follow are from another match, whose numbers start afresh.
    pub fn next_match(&mut self) {
        self.unpaired.clear();
    }

    /// An engine's results against all the others.
    pub fn total(&self, seat: usize) -> Tally {
        self.tallies[seat]
            .iter()
            .fold(Tally::default(), Tally::plus)
    }

    /// The SPRT, and its log-likelihood ratio for the first engine.
    pub fn test(&self) -> Option<(Sprt, f64)> {
        self.sprt.map(|test| (test, test.llr(&self.total(0).pairs)))
    }

    pub fn is_decided(&self) -> bool {
        (self.test()).is_some_and(|(test, llr)| test.verdict(llr).is_some())
    }
}
