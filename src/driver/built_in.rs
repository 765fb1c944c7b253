//! This program's own player, in the runner's process.

use std::time::Duration;

use anyhow::Result;

use super::config::EngineConfig;
use super::process::Fault;
use super::supervisor::Supervisor;
use super::{Answer, Driver, MoveInfo, Termination, Turn};
use crate::engine::{Engine, Options, Preferences};
use crate::game::Spec;
use crate::games;
use crate::platform::time::Instant;
use crate::search::Limits;

struct BuiltIn<'a> {
    engine: Box<dyn Engine>,
    options: Options,
    limits: Limits,
    supervisor: &'a Supervisor,
}

/// Of an engine's limits only the time a move counts.
pub fn start<'a>(
    config: &'a EngineConfig,
    game: &Spec,
    supervisor: &'a Supervisor,
) -> Result<Box<dyn Driver + 'a>> {
    let mut engine = games::open(game)?;
    let mut preferences = Preferences::default();
    for (name, value) in &config.options {
        preferences.set(engine.as_mut(), name, value)?;
    }
    Ok(Box::new(BuiltIn {
        engine,
        options: preferences.engine,
        limits: Limits {
            move_time: Some(Duration::from_millis(config.st_ms.unwrap_or(0))),
            ..Limits::default()
        },
        supervisor,
    }))
}

impl Driver for BuiltIn<'_> {
    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.options.seed = seed;
        self.engine.new_game();
        Ok(())
    }

    fn think(&mut self, turn: &Turn<'_>) -> Result<Answer, Fault> {
        if self.supervisor.is_called_off() {
            return Err(Fault::new(Termination::Hang, "was called off"));
        }
        let started = Instant::now();
        let signals = &self.supervisor.signals;
        let moves = Vec::from_iter(turn.plies.iter().map(|ply| &*ply.name)).join(" ");
        let verdict = (self.engine.set_position(turn.fen, &moves))
            .and_then(|()| {
                self.engine
                    .search(&self.limits, &self.options, signals, &|_| {})
            })
            .map_err(|error| Fault::new(Termination::Refusal, format!("refused: {error:#}")))?;
        Ok(Answer {
            choice: verdict.choice.into_iter().next(),
            note: MoveInfo::default(),
            time: started.elapsed(),
        })
    }

    fn caveats(&self, _game: &Spec) -> Vec<String> {
        Vec::new()
    }

    fn quit(&mut self) {}
}
