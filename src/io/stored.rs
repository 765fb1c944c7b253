//! The envelope of the binary files that users keep, such as weights and books.
//!
//! A file is the line `anyply KIND VERSION GAME`, then its contents in the postcard encoding, then
//! the CRC-32 of all that, low byte first. A checkpoint's contents are followed by its `Provenance`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{alpha1, char, u32 as number};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::io::input::{self, quoted};
use crate::io::provenance::Provenance;
use crate::io::{FileKind, output};

const DAMAGED: &str = "the file is damaged: its checksum does not match";

/// A kind of file, in the version that this program writes.
#[derive(Clone, Copy)]
pub struct Format {
    /// One word of letters.
    pub kind: &'static str,
    pub version: u32,
    pub file_kind: FileKind,
}

/// The kind, the version and the game.
type Heading<'a> = (&'a [u8], u32, &'a [u8]);

fn heading(bytes: &[u8]) -> IResult<&[u8], Heading<'_>> {
    (
        delimited(tag("anyply "), alpha1, char(' ')),
        terminated(number, char(' ')),
        terminated(take_till1(|byte| byte == b'\n'), char('\n')),
    )
        .parse(bytes)
}

/// Whether the file says that it is for `game`. Nothing else is checked.
pub fn names_game(bytes: &[u8], game: &str) -> bool {
    heading(bytes).is_ok_and(|(_, (.., named))| named == game.as_bytes())
}

/// Checks a whole file against the checksum at its end.
pub fn check_sum(bytes: &[u8]) -> Result<()> {
    let (checked, checksum) = bytes.split_last_chunk().context(DAMAGED)?;
    ensure!(crc32fast::hash(checked).to_le_bytes() == *checksum, DAMAGED);
    Ok(())
}

impl Format {
    /// `game` is a spec with every rule spelled out, so that equal games have equal text.
    pub fn encode(self, game: &str, contents: &impl Serialize) -> Result<Vec<u8>> {
        let heading = format!("anyply {} {} {game}\n", self.kind, self.version);
        let mut bytes = postcard::to_extend(contents, heading.into_bytes())?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// The contents of a whole file of this format that is for `game`.
    pub fn decode<T: DeserializeOwned>(self, game: &str, bytes: &[u8]) -> Result<T> {
        Ok(self.decode_with_provenance(game, bytes)?.0)
    }

    /// Like `decode`, and also returns the provenance after the contents, which may be empty.
    pub fn decode_with_provenance<T: DeserializeOwned>(
        self,
        game: &str,
        bytes: &[u8],
    ) -> Result<(T, Provenance)> {
        let Self { kind, version, .. } = self;
        let (rest, (its_kind, its_version, its_game)) = heading(bytes)
            .ok()
            .with_context(|| format!("this is no {kind} file of anyply, or it is damaged"))?;
        check_sum(bytes)?;
        let (contents, _) = rest.split_last_chunk::<4>().context(DAMAGED)?;
        ensure!(
            its_kind == kind.as_bytes(),
            "the file is of the kind {}, not '{kind}'",
            quoted(&String::from_utf8_lossy(its_kind))
        );
        ensure!(
            its_version == version,
            "the file has format version {its_version}, and this anyply reads version {version}"
        );
        ensure!(
            its_game == game.as_bytes(),
            "the file is for {}, not for {game}",
            quoted(&String::from_utf8_lossy(its_game))
        );
        Provenance::after(contents).context("the file's contents are malformed")
    }

    /// This format at an earlier `version`, if the file's heading names that version.
    pub fn earlier(self, version: u32, bytes: &[u8]) -> Option<Self> {
        let has_it = heading(bytes).is_ok_and(|(_, (_, named, _))| named == version);
        has_it.then_some(Self { version, ..self })
    }

    pub fn read_with<T>(self, path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        ensure!(path != "-", "a {} file cannot come from stdin", self.kind);
        decode(&input::read_bytes(Some(path))?)
            .with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn write(self, game: &str, contents: &impl Serialize, path: &Path) -> Result<()> {
        output::save(path, self.file_kind, &self.encode(game, contents)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: Format = Format {
        kind: "sample",
        version: 1,
        file_kind: FileKind::Weights,
    };

    #[test]
    fn the_layout_of_a_file_is_fixed() {
        let bytes = SAMPLE.encode("go", &vec![-1_i16, 64]).unwrap();
        assert_eq!(bytes[..23], *b"anyply sample 1 go\n\x02\x01\x80\x01");
        assert_eq!(SAMPLE.decode::<Vec<i16>>("go", &bytes).unwrap(), [-1, 64]);
    }

    #[test]
    fn every_changed_byte_and_every_cut_is_refused() {
        let bytes = SAMPLE.encode("go", &vec![1_i16, 2, 3]).unwrap();
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 1;
            for damaged in [&changed[..], &bytes[..index]] {
                let error = SAMPLE.decode::<Vec<i16>>("go", damaged).unwrap_err();
                assert!(error.to_string().contains("damaged"), "{error}");
            }
        }
    }

    #[test]
    fn another_kind_version_or_game_is_named() {
        for (kind, version, game, named) in [
            ("book", 1, "go", "'book'"),
            ("sample", 2, "go", "version 2"),
            ("sample", 1, "othello", "'othello'"),
        ] {
            let bytes = Format {
                kind,
                version,
                ..SAMPLE
            }
            .encode(game, &0_u8)
            .unwrap();
            let error = SAMPLE.decode::<u8>("go", &bytes).unwrap_err();
            assert!(error.to_string().contains(named), "{error}");
        }
    }
}
