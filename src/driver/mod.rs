//! Running another engine: its process, and one interface to the protocols that it may speak.

#[cfg(feature = "gui")]
pub mod built_in;
pub mod config;
mod gtp;
mod gtp_clock;
pub mod key_values;
pub mod launch;
mod move_info;
mod nboard;
pub mod process;
pub mod programs;
pub mod supervisor;
mod termination;
pub mod uci;

use std::time::Duration;

use anyhow::Result;

use crate::game::{Side, Spec};
use crate::search::{Clock, TUNING_VARIABLE};
use config::{EngineConfig, Protocol};
pub use move_info::MoveInfo;
use process::{Fault, Process};
use supervisor::Supervisor;
pub use termination::Termination;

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
    /// Whether play has resumed after a dispute, so that dead stones must be captured.
    pub is_cleanup: bool,
}

pub struct Answer {
    /// None for a resignation.
    pub choice: Option<String>,
    pub note: MoveInfo,
    pub time: Duration,
}

pub trait Driver {
    /// Changes an option between games.
    fn set_option(&mut self, _name: &str, _value: &str) -> Result<()> {
        anyhow::bail!("it has no options")
    }

    /// Changes the board or the rules between games, and tells whether it could.
    fn change_game(&mut self, _game: &Spec) -> Result<bool> {
        Ok(false)
    }

    /// The answer to a command of the engine's own, in the position after `plies`.
    fn inquire(&mut self, _plies: &[Ply], command: &str) -> Result<String> {
        anyhow::bail!("it has no command {command}")
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault>;

    fn think(&mut self, turn: &Turn<'_>) -> Result<Answer, Fault>;

    /// The stones that it calls dead in the game of Go that `plies` have ended, if it can say.
    fn dead_stones(&mut self, _plies: &[Ply]) -> Option<Vec<String>> {
        None
    }

    /// Whether it can be asked to capture dead stones.
    fn can_clean_up(&self) -> bool {
        false
    }

    /// Is told that moves which it knows of have been taken back.
    fn rewind(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// The last lines of its stderr.
    fn stderr(&mut self) -> String {
        String::new()
    }

    /// What the user should know about how this engine is run.
    fn caveats(&self, game: &Spec) -> Vec<String>;

    fn quit(&mut self);
}

/// A way to start an engine.
pub type Starter =
    for<'a> fn(&'a EngineConfig, &Spec, &'a Supervisor) -> Result<Box<dyn Driver + 'a>>;

/// Starts an engine's program and sets it up for `game`.
pub fn start<'a>(
    config: &'a EngineConfig,
    game: &Spec,
    supervisor: &'a Supervisor,
) -> Result<Box<dyn Driver + 'a>> {
    let game = config.spec(game);
    let process = spawn(config, &game, supervisor)?;
    Ok(match config.proto {
        Protocol::Gtp => Box::new(gtp::Gtp::start(process, config, &game)?),
        Protocol::NBoard => Box::new(nboard::NBoard::start(process, config, &game)?),
        _ => Box::new(uci::Uci::start(process, config, &game)?),
    })
}

pub fn spawn<'a>(
    config: &EngineConfig,
    game: &Spec,
    supervisor: &'a Supervisor,
) -> Result<Process<'a>> {
    let cmd = config.cmd.as_deref();
    let mut command = launch::command(cmd, config.dir.as_deref())?;
    match (cmd, config.proto) {
        (None, Protocol::Gtp) => command.args(["gtp", "--game", &game.to_string()]),
        (None, Protocol::NBoard) => command.arg("nboard"),
        _ => &mut command,
    };
    command.args(&config.args).env(TUNING_VARIABLE, "1");
    launch::spawn(command, cmd.unwrap_or("anyply"), &config.name, supervisor)
}

/// How long to wait for a move that is `allowed` this long, and the fault when none has come.
fn patience(config: &EngineConfig, allowed: Option<Duration>) -> (Duration, Fault) {
    let (wait, kind) = match allowed {
        Some(time) => (
            time + Duration::from_millis(config.timemargin_ms),
            Termination::TimeForfeit,
        ),
        None => (config.move_timeout(), Termination::Hang),
    };
    let detail = format!("made no move in {} ms", wait.as_millis());
    (wait, Fault::new(kind, detail))
}
