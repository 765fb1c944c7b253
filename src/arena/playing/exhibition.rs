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

/// Is shown each position, with the number of its game and the first and the second player.
pub type Spectator<'a> = &'a dyn Fn(u64, [&str; 2], &dyn Engine);

pub struct Exhibition {
    game: Spec,
    setup: Setup,
    openings: Openings,
    standings: Standings,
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
            openings: Openings::new(&setup.openings, &game, seed)?,
            standings: Standings::new(&setup, Shard::WHOLE),
            game,
            setup,
        })
    }

    /// A finished game as a record, in the game's usual format.
    pub fn record(&self, game: &FinishedGame) -> Result<String> {
        Heading::new(&self.setup).text(game, Format::usual_for(&self.game))
    }

    /// The standings as `anyply match --json` gives them.
    pub fn standings(&self) -> Value {
        self.standings.json()
    }

    /// Plays the next game, unless the last one is over or the `supervisor` calls it off.
    pub fn play_next(
        &mut self,
        supervisor: &Supervisor,
        spectator: Spectator<'_>,
    ) -> Result<Option<FinishedGame>> {
        let setup = &self.setup;
        let played = self.standings.played as usize;
        let Some(fixture) = setup.schedule(Shard::WHOLE).nth(played) else {
            return Ok(None);
        };
        let show = |fixture: Fixture, board: &dyn Engine| {
            let names = fixture.seats.map(|seat| &*setup.engines[seat].name);
            spectator(fixture.number, names, board);
        };
        let mut referee = Referee::new(setup, &self.game, supervisor);
        referee.start = built_in::start;
        referee.spectator = &show;
        let game = referee.play(fixture, &self.openings.of_round(fixture.round)?)?;
        if supervisor.is_called_off() {
            return Ok(None);
        }
        self.standings.add(&game);
        Ok(Some(game))
    }
}
