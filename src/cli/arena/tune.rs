//! `anyply tune`: its flags.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};

use super::conditions::{Conditions, Occurrences, RepeatedFlag};
use super::or_usage;
use crate::arena::tune::Tuning;
use crate::cli::Changes;
use crate::driver::config::EngineConfig;
use crate::driver::key_values::file_word;
use crate::game::Spec;

struct ParamFlag;

impl RepeatedFlag for ParamFlag {
    const NAME: &str = "param";
    const HELP: &str = "An option to tune, once for each: NAME [start=] [min=] [max=] [step=]. \
                        The engine's own default and range fill in; with no --param its options are listed";
}

#[derive(Args)]
#[command(after_help = "\
Example:
  anyply tune --game othello --engine cmd=./bot nodes=5000 --param Mobility \\
      --param Corner min=0 max=400 --rounds 2000 --concurrency 2 --out tune.jsonl")]
pub struct Tune {
    /// The engine, in the keys of anyply match
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    engine: Vec<String>,
    #[command(flatten)]
    parameters: Occurrences<ParamFlag>,
    /// Pairs of games, each of which moves the values
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// The share of a step that a win moves a value, at the end of the run [default: 0.4 / √rounds]
    #[arg(long, value_name = "R", value_parser = rate)]
    rate: Option<f64>,
    #[command(flatten)]
    conditions: Conditions,
    /// Append each round as a line of JSON; the same command then resumes the run
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    out: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn rate(text: &str) -> Result<f64> {
    let rate = text.parse()?;
    ensure!(
        0.0 < rate && rate <= 1.0,
        "expected a number above 0, and at most 1"
    );
    Ok(rate)
}

impl Tune {
    pub fn run(self, game: &Spec) -> Result<bool> {
        let engines = or_usage(EngineConfig::all(&vec![self.engine; 2], &[]));
        let tuning = Tuning {
            setup: self.conditions.setup(game, engines, self.rounds)?,
            parameters: self.parameters.0,
            rate: self.rate,
            concurrency: self.conditions.concurrency,
            out: self.out,
            log: self.conditions.log,
            allow_changes: self.changes.allow_changes,
            json: self.json,
        };
        tuning.run()
    }
}
