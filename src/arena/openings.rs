//! Each round's opening, from a file or generated from the seed.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::driver::PASS;
use super::words::Words;
use crate::engine::{Engine, Options, Strategy};
use crate::game::{Random, Spec, mix};
use crate::games;
use crate::input::{self, Lines};
use crate::record::pgn;
use crate::search::{Limits, Signals};

/// Unless told its length, an opening goes on until it is one of this many.
const VARIETY: f64 = 1e5;
const USUAL_PLIES: std::ops::RangeInclusive<usize> = 4..=10;
/// Each opening is the most level of this many.
const CANDIDATES: usize = 4;
const ATTEMPTS: usize = 48;
const MOVES_WEIGHED: usize = 160;
const JUDGING_NODES: u64 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    pub fen: Option<String>,
    pub moves: Vec<String>,
}

/// Where the openings come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The length of a generated opening, or the most that is taken from a file's.
    plies: Option<usize>,
    /// Stands for the file, whose path may differ from machine to machine.
    checksum: Option<String>,
    #[serde(skip)]
    listed: Vec<Opening>,
}

impl Source {
    pub fn new(words: &[String], game: &Spec, seed: u64) -> Result<Self> {
        let keyed = |word: &String| match word.contains('=') {
            true => word.clone(),
            false => format!("file={word}"),
        };
        let words: Vec<String> = words.iter().map(keyed).collect();
        let words = Words::new(&words, &["file", "plies", "order", "format"])?;
        let plies = words
            .integer("plies", 0..=1000)?
            .map(|plies| plies as usize);
        let order = words.choice("order", &["sequential", "random"])?;
        // A file shows its format by itself.
        words.choice("format", &["epd", "pgn"])?;
        let mut listed = match words.text("file") {
            Some(path) => read(Path::new(path), game, plies).context(path.to_owned())?,
            None => Vec::new(),
        };
        if order.as_deref() == Some("random") {
            listed.shuffle(&mut Random::seed_from_u64(seed));
        }
        let words = listed.iter().flat_map(|opening| {
            let words = opening.fen.iter().chain(&opening.moves);
            words
                .flat_map(|word| word.bytes().chain([b' ']))
                .chain([b'\n'])
        });
        let hash = words.fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
        Ok(Self {
            plies,
            checksum: (!listed.is_empty()).then(|| format!("{hash:016x}")),
            listed,
        })
    }

    pub fn has_fen(&self) -> bool {
        self.listed.iter().any(|opening| opening.fen.is_some())
    }
}

fn read(path: &Path, game: &Spec, plies: Option<usize>) -> Result<Vec<Opening>> {
    let mut engine = games::open(game)?;
    let mut listed = Vec::new();
    let mut lines = Lines::open(Some(path))?.peekable();
    let first = lines.peek().and_then(|(_, line)| line.as_ref().ok());
    if first.is_some_and(|line| pgn::begins_with(line)) {
        for (number, record) in (1..).zip(pgn::read(&input::read_text(Some(path))?)?) {
            let opening = (record.replay(engine.as_mut()))
                .and_then(|()| opening_in(engine.as_mut(), record.tag("FEN").is_some(), plies));
            listed.push(opening.with_context(|| format!("game {number}"))?);
        }
    } else {
        let start = engine.fen();
        for (number, line) in lines {
            let opening = line.and_then(|line| {
                let position = engine.split_expected(&line).map_or(&*line, |split| split.0);
                engine.read_position(position)?;
                opening_in(engine.as_mut(), true, plies)
            });
            let mut opening = opening.with_context(|| format!("line {number}"))?;
            opening.fen.take_if(|fen| *fen == start);
            listed.push(opening);
        }
    }
    ensure!(!listed.is_empty(), "there is no opening in the file");
    Ok(listed)
}

/// The first `plies` moves of the game in `engine`, which is taken back to its start.
fn opening_in(engine: &mut dyn Engine, with_fen: bool, plies: Option<usize>) -> Result<Opening> {
    let mut moves = engine.history();
    while plies.is_some_and(|plies| moves.len() > plies) {
        moves.pop();
        engine.undo()?;
    }
    ensure!(
        engine.outcome().is_none(),
        "the game is already over; plies=N takes only its first moves"
    );
    moves.iter().try_for_each(|_| engine.undo())?;
    Ok(Opening {
        fen: with_fen.then(|| engine.fen()),
        moves,
    })
}

/// The openings in order. Each depends on the seed and on those before it, never on the shard.
pub struct Openings<'a> {
    source: &'a Source,
    engine: Box<dyn Engine>,
    random: Random,
    used: HashSet<u64>,
    /// The last one generated, and its round.
    latest: (u64, Opening),
}

impl<'a> Openings<'a> {
    pub fn new(source: &'a Source, game: &Spec, seed: u64) -> Result<Self> {
        Ok(Self {
            source,
            engine: games::open(game)?,
            random: Random::seed_from_u64(seed),
            used: HashSet::new(),
            latest: Default::default(),
        })
    }

    /// Rounds count from 1, and must be asked for in order.
    pub fn of_round(&mut self, round: u64) -> Result<Opening> {
        let listed = &self.source.listed;
        if !listed.is_empty() {
            return Ok(listed[((round - 1) % listed.len() as u64) as usize].clone());
        }
        while self.latest.0 < round && self.source.plies != Some(0) {
            self.latest = (self.latest.0 + 1, self.generate()?);
        }
        Ok(self.latest.1.clone())
    }

    /// A game too small for a new and level opening gets a repeated or lopsided one.
    fn generate(&mut self) -> Result<Opening> {
        let mut candidates = Vec::new();
        let mut new = 0;
        for _ in 0..ATTEMPTS {
            self.wander()?;
            let key = self.engine.key();
            let is_repeat = self.used.contains(&key);
            if is_repeat && !candidates.is_empty() {
                continue;
            }
            candidates.push((is_repeat, self.imbalance()?, key, self.engine.history()));
            new += usize::from(!is_repeat);
            if new == CANDIDATES {
                break;
            }
        }
        let (.., key, moves) = candidates.into_iter().min().unwrap_or_default();
        self.used.insert(key);
        Ok(Opening { fen: None, moves })
    }

    /// Plays plausible moves from the start, short of ending the game.
    fn wander(&mut self) -> Result<()> {
        self.engine.new_game();
        let mut variety = 1.0;
        for ply in 0..self.source.plies.unwrap_or(*USUAL_PLIES.end()) {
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
            if self.engine.outcome().is_none() {
                weighed.push((self.engine.evaluate().0, name));
            }
            self.engine.undo()?;
        }
        weighed.sort_by_key(|(for_opponent, _)| *for_opponent);
        Ok(weighed.into_iter().map(|(_, name)| name).collect())
    }

    /// How far from level a short search finds the position.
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
