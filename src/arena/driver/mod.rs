//! A running engine, whatever protocol it speaks.

#[cfg(feature = "gui")]
pub mod built_in;
mod gtp;
pub mod uci;

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::contestant::{Contestant, Protocol};
use super::played::{Note, Termination};
use super::process::{Fault, Process};
use super::supervisor::Supervisor;
use crate::game::{Side, Spec};
use crate::io::input::quoted;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// A move in an engine's own spelling.
#[derive(Clone, Debug)]
pub struct Ply {
    pub name: String,
    pub side: Side,
    pub is_forced_pass: bool,
}

/// What an engine is told when it is to move.
pub struct Turn<'a> {
    pub fen: Option<&'a str>,
    pub plies: &'a [Ply],
    pub side: Side,
    pub must_pass: bool,
    pub clocks: [Option<Clock>; 2],
}

pub struct Answer {
    /// None for a resignation.
    pub choice: Option<String>,
    pub note: Note,
    pub time: Duration,
}

pub trait Driver {
    fn new_game(&mut self, seed: u64) -> Result<(), Fault>;

    fn think(&mut self, turn: &Turn<'_>) -> Result<Answer, Fault>;

    /// What the user should know about how this engine is run.
    fn caveats(&self, game: &Spec) -> Vec<String>;

    fn quit(&mut self);
}

/// A way to start an engine.
pub type Starter =
    for<'a> fn(&'a Contestant, &Spec, &'a Supervisor) -> Result<Box<dyn Driver + 'a>>;

/// Starts an engine's program and sets it up for `game`.
pub fn start<'a>(
    contestant: &'a Contestant,
    game: &Spec,
    supervisor: &'a Supervisor,
) -> Result<Box<dyn Driver + 'a>> {
    let game = contestant.spec(game);
    let command = command(contestant, &game)?;
    let program = quoted(&command.get_program().to_string_lossy());
    let process = Process::spawn(command, &contestant.name, supervisor)
        .with_context(|| format!("cannot run {program}"))?;
    Ok(match contestant.proto {
        Protocol::Gtp => Box::new(gtp::Gtp::start(process, contestant, &game)?),
        _ => Box::new(uci::Uci::start(process, contestant, &game)?),
    })
}

fn this_program() -> Result<PathBuf> {
    let path = std::env::current_exe().context("cannot find this program")?;
    // Once a new build has replaced the file, Linux still has the running one.
    Ok(if path.exists() {
        path
    } else {
        "/proc/self/exe".into()
    })
}

fn command(contestant: &Contestant, game: &Spec) -> Result<Command> {
    let dir = Path::new(contestant.dir.as_deref().unwrap_or("."));
    ensure!(dir.is_dir(), "dir={} is no directory", dir.display());
    let mut command = Command::new(match contestant.cmd.as_deref() {
        None => this_program()?,
        // Platforms differ on whether a relative path starts from the child's directory.
        Some(cmd) if cmd.contains(path::is_separator) && dir.join(cmd).exists() => {
            path::absolute(dir.join(cmd))?
        }
        Some(cmd) if cmd.contains(path::is_separator) => path::absolute(cmd)?,
        Some(cmd) => cmd.into(),
    });
    if contestant.cmd.is_none() && contestant.proto == Protocol::Gtp {
        command.args(["gtp", "--game", &game.to_string()]);
    }
    command.args(&contestant.args).current_dir(dir);
    Ok(command)
}

/// How long to wait for a move that is `allowed` this long, and the fault when none has come.
fn patience(contestant: &Contestant, allowed: Option<Duration>) -> (Duration, Fault) {
    let (wait, kind) = match allowed {
        Some(time) => (
            time + Duration::from_millis(contestant.timemargin_ms),
            Termination::TimeForfeit,
        ),
        None => (contestant.move_timeout(), Termination::Hang),
    };
    let detail = format!("made no move in {} ms", wait.as_millis());
    (wait, Fault::new(kind, detail))
}
