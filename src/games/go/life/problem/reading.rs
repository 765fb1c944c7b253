//! The tree search of a problem. It plays only inside the region, and values a position by who will
//! own the region's points, above all those of its stones.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::setting::Setting;
use crate::game::{Move, Outcome, Rules, Side};
use crate::games::go::board::Stone;
use crate::games::go::graph::{NOWHERE, Point};
use crate::games::go::rules::{Go, PASS, Undo};
use crate::search::mcts::{Evaluator, MonteCarlo, Puct, Value};
use crate::search::{Budget, Job, Player};

/// What an empty point of the region counts for, where that of a stone counts 1.
const EMPTY_WEIGHT: f32 = 0.3;
/// The gain that takes a position's value halfway to a win.
const LARGE_GAIN: f32 = 15.0;
/// The ko threats of the solver's opponent, and what it pays for each.
const THREATS: u8 = 2;
const THREAT_COST: f32 = 3.0;
/// A problem's key move is often one that the network overlooks. So its policy is flattened by these
/// temperatures, at the root and below it, and a share of it is spread evenly.
const ROOT_TEMPERATURE: f32 = 2.0;
const TEMPERATURE: f32 = 1.6;
const EVEN_SHARE: f32 = 0.1;
/// The least prior of the pass, and the prior of retaking a ko.
const PASS_PRIOR: f32 = 0.03;
const RETAKING_PRIOR: f32 = 0.5;
/// Below the root only this many moves are searched, and the pass.
const WIDTH: usize = 16;
/// The most plies of the expected line.
const LINE: usize = 12;
/// About what a position in the cache takes.
const CACHED_BYTES: usize = 256;

/// A local fight. A pass stands for a move elsewhere, and a ko may be retaken after a threat.
#[derive(Clone)]
struct Fight {
    game: Go,
    /// The ko threats that each side has played.
    threats: [u8; 2],
}

impl Rules for Fight {
    type Undo = (Undo, [u8; 2]);

    fn side_to_move(&self) -> Side {
        self.game.side
    }

    fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.game.for_each_move(visit);
    }

    fn make(&mut self, mv: Move) -> Self::Undo {
        let threats = self.threats;
        self.threats[self.game.side.index()] += u8::from(mv != PASS && mv.0 == self.game.board.ko);
        (self.game.make(mv), threats)
    }

    fn undo(&mut self, mv: Move, (undo, threats): Self::Undo) {
        self.game.undo(mv, undo);
        self.threats = threats;
    }

    /// The count of the whole board means nothing here, so the evaluator judges the end too.
    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn key(&self) -> u64 {
        self.game.key()
    }
}

/// The network's view of a position: Black's weighted ownership, and the moves worth a search.
type View = (f32, Vec<(Move, f32)>);

struct Judge {
    /// What each point counts for. It is 0 outside the region.
    weights: Vec<f32>,
    /// The side whose problem it is.
    solver: Side,
    /// Black's weighted ownership at the root, from which gains are counted.
    base: f32,
    cache: Mutex<FxHashMap<u64, View>>,
    most_cached: usize,
}

impl Judge {
    fn cache(&self) -> MutexGuard<'_, FxHashMap<u64, View>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The network's view. A pass is hidden from it, since that does not end the game here.
    fn consult(&self, game: &mut Go, temperature: f32) -> View {
        let passes = std::mem::take(&mut game.passes);
        let raw = game.network_outputs(game.key() as u8 % 8, 0.0);
        game.passes = passes;
        let owned = raw.ownership.iter().zip(&self.weights[1..]);
        let score: f32 = owned.map(|(owner, weight)| owner * weight).sum();
        let local = |(point, prior): (Point, Option<f32>)| {
            let prior = prior.filter(|_| self.weights[usize::from(point)] > 0.0)?;
            Some((Move(point), prior.powf(1.0 / temperature)))
        };
        let mut priors = Vec::from_iter((1..).zip(raw.policy).filter_map(local));
        let total = priors
            .iter()
            .map(|(_, prior)| prior)
            .sum::<f32>()
            .max(1e-20);
        let even = EVEN_SHARE / priors.len() as f32;
        priors
            .iter_mut()
            .for_each(|(_, prior)| *prior = *prior / total * (1.0 - EVEN_SHARE) + even);
        priors.sort_by_cached_key(|&(_, prior)| (-1e6 * prior) as i32);
        priors.push((PASS, PASS_PRIOR.max(raw.pass)));
        (score * game.sign() as f32, priors)
    }

    fn value(&self, fight: &Fight, score: f32) -> Value {
        let paid = THREAT_COST * f32::from(fight.threats[self.solver.other().index()]);
        let for_black = score - self.base + paid * Stone::of(self.solver).sign() as f32;
        let gain = for_black * fight.game.sign() as f32;
        Value::new(0.5 + 0.5 * gain / (LARGE_GAIN + gain.abs()), 0.0, 0.0)
    }

    /// The opponent has one threat more than the solver, and so wins any ko, but pays for each.
    fn has_threat(&self, fight: &Fight) -> bool {
        let side = fight.game.side;
        fight.threats[side.index()] + u8::from(side == self.solver) < THREATS
    }
}

impl Evaluator<Fight> for Judge {
    type Scratch = ();

    const VISITS_AS_LEAF: u32 = 0;

    fn scratch(&self, _seed: u64) {}

    fn visits_for_depth(&self, _job: &Job<'_>) -> u64 {
        1000
    }

    fn longest_round(&self, _fight: &Fight) -> u64 {
        1000
    }

    fn evaluate(
        &self,
        fight: &mut Fight,
        (): &mut (),
        wanted: Option<&mut Vec<(Move, f32)>>,
        _budget: Budget<'_>,
    ) -> Value {
        let key = fight.key();
        let cached = self.cache().get(&key).cloned();
        let (score, priors) = cached.unwrap_or_else(|| {
            let (score, mut priors) = self.consult(&mut fight.game, TEMPERATURE);
            priors.drain(WIDTH.min(priors.len() - 1)..priors.len() - 1);
            priors.shrink_to_fit();
            let mut cache = self.cache();
            if cache.len() >= self.most_cached {
                cache.clear();
            }
            cache.insert(key, (score, priors.clone()));
            (score, priors)
        });
        let game = &fight.game;
        if let Some(wanted) = wanted.filter(|_| !game.is_over()) {
            // Another order of moves may have left another history, and so another superko.
            let is_free = |at| game.board.stone(at) == Stone::Empty && game.ban(at).is_none();
            wanted.extend(
                priors
                    .iter()
                    .filter(|&&(mv, _)| mv == PASS || is_free(mv.0)),
            );
            if game.board.ko != NOWHERE && self.has_threat(fight) {
                wanted.push((Move(game.board.ko), RETAKING_PRIOR));
            }
        }
        self.value(fight, score)
    }

    fn evaluate_root(&self, fight: &Fight, _job: &Job<'_>) -> (Value, Vec<(Move, f32)>) {
        let (score, priors) = self.consult(&mut fight.game.clone(), ROOT_TEMPERATURE);
        (self.value(fight, score), priors)
    }

    /// A reader has only one root.
    fn moves_between(&self, _earlier: &Fight, _fight: &Fight) -> Option<Vec<Move>> {
        Some(Vec::new())
    }
}

/// What the tree search has found, in points of the real board. `NOWHERE` is the pass.
pub struct Reading {
    /// All moves in the region, best first.
    pub ranking: Vec<Point>,
    pub line: Vec<Point>,
    /// Each point's owner along that line, from 1 for Black to −1 for White.
    pub owners: Vec<f32>,
    pub has_ko_fight: bool,
}

pub struct Reader<'a> {
    setting: &'a Setting,
    fight: Fight,
    search: MonteCarlo<Fight, Puct, Judge>,
    threads: usize,
}

impl<'a> Reader<'a> {
    /// A reader of the fight that `first` begins.
    pub fn new(setting: &'a Setting, first: Side, bytes: usize, threads: usize) -> Result<Self> {
        let mut game = setting.game.clone();
        game.give_turn(first);
        // The network plays best in a close game.
        let lead = game.network_outputs(0, 0.0).lead * game.sign() as f32;
        game.rules.komi += f64::from(lead.round());
        let weight = |(at, &origin): (Point, &Point)| match game.board.stone(at) {
            _ if !setting.region.has(origin) => 0.0,
            Stone::Empty => EMPTY_WEIGHT,
            _ => 1.0,
        };
        let mut judge = Judge {
            weights: (0..).zip(&setting.origins).map(weight).collect(),
            solver: setting.game.side,
            base: 0.0,
            cache: Mutex::default(),
            most_cached: bytes / 2 / CACHED_BYTES,
        };
        judge.base = judge.consult(&mut game, TEMPERATURE).0;
        Ok(Self {
            setting,
            fight: Fight {
                game,
                threats: [0; 2],
            },
            search: MonteCarlo::new(Puct { large_gain: 1.0 }, judge, bytes / 2)?,
            threads,
        })
    }

    /// Searches on from where the last reading ended.
    pub fn read(&mut self, budget: Budget<'_>) -> Reading {
        let moves = self.fight.legal_moves();
        let job = Job {
            threads: self.threads,
            ..Job::plain(&moves, budget)
        };
        let mut line = self.search.search(&self.fight, &job).swap_remove(0).moves;
        line.truncate(LINE);
        let origins = &self.setting.origins;
        let real = |mv: Move| origins[usize::from(mv.0)];
        let tallies = self
            .search
            .findings()
            .into_iter()
            .flat_map(|findings| findings.tallies);

        // The later positions show the outcome better, and their mean evens out who is to move.
        let mut fight = self.fight.clone();
        let mut owners = vec![0.0; self.setting.real_size + 1];
        let skipped = line.len() / 2;
        for (ply, &mv) in line.iter().enumerate() {
            fight.make(mv);
            if ply >= skipped {
                fight.game.passes = 0;
                for (&at, owner) in origins[1..].iter().zip(fight.game.first_impression()) {
                    owners[usize::from(at)] += owner / (line.len() - skipped) as f32;
                }
            }
        }
        Reading {
            ranking: tallies.map(|tally| real(tally.mv)).collect(),
            line: line.into_iter().map(real).collect(),
            owners,
            has_ko_fight: fight.threats != [0; 2],
        }
    }
}
