//! Problems of life and death.
//!
//! A tree search with the network reads the fight twice, once with each side moving first. The chain
//! whose fate depends on that is what the problem is about. The local search then tries to prove its
//! fate, and where it cannot, the tree search has the last word.

mod arenas;
mod outlook;
mod proof;
mod reading;
mod setting;

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use anyhow::Result;

use super::set::BoardSet;
use crate::engine::{Options, ProblemAnswer};
use crate::game::Side;
use crate::games::go::rules::Go;
use crate::search::{Budget, Limits, Signals};
use arenas::Arena;
use outlook::Outlook;
use proof::Prover;
use reading::Reader;
use setting::Setting;

/// The time for a problem if no limit is given.
const USUAL_TIME: Duration = Duration::from_secs(5);
/// Each of the first two readings takes at most this share of what is left, and this many visits.
const FIRST_LOOK: (f64, u64) = (0.15, 4000);
/// The shares of what is left for the first try at a proof, the main reading, and the second try.
const SHARES: [f64; 3] = [0.2, 0.7, 0.6];
/// The steps of the proof that take about as long as a visit of the tree search.
const STEPS_PER_VISIT: u64 = 100;
/// A chain is at stake if its ownership depends by this much on who moves first.
const AT_STAKE: f32 = 0.5;

/// See `GoBoard::solve_problem`.
pub fn solve_problem(
    game: &Go,
    region: BoardSet,
    limits: &Limits,
    options: &Options,
    signals: &Signals,
) -> Result<ProblemAnswer> {
    let limits = Limits {
        move_time: (limits.move_time).or(limits.nodes.is_none().then_some(USUAL_TIME)),
        nodes: limits.nodes,
        ..Limits::default()
    };
    let nodes = AtomicU64::new(0);
    let budget = Budget::new(signals, &nodes)
        .with_time(limits.allowance(game.side, Duration::ZERO, 1), false)
        .with_nodes(limits.nodes.unwrap_or(u64::MAX));
    let bytes = options.hash_mib.saturating_mul(1 << 20) / 2;
    let setting = Setting::of(game, region)?;
    let first_look = |reader: &mut Reader| {
        let (share, visits) = FIRST_LOOK;
        reader.read(budget.portion(share).with_nodes(visits))
    };
    let new_reader = |first| Reader::new(&setting, first, bytes, options.threads);
    let neglected = first_look(&mut new_reader(game.side.other())?);
    let mut reader = new_reader(game.side)?;

    let mut proof_nodes = 0;
    let mut prove = |outlook: &Outlook<'_>, arenas: &[Arena], share: f64| {
        let share = budget.portion(share);
        let steps = share.affordable_nodes(f64::INFINITY) * STEPS_PER_VISIT as f64;
        let stop = || share.is_interrupted();
        let ranking = &outlook.reading.ranking;
        let mut prover = Prover::new(game, outlook.target, ranking, bytes, steps as u64, &stop);
        let proof = prover.prove(arenas);
        proof_nodes += prover.steps;
        proof
    };

    // A proof ends the work early only if it leaves nothing else in doubt.
    let mut outlook = Outlook::new(game, setting.region, first_look(&mut reader), &neglected);
    let mut arenas = outlook.arenas();
    arenas.retain(|arena| arena.is_enclosed && (outlook.in_doubt() - arena.inside).is_empty());
    let mut proof = prove(&outlook, &arenas, SHARES[0]);
    if proof.is_none() {
        let reading = reader.read(budget.portion(SHARES[1]));
        outlook = Outlook::new(game, setting.region, reading, &neglected);
        // In the open, a proof that a move changes nothing only shows that the problem lies elsewhere.
        let mut arenas = outlook.arenas();
        arenas.retain(|arena| arena.is_enclosed || outlook.gain(outlook.target) > AT_STAKE);
        proof = prove(&outlook, &arenas, SHARES[2])
            .filter(|proof| proof.is_success || proof.is_enclosed);
    }
    if proof.is_none() {
        outlook = Outlook::new(game, setting.region, reader.read(budget), &neglected);
    }

    let (best, result) = match &proof {
        Some(proof) => (proof.best, proof.fate),
        None => (outlook.reading.ranking[0], outlook.likely_fate()),
    };
    let Outlook {
        reading, target, ..
    } = outlook;
    let is_expected = reading.line.first() == Some(&best);
    Ok(ProblemAnswer {
        best: game.graph().name(best).to_owned(),
        result,
        proven: proof.is_some(),
        group: game.list(BoardSet::from_iter(game.board.chain(target)).points()),
        owner: match game.owner(target) {
            Some(Side::First) => "black",
            _ => "white",
        },
        wall: game.list(proof.iter().flat_map(|proof| proof.wall.points())),
        region: game.list(setting.region.points()),
        variation: game.list(if is_expected {
            reading.line
        } else {
            vec![best]
        }),
        nodes: budget.nodes(),
        proof_nodes,
    })
}
