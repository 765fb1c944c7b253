//! Reading a file of labelled games in either form, also several that `cat` has joined.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Encoding, HEADING, LabelledGame, Labels, Row, VERSION, hundredths};
use crate::io::journal::{self, Entries, Entry, Source, agree};
use crate::io::provenance::{Digest, Provenance};

const FOREIGN: &str = "this is no file of anyply selfplay";
const DAMAGED: &str = "the file is damaged: a checksum does not match";
const ROW_START: &str = "{\"version\":";
/// The longest game on the largest board takes less than half of this.
const MAX_GAME_BYTES: usize = 64 << 20;

pub type Visitor<'a> = &'a mut dyn FnMut(LabelledGame) -> Result<()>;

/// Hands each whole game to its visitor.
pub struct Reader<'a> {
    visit: Visitor<'a>,
    /// Known once anything has been read.
    pub encoding: Option<Encoding>,
    /// The provenance of the last game that records any.
    pub provenance: Provenance,
    /// Covers the bytes of the whole games.
    digest: Digest,
    games: u64,
}

/// Visits every whole game of a file, and gives a digest of them all.
pub fn each_game(path: &Path, visit: Visitor<'_>) -> Result<Digest> {
    let mut reader = Reader::new(visit);
    journal::read(path, &mut reader).with_context(|| format!("cannot use {}", path.display()))?;
    ensure!(reader.games > 0, "{} holds no whole game", path.display());
    Ok(reader.digest)
}

/// The contents of a frame, if these bytes are one with its checksum.
fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (contents, checksum) = bytes.split_last_chunk()?;
    (!contents.is_empty() && crc32fast::hash(contents).to_le_bytes() == *checksum)
        .then_some(contents)
}

/// Whether `rest`, all that follows a frame's `length` in the file, can only be the start of that
/// frame. If the length is damaged or another file was joined on, `rest` instead holds a whole
/// game or a heading.
fn is_torn_frame(length: usize, rest: &[u8]) -> bool {
    if let Some((contents, checksum)) = rest.split_at_checked(length) {
        return crc32fast::hash(contents)
            .to_le_bytes()
            .starts_with(checksum);
    }
    let mut hasher = crc32fast::Hasher::new();
    let begins_with_game = rest.windows(5).any(|next| {
        hasher.update(&next[..1]);
        hasher.clone().finalize().to_le_bytes() == next[1..]
    });
    let ends_with_game = (rest.windows(4).enumerate()).any(|(at, length)| {
        let frame = &rest[at + 4..];
        length == (frame.len().wrapping_sub(4) as u32).to_le_bytes() && checked(frame).is_some()
    });
    let has_heading = (rest.windows(HEADING.len())).any(|bytes| bytes == HEADING.as_bytes());
    let reads_well = matches!(
        Provenance::after::<LabelledGame>(rest),
        Ok(_) | Err(postcard::Error::DeserializeUnexpectedEnd)
    );
    reads_well && !(begins_with_game || ends_with_game || has_heading)
}

impl<'a> Reader<'a> {
    pub fn new(visit: Visitor<'a>) -> Self {
        Self {
            visit,
            encoding: None,
            provenance: Provenance::default(),
            digest: Digest::default(),
            games: 0,
        }
    }

    fn accept(&mut self, game: LabelledGame, provenance: Provenance) -> Result<Entry> {
        game.check()?;
        (self.visit)(game)?;
        if !provenance.is_empty() {
            self.provenance = provenance;
        }
        self.games += 1;
        Ok(Entry::Whole)
    }

    /// Reads a heading or a game of the binary form.
    fn frame(&mut self, source: &mut Source) -> Result<Entry> {
        let is_first = source.position() == 0;
        let mut start = source.bytes(4)?;
        // Read as a length, a heading's first bytes exceed `MAX_GAME_BYTES`, so this is no game.
        if agree(&start, HEADING) {
            let heading = Encoding::Binary.heading();
            start.extend(source.bytes(heading.len() - 4)?);
            return match &start[..] {
                whole if whole == heading.as_bytes() => Ok(Entry::Whole),
                part if agree(part, &heading) => Ok(Entry::Torn),
                other if agree(other, HEADING) => bail!(
                    "the file has another format version than {VERSION}, which this anyply reads"
                ),
                _ => bail!(FOREIGN),
            };
        }
        ensure!(!is_first, FOREIGN);
        let Ok(length) = start.try_into().map(u32::from_le_bytes) else {
            return Ok(Entry::Torn);
        };
        let length = length as usize;
        ensure!(length <= MAX_GAME_BYTES, DAMAGED);
        let rest = source.bytes(length + 4)?;
        if rest.len() < length + 4 {
            ensure!(is_torn_frame(length, &rest), DAMAGED);
            return Ok(Entry::Torn);
        }
        let contents = checked(&rest).context(DAMAGED)?;
        self.digest.add(contents);
        let (game, provenance) = Provenance::after(contents)?;
        self.accept(game, provenance)
    }

    /// Reads the lines of a game, or one that is blank.
    fn rows(&mut self, source: &mut Source) -> Result<Entry> {
        let mut game = LabelledGame::default();
        let mut provenance = Provenance::default();
        let mut digest = self.digest.clone();
        let mut plies = 0;
        let is_first = self.games == 0;
        loop {
            let entry = source.json_line(&[ROW_START], |line| {
                ensure!(!is_first || line.starts_with('{'), FOREIGN);
                let mut row: Row = serde_json::from_str(line)?;
                digest.add(line.as_bytes());
                if game.plies.is_empty() {
                    plies = row.plies;
                    provenance = std::mem::take(&mut row.made_with);
                }
                add_row(&mut game, row)
            })?;
            if entry == Entry::Torn || game.plies.is_empty() {
                return Ok(entry);
            }
            if game.plies.len() >= plies {
                self.digest = digest;
                return self.accept(game, provenance);
            }
            if source.peek()?.is_none() {
                return Ok(Entry::Torn);
            }
        }
    }
}

fn add_row(game: &mut LabelledGame, row: Row) -> Result<()> {
    ensure!(
        row.version == VERSION,
        "the line has format version {}, and this anyply reads version {VERSION}",
        row.version
    );
    if game.plies.is_empty() {
        game.number = row.number;
        game.seed = row.seed;
        game.spec.clone_from(&row.game);
        game.result = row.result;
    }
    ensure!(
        (row.number, row.seed, &row.game, row.ply)
            == (game.number, game.seed, &game.spec, game.plies.len()),
        "expected ply {} of game number {}: a game's lines must all be there, in order",
        game.plies.len(),
        game.number
    );
    let labels = Labels {
        policy: row.policy,
        value: row.value,
        score: row.score,
        ownership: row.ownership.into_iter().map(hundredths).collect(),
    };
    game.plies.push((row.played, labels));
    Ok(())
}

impl Entries for Reader<'_> {
    fn take_next(&mut self, source: &mut Source) -> Result<Entry> {
        let encoding = match source.peek()? == HEADING.bytes().next() {
            true => Encoding::Binary,
            false => Encoding::JsonLines,
        };
        let entry = match *self.encoding.get_or_insert(encoding) {
            Encoding::Binary => self.frame(source),
            Encoding::JsonLines => self.rows(source),
        };
        entry.with_context(|| format!("game {}", self.games + 1))
    }
}
