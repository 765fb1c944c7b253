//! The searches that judge a move.
//!
//! Each move is judged on one thread and from empty tables. So under a limit of nodes or depth, its
//! judgement does not depend on the front end, the number of threads or the order of the moves.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Assessment, Comparison, Mark, Unit, words};
use crate::engine::{Engine, Event, Options, Variation, Verdict};
use crate::game::{PASS, Spec};
use crate::games;
use crate::record::RecordedGame;
use crate::search::{Limits, MAX_DEPTH, Score, Signals, Tally};

/// The time for each search of the first look, if no limit is given.
const USUAL_TIME: Duration = Duration::from_millis(100);
/// KataGo's networks get so many visits instead, as a large one may not finish even one in that time.
const KATAGO_VISITS: u64 = 25;
/// A second look has this many times the nodes and the time of the first.
const DEEPER_FACTOR: u32 = 3;
/// Under a limit of depth, it has this many plies more.
const DEEPER_PLIES: u32 = 2;
/// The depth of the search that finds the obvious move.
const GLANCE_DEPTH: u32 = 2;
/// If no limit is given, Othello's solver gets `SOLVING_TIME` from this many empty squares on. It
/// needs only a small part of that, so the losses of the endgame are exact on a slow machine too.
const SOLVED_EMPTIES: usize = 20;
const SOLVING_TIME: Duration = Duration::from_secs(20);
/// A shallower alpha-beta estimate is too unreliable to blame a move.
const MIN_DEPTH: u32 = 4;
/// The same holds below this many nodes, unless a depth was given: a narrow search gets deep on few.
const MIN_NODES: u64 = 500;

/// Several threads may judge moves at once. Each then has an engine of its own.
pub struct Reviewer {
    options: Options,
    /// The engines that no thread is using. They are kept for their allocated tables.
    idle: Mutex<Vec<(Spec, Box<dyn Engine>)>>,
}

impl Reviewer {
    pub fn new(options: Options) -> Self {
        Self {
            options: Options {
                threads: 1,
                ..options
            },
            idle: Mutex::default(),
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Spec, Box<dyn Engine>)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Judges the move of `game` with this index. `limits` are those of each search of the first
    /// look, and may be empty.
    pub fn judge(
        &self,
        game: &RecordedGame,
        index: usize,
        limits: &Limits,
        signals: &Signals,
    ) -> Result<Comparison> {
        let kept = self.idle().pop().filter(|(spec, _)| *spec == game.spec);
        let mut engine = kept.map_or_else(|| games::open(&game.spec), |(_, engine)| Ok(engine))?;
        engine.new_game();
        game.set_up(engine.as_mut(), index)?;
        let name = engine.play(game.moves.get(index).context("there is no move to judge")?)?;
        engine.undo()?;
        let limits = first_limits(engine.as_ref(), limits);
        let comparison = Position {
            engine: engine.as_mut(),
            players: games::find(&game.spec)?.players,
            options: &self.options,
            signals,
        }
        .judge(&name, &limits)?;
        self.idle().push((game.spec.clone(), engine));
        Ok(comparison)
    }
}

fn first_limits(engine: &dyn Engine, given: &Limits) -> Limits {
    let discs = engine.point().and(engine.abilities().grid());
    let empties = discs.map(|grid| {
        grid.0
            .iter()
            .flatten()
            .filter(|disc| disc.is_none())
            .count()
    });
    let is_slow = engine.go_board().is_some_and(|go| go.has_katago_network());
    let time = match empties {
        _ if *given != Limits::default() => return given.clone(),
        _ if is_slow => return Limits::nodes(KATAGO_VISITS),
        Some(..=SOLVED_EMPTIES) => SOLVING_TIME,
        _ => USUAL_TIME,
    };
    Limits {
        move_time: Some(time),
        ..Limits::default()
    }
}

fn deeper(limits: &Limits) -> Limits {
    Limits {
        move_time: limits.move_time.map(|time| time * DEEPER_FACTOR),
        nodes: (limits.nodes).map(|nodes| nodes.saturating_mul(DEEPER_FACTOR.into())),
        depth: (limits.depth).map(|depth| depth.saturating_add(DEEPER_PLIES).min(MAX_DEPTH)),
        ..limits.clone()
    }
}

/// Whether the line comes from a search with Go's network.
fn is_by_network(line: &Variation) -> bool {
    line.tally.is_some_and(|tally| tally.lead.is_some())
}

/// The position before the move that is judged.
struct Position<'a> {
    engine: &'a mut dyn Engine,
    players: u8,
    options: &'a Options,
    signals: &'a Signals,
}

impl Position<'_> {
    fn judge(&mut self, name: &str, limits: &Limits) -> Result<Comparison> {
        // The obvious move is found first, as the tables would later give a deep search's move.
        let glance = match self.engine.go_board() {
            Some(_) => Limits::nodes(1),
            None => Limits::depth(GLANCE_DEPTH),
        };
        let obvious = self.search(None, &glance)?;
        let best = self.search(None, limits)?;
        let mut comparison = self.compare(name, best.clone(), limits)?;
        if best.first_move() == name && obvious.first_move() != name && self.players > 1 {
            let trap = self.compare(obvious.first_move(), best, limits)?;
            comparison.avoids_trap =
                trap.fault() >= Some(Mark::Mistake) && trap.best.first_move() == name;
        }
        Ok(comparison)
    }

    /// Compares a move with `best`, and searches both again, deeper, if it seems bad.
    fn compare(&mut self, name: &str, best: Assessment, limits: &Limits) -> Result<Comparison> {
        let played = match best.first_move() == name {
            true => best.clone(),
            false => self.search_move(name, &best, limits)?,
        };
        let mut comparison = Comparison {
            side: self.engine.side_to_move(),
            unit: self.unit(&best),
            played,
            best,
            avoids_trap: false,
        };
        if comparison.is_exact() || comparison.loss() < comparison.unit.suspicious_loss() {
            return Ok(comparison);
        }
        let limits = deeper(limits);
        comparison.played = self.search_move(name, &comparison.best, &limits)?;
        comparison.best = self.search(None, &limits)?;
        if comparison.best.first_move() == name {
            comparison.played = comparison.best.clone();
        }
        Ok(comparison)
    }

    fn unit(&self, best: &Assessment) -> Unit {
        match best.lead {
            _ if self.players == 1 => Unit::Steps,
            Some(_) if self.engine.go_board().is_some() => Unit::Points,
            Some(_) => Unit::Discs,
            None => Unit::Chances,
        }
    }

    /// Scores one move. `sample` is any earlier result, which shows how this game is searched.
    ///
    /// A tree search scores a move by the mean over all replies that it tries, good or bad. So the
    /// position after the move is searched instead, and the best reply alone gives the score.
    fn search_move(
        &mut self,
        name: &str,
        sample: &Assessment,
        limits: &Limits,
    ) -> Result<Assessment> {
        // Only a search of the pass itself counts the game with the dead stones taken off.
        if !is_by_network(&sample.line) || name == PASS {
            return self.search(Some(name), limits);
        }
        self.engine.play(name)?;
        let reply = (!self.engine.is_over()).then(|| self.search(None, limits));
        self.engine.undo()?;
        let Some(reply) = reply.transpose()? else {
            return self.search(Some(name), limits);
        };
        let line = Variation {
            score: Score::Chances(1.0 - reply.chances),
            moves: [vec![name.to_owned()], reply.line.moves].concat(),
            tally: reply.line.tally.map(|tally| Tally {
                lead: tally.lead.map(|lead| -lead),
                ..tally
            }),
        };
        Ok(self.assessment(line, reply.ownership, false))
    }

    /// The best line that begins with `only`, or with any move.
    fn search(&mut self, only: Option<&str>, limits: &Limits) -> Result<Assessment> {
        // Listing the moves bypasses a heuristic book, whose choice need not be the best.
        let mut limits = Limits {
            search_moves: only.map_or_else(|| self.engine.legal_moves(), |name| vec![name.into()]),
            ..limits.clone()
        };
        let (mut found, mut depth) = self.run(&limits)?;
        let retry = match found.variations.first().map(|line| line.score) {
            None => Some(Limits::depth(1)),
            // The solver has proven only who wins. A depth keeps it out, so that discs are estimated.
            Some(Score::Decided(_)) if self.engine.point().is_some() && limits.depth.is_none() => {
                Some(Limits {
                    depth: Some(MAX_DEPTH),
                    ..limits.clone()
                })
            }
            Some(_) => None,
        };
        if let Some(retry) = retry {
            limits = Limits {
                search_moves: limits.search_moves,
                ..retry
            };
            (found, depth) = self.run(&limits)?;
        }
        let line = found.variations.into_iter().next();
        let line = line.context("the search was too short to score a move; allow it more")?;
        let is_short = depth < MIN_DEPTH || found.nodes < MIN_NODES && limits.depth.is_none();
        let is_shallow = is_short && matches!(line.score, Score::Estimate(_));
        let ownership = found.findings.map(|findings| findings.ownership);
        Ok(self.assessment(line, ownership.unwrap_or_default(), is_shallow))
    }

    /// A search, and the depth that it reached.
    fn run(&mut self, limits: &Limits) -> Result<(Verdict, u32)> {
        let depth = AtomicU32::new(0);
        let found = (self.engine).search(limits, self.options, self.signals, &|event| {
            if let Event::Info(info) = event {
                depth.fetch_max(info.depth, Relaxed);
            }
        })?;
        Ok((found, depth.into_inner()))
    }

    fn assessment(&self, line: Variation, ownership: Vec<f32>, is_shallow: bool) -> Assessment {
        let score = line.score;
        let discs = (self.engine.point()).and_then(|disc| score.points(disc).or(score.margin()));
        Assessment {
            chances: score.chances(self.engine.score_scale()),
            lead: (line.tally.and_then(|tally| tally.lead).map(f64::from)).or(discs),
            verdict: words::verdict(self.engine, self.players, &line),
            line,
            ownership,
            is_shallow,
        }
    }
}
