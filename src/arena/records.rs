//! Any file of games as a collection. A match's results are one too.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};

use super::pgn_file::Heading;
use super::results::{self, Games};
use crate::game::Spec;
use crate::io::guard;
use crate::io::input::{self, Lines};
use crate::io::output::complain;
use crate::record::{Collection, Format};

/// Whether these bytes are games, and no bare lists of moves.
pub(super) fn holds_games(bytes: &[u8]) -> bool {
    results::is_in(bytes) || Collection::is_in(bytes)
}

/// `path` is where the bytes came from.
pub fn read_collection(bytes: Vec<u8>, path: Option<&Path>) -> Result<Collection> {
    if !results::is_in(&bytes) {
        return Collection::read(bytes, path);
    }
    let (contents, is_torn) = results::read_lines(Lines::new(Box::new(Cursor::new(bytes))))?;
    if is_torn {
        complain("note: the results break off in their last line, which is left out");
    }
    let heading = Heading::new(&contents.setup);
    let format = Format::usual_for(&Spec::from_record(&heading.game)?);
    // Of a game that is there twice, the first counts.
    let games = Games::from_iter(
        contents
            .games
            .into_iter()
            .rev()
            .map(|game| (game.number, game)),
    );
    let texts = games.values().map(|game| heading.text(game, format));
    Ok(Collection::converted(format, texts.collect::<Result<_>>()?))
}

/// The same from a file or, for `-`, stdin. A record may then be saved over that file.
pub fn load_collection(path: &Path) -> Result<Collection> {
    let collection = read_collection(input::read_bytes(Some(path))?, Some(path))
        .with_context(|| path.display().to_string())?;
    guard::note_document(path, collection.format.file_kind());
    Ok(collection)
}
