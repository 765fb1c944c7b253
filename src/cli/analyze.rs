//! `anyply analyze`: a recorded game's mistakes, with the better moves.

use std::path::PathBuf;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use super::effort::Effort;
use crate::arena::storing::records::load_collection;
use crate::game::Spec;
use crate::io::output::{complain, say};
use crate::terminal::Review;

#[derive(clap::Args)]
#[command(
    after_help = "A search takes up to 300 ms unless a limit is given. A move gets one to three."
)]
pub struct Arguments {
    /// PGN-style text, SGF, GGF, WTHOR or results; - for stdin. A bare move list is a game of --game.
    record: PathBuf,
    /// Which game of the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    number: usize,
    #[command(flatten)]
    effort: Effort,
    /// Print one JSON object, with every move
    #[arg(long)]
    json: bool,
}

pub fn run(game: &Spec, arguments: &Arguments) -> Result<bool> {
    let path = &arguments.record;
    let number = arguments.number;
    let opened = (load_collection(path, game)?.open(number, game))
        .with_context(|| path.display().to_string())?;
    opened.remarks().iter().for_each(|remark| complain(remark));
    let record = opened.game;
    let limits = arguments.effort.limits(Some(300));
    let options = arguments.effort.options(&record.spec)?;
    let bar = ProgressBar::new(record.moves.len() as u64);
    let review = Review::of(record, &limits, &options, || bar.inc(1));
    bar.finish_and_clear();
    let review = review?;
    if arguments.json {
        say(&review.json().to_string());
    } else {
        review.print();
        review.caveat().iter().for_each(|note| complain(note));
    }
    Ok(true)
}
