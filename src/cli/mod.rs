//! The command line.

mod analysis;
mod analyze;
mod arena;
mod bench;
mod book;
mod effort;
mod games;
mod gtp;
#[cfg(feature = "gui")]
mod gui;
mod katago;
mod loading;
mod maze;
mod nboard;
mod play;
mod render;
mod resources;
mod selfplay;
mod shorthand;
mod solve;
mod train;
mod weights;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::game::Spec;
use crate::io::input::Lines;
use crate::io::output::{complain, say};
use crate::protocol;

/// Plays, solves and analyses board games. With no command, speaks UCI or UGI on stdin and stdout.
#[derive(Parser)]
#[command(name = "anyply", version)]
struct Arguments {
    /// The game, as NAME or NAME:KEY=VALUE,...; `anyply games` lists them, the default first
    #[arg(long, global = true, value_name = "SPEC")]
    game: Option<String>,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play and analyse in the browser
    #[cfg(feature = "gui")]
    Gui(gui::Arguments),
    /// Play any game in the terminal
    Play(play::Arguments),
    /// Review games: list the mistakes with the better moves, and save them with the records
    #[command(alias = "analyse")]
    Analyze(analyze::Arguments),
    /// Print the exact score of each position given, or solve a problem of life and death
    Solve(solve::Arguments),
    /// Build an opening book for Connect Four, Reversi or Quoridor
    Book(book::Arguments),
    /// Run a fixed search of every game, and print the nodes and the speed
    Bench(bench::Arguments),
    #[command(flatten)]
    Arena(arena::Command),
    /// Speak the Go Text Protocol
    Gtp(gtp::Arguments),
    /// Speak KataGo's JSON analysis protocol, for Go
    Analysis(analysis::Arguments),
    /// Speak the NBoard protocol, for Othello
    Nboard(nboard::Arguments),
    /// Show, route, explore and generate mazes
    Maze(maze::Arguments),
    /// Write labelled positions to learn from
    Selfplay(selfplay::Arguments),
    /// Learn an evaluation by self-play
    Train(train::Arguments),
    /// Write a position as SVG
    Render(render::Arguments),
    /// List the games and their parameters
    Games(games::Arguments),
    /// Print the version, and that of KataGo's protocols
    Version,
    /// Print a shell completion script
    Completions { shell: clap_complete::Shell },
}

/// The flag of every command that resumes a run.
#[derive(clap::Args)]
struct Changes {
    /// Resume although something that the results depend on has changed, such as a program or data
    #[arg(long)]
    allow_changes: bool,
}

/// Runs the program on the process's arguments, as the binary `anyply` does.
pub fn run() -> ExitCode {
    run_on(std::env::args_os().collect())
}

/// The first of the `words` is the program's name.
pub fn run_on(words: Vec<OsString>) -> ExitCode {
    // A program that calls this may have a logger of its own.
    let _ = env_logger::try_init();
    crate::io::progress::WATCHER.get_or_init(|| loading::watch);
    let words = arena::respell(words.into_iter().map(shorthand::shield_fen).collect());
    match Arguments::try_parse_from(katago::respell(words)) {
        Ok(arguments) => exit_code(execute(arguments)),
        Err(error) => shorthand::advise(error).exit(),
    }
}

/// Reports an error, if there is one.
pub fn exit_code(outcome: Result<bool>) -> ExitCode {
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            complain(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Each command says whether all went well; what did not, it has reported itself.
fn execute(arguments: Arguments) -> Result<bool> {
    let given: Option<Spec> = arguments.game.as_deref().map(str::parse).transpose()?;
    let game = given.clone().unwrap_or_else(crate::games::usual);
    match arguments.command {
        None => {
            if std::io::stdin().is_terminal() {
                complain(
                    "anyply is waiting for protocol commands: type help to list them.\n\
                     For a game, run anyply play (in the terminal) or anyply gui (in the browser); \
                     anyply help lists all the tools.",
                );
            }
            let lines = Lines::open(None)?.map(|(_, line)| line);
            protocol::uci::serve(game, lines, Box::new(say), |_, _| Ok(()))
        }
        Some(Command::Play(arguments)) => play::run(given.as_ref(), &arguments),
        Some(Command::Analyze(arguments)) => analyze::run(given.as_ref(), &arguments),
        Some(Command::Solve(arguments)) => solve::run(given.as_ref(), &arguments),
        Some(Command::Book(arguments)) => book::run(&game, &arguments),
        Some(Command::Bench(arguments)) => bench::run(given.as_ref(), &arguments),
        Some(Command::Arena(command)) => arena::run(given.as_ref(), command),
        Some(Command::Gtp(arguments)) => gtp::run(given.as_ref(), &arguments),
        Some(Command::Analysis(arguments)) => analysis::run(given.as_ref(), &arguments),
        Some(Command::Nboard(arguments)) => nboard::run(given.as_ref(), &arguments),
        Some(Command::Maze(arguments)) => maze::run(given.as_ref(), &arguments),
        Some(Command::Selfplay(arguments)) => selfplay::run(&game, &arguments),
        Some(Command::Train(arguments)) => train::run(&game, &arguments),
        #[cfg(feature = "gui")]
        Some(Command::Gui(arguments)) => gui::run(given.as_ref(), &arguments),
        Some(Command::Render(arguments)) => render::run(&game, &arguments),
        Some(Command::Games(arguments)) => games::run(given.as_ref(), &arguments),
        Some(Command::Version) => {
            let (own, theirs) = (env!("CARGO_PKG_VERSION"), protocol::katago::VERSION);
            say(&format!(
                "anyply {own}, with the protocols of KataGo v{theirs}"
            ));
            Ok(true)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "anyply", &mut script);
            say(String::from_utf8_lossy(&script).trim_end());
            Ok(true)
        }
    }
}
