//! The commands of the match runner, and the outputs that they share.

mod check;
mod contest;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use clap::error::ErrorKind;

use crate::arena::{self, file_word};
use crate::game::Spec;
use crate::games;
use crate::io::output::say;

pub use contest::{respell, run_match};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a match or a tournament between engines
    Match(Box<contest::Match>),
    /// Merge the files of a match into one report
    Results(Results),
    /// Test a UCI or UGI engine for what a GUI would trip over
    Check(check::Check),
}

#[derive(Args)]
struct Output {
    /// Append each game as a line of JSON; games that the file holds are not repeated
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    out: Option<PathBuf>,
    /// Append each game as a PGN-style record
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    pgnout: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Results {
    /// Files written by --out or --pgnout
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

/// Ends the program as clap does for a mistake in the arguments.
fn or_usage<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        clap::Error::raw(ErrorKind::ValueValidation, format!("{error:#}\n")).exit()
    })
}

fn check_distinct(paths: &[&Option<PathBuf>]) -> Result<()> {
    let mut seen = Vec::new();
    for path in paths.iter().copied().flatten() {
        let full = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        ensure!(
            !seen.contains(&full),
            "{} is given for two outputs",
            path.display()
        );
        seen.push(full);
    }
    Ok(())
}

pub fn run(game: Option<&Spec>, command: Command) -> Result<bool> {
    match command {
        Command::Match(arguments) => arguments.run(game.unwrap_or(&games::usual())),
        Command::Check(arguments) => arguments.run(game),
        Command::Results(Results { files, output }) => {
            let Output { out, pgnout, json } = output;
            or_usage(check_distinct(&[&out, &pgnout]));
            say(&arena::merge(
                &files,
                out.as_deref(),
                pgnout.as_deref(),
                json,
            )?);
            Ok(true)
        }
    }
}
