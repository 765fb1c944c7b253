//! `anyply check`: an engine's rules and protocol, put to the test.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Args, value_parser};

use crate::arena;
use crate::arena::check::{Audience, Checker};
use crate::driver::config::Protocol;
use crate::driver::key_values::file_word;
use crate::game::Spec;

#[derive(Args)]
pub struct Check {
    /// The engine's program, or its whole command line in quotes
    #[arg(required = true, value_name = "CMD")]
    program: String,
    /// Arguments for the engine; put -- before any that this command would take for its own
    #[arg(value_name = "ARG")]
    arguments: Vec<String>,
    /// The protocol [default: the first of the two that the engine answers]
    #[arg(long)]
    proto: Option<Protocol>,
    /// An option to set first; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
    /// Try only these situations
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = PossibleValuesParser::new(arena::check::situation_names()))]
    only: Vec<String>,
    /// Try only what a match needs, or only what a GUI needs beyond that
    #[arg(long = "for", value_name = "WHOM")]
    audience: Option<Audience>,
    /// How long an answer that is due at once may take
    #[arg(long, value_name = "MS", default_value_t = 2000, value_parser = value_parser!(u32).range(200..))]
    timeout: u32,
    /// Count warnings as failures
    #[arg(long)]
    strict: bool,
    /// Append every line exchanged with the engine
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    log: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, game: Option<&Spec>) -> Result<bool> {
        // A whole command line may come as one word.
        let words = shlex::split(&self.program).filter(|_| !Path::new(&self.program).exists());
        let checker = Checker {
            command: [words.unwrap_or(vec![self.program]), self.arguments].concat(),
            protocol: self.proto,
            game: game.map(Spec::self_contained).transpose()?,
            options: self.option,
            only: self.only,
            audience: self.audience,
            patience: Duration::from_millis(self.timeout.into()),
            strict: self.strict,
            json: self.json,
        };
        checker.run(self.log.as_deref())
    }
}
