//! The flags that say how hard each search of a command works.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use clap::value_parser;

use super::resources;
use super::weights::Weights;
use crate::engine::Options;
use crate::game::Spec;
use crate::games;
use crate::search::{Limits, MAX_DEPTH};

#[derive(clap::Args)]
pub struct Effort {
    /// The most milliseconds for a search
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// The most nodes for a search; with one thread and no --movetime, the results repeat
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The most plies to look ahead; in Go, thousands of visits
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Memory for the search
    #[arg(long, value_name = "MIB", default_value_t = 64, value_parser = resources::mebibytes())]
    hash: usize,
    /// An opening book for this game, which `anyply book` built
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Use no opening book
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
    #[command(flatten)]
    weights: Weights,
}

impl Effort {
    /// With no limit given, a search takes `usual_ms`.
    pub fn limits(&self, usual_ms: Option<u32>) -> Limits {
        let is_limited = self.nodes.is_some() || self.depth.is_some();
        let ms = self.movetime.or(usual_ms.filter(|_| !is_limited));
        Limits {
            move_time: ms.map(|ms| Duration::from_millis(ms.into())),
            nodes: self.nodes,
            depth: self.depth,
            ..Limits::default()
        }
    }

    /// Also loads the weights, for the engines that are opened later.
    pub fn options(&self, game: &Spec, threads: usize) -> Result<Options> {
        self.weights.load(game)?;
        let mut options = resources::options(threads, self.hash)?;
        options.own_book = !self.no_book;
        if let Some(path) = &self.book {
            options.load_book(games::open(game)?.abilities(), path)?;
        }
        Ok(options)
    }
}

/// For a protocol that has no options.
#[derive(clap::Args)]
pub struct Strength {
    /// Threads for the search [default: 1]
    #[arg(long, value_name = "N", value_parser = resources::threads())]
    threads: Option<usize>,
    /// Memory for the search [default: 256]
    #[arg(long, value_name = "MIB", value_parser = resources::mebibytes())]
    hash: Option<usize>,
    /// The strength, from 0 to 20
    #[arg(long, value_name = "LEVEL", default_value_t = 20, value_parser = value_parser!(u32).range(0..=20))]
    skill: u32,
}

impl Strength {
    /// The arguments count where there is no flag.
    pub fn options(&self, threads: usize, hash_mib: Option<usize>) -> Result<Options> {
        let hash_mib = self.hash.or(hash_mib).unwrap_or(resources::PROTOCOL_MIB);
        Ok(Options {
            skill: self.skill,
            ..resources::options(self.threads.unwrap_or(threads), hash_mib)?
        })
    }
}

/// A seed from the time of day.
pub fn fresh_seed() -> u64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    now.as_nanos() as u64
}
