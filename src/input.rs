//! The one way that users' text comes in: files and pipes, as editors save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;

const MAX_LINE_BYTES: usize = 16 << 20;
const MAX_FILE_BYTES: usize = 256 << 20;

/// Opens a file, or stdin for no path or `-`.
fn open(path: Option<&Path>) -> Result<Box<dyn BufRead + Send>> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        return Ok(Box::new(BufReader::new(io::stdin())));
    };
    ensure!(
        !path.is_dir(),
        "cannot read {}: it is a directory",
        path.display()
    );
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Box::new(BufReader::new(file)))
}

/// Turns UTF-16 into UTF-8. Only one byte is looked at, so that a short first line never blocks.
fn decoded(mut source: Box<dyn BufRead + Send>) -> io::Result<Box<dyn BufRead + Send>> {
    Ok(match source.fill_buf()?.first() {
        Some(0xfe | 0xff) => Box::new(BufReader::new(DecodeReaderBytes::new(source))),
        _ => source,
    })
}

fn read_all(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= MAX_FILE_BYTES,
        "the file is over the limit of {} MiB",
        MAX_FILE_BYTES >> 20
    );
    Ok(bytes)
}

/// A whole file as it is, for formats that declare their own encoding.
pub fn read_bytes(path: Option<&Path>) -> Result<Vec<u8>> {
    read_all(open(path)?)
}

/// A whole file as text, with `\n` line ends and no byte-order mark.
pub fn read_text(path: Option<&Path>) -> Result<String> {
    text_of(read_all(decoded(open(path)?)?)?)
}

/// UTF-8 bytes as text, with `\n` line ends and no byte-order mark.
pub fn text_of(bytes: Vec<u8>) -> Result<String> {
    let mut text = match String::from_utf8(bytes) {
        Ok(text) => text,
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.split(|&byte| byte == b'\n').count();
            bail!("line {line} is not UTF-8 text; save the file as UTF-8 or UTF-16");
        }
    };
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(text)
}

/// The lines of a file or pipe as they arrive: trimmed, numbered from 1, without blank lines and
/// `#` comment lines. An unreadable line is an error, and the next ones still come.
pub struct Lines {
    source: Box<dyn BufRead + Send>,
    number: usize,
    after_carriage_return: bool,
}

impl Lines {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        Ok(Self::new(decoded(open(path)?)?))
    }

    fn new(source: Box<dyn BufRead + Send>) -> Self {
        Self {
            source,
            number: 0,
            after_carriage_return: false,
        }
    }

    /// Blocks until there is more input, even a blank line, or the input ends.
    pub fn wait(&mut self) {
        let line_feed = matches!(self.source.fill_buf(), Ok([b'\n', ..]));
        if line_feed && std::mem::take(&mut self.after_carriage_return) {
            self.source.consume(1);
            self.wait();
        }
    }

    /// The next line, cut short just past the length limit.
    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            if line.len() <= MAX_LINE_BYTES {
                line.extend_from_slice(&buffer[..length]);
            }
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

fn line_text(bytes: Vec<u8>) -> Result<String> {
    ensure!(
        bytes.len() <= MAX_LINE_BYTES,
        "the line is over the limit of {} MiB",
        MAX_LINE_BYTES >> 20
    );
    let lossy = String::from_utf8_lossy(&bytes);
    let text = lossy.trim_start_matches('\u{feff}').trim();
    if text.starts_with('#') {
        return Ok(String::new());
    }
    ensure!(
        str::from_utf8(&bytes).is_ok(),
        "{} is not UTF-8 text",
        quoted(text)
    );
    Ok(text.to_owned())
}

impl Iterator for Lines {
    type Item = (usize, Result<String>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.number += 1;
            let line = match self.next_bytes() {
                Ok(bytes) => line_text(bytes?),
                Err(error) => {
                    self.source = Box::new(io::empty());
                    Err(error).context("cannot read further")
                }
            };
            if !line.as_ref().is_ok_and(String::is_empty) {
                return Some((self.number, line));
            }
        }
    }
}

/// A user's token for an error message: quoted, on one line, and not too long.
pub fn quoted(token: &str) -> String {
    const SHOWN: usize = 80;
    let mut shown = String::new();
    for letter in token.chars().take(SHOWN) {
        if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    let ellipsis = if token.chars().nth(SHOWN).is_some() {
        "..."
    } else {
        ""
    };
    format!("'{shown}{ellipsis}'")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: Vec<u8>) -> Vec<(usize, Option<String>)> {
        let source = decoded(Box::new(io::Cursor::new(bytes))).unwrap();
        Lines::new(source)
            .map(|(number, line)| (number, line.ok()))
            .collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let expected = vec![(1, Some("a b".to_owned())), (4, Some("c".to_owned()))];
        let utf16 = "\u{feff}a b\r\n\r\n#\r\nc\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes);
        assert_eq!(lines(utf16.collect()), expected);
        for text in [
            "a b\n\n# note\nc",
            "\u{feff}a b \r\n\t\r\n\r\nc\r\n",
            "a b\r\r\rc\r",
        ] {
            assert_eq!(lines(text.into()), expected, "{text:?}");
        }
    }

    #[test]
    fn reading_goes_on_after_a_bad_line() {
        let mut bytes = vec![b'x'; MAX_LINE_BYTES + 1];
        bytes.extend(b"\n\xc3\x28\nok\n");
        assert_eq!(
            lines(bytes),
            [(1, None), (2, None), (3, Some("ok".to_owned()))]
        );
    }
}
