//! Telling KataGo's files from others, and opening them.

use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::bufread::MultiGzDecoder;

use super::Network;
use crate::io::{input, progress};

const GZIP: &[u8] = b"\x1f\x8b";
const BUFFER_BYTES: usize = 256 << 10;

/// A network starts with its name and three numbers. Some browsers decompress what they download.
fn is_decompressed(start: &[u8]) -> bool {
    let words = start
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    let numbers = words
        .skip(1)
        .take_while(|word| word.iter().all(u8::is_ascii_digit));
    numbers.count() >= 3
}

impl Network {
    /// Gives none if the file is of another kind.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        // A pipe could not be opened again by the reader of another kind. The web has no pipes.
        if !path.is_file() && !cfg!(web) {
            return Ok(None);
        }
        let source = progress::watched(path, Box::new(input::open(Some(path))?));
        Self::decode(&mut BufReader::with_capacity(BUFFER_BYTES, source))
            .with_context(|| format!("cannot read {} as a network of KataGo's", path.display()))
    }

    pub fn decode(source: &mut dyn BufRead) -> Result<Option<Self>> {
        match source.fill_buf()? {
            start if start.starts_with(GZIP) => {
                let mut source =
                    BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(source));
                Self::read(&mut source).map(Some)
            }
            start if is_decompressed(start) => Self::read(source).map(Some),
            _ => Ok(None),
        }
    }
}
