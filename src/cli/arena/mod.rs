//! The commands of the match runner, and the outputs that they share.

mod check;
mod conditions;
mod contest;
mod fastchess;
mod tune;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::error::ErrorKind;

use crate::arena::reporting::compilation::Compilation;
use crate::arena::reporting::ratings::Anchor;
use crate::arena::reporting::selection::Selection;
use crate::arena::storing::outputs::Outputs;
use crate::driver::key_values::file_word;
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
    fn outputs(&self) -> Outputs {
        Outputs {
            out: self.out.clone(),
            pgnout: self.pgnout.clone(),
            fresh_pgnout: false,
            html: self.html.clone(),
            event: self.event.clone(),
            site: self.site.clone(),
            json: self.json,
        }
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
    /// Take engines of one name for one engine, although their programs or settings differ
    #[arg(long)]
    allow_changes: bool,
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
        let compilation = Compilation {
            outputs: self.output.outputs(),
            files: self.files,
            pool: self.pool,
            allow_changes: self.allow_changes,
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

pub fn run(game: Option<&Spec>, command: Command) -> Result<bool> {
    match command {
        Command::Match(arguments) => arguments.run(game.unwrap_or(&games::usual())),
        Command::Check(arguments) => arguments.run(game),
        Command::Results(arguments) => arguments.run(),
        Command::Tune(arguments) => arguments.run(game.unwrap_or(&games::usual())),
    }
}
