//! Scores and judgements, for people.

use super::{Judgement, Mark, Unit};
use crate::engine::{Engine, Variation};
use crate::search::Score;

/// A line's score for the side to move, as in "Red wins in 7" or "White 64%, W+2.5".
pub fn verdict(engine: &dyn Engine, players: u8, line: &Variation) -> String {
    let mover = engine.side_to_move();
    let score = line.score;
    let leader = if score.rank() < 0 {
        mover.other()
    } else {
        mover
    };
    let name = engine.side_names()[leader.index()];
    match score {
        Score::Proven { plies, .. } if players == 1 => match plies {
            Some(1) => "1 step to go".to_owned(),
            Some(steps) => format!("{steps} steps to go"),
            None => "no way to the goal".to_owned(),
        },
        _ if players == 1 => "no route found in time".to_owned(),
        Score::Proven { value: 0.0, .. } => "a draw".to_owned(),
        Score::Proven {
            plies: Some(plies), ..
        } => format!("{name} wins in {}", plies.div_ceil(2)),
        Score::Proven { value, .. } => format!("{name} wins by {}", value.abs()),
        Score::Decided(_) => format!("{name} wins"),
        Score::Estimate(_) | Score::Chances(_) => {
            let share = score.chances(engine.score_scale());
            let share = share.max(1.0 - share);
            let lead = line.tally.and_then(|tally| tally.lead).map(|lead| {
                let ahead = if lead < 0.0 { mover.other() } else { mover };
                format!(
                    ", {:.1}+{:.1}",
                    engine.side_names()[ahead.index()],
                    lead.abs()
                )
            });
            let discs = engine.point().and_then(|disc| score.points(disc));
            let discs = discs.map(|discs| format!(", +{:.1} discs", discs.abs()));
            format!(
                "{name} {:.0}%{}",
                (100.0 * share).min(99.0),
                lead.or(discs).unwrap_or_default()
            )
        }
    }
}

/// Who is ahead after a move, as in "Black leads by 3.5 points" or "Red 62%".
fn standing(judgement: &Judgement, sides: [&str; 2]) -> String {
    let Judgement {
        unit,
        is_exact,
        chances,
        ..
    } = *judgement;
    let advantage = judgement.lead.unwrap_or(chances - 0.5);
    let leader = sides[usize::from(advantage < 0.0)];
    let verb = if is_exact { "wins" } else { "leads" };
    match judgement.lead {
        _ if advantage == 0.0 && is_exact => "The game is a draw".to_owned(),
        _ if advantage == 0.0 => "The game is even".to_owned(),
        Some(lead) => format!("{leader} {verb} by {}", unit.amount(lead.abs(), is_exact)),
        None if is_exact => format!("{leader} wins"),
        None => format!(
            "{leader} {:.0}%",
            (50.0 + 100.0 * advantage.abs()).min(99.0)
        ),
    }
}

/// The comment on a move in a saved record. It is one line, and may be empty.
pub(super) fn comment(judgement: &Judgement, sides: [&str; 2]) -> String {
    let mut sentences = Vec::new();
    match judgement.mark {
        Some(Mark::Good) => sentences.push("Good move: the obvious one is a mistake.".to_owned()),
        Some(fault) => {
            let (initial, rest) = fault.name().split_at(1);
            let loss = judgement.unit.amount(judgement.loss, judgement.is_exact);
            sentences.push(format!("{}{rest}: loses {loss}.", initial.to_uppercase()));
            sentences.extend((judgement.better.first()).map(|name| format!("Better was {name}.")));
        }
        None => {}
    }
    if judgement.unit != Unit::Steps {
        sentences.push(standing(judgement, sides) + ".");
    }
    sentences.join(" ")
}
