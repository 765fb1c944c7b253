//! `anyply match`: its flags, and the match that they describe.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, value_parser};

use super::{Output, check_distinct, or_usage};
use crate::arena::{
    self, Adjudication, Contestant, Format, Session, Setup, Shard, Source, Sprt, file_word,
};
use crate::engine::MAX_GAME_PLIES;
use crate::game::Spec;
use crate::games;

const DEFAULT_ROUNDS: u32 = 50;
const DEFAULT_SPRT_ROUNDS: u32 = 100_000;

#[derive(Args)]
#[command(after_help = "\
Example:
  anyply match --game connect4 --engine name=new --engine name=old cmd=./old option.Hash=64 \\
      --each tc=1+0.01 --rounds 500 --concurrency 2 --sprt elo0=0 elo1=10 --out results.jsonl")]
pub struct Match {
    #[command(flatten)]
    engines: Engines,
    /// Keys for every engine that does not give them itself
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// Openings, each played with both colours by each pairing [default: 50, with --sprt 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Games at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Who meets whom
    #[arg(long, value_name = "FORMAT", default_value = "roundrobin")]
    tournament: Format,
    /// plies=N for generated openings (0: the start position), or file=PATH [order=random] [plies=N]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    openings: Vec<String>,
    /// Decides the openings and the engines' Seed
    #[arg(long, alias = "srand", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop once a test is decided: elo0= elo1= [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Option<Vec<String>>,
    /// Give up for an engine whose score stays low: score= [movecount=1] [twosided=false]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    resign: Option<Vec<String>>,
    /// Draw when both scores stay near zero: score= [movecount=1] [movenumber=0]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    draw: Option<Vec<String>>,
    /// Draw a game that reaches this many plies
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..=MAX_GAME_PLIES as i64))]
    maxplies: u32,
    /// The same in moves of both sides
    #[arg(long, value_name = "N", conflicts_with = "maxplies", value_parser = value_parser!(u32).range(1..=MAX_GAME_PLIES as i64 / 2))]
    maxmoves: Option<u32>,
    /// Play only the I-th of N shares of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    output: Output,
    /// Append every line exchanged with the engines
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    log: Option<PathBuf>,
    /// Where stderr is no terminal, print the standings there every N games; 0 for never
    #[arg(long, value_name = "N", default_value_t = 20)]
    ratinginterval: u64,
    // fastchess needs these three for what is always done here.
    #[arg(long, hide = true)]
    repeat: bool,
    #[arg(long, hide = true)]
    recover: bool,
    #[arg(long, hide = true, value_parser = ["2"])]
    games: Option<String>,
}

/// The words of each `--engine`, which clap's derive would run together.
struct Engines(Vec<Vec<String>>);

impl Args for Engines {
    fn augment_args(command: clap::Command) -> clap::Command {
        let help = "An engine, once for each: name= cmd= (this program if left out) args= dir= \
                    proto=uci|ugi|gtp notation= option.NAME= tc= st= nodes= depth= timemargin= timeout=";
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE");
        command.arg(engine.num_args(0..).action(ArgAction::Append).help(help))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences("engine").into_iter().flatten();
        Ok(Self(
            engines.map(|words| words.cloned().collect()).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

/// Gives the flags of `match` a second dash where they have one, as in fastchess.
pub fn respell(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_game = |word: &OsString| word.to_string_lossy().starts_with("--game");
    let before = arguments.iter().position(|word| word == "match");
    let Some(start) = before.filter(|&at| at == 1 || (at <= 3 && at > 1 && is_game(&arguments[1])))
    else {
        return arguments;
    };
    for word in &mut arguments[start..] {
        if let [b'-', b'a'..=b'z', b'a'..=b'z', ..] = word.as_encoded_bytes() {
            *word = OsString::from_iter(["-".as_ref(), word.as_os_str()]);
        }
    }
    arguments
}

impl Match {
    fn engines(&self) -> Result<Vec<Contestant>> {
        let count = self.engines.0.len();
        ensure!(count >= 2, "a match needs --engine at least twice");
        ensure!(
            count == 2 || self.sprt.is_none(),
            "--sprt compares two engines, not {count}"
        );
        Contestant::all(&self.engines.0, &self.each)
    }

    fn setup(&self, game: &Spec) -> Result<Setup> {
        let engines = or_usage(self.engines());
        let sprt = or_usage(
            self.sprt
                .as_deref()
                .map(Sprt::new)
                .transpose()
                .context("--sprt"),
        );
        let adjudication = or_usage(Adjudication::new(
            (self.maxmoves).map_or(self.maxplies as usize, |moves| 2 * moves as usize),
            self.resign.as_deref(),
            self.draw.as_deref(),
        ));
        games::check_two_players(game)?;
        let game = game.self_contained()?;
        games::open(&game)?;
        Ok(Setup {
            game: game.to_string(),
            engines,
            tournament: self.tournament,
            rounds: (self.rounds).unwrap_or(sprt.map_or(DEFAULT_ROUNDS, |_| DEFAULT_SPRT_ROUNDS)),
            seed: self.seed,
            openings: Source::new(&self.openings, &game, self.seed).context("--openings")?,
            adjudication,
            sprt,
        })
    }

    pub fn run(self, game: &Spec) -> Result<bool> {
        or_usage(check_distinct(&[
            &self.output.out,
            &self.output.pgnout,
            &self.log,
        ]));
        let setup = self.setup(game)?;
        let session = Session {
            shard: self.shard,
            concurrency: self.concurrency.into(),
            out: self.output.out,
            pgnout: self.output.pgnout,
            log: self.log,
            rating_interval: self.ratinginterval,
            json: self.output.json,
        };
        arena::play(&setup, &session)
    }
}

/// Does what `anyply match` does with these arguments.
pub fn run_match(game: &Spec, words: &[String]) -> Result<bool> {
    let command = Match::augment_args(clap::Command::new("match").no_binary_name(true));
    Match::from_arg_matches(&command.try_get_matches_from(words)?)?.run(game)
}
