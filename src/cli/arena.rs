//! `anyply match`, `anyply results` and `anyply check`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, value_parser};

use crate::arena::{
    self, Adjudication, Contestant, Examination, Format, Protocol, Session, Setup, Shard, Source,
    Sprt, file_word,
};
use crate::game::Spec;
use crate::games::{self, DEFAULT_GAME};

const DEFAULT_ROUNDS: u32 = 50;
const DEFAULT_SPRT_ROUNDS: u32 = 100_000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a match or a tournament between engines
    Match(Box<Match>),
    /// Merge the files of a match into one report
    Results(Results),
    /// Test a UCI or UGI engine for what a GUI would trip over
    Check(Check),
}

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
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..))]
    maxplies: u32,
    /// The same in moves of both sides
    #[arg(long, value_name = "N", conflicts_with = "maxplies", value_parser = value_parser!(u32).range(1..))]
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
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = PossibleValuesParser::new(arena::situation_names()))]
    only: Vec<String>,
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
    fn run(self, game: Option<&Spec>) -> Result<bool> {
        // A whole command line may come as one word.
        let words = shlex::split(&self.program).filter(|_| !Path::new(&self.program).exists());
        let examination = Examination {
            command: [words.unwrap_or(vec![self.program]), self.arguments].concat(),
            protocol: self.proto,
            game: game.map(Spec::self_contained).transpose()?,
            options: self.option,
            only: self.only,
            patience: Duration::from_millis(self.timeout.into()),
            strict: self.strict,
            json: self.json,
        };
        examination.run(self.log.as_deref())
    }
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

/// Ends the program as clap does for a mistake in the arguments.
fn or_usage<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        clap::Error::raw(ErrorKind::ValueValidation, format!("{error:#}\n")).exit()
    })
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
        let is_duel = games::find(game)?.players == 2;
        ensure!(is_duel, "{} is no game for two players", game.name());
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

    fn run(self, game: &Spec) -> Result<bool> {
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

/// Does what `anyply match` does with these arguments.
pub fn run_match(game: &Spec, words: &[String]) -> Result<bool> {
    let command = Match::augment_args(clap::Command::new("match").no_binary_name(true));
    Match::from_arg_matches(&command.try_get_matches_from(words)?)?.run(game)
}

pub fn run(game: Option<&Spec>, command: Command) -> Result<bool> {
    match command {
        Command::Match(arguments) => arguments.run(game.unwrap_or(&DEFAULT_GAME.parse()?)),
        Command::Check(arguments) => arguments.run(game),
        Command::Results(Results { files, output }) => {
            let Output { out, pgnout, json } = output;
            or_usage(check_distinct(&[&out, &pgnout]));
            arena::merge(&files, out.as_deref(), pgnout.as_deref(), json).map(|()| true)
        }
    }
}
