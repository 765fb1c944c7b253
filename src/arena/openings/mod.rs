//! Where a match's openings come from, and the files that list them.

mod sequence;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::key_values::KeyValues;
use crate::engine::Engine;
use crate::game::{Random, Spec, mix};
use crate::games;
use crate::io::input::{self, with_title_hint, without_comment};
use crate::record::pgn;

pub use sequence::Openings;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    pub fen: Option<String>,
    pub moves: Vec<String>,
}

/// Where the openings come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpeningSource {
    /// The length of a generated opening, or the most that is taken from a file's.
    plies: Option<usize>,
    /// Stands for the file, whose path may differ from machine to machine.
    checksum: Option<String>,
    /// How many openings are passed over at the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    skipped: Option<u64>,
    #[serde(skip)]
    listed: Vec<Opening>,
}

impl OpeningSource {
    pub fn new(words: &[String], game: &Spec, seed: u64) -> Result<Self> {
        let words = KeyValues::keyed(words, "file");
        let words = KeyValues::new(&words, &["file", "plies", "order", "format", "start"])?;
        let plies = words
            .integer("plies", 0..=1000)?
            .map(|plies| plies as usize);
        let order = words.choice("order", &["sequential", "random"])?;
        let start = words.integer("start", 1..=u32::MAX.into())?;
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
            skipped: start.map(|start| start - 1).filter(|&skipped| skipped > 0),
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
    let text = input::read_text(Some(path))?;
    let lines = (1..).zip(text.lines().map(|line| without_comment(line).trim_start()));
    let lines = lines.filter(|(_, line): &(usize, &str)| input::items(line).next().is_some());
    if pgn::is_in(lines.clone().map(|(_, line)| line)) {
        for (number, record) in (1..).zip(pgn::read(&text)?) {
            let opening = (record.replay(engine.as_mut()))
                .and_then(|()| opening_in(engine.as_mut(), record.tag("FEN").is_some(), plies));
            listed.push(opening.with_context(|| format!("game {number}"))?);
        }
    } else {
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
