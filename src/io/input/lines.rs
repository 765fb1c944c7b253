//! Text that is read as it arrives, a line at a time.

use std::fmt;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;

use super::{HOLDS_NUL, MAX_FILE_BYTES, Source, is_utf16, open, quoted, refuse_binary, tidied};

pub const MAX_LINE_BYTES: usize = 16 << 20;

/// The lines of a file or pipe: trimmed, numbered from 1, without blank lines and `#` comment
/// lines. An unreadable line is an error, and the next ones still come.
pub struct Lines {
    source: Source,
    number: usize,
    after_carriage_return: bool,
    /// Set while the rest of an overlong line is still unread: such a line is refused before it ends.
    in_refused_line: bool,
}

impl Lines {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let mut source = open(path)?;
        if let Some(path) = path.filter(|path| path.is_file()) {
            refuse_binary(source.fill_buf()?)
                .with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(Self::new(source))
    }

    pub fn new(source: Source) -> Self {
        Self {
            source,
            number: 0,
            after_carriage_return: false,
            in_refused_line: false,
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

    /// Passes the rest of the line to `take` in pieces, stopping once it exceeds `most` bytes.
    /// Returns the length read, or `None` at the end of the input.
    fn scan(&mut self, most: usize, mut take: impl FnMut(&[u8])) -> io::Result<Option<usize>> {
        let mut total = 0;
        while total <= most {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                return Ok((total > 0).then_some(total));
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            take(&buffer[..length]);
            total += length;
            (self.after_carriage_return, self.in_refused_line) =
                (buffer.get(length) == Some(&b'\r'), end.is_none());
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        Ok(Some(total))
    }

    /// The next line, cut short just past the length limit.
    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        // Check only the bytes already buffered, so that a short first line never blocks.
        if self.number == 0 && is_utf16(self.source.fill_buf()?) {
            let source = std::mem::replace(&mut self.source, Box::new(io::empty()));
            self.source = Box::new(BufReader::new(DecodeReaderBytes::new(source)));
        }
        if self.in_refused_line && self.scan(MAX_FILE_BYTES, |_| {})? > Some(MAX_FILE_BYTES) {
            return Err(io::Error::other("the line before does not end"));
        }
        let mut line = Vec::new();
        let length = self.scan(MAX_LINE_BYTES, |piece| line.extend(piece))?;
        self.in_refused_line &= line.len() > MAX_LINE_BYTES;
        Ok(length.map(|_| line))
    }
}

/// The error for a line that was received, but is not text or is too long.
#[derive(Debug)]
pub struct Unreadable {
    /// The line's first characters, decoded lossily.
    pub start: String,
    reason: String,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.reason)
    }
}

impl std::error::Error for Unreadable {}

fn line_text(bytes: &[u8]) -> Result<String> {
    let lossy = tidied(String::from_utf8_lossy(bytes).into_owned());
    let text = lossy.trim();
    let reason = if bytes.len() > MAX_LINE_BYTES {
        format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20)
    } else if text.starts_with('#') {
        return Ok(String::new());
    } else if str::from_utf8(bytes).is_err() {
        format!("{} is not UTF-8 text", quoted(text))
    } else if text.contains('\0') {
        format!("the line {HOLDS_NUL}")
    } else {
        return Ok(text.to_owned());
    };
    let start = text.chars().take(80).collect();
    Err(Unreadable { start, reason }.into())
}

impl Iterator for Lines {
    type Item = (usize, Result<String>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.next_bytes() {
                Ok(bytes) => line_text(&bytes?),
                Err(error) => {
                    self.source = Box::new(io::empty());
                    Err(error).context("cannot read further")
                }
            };
            self.number += 1;
            if !line.as_ref().is_ok_and(String::is_empty) {
                return Some((self.number, line));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn lines(source: impl Read + Send + 'static) -> Vec<(usize, Option<String>)> {
        Lines::new(Box::new(BufReader::new(source)))
            .map(|(number, line)| (number, line.ok()))
            .collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let expected = vec![(1, Some("a b".to_owned())), (4, Some("c".to_owned()))];
        let utf16 = "\u{feff}a b\r\n\r\n#\r\nc\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes);
        assert_eq!(lines(io::Cursor::new(Vec::from_iter(utf16))), expected);
        for text in [
            "a b\n\n# note\nc",
            "\u{feff}a b \r\n\t\r\n\r\nc\r\n",
            "a b\r\r\rc\r",
        ] {
            assert_eq!(lines(text.as_bytes()), expected, "{text:?}");
        }
    }

    #[test]
    fn reading_goes_on_after_a_bad_line() {
        for excess in [1, 100_000] {
            let long = io::repeat(b'x').take(MAX_LINE_BYTES as u64 + excess);
            assert_eq!(
                lines(long.chain(&b"\n\xc3\x28\na\0\nok\n"[..])),
                [(1, None), (2, None), (3, None), (4, Some("ok".to_owned()))]
            );
        }
    }

    #[test]
    fn a_line_without_end_ends_the_input() {
        assert_eq!(lines(io::repeat(b'x')), [(1, None), (2, None)]);
    }
}
