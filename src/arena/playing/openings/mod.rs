//! Reading `--openings`, and the files that list openings.

mod sequence;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::arena::setup::{Opening, OpeningSource};
use crate::arena::storing::records::{holds_games, read_collection};
use crate::driver::key_values::KeyValues;
use crate::engine::Engine;
use crate::game::{Random, Spec, mix};
use crate::games;
use crate::io::input::{self, with_title_hint, without_comment};
use crate::io::output::complain;
use crate::record::{Collection, Format};

pub use sequence::Openings;

impl OpeningSource {
    pub fn new(words: &[String], game: &Spec, seed: u64) -> Result<Self> {
        let words = KeyValues::keyed(words, "file");
        let keys = ["file", "plies", "order", "format", "start", "candidates"];
        let words = KeyValues::new(&words, &keys)?;
        let plies = words
            .integer("plies", 0..=1000)?
            .map(|plies| plies as usize);
        let order = words.choice("order", &["sequential", "random"])?;
        let start = words.integer("start", 1..=u32::MAX.into())?;
        let candidates = words.integer("candidates", 1..=1000)?;
        ensure!(
            candidates.is_none() || words.text("file").is_none(),
            "candidates is for generated openings, not for those of a file"
        );
        // `format` is accepted but unused, since the format is detected from the contents.
        words.choice("format", &["epd", "pgn", "sgf", "ggf", "wthor"])?;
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
            skipped: start.map(|start| start - 1).filter(|&skipped| skipped > 0),
            candidates: candidates.map(|count| count as usize),
            listed,
        })
    }
}

fn read(path: &Path, game: &Spec, plies: Option<usize>) -> Result<Vec<Opening>> {
    let mut engine = games::open(game)?;
    let mut listed = Vec::new();
    let bytes = input::read_bytes(Some(path))?;
    if holds_games(&bytes) {
        listed = of_games(&read_collection(bytes, Some(path), game)?, game, plies)?;
    } else {
        input::refuse_foreign_record(&bytes)?;
        let text = input::text_of(bytes)?;
        let lines = (1..).zip(text.lines().map(|line| without_comment(line).trim_start()));
        let lines = lines.filter(|(_, line): &(usize, &str)| input::items(line).next().is_some());
        let start = engine.fen();
        for (number, line) in lines {
            let position = engine.split_expected(line).map_or(line, |split| split.0);
            let opening = (engine
                .read_position(position)
                .map_err(|error| with_title_hint(error, line)))
            .and_then(|()| opening_in(engine.as_mut(), true, plies));
            let mut opening = opening.with_context(|| format!("line {number}"))?;
            opening.fen.take_if(|fen| *fen == start);
            listed.push(opening);
        }
    }
    ensure!(!listed.is_empty(), "there is no opening in the file");
    Ok(listed)
}

/// The usable games as openings. Others are skipped with a note; it is an error if none is usable.
fn of_games(collection: &Collection, game: &Spec, plies: Option<usize>) -> Result<Vec<Opening>> {
    let mut engine = games::open(game)?;
    let mut listed = Vec::new();
    let mut faults = Vec::new();
    let start = engine.fen();
    for number in 1..=collection.count() {
        let mut opening = || {
            let record = collection.record_as(number, game)?;
            let line = record.main_line(plies.unwrap_or(usize::MAX))?;
            let fen = match collection.format {
                Format::Pgn => line.start.clone(),
                Format::Sgf => Some(line.engine_after(0)?.fen()).filter(|fen| *fen != start),
            };
            engine.set_position(fen.as_deref(), &line.moves.join(" "))?;
            opening_in(engine.as_mut(), fen.is_some(), plies)
        };
        match opening() {
            Ok(opening) => listed.push(opening),
            Err(fault) => faults.push(fault.context(format!("game {number}"))),
        }
    }
    let count = faults.len();
    match faults.into_iter().next() {
        Some(first) if listed.is_empty() => return Err(first),
        Some(first) => complain(&format!(
            "note: {count} of the {} openings are left out; the first is {first:#}",
            collection.count()
        )),
        None => {}
    }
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
        !engine.is_over(),
        "the game is already over; plies=N takes only its first moves"
    );
    moves.iter().try_for_each(|_| engine.undo())?;
    Ok(Opening {
        fen: with_fen.then(|| engine.fen()),
        moves,
    })
}
