//! Each round's opening: the next of a file's, or one generated from the seed.

use std::collections::HashSet;

use anyhow::Result;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::arena::setup::{Opening, OpeningSource};
use crate::engine::{Engine, Options, Strategy};
use crate::game::{PASS, Random, Spec};
use crate::games;
use crate::search::{Limits, Signals};

/// Without `plies=`, an opening grows until the product of its branching factors reaches this.
const VARIETY: f64 = 1e5;
const USUAL_PLIES: std::ops::RangeInclusive<usize> = 4..=10;
/// Without `plies=`, an opening is at most the length of a random game divided by this.
const GAME_LENGTH_DIVISOR: usize = 3;
const USUAL_CANDIDATES: usize = 4;
const ATTEMPTS_PER_CANDIDATE: usize = 12;
const TRIAL_GAMES: usize = 48;
const MOVES_WEIGHED: usize = 160;
const JUDGING_NODES: u64 = 1000;

/// The openings in order. Each depends on the seed and on those before it, never on the shard.
pub struct Openings {
    source: OpeningSource,
    engine: Box<dyn Engine>,
    random: Random,
    most_plies: usize,
    used: HashSet<u64>,
    generated: Vec<Opening>,
}

impl Openings {
    pub fn new(source: &OpeningSource, game: &Spec, seed: u64) -> Result<Self> {
        let mut openings = Self {
            source: source.clone(),
            engine: games::open(game)?,
            random: Random::seed_from_u64(0),
            most_plies: source.plies.unwrap_or(0),
            used: HashSet::new(),
            generated: Vec::new(),
        };
        if source.plies.is_none() && source.listed.is_empty() {
            openings.most_plies = openings.game_length()? / GAME_LENGTH_DIVISOR;
        }
        openings.random = Random::seed_from_u64(seed);
        Ok(openings)
    }

    /// The length of the longest of some random games, capped where it no longer limits an opening.
    fn game_length(&mut self) -> Result<usize> {
        let mut longest = 0;
        let enough = USUAL_PLIES.end() * GAME_LENGTH_DIVISOR;
        for _ in 0..TRIAL_GAMES {
            self.engine.new_game();
            let mut plies = 0;
            while longest < enough
                && let Some(name) = self.ranked_moves()?.choose(&mut self.random)
            {
                self.engine.play(name)?;
                plies += 1;
                longest = longest.max(plies);
            }
        }
        Ok(longest)
    }

    /// Rounds count from 1.
    pub fn of_round(&mut self, round: u64) -> Result<Opening> {
        let listed = &self.source.listed;
        let index = round - 1 + self.source.skipped.unwrap_or(0);
        if !listed.is_empty() {
            return Ok(listed[(index % listed.len() as u64) as usize].clone());
        }
        if self.source.plies == Some(0) {
            return Ok(Opening::default());
        }
        while self.generated.len() as u64 <= index {
            let next = self.generate()?;
            self.generated.push(next);
        }
        Ok(self.generated[index as usize].clone())
    }

    /// The most balanced of several candidates. A tiny game may get a repeated or unbalanced opening.
    fn generate(&mut self) -> Result<Opening> {
        let mut candidates = Vec::new();
        let mut new = 0;
        let wanted = self.source.candidates.unwrap_or(USUAL_CANDIDATES);
        for _ in 0..ATTEMPTS_PER_CANDIDATE * wanted {
            self.play_random_opening()?;
            let key = self.engine.key();
            let is_repeat = self.used.contains(&key);
            if is_repeat && !candidates.is_empty() {
                continue;
            }
            candidates.push((is_repeat, self.imbalance()?, key, self.engine.history()));
            new += usize::from(!is_repeat);
            if new == wanted {
                break;
            }
        }
        let (.., key, moves) = candidates.into_iter().min().unwrap_or_default();
        self.used.insert(key);
        Ok(Opening { fen: None, moves })
    }

    /// Plays plausible random moves from the start, without ending the game.
    fn play_random_opening(&mut self) -> Result<()> {
        self.engine.new_game();
        let mut variety = 1.0;
        for ply in 0..self.most_plies {
            let is_usual = USUAL_PLIES.contains(&ply) && ply % 2 == 0 && variety >= VARIETY;
            if is_usual && self.source.plies.is_none() {
                break;
            }
            let ranked = self.ranked_moves()?;
            // The more moves there are, the smaller the share of them that is any good.
            let bias = (ranked.len() as f64).log2().max(2.0) - 1.0;
            let rank = self.random.random::<f64>().powf(bias) * ranked.len() as f64;
            let Some(name) = ranked.get(rank as usize) else {
                break;
            };
            self.engine.play(name)?;
            variety *= ranked.len() as f64;
        }
        Ok(())
    }

    /// The moves that keep the game going, best first by the static evaluation.
    fn ranked_moves(&mut self) -> Result<Vec<String>> {
        let mut moves = self.engine.legal_moves();
        if moves.len() > 1 {
            moves.retain(|name| name != PASS);
        }
        moves.shuffle(&mut self.random);
        let mut weighed = Vec::new();
        for name in moves.into_iter().take(MOVES_WEIGHED) {
            self.engine.play(&name)?;
            if !self.engine.is_over() {
                weighed.push((self.engine.evaluate().0, name));
            }
            self.engine.undo()?;
        }
        weighed.sort_by_key(|(for_opponent, _)| *for_opponent);
        Ok(weighed.into_iter().map(|(_, name)| name).collect())
    }

    /// The absolute score of a short search.
    fn imbalance(&mut self) -> Result<i32> {
        let limits = Limits {
            nodes: Some(JUDGING_NODES),
            ..Limits::default()
        };
        let options = Options {
            strategy: Strategy::AlphaBeta,
            hash_mib: 1,
            ..Options::default()
        };
        let verdict = (self.engine).search(&limits, &options, &Signals::default(), &|_| {})?;
        let best = verdict.variations.first();
        Ok(best.map_or(0, |line| line.score.rank().abs()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_candidates_give_more_level_openings() {
        let game = Spec::named("othello");
        let [few, many] = ["candidates=1", "candidates=30"].map(|word| {
            let source = OpeningSource::new(&[word.to_owned()], &game, 1).unwrap();
            let mut openings = Openings::new(&source, &game, 1).unwrap();
            let imbalance = |round| {
                let moves = openings.of_round(round).unwrap().moves.join(" ");
                openings.engine.set_position(None, &moves).unwrap();
                openings.imbalance().unwrap()
            };
            (1..=8).map(imbalance).sum::<i32>()
        });
        assert!(4 * many < few, "{many} against {few}");
        let with_file = ["file=a.txt", "candidates=2"].map(str::to_owned);
        let error = OpeningSource::new(&with_file, &game, 1).unwrap_err();
        assert!(error.to_string().contains("for generated openings"));
    }
}
