//! A tournament to watch: built-in players, one game at a time, with no other process and no file.

use anyhow::Result;
use serde_json::Value;

use super::openings::Openings;
use super::referee::Referee;
use crate::arena::reporting::standings::Standings;
use crate::arena::setup::adjudication::Adjudication;
use crate::arena::setup::schedule::{Fixture, Shard};
use crate::arena::setup::{OpeningSource, Setup};
use crate::arena::storing::finished_game::FinishedGame;
use crate::arena::storing::pgn_file::Heading;
use crate::driver::built_in;
use crate::driver::config::EngineConfig;
use crate::driver::supervisor::Supervisor;
use crate::engine::Engine;
use crate::game::Spec;
use crate::games;
use crate::record::Format;

const MAX_PLIES: usize = 2000;

pub enum Happening<'a> {
    /// A position of the game of this number, and its first and second player.
    Position(u64, [&'a str; 2], &'a dyn Engine),
    /// The standings as `anyply match --json` gives them, and the game that has just ended.
    Standings(Value, Option<&'a FinishedGame>),
}

pub struct Exhibition {
    game: Spec,
    setup: Setup,
    supervisor: Supervisor,
}

impl Exhibition {
    /// Takes the words of `--engine` and `--each`. Only names, options and `st` have an effect.
    pub fn new(
        game: Spec,
        engines: &[Vec<String>],
        each: &[String],
        rounds: u32,
        seed: u64,
    ) -> Result<Self> {
        games::check_two_players(&game)?;
        let setup = Setup::new(
            game.to_string(),
            EngineConfig::all(engines, each)?,
            rounds,
            seed,
            OpeningSource::new(&[], &game, seed)?,
            Adjudication::new(MAX_PLIES, None, None)?,
        );
        let supervisor = Supervisor::new(None)?;
        for config in &setup.engines {
            built_in::start(config, &game, &supervisor)?;
        }
        Ok(Self {
            game,
            setup,
            supervisor,
        })
    }

    /// A finished game as a record, in the game's usual format.
    pub fn record(&self, game: &FinishedGame) -> Result<String> {
        Heading::new(&self.setup).text(game, Format::usual_for(&self.game))
    }

    pub fn call_off(&self) {
        self.supervisor.call_off();
    }

    /// Plays until the last game ends or the tournament is cancelled.
    pub fn play(&self, tell: &dyn Fn(Happening<'_>)) -> Result<()> {
        let setup = &self.setup;
        let spectator = |fixture: Fixture, board: &dyn Engine| {
            let names = fixture.seats.map(|seat| &*setup.engines[seat].name);
            tell(Happening::Position(fixture.number, names, board));
        };
        let mut referee = Referee::new(setup, &self.game, &self.supervisor);
        (referee.start, referee.spectator) = (built_in::start, &spectator);
        let mut openings = Openings::new(&setup.openings, &self.game, setup.seed)?;
        let mut standings = Standings::new(setup, Shard::WHOLE);
        tell(Happening::Standings(standings.json(), None));
        for fixture in setup.schedule(Shard::WHOLE) {
            let game = referee.play(fixture, &openings.of_round(fixture.round)?)?;
            if self.supervisor.is_called_off() {
                break;
            }
            standings.add(&game);
            tell(Happening::Standings(standings.json(), Some(&game)));
        }
        Ok(())
    }
}
