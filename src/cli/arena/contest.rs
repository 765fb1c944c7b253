//! `anyply match`: its flags, and the match that they describe.

use anyhow::{Context, Result, ensure};
use clap::{Args, FromArgMatches, value_parser};

use super::conditions::{Conditions, Occurrences, RepeatedFlag};
use super::{Output, or_usage};
use crate::arena;
use crate::arena::setup::Setup;
use crate::arena::setup::schedule::{Format, Shard};
use crate::arena::setup::sprt::Sprt;
use crate::arena::storing::outputs::{Outputs, Session};
use crate::cli::Changes;
use crate::driver::config::EngineConfig;
use crate::game::Spec;
use crate::io::output::complain;

const DEFAULT_ROUNDS: u32 = 50;
const DEFAULT_SPRT_ROUNDS: u32 = 100_000;
/// A Swiss has this many rounds more than a knockout would need.
const EXTRA_SWISS_ROUNDS: u32 = 2;

#[derive(Args)]
#[command(after_help = "\
Example:
  anyply match --game connect4 --engine name=new --engine name=old cmd=./old option.Hash=64 \\
      --each tc=1+0.01 --rounds 500 --concurrency 2 --sprt elo0=0 elo1=10 --out results.jsonl")]
pub struct Match {
    #[command(flatten)]
    engines: Occurrences<EngineFlag>,
    /// Keys for every engine that does not give them itself
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// Openings, each played with both colours by each pairing [default: 50, with --sprt 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Who meets whom
    #[arg(long, value_name = "FORMAT", default_value = "roundrobin")]
    tournament: Format,
    /// In a gauntlet, the first N engines meet every other
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    seeds: u16,
    #[command(flatten)]
    conditions: Conditions,
    /// Stop once a test is decided: elo0= elo1= [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Option<Vec<String>>,
    /// Play only the I-th of N shares of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    output: Output,
    /// Play this engine's games in --out again, as after mending it; may be repeated
    #[arg(long, value_name = "NAME", requires = "out")]
    replay: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    /// Where stderr is no terminal, print the standings there every N games; 0 for never
    #[arg(long, value_name = "N", default_value_t = 20)]
    ratinginterval: u64,
    // These are for the command lines of fastchess. The first two ask for what is always done here.
    #[arg(long, hide = true)]
    repeat: bool,
    #[arg(long, hide = true)]
    recover: bool,
    #[arg(long, hide = true, default_value_t = 2, value_parser = value_parser!(u32).range(2..))]
    games: u32,
    #[arg(long, hide = true)]
    fresh_pgnout: bool,
    #[arg(long, hide = true)]
    fresh_log: bool,
}

struct EngineFlag;

impl RepeatedFlag for EngineFlag {
    const NAME: &str = "engine";
    const HELP: &str = "An engine, once for each: name= cmd= (this program if left out) args= dir= \
                        proto=uci|ugi|gtp|nboard notation= option.NAME= tc= st= nodes= depth= \
                        timemargin= timeout= restart=on";
}

impl Match {
    fn engines(&self) -> Result<Vec<EngineConfig>> {
        let count = self.engines.0.len();
        ensure!(count >= 2, "a match needs --engine at least twice");
        ensure!(
            count == 2 || self.sprt.is_none(),
            "--sprt compares two engines, not {count}"
        );
        ensure!(
            self.tournament != Format::Swiss || self.shard == Shard::WHOLE,
            "a Swiss pairs each round by the last, so it cannot be split into shards"
        );
        let engines = EngineConfig::all(&self.engines.0, &self.each)?;
        for note in EngineConfig::overrides(&self.engines.0, &self.each)? {
            complain(&format!("note: {note}"));
        }
        Ok(engines)
    }

    /// The rounds that were asked for. Each is a pair of games here, so more `--games` are more rounds.
    fn rounds(&self) -> Option<u32> {
        let rounds = match self.rounds {
            _ if self.games == 2 => return self.rounds,
            // fastchess takes the two flags to have been mixed up.
            None | Some(1 | 2) => self.games,
            // It refuses the rest, in which cutechess-cli plays so many games in each round.
            Some(rounds) => rounds.saturating_mul(self.games).div_ceil(2),
        };
        complain(&format!(
            "note: -games {} is taken as {rounds} rounds of two games",
            self.games
        ));
        Some(rounds)
    }

    fn setup(&self, game: &Spec) -> Result<Setup> {
        let engines = or_usage(self.engines());
        let sprt = self.sprt.as_deref().map(Sprt::new);
        let sprt = or_usage(sprt.transpose().context("--sprt"));
        let rounds = self.rounds().unwrap_or(match (self.tournament, sprt) {
            (_, Some(_)) => DEFAULT_SPRT_ROUNDS,
            (Format::Swiss, _) => engines.len().next_power_of_two().ilog2() + EXTRA_SWISS_ROUNDS,
            _ => DEFAULT_ROUNDS,
        });
        Ok(Setup {
            tournament: self.tournament,
            seeds: (self.tournament == Format::Gauntlet && self.seeds > 1)
                .then_some(self.seeds.into()),
            sprt,
            ..self.conditions.setup(game, engines, rounds)?
        })
    }

    pub fn run(self, game: &Spec) -> Result<bool> {
        let outputs = Outputs {
            fresh_pgnout: self.fresh_pgnout,
            ..self.output.outputs()
        };
        let setup = self.setup(game)?;
        let session = Session {
            shard: self.shard,
            concurrency: self.conditions.concurrency,
            outputs,
            log: self.conditions.log,
            fresh_log: self.fresh_log,
            rating_interval: self.ratinginterval,
            replay: self.replay,
            allow_changes: self.changes.allow_changes,
        };
        arena::playing::runner::play(&setup, &session)
    }
}

/// Does what `anyply match` does with these arguments.
pub fn run_match(game: &Spec, words: &[String]) -> Result<bool> {
    let command = Match::augment_args(clap::Command::new("match").no_binary_name(true));
    Match::from_arg_matches(&command.try_get_matches_from(words)?)?.run(game)
}
