//! Reads any file of games as a `Collection`, including a match's results file.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};

use super::pgn_file::Heading;
use super::results;
use crate::game::Spec;
use crate::io::journal::{self, Source};
use crate::io::{guard, input};
use crate::record::{Collection, Format};

/// Whether these bytes are results or game records, rather than bare lists of moves.
pub fn holds_games(bytes: &[u8]) -> bool {
    results::is_in(bytes) || Collection::is_in(bytes)
}

/// `path` is where the bytes came from. Bare moves are taken to be those of `usual`.
pub fn read_collection(bytes: Vec<u8>, path: Option<&Path>, usual: &Spec) -> Result<Collection> {
    if !results::is_in(&bytes) {
        return Collection::read(bytes, path, usual);
    }
    let (file, is_torn) = results::read_source(Source::new(Box::new(Cursor::new(bytes))))?;
    if is_torn {
        journal::note_torn("the file");
    }
    let heading = Heading::new(&file.header.settings);
    let format = Format::usual_for(&Spec::from_record(&heading.game)?);
    let games = results::by_number(file.games);
    let texts = games.values().map(|game| heading.text(game, format));
    Ok(Collection::converted(format, texts.collect::<Result<_>>()?))
}

/// Like `read_collection`, from a file or, for `-`, stdin. A record may then be saved over that file.
pub fn load_collection(path: &Path, usual: &Spec) -> Result<Collection> {
    let collection = read_collection(input::read_bytes(Some(path))?, Some(path), usual)
        .with_context(|| path.display().to_string())?;
    guard::note_document(path, collection.format.file_kind());
    Ok(collection)
}
