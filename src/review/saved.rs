//! A review in a record: as marks, comments and variations for any program, and as data for anyply.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Judgement, Mark, NumberedMove, Summary, Unit, words};
use crate::game::Side;
use crate::games;
use crate::record::{Annotation, Format, Record, Sign};

/// The judgement of each move, by its node in the record.
pub type Judgements = BTreeMap<usize, Judgement>;

/// Takes the review out of a record, which is then as it was before `write`.
pub fn take(record: &mut Record) -> Judgements {
    let data = record.take_annotations().into_iter();
    data.filter_map(|(node, words)| Some((node, Judgement::from_words(&words)?)))
        .collect()
}

/// Adds a review to a record that has none.
pub fn write(record: &mut Record, judgements: &Judgements) -> Result<()> {
    if judgements.is_empty() {
        return Ok(());
    }
    let sides = games::open(&record.spec)?.side_names();
    let of_move = |(&node, judgement)| (node, annotation(judgement, record.format, sides));
    let mut annotations = BTreeMap::from_iter(judgements.iter().map(of_move));
    let game = record.main_line(usize::MAX)?;
    let moves = NumberedMove::all(&game, |index| {
        judgements.get(&game.node_of_move(index)?).cloned()
    })?;
    let summaries = Side::BOTH.into_iter().filter_map(|side| {
        let losses = Summary::of(&moves, side).losses_in_words()?;
        Some(format!("{}: {losses}.", sides[side.index()]))
    });
    let summaries = Vec::from_iter(summaries).join(" ");
    if !summaries.is_empty() {
        let summary = Annotation {
            comment: Some(format!("Reviewed by anyply. {summaries}")),
            ..Annotation::default()
        };
        annotations.insert(0, summary);
    }
    record.annotate(&annotations);
    Ok(())
}

fn annotation(judgement: &Judgement, format: Format, sides: [&str; 2]) -> Annotation {
    // SGF has properties for the score, and PGN has only comments.
    let has_comment = judgement.mark.is_some() || format == Format::Pgn;
    let chances = ("SBKV", format!("{:.1}", 100.0 * judgement.chances));
    let lead = judgement.lead.filter(|_| judgement.unit == Unit::Points);
    let lead = lead.map(|lead| ("V", lead.to_string()));
    Annotation {
        data: judgement.to_words(),
        comment: Some(words::comment(judgement, sides))
            .filter(|text| has_comment && !text.is_empty()),
        sign: judgement.mark.map(|mark| match mark {
            Mark::Good => Sign::Good,
            Mark::Inaccuracy => Sign::Doubtful,
            Mark::Mistake => Sign::Bad,
            Mark::Blunder => Sign::VeryBad,
        }),
        figures: std::iter::once(chances).chain(lead).collect(),
        variation: match judgement.is_fault() {
            true => judgement.better.clone(),
            false => Vec::new(),
        },
    }
}
