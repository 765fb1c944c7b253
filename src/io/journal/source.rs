//! Reading a journal entry by entry, and knowing where each one starts.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use serde_json::Value;

use crate::io::input::{self, MAX_LINE_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Whole,
    /// The file ends inside what can only be the start of an entry.
    Torn,
}

/// A reader for one journal format, which collects the entries that it reads.
pub trait Entries {
    /// Reads the next entry, and keeps it if it is whole. `source` is not at its end.
    fn take_next(&mut self, source: &mut Source) -> Result<Entry>;
}

impl<F: FnMut(&mut Source) -> Result<Entry>> Entries for F {
    fn take_next(&mut self, source: &mut Source) -> Result<Entry> {
        self(source)
    }
}

/// Whether either of the two is a prefix of the other.
pub fn agree(bytes: &[u8], start: &str) -> bool {
    bytes
        .iter()
        .zip(start.bytes())
        .all(|(&one, other)| one == other)
}

/// Whether a line is the first part of a JSON object that begins with `start`.
fn is_torn_json(line: &[u8], start: &str) -> bool {
    agree(line, start) && serde_json::from_slice::<Value>(line).is_err_and(|error| error.is_eof())
}

/// A line without its end.
pub struct Line {
    pub bytes: Vec<u8>,
    /// Whether the file ends before this line's line end.
    pub is_open: bool,
    number: usize,
}

impl Line {
    /// Hands `take` the line's trimmed text, and names the line in any error.
    pub fn parse<T>(&self, take: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let parse = || {
            ensure!(
                self.bytes.len() <= MAX_LINE_BYTES,
                "the line is over the limit of {} MiB",
                MAX_LINE_BYTES >> 20
            );
            let lossy = String::from_utf8_lossy(&self.bytes);
            let text = lossy.trim_start_matches('\u{feff}').trim();
            ensure!(
                text.starts_with('#') || str::from_utf8(&self.bytes).is_ok(),
                "the line is not UTF-8 text"
            );
            take(text)
        };
        parse().with_context(|| format!("line {}", self.number))
    }
}

pub struct Source {
    bytes: Box<dyn BufRead + Send>,
    position: u64,
    lines: usize,
}

impl Source {
    pub fn new(bytes: Box<dyn BufRead + Send>) -> Self {
        Self::at(bytes, 0)
    }

    /// `bytes` are those of a file from this `position` on.
    pub(super) fn at(bytes: Box<dyn BufRead + Send>, position: u64) -> Self {
        Self {
            bytes,
            position,
            lines: 0,
        }
    }

    /// Hands every entry to `entries`. If the last is torn, gives the position at which it starts.
    pub fn read(mut self, entries: &mut dyn Entries) -> Result<Option<u64>> {
        if self.position == 0 && input::is_utf16(self.bytes.fill_buf()?) {
            self.bytes = Box::new(BufReader::new(DecodeReaderBytes::new(self.bytes)));
        }
        while self.peek()?.is_some() {
            let start = self.position;
            if entries.take_next(&mut self)? == Entry::Torn {
                ensure!(self.peek()?.is_none(), "an entry breaks off before the end");
                return Ok(Some(start));
            }
        }
        Ok(None)
    }

    /// The bytes that have been read.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The next byte, unless the file has ended.
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.bytes.fill_buf()?.first().copied())
    }

    fn skip(&mut self, count: usize) {
        self.bytes.consume(count);
        self.position += count as u64;
    }

    /// The next `count` bytes, or fewer if the file ends first.
    pub fn bytes(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (self.bytes.by_ref().take(count as u64)).read_to_end(&mut bytes)?;
        self.position += bytes.len() as u64;
        Ok(bytes)
    }

    /// The next line, which may end in LF, CRLF or CR. One that is over the limit comes in pieces.
    pub fn line(&mut self) -> Result<Line> {
        if self.position == 0 {
            input::refuse_binary(self.bytes.fill_buf()?)?;
        }
        self.lines += 1;
        let mut line = Line {
            bytes: Vec::new(),
            is_open: false,
            number: self.lines,
        };
        while line.bytes.len() <= MAX_LINE_BYTES && !line.is_open {
            let buffer = self.bytes.fill_buf()?;
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            line.bytes.extend(&buffer[..length]);
            line.is_open = buffer.is_empty();
            self.skip(length);
            if end.is_some() {
                for byte in [b'\r', b'\n'] {
                    let is_there = self.peek()? == Some(byte);
                    self.skip(is_there.into());
                }
                break;
            }
        }
        Ok(line)
    }

    /// Reads one line of JSON Lines, and passes it to `take` unless it is blank or a comment. An
    /// unfinished last line counts as torn only if it begins like one of `starts`.
    pub fn json_line(
        &mut self,
        starts: &[&str],
        take: impl FnOnce(&str) -> Result<()>,
    ) -> Result<Entry> {
        let line = self.line()?;
        if line.is_open && starts.iter().any(|start| is_torn_json(&line.bytes, start)) {
            return Ok(Entry::Torn);
        }
        line.parse(|text| match text.is_empty() || text.starts_with('#') {
            true => Ok(()),
            false => take(text),
        })?;
        Ok(Entry::Whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines that are taken in, and where the torn one starts.
    fn read(bytes: &[u8]) -> Result<(Vec<Value>, Option<u64>)> {
        let mut lines = Vec::new();
        let source = Source::new(Box::new(io::Cursor::new(bytes.to_vec())));
        let torn = source.read(&mut |source: &mut Source| {
            source.json_line(&["{\"a\":"], |text| {
                lines.push(serde_json::from_str(text)?);
                Ok(())
            })
        })?;
        Ok((lines, torn))
    }

    #[test]
    fn a_line_that_is_cut_at_any_byte_is_torn() {
        let line = r#"{"a":"é囲\u0001\"","b":[-1.5e-7,true,null,{}]}"#.as_bytes();
        for length in 1..line.len() {
            let (lines, torn) = read(&[b"{\"a\":1}\r\n", &line[..length]].concat()).unwrap();
            assert_eq!((lines.len(), torn), (1, Some(9)), "{length}");
        }
        assert_eq!(read(line).unwrap().1, None);
    }

    #[test]
    fn nothing_else_is_torn() {
        for end in [
            &b"{\"a\":\n"[..],
            b"{\"mine\":",
            b"notes",
            b"caf\xe9",
            b"\0\0",
        ] {
            let error = read(&[b"{\"a\":1}\n", end].concat()).unwrap_err();
            assert!(format!("{error:#}").starts_with("line 2"), "{error:#}");
        }
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16 = "\u{feff}1\r\n2\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes);
        for bytes in [
            &Vec::from_iter(utf16)[..],
            b"1\r\r2",
            b"\xef\xbb\xbf1 \r\n# caf\xe9\n\n2\n",
        ] {
            assert_eq!(read(bytes).unwrap(), (vec![1.into(), 2.into()], None));
        }
    }
}
