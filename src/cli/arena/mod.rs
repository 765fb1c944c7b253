//! The commands of the match runner, and the outputs that they share.

mod check;
mod conditions;
mod contest;
mod fastchess;
mod tune;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use clap::error::ErrorKind;

use crate::arena::{Anchor, Compilation, Outputs, Selection, file_word};
use crate::game::Spec;
use crate::games;
use crate::io::output::say;

pub use contest::run_match;
pub use fastchess::respell;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a match or a tournament between engines
    Match(Box<contest::Match>),
    /// Merge, rate, list and publish the games of matches
    Results(Box<Results>),
    /// Test a UCI or UGI engine's rules and protocol
    Check(check::Check),
    /// Optimise an engine's numeric options by self-play
    Tune(Box<tune::Tune>),
}

#[derive(Args)]
struct Output {
    /// Append each game as a line of JSON; games that the file holds are not repeated
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    out: Option<PathBuf>,
    /// Append each game as a PGN-style record, or for Go as SGF if the name ends in .sgf
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    pgnout: Option<PathBuf>,
    /// Write one page with the standings and a replay of every game
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    html: Option<PathBuf>,
    /// The title of the page, and the records' Event
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// The records' Site
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Output {
    fn checked(&self, log: &Option<PathBuf>) -> Result<Outputs> {
        or_usage(check_distinct(&[&self.out, &self.pgnout, &self.html, log]));
        // The page is written last, which is too late to hear that it cannot be.
        if let Some(path) = &self.html {
            let has_place = !path.is_dir()
                && std::path::absolute(path)?
                    .parent()
                    .is_some_and(Path::is_dir);
            ensure!(
                has_place,
                "cannot write {}: it is no file in a directory that exists",
                path.display()
            );
        }
        Ok(Outputs {
            out: self.out.clone(),
            pgnout: self.pgnout.clone(),
            html: self.html.clone(),
            event: self.event.clone(),
            site: self.site.clone(),
            json: self.json,
        })
    }
}

#[derive(Args)]
pub struct Results {
    /// Files written by --out or --pgnout
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Make one rating list from different matches of a game
    #[arg(long, conflicts_with = "out")]
    pool: bool,
    /// Fix an engine's rating in the list; may be repeated
    #[arg(long, value_name = "NAME=ELO", requires = "pool")]
    anchor: Vec<Anchor>,
    /// List the games in place of the standings
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    output: Output,
}

impl Results {
    fn run(self) -> Result<bool> {
        // The page replaces its file, so that must not be one of the sources.
        for file in &self.files {
            or_usage(check_distinct(&[&self.output.html, &Some(file.clone())]));
        }
        let compilation = Compilation {
            outputs: self.output.checked(&None)?,
            files: self.files,
            pool: self.pool,
            anchors: self.anchor,
            selection: self.selection,
            list: self.list,
        };
        say(&compilation.run()?);
        Ok(true)
    }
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
        Command::Results(arguments) => arguments.run(),
        Command::Tune(arguments) => arguments.run(game.unwrap_or(&games::usual())),
    }
}
