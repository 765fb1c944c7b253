//! The settings and inputs that a run's results depend on, stored so that a resume can detect changes.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

use super::input::{self, quoted};

const DIGEST_PREFIX: &str = "xxh64:";

/// A hash of contents, independent of their path. A CRC would not do: it is the same for all files
/// that end in their own CRC, as weights files do.
#[derive(Clone, Default)]
pub struct Digest(Xxh64);

impl Digest {
    pub fn of_file(path: &Path) -> Result<Self> {
        let mut digest = Self::default();
        io::copy(&mut input::open(Some(path))?, &mut digest)?;
        Ok(digest)
    }

    pub fn of(value: &impl Serialize) -> Self {
        let mut digest = Self::default();
        digest.add(&postcard::to_stdvec(value).unwrap_or_default());
        digest
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn value(&self) -> u64 {
        self.0.digest()
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Display for Digest {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{DIGEST_PREFIX}{:016x}", self.value())
    }
}

/// Settings and digests by name. The names are stored in files, so they must not change. An older
/// file has an empty provenance, and resumes with any settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Provenance(BTreeMap<String, String>);

impl Provenance {
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The part whose names are `wanted`.
    pub fn only(&self, wanted: impl Fn(&str) -> bool) -> Self {
        let mut part = self.clone();
        part.0.retain(|name, _| wanted(name));
        part
    }

    /// Describes the first item of `stored` that is different now.
    pub fn change_since(&self, stored: &Self) -> Option<String> {
        let mut records = stored.0.iter();
        let (name, old) = records.find(|&(name, old)| self.0.get(name) != Some(old))?;
        Some(match self.0.get(name) {
            None => format!("it was made with {name}, which is not used now"),
            Some(new) if old.starts_with(DIGEST_PREFIX) || new.starts_with(DIGEST_PREFIX) => {
                format!("{name} changed")
            }
            Some(new) => format!("{name} was {} and is now {}", quoted(old), quoted(new)),
        })
    }

    /// Refuses to resume `stored` after a change, unless `allow_changes`. `advice` tells the user what to do.
    pub fn check_resumes(&self, stored: &Self, allow_changes: bool, advice: &str) -> Result<()> {
        match self.change_since(stored) {
            Some(change) if !allow_changes => {
                bail!("{change}; {advice}, or add --allow-changes to go on with the change")
            }
            _ => Ok(()),
        }
    }

    /// Decodes a value in the postcard encoding and the provenance that follows it, if one does.
    pub fn after<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> postcard::Result<(T, Self)> {
        match postcard::take_from_bytes(bytes)? {
            (value, []) => Ok((value, Self::default())),
            (value, rest) => Ok((value, postcard::from_bytes(rest)?)),
        }
    }
}
