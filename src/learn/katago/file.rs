//! The words and numbers of a network's file, whose layout KataGo's `cpp/neuralnet/desc.cpp` defines.
//! All is text, except that lists of floats may be binary.

use std::io::{BufRead, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};

use super::tensor::Tensor;
use crate::io::input::quoted;
use crate::io::provenance::Digest;

const LONGEST_WORD: usize = 200;
const MOST_CHANNELS: usize = 8192;
/// No trained weight comes near this. With it, the square of a column's length still fits a float.
const LARGEST_FLOAT: f32 = 1e15;
const BINARY_MARK: &[u8] = b"@BIN@";
const ENDS_EARLY: &str = "the file ends too early";

pub struct File<'a> {
    source: &'a mut dyn BufRead,
    pub version: usize,
    /// The name of the layer that is being read, for errors.
    pub layer: String,
    pub digest: Digest,
    /// The floats that were read so far, and those of them that are in 3x3 convolutions.
    pub parameters: usize,
    pub winograd_parameters: usize,
    bytes: Vec<u8>,
    floats: Vec<f32>,
}

impl<'a> File<'a> {
    pub fn new(source: &'a mut dyn BufRead) -> Self {
        Self {
            source,
            version: 0,
            layer: String::new(),
            digest: Digest::default(),
            parameters: 0,
            winograd_parameters: 0,
            bytes: Vec::new(),
            floats: Vec::new(),
        }
    }

    /// Passes over the bytes that are `wanted`, up to a word's length, and leaves them in `bytes`.
    /// Gives the next byte.
    fn read_while(&mut self, wanted: impl Fn(&u8) -> bool) -> Result<Option<u8>> {
        self.bytes.clear();
        loop {
            let buffer = self.source.fill_buf()?;
            let length = buffer.iter().take_while(|byte| wanted(byte)).count();
            let next = buffer.get(length).copied();
            self.bytes.extend(&buffer[..length]);
            self.source.consume(length);
            ensure!(self.bytes.len() <= LONGEST_WORD, "a word is too long");
            if next.is_some() || length == 0 {
                return Ok(next);
            }
        }
    }

    pub fn is_at_end(&mut self) -> Result<bool> {
        Ok(self.read_while(u8::is_ascii_whitespace)?.is_none())
    }

    pub fn word(&mut self) -> Result<&str> {
        ensure!(!self.is_at_end()?, ENDS_EARLY);
        self.read_while(|byte| !byte.is_ascii_whitespace())?;
        self.digest.add(&self.bytes);
        let word = str::from_utf8(&self.bytes).context("a word is not text")?;
        Ok(word.trim_start_matches('\u{feff}'))
    }

    /// Reads the name with which each layer starts.
    pub fn name(&mut self) -> Result<()> {
        self.layer = self.word()?.to_owned();
        Ok(())
    }

    fn parsed<T: FromStr>(&mut self) -> Result<T> {
        let word = self.word()?;
        (word.parse().ok()).with_context(|| format!("expected a number, not {}", quoted(word)))
    }

    pub fn number(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let number = self.parsed()?;
        let (least, most) = range.clone().into_inner();
        range
            .contains(&number)
            .then_some(number)
            .ok_or_else(|| match least == most {
                true => anyhow!("{what} is {number}, where it must be {least}"),
                false => anyhow!("{what} is {number}, where it must be from {least} to {most}"),
            })
    }

    pub fn channels(&mut self) -> Result<usize> {
        self.number("the number of channels", 1..=MOST_CHANNELS)
    }

    /// Reads a number of channels that the other layers have settled.
    pub fn expect_channels(&mut self, channels: usize) -> Result<()> {
        self.number("the number of channels", channels..=channels)
            .map(drop)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.number("a switch", 0..=1)? == 1)
    }

    /// Reads switches that KataGo keeps for later use.
    pub fn reserved(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.number("an option of a later KataGo", 0..=0).map(drop))
    }

    pub fn positive(&mut self) -> Result<f32> {
        let value: f32 = self.parsed()?;
        ensure!(
            value > 0.0 && value < LARGEST_FLOAT,
            "a constant is {value}"
        );
        Ok(value)
    }

    /// Memory is taken only as the values arrive, so a damaged count cannot exhaust it.
    pub fn floats(&mut self, count: usize) -> Result<&[f32]> {
        self.floats.clear();
        if self.read_while(u8::is_ascii_whitespace)? == BINARY_MARK.first().copied() {
            let length = BINARY_MARK.len() as u64 + 4 * count as u64;
            self.bytes.clear();
            let read = self.source.take(length).read_to_end(&mut self.bytes)?;
            ensure!(read as u64 == length, ENDS_EARLY);
            self.digest.add(&self.bytes);
            let bytes = (self.bytes.strip_prefix(BINARY_MARK)).context("expected weights")?;
            let values = bytes.as_chunks().0.iter();
            (self.floats).extend(values.map(|&bytes| f32::from_le_bytes(bytes)));
        } else {
            for _ in 0..count {
                let value = self.parsed()?;
                self.floats.push(value);
            }
        }
        let is_sound = |all: bool, value: &f32| all & (value.abs() < LARGEST_FLOAT);
        ensure!(
            self.floats.iter().fold(true, is_sound),
            "a weight is no usable number"
        );
        self.parameters += count;
        Ok(&self.floats)
    }

    pub fn tensor(&mut self, rows: usize, columns: usize) -> Result<Tensor> {
        let count = rows.checked_mul(columns).context("a layer is too large")?;
        Ok(Tensor::of(self.floats(count)?, columns))
    }
}
