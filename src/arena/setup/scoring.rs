//! Scores a finished game of Go with its dead stones removed. A GTP engine names the dead stones
//! itself, and the referee judges them for any other engine.

use anyhow::{Result, ensure};

use super::Ending;
use crate::driver::Termination;
use crate::engine::{Engine, FinalCount, GoBoard, Scoring};
use crate::game::{Outcome, Side};
use crate::scene::counted;

/// A count, and who made it.
pub type Opinion = (String, FinalCount);

/// The ending, if both sides' counts have the same winner. `by_rule` is the outcome by the rules alone.
pub fn agreement(opinions: &[Opinion; 2], by_rule: Outcome) -> Option<Ending> {
    let [(_, first), (_, second)] = opinions;
    let ending = match first.outcome() {
        outcome if outcome != second.outcome() => return None,
        outcome if outcome == by_rule => Ending::new(outcome, Termination::Normal, ""),
        outcome => Ending::new(outcome, Termination::DeadStones, listed(opinions)),
    };
    Some(Ending {
        dead: first.dead.clone(),
        ..ending
    })
}

/// The referee's `count` as the verdict between two that disagree.
pub fn ruling(count: FinalCount, opinions: &[Opinion; 2]) -> Ending {
    let reason = format!(
        "{}; the referee rules: {}",
        listed(opinions),
        in_words(&count)
    );
    let ending = Ending::new(count.outcome(), Termination::Dispute, reason);
    Ending {
        dead: count.dead,
        ..ending
    }
}

fn in_words(count: &FinalCount) -> String {
    let margin = counted(count.lead.abs(), "point");
    match count.outcome() {
        Outcome::Win(Side::First) => format!("Black wins by {margin}"),
        Outcome::Win(Side::Second) => format!("White wins by {margin}"),
        Outcome::Draw => "Drawn on points".to_owned(),
    }
}

fn listed(opinions: &[Opinion; 2]) -> String {
    let [(_, first), (_, second)] = opinions;
    if first.lead == second.lead {
        return in_words(first);
    }
    let claim = |(name, count): &Opinion| format!("as {name} sees it, {}", in_words(count));
    opinions.each_ref().map(claim).join("; ")
}

/// Under Japanese rules, the games of version 0.1.0 do not list the chains that were taken off.
fn is_unlisted(board: &dyn GoBoard, dead: &[String]) -> bool {
    dead.is_empty() && board.scoring() == Scoring::Japanese
}

/// The count that gives a stored game of Go its `result`, if one does.
pub fn stored_count(
    board: &dyn GoBoard,
    dead: &[String],
    result: Outcome,
) -> Result<Option<FinalCount>> {
    let fits = |count: &FinalCount| count.outcome() == result;
    let judged = is_unlisted(board, dead)
        .then(|| board.final_count())
        .filter(fits);
    Ok(judged.or(Some(board.count_without(dead)?).filter(fits)))
}

/// Whether a stored game can have ended in `result`, with these chains `dead`.
pub fn fits_result(end: &dyn Engine, dead: &[String], result: Outcome) -> Result<bool> {
    Ok(match end.go_board().filter(|_| end.is_over()) {
        Some(board) => is_unlisted(board, dead) || board.count_without(dead)?.outcome() == result,
        None => {
            ensure!(dead.is_empty(), "no stone can be dead");
            end.outcome().is_none_or(|outcome| outcome == result)
        }
    })
}
