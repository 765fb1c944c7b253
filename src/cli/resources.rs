//! The flags `--threads` and `--hash`, whose defaults differ from command to command.

use anyhow::Result;
use clap::builder::RangedU64ValueParser;

pub use crate::engine::all_cores;
use crate::engine::{MAX_HASH_MIB, MAX_THREADS, Options, check_hash};
use crate::search::check_threads;

/// The usual memory of a protocol that has no option for it.
pub const PROTOCOL_MIB: usize = 256;

pub fn threads() -> RangedU64ValueParser<usize> {
    (1..=MAX_THREADS).into()
}

pub fn mebibytes() -> RangedU64ValueParser<usize> {
    (1..=MAX_HASH_MIB).into()
}

/// The usual options with these two, if the system grants them.
pub fn options(threads: usize, hash_mib: usize) -> Result<Options> {
    check_hash(hash_mib)?;
    check_threads(threads)?;
    Ok(Options {
        threads,
        hash_mib,
        ..Options::default()
    })
}
