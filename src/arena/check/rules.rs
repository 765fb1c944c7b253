//! Tests an engine's rules on positions in which some move looks playable but is illegal.
//!
//! The test works for any game. A trap is a click target of the scene whose move is illegal, and
//! the error message tells one kind of trap from another.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::Result;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::probe::{Finding, Probe, Step, begins, move_in, position};
use crate::engine::Engine;
use crate::game::{PASS, Random};
use crate::io::input::quoted;
use crate::scene::Viewpoint;

/// The search for traps ends after this many positions or click targets, whichever comes first.
const MAX_POSITIONS: usize = 4000;
const MAX_PLACES: usize = 500_000;
const MAX_PLIES: usize = 600;
/// For each kind of trap, this many shortest positions are kept, and as many of the most tempting.
const KEPT: usize = 30;
/// A randomised engine may avoid a trap by luck, so positions are repeated up to this many queries.
const MAX_QUERIES: usize = 3000;
/// All queries together may take this many times the timeout for one reply.
const TIME_FACTOR: u32 = 10;

#[derive(Clone)]
struct Trap {
    moves: Vec<String>,
    /// The number of illegal moves of this kind per legal move.
    temptation: f64,
}

/// The kind of a trap: the error's reason, without move names and coordinates.
fn kind_of(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    let reason = text.split_once("': ").map_or(&*text, |(_, reason)| reason);
    let words = reason.split(';').next().unwrap_or_default().split(' ');
    words
        .filter(|word| word.len() > 1 && !word.contains(|letter: char| letter.is_ascii_digit()))
        .collect()
}

/// How many traps of each kind a position has. A forced pass is a kind of its own.
fn traps_in(rules: &mut dyn Engine, legal: &[String]) -> Result<BTreeMap<String, usize>> {
    let mut kinds = BTreeMap::from([(String::new(), 0)]);
    kinds.extend((legal == [PASS]).then(|| (PASS.to_owned(), 1)));
    for target in rules.scene(&Viewpoint::default())?.targets {
        match (!target.legal).then(|| rules.play(&target.name)) {
            Some(Err(error)) => *kinds.entry(kind_of(&error)).or_default() += 1,
            Some(Ok(_)) => rules.undo()?,
            None => {}
        }
    }
    Ok(kinds)
}

/// The best of `tries` random moves by the evaluation. More tries give more realistic positions.
fn pick(
    rules: &mut dyn Engine,
    legal: &[String],
    tries: usize,
    random: &mut Random,
) -> Result<String> {
    // Usually pick a name length first: it stands for a type of move, so rare types get played too.
    let lengths = Vec::from_iter(BTreeSet::from_iter(legal.iter().map(String::len)));
    let length = lengths.choose(random).filter(|_| random.random_bool(0.8));
    let is_wanted = |name: &&String| {
        (*name != PASS || legal.len() == 1) && length.is_none_or(|&length| name.len() == length)
    };
    let mut wanted = Vec::from_iter(legal.iter().filter(is_wanted));
    if wanted.is_empty() {
        wanted.extend(legal);
    }
    let mut weighed = Vec::new();
    for &name in wanted.sample(random, tries) {
        rules.play(name)?;
        let is_open = tries > 1 && rules.outcome().is_none();
        weighed.push((
            if is_open {
                rules.evaluate().0
            } else {
                i32::MAX
            },
            name,
        ));
        rules.undo()?;
    }
    Ok(weighed
        .into_iter()
        .min()
        .map(|(_, name)| name.clone())
        .unwrap_or_default())
}

/// The move lists of tricky positions, shortest first.
fn tricky_positions(rules: &mut dyn Engine) -> Result<Vec<Vec<String>>> {
    let mut random = Random::seed_from_u64(0);
    let mut found: BTreeMap<String, Vec<Trap>> = BTreeMap::new();
    let places = rules.scene(&Viewpoint::default())?.targets.len();
    let mut seen = BTreeSet::new();
    let mut tries = 1;
    for _ in 0..MAX_POSITIONS.min(MAX_PLACES / places.max(1)) {
        let legal = rules.legal_moves();
        let moves = rules.history();
        if legal.is_empty() || moves.len() >= MAX_PLIES {
            rules.new_game();
            tries = if tries > 4 { 1 } else { 3 * tries };
            continue;
        }
        if seen.insert(rules.key()) {
            for (kind, count) in traps_in(rules, &legal)? {
                let traps = found.entry(kind).or_default();
                let temptation = count as f64 / legal.len() as f64;
                traps.push(Trap {
                    moves: moves.clone(),
                    temptation,
                });
                if traps.len() > 4 * KEPT {
                    thin_out(traps);
                }
            }
        }
        let name = pick(rules, &legal, tries, &mut random)?;
        rules.play(&name)?;
    }
    found.values_mut().for_each(thin_out);
    let lists = found
        .into_values()
        .flatten()
        .map(|trap| (trap.moves.len(), trap.moves));
    Ok(BTreeSet::from_iter(lists)
        .into_iter()
        .map(|(_, moves)| moves)
        .collect())
}

fn thin_out(traps: &mut Vec<Trap>) {
    traps.sort_by_key(|trap| trap.moves.len());
    if let Some(longer) = traps.get_mut(KEPT..) {
        longer.sort_by(|one, other| other.temptation.total_cmp(&one.temptation));
    }
    traps.truncate(2 * KEPT);
}

/// The engine's reply to anyply's `legal` command, if it supports it.
fn listed_moves(probe: &mut Probe<'_>) -> Step<Option<Vec<String>>> {
    let line = probe
        .tell("legal")?
        .into_iter()
        .find(|line| begins(line, "legal"));
    Ok(line.map(|line| line.split_whitespace().skip(1).map(str::to_owned).collect()))
}

/// The canonical name of a legal move, or the reason why it is illegal.
fn judge(rules: &mut dyn Engine, name: &str) -> Result<String, String> {
    let played = rules
        .play(name)
        .and_then(|name| rules.undo().map(|()| name));
    played.map_err(|error| {
        let cause = format!("{error:#}").replace(&format!("cannot play {}: ", quoted(name)), "");
        format!(
            "{}: {}",
            quoted(name),
            cause.split(';').next().unwrap_or_default()
        )
    })
}

/// What is wrong with the engine's list of moves, or else with its move, in the position of `rules`.
fn mistake(
    probe: &mut Probe<'_>,
    rules: &mut dyn Engine,
    lists_moves: bool,
) -> Step<Option<String>> {
    let hello = probe.subject.dialect.hello;
    probe.tell(&format!("{hello}newgame\n{}", position(&rules.history())))?;
    if lists_moves {
        let listed = listed_moves(probe)?.unwrap_or_default();
        let listed: Result<Vec<_>, _> = listed.iter().map(|name| judge(rules, name)).collect();
        let lacking = |listed: Vec<String>| {
            rules
                .legal_moves()
                .into_iter()
                .find(|name| !listed.contains(name))
        };
        match listed.map(lacking) {
            Err(why) => return Ok(Some(format!("listed {why}"))),
            Ok(Some(name)) => {
                return Ok(Some(format!(
                    "left the legal {} out of its list",
                    quoted(&name)
                )));
            }
            Ok(None) => {}
        }
    }
    let line = probe.search("go depth 1 movetime 50")?;
    Ok(match move_in(&line) {
        Some(name) => judge(rules, name).err().map(|why| format!("played {why}")),
        None => Some(format!("sent {}, though there is a move", quoted(&line))),
    })
}

pub fn test(probe: &mut Probe<'_>) -> Step {
    let subject = probe.subject;
    let untested = |error: anyhow::Error| Finding::Untested(format!("{error:#}"));
    let mut rules = (subject.rules()).ok_or(Finding::Untested(
        "plays no game that is known here; name it with --game".to_owned(),
    ))?;
    let mut positions = tricky_positions(rules.as_mut()).map_err(untested)?;
    // An engine need not survive a command that it does not know.
    let lists_moves = listed_moves(probe).is_ok_and(|listed| listed.is_some());
    let mut probe = subject.start()?;
    let deadline = Instant::now() + probe.patience * TIME_FACTOR;
    let most = if lists_moves {
        positions.len()
    } else {
        MAX_QUERIES
    };
    let mut asked = 0;
    let mut shortest = None;
    let mut random = Random::seed_from_u64(0);
    while asked < most && !positions.is_empty() && Instant::now() < deadline {
        let mut failed = usize::MAX;
        // Shuffle, so that a slow engine that gets through only some positions still sees every kind.
        for moves in positions.sample(&mut random, positions.len()) {
            if moves.len() >= failed || Instant::now() >= deadline {
                continue;
            }
            asked += 1;
            rules
                .set_position(None, &moves.join(" "))
                .map_err(untested)?;
            let mistake = match mistake(&mut probe, rules.as_mut(), lists_moves) {
                Ok(mistake) => mistake,
                Err(finding) => {
                    probe = subject.start()?;
                    Some(finding.into_text())
                }
            };
            if let Some(mistake) = mistake {
                failed = moves.len();
                shortest = Some(format!(
                    "{mistake}\nafter {}\n{}",
                    position(moves),
                    rules.diagram()
                ));
            }
        }
        positions.retain(|moves| moves.len() < failed);
    }
    match shortest {
        Some(failure) => Err(Finding::Defect(failure)),
        None if asked < positions.len() => Err(Finding::Untested(format!(
            "was right in the {asked} of {} positions that there was time for; --timeout gives more",
            positions.len()
        ))),
        None => Ok(()),
    }
}
