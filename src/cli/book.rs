//! `anyply book`: builds an opening book.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::resources;
use crate::arena::Shard;
use crate::game::Spec;
use crate::games;
use crate::io::output::say;
use crate::search::BookPlan;

#[derive(clap::Args)]
pub struct Arguments {
    /// Journals to take solved positions from, such as those of shards
    #[arg(value_name = "JOURNAL")]
    merged: Vec<PathBuf>,
    /// The book to write; with --shard, the shard's journal
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Score every position of up to this many stones
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=128))]
    stones: u32,
    /// Follow the engine's own lines for this many more stones
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(0..=128))]
    beyond: u32,
    /// On those lines, store the moves that take more nodes than this
    #[arg(long, value_name = "NODES", default_value_t = 1_000_000)]
    slow: u64,
    /// Where solved positions are kept, so that the same command resumes [default: FILE.journal]
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    journal: Option<PathBuf>,
    /// Solve only the I-th of N shares of the positions
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Positions to solve at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = resources::threads())]
    threads: Option<usize>,
    /// Memory for the table
    #[arg(long, value_name = "MIB", default_value_t = 512, value_parser = resources::mebibytes())]
    hash: usize,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    /// The journal to write. The book must not take the place of any journal.
    fn journal(&self) -> Result<PathBuf> {
        if self.shard.is_some() {
            return Ok(self.out.clone());
        }
        let journal = (self.journal.clone()).unwrap_or(self.out.with_added_extension("journal"));
        let place = |path: &Path| path.canonicalize().or(std::path::absolute(path)).ok();
        let mut journals = self.merged.iter().chain(std::iter::once(&journal));
        let shown = self.out.display();
        ensure!(
            !self.out.is_dir(),
            "cannot write {shown}: it is a directory"
        );
        ensure!(
            journals.all(|path| place(path) != place(&self.out)),
            "{shown} cannot be both the book and a journal"
        );
        Ok(journal)
    }
}

pub fn run(game: &Spec, arguments: &Arguments) -> Result<bool> {
    let engine = games::open(game)?;
    let books = (engine.books()).with_context(|| format!("{} has no books", game.name()))?;
    let threads = arguments.threads.unwrap_or_else(resources::all_cores);
    resources::options(threads, arguments.hash)?;
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template(
        "{msg} {wide_bar} {pos}/{len} {elapsed}, {eta} left",
    )?);
    let progress = |stones: u32, done: usize, total: usize| {
        let stage = format!("{stones} stones");
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        if bar.message() != stage {
            bar.set_message(stage);
            bar.reset_eta();
            bar.enable_steady_tick(Duration::from_millis(200));
        }
    };
    let book = books.build_book(&BookPlan {
        stones: arguments.stones,
        beyond: arguments.beyond,
        slow_nodes: arguments.slow,
        threads,
        bytes: arguments.hash.saturating_mul(1 << 20),
        shard: (arguments.shard).map(|shard| (shard.index as usize - 1, shard.count as usize)),
        journal: &arguments.journal()?,
        other_journals: &arguments.merged,
        progress: &progress,
    });
    bar.finish_and_clear();

    let (file, game) = (arguments.out.display().to_string(), books.book_game());
    let (object, text) = match book? {
        Some(book) => {
            book.write(&arguments.out)?;
            let (positions, moves) = book.counts();
            (
                json!({ "game": game, "book": file, "positions": positions, "moves": moves }),
                format!("{file}: {positions} positions of {game}, {moves} of them with a move"),
            )
        }
        None => (
            json!({ "game": game, "journal": file }),
            format!("{file}: this shard of {game} is solved"),
        ),
    };
    say(&if arguments.json {
        object.to_string()
    } else {
        text
    });
    Ok(true)
}
