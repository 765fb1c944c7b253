//! A tournament for the page to watch. The first message sets it up, and each later one asks for the
//! next game, so that the page sets the pace.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::restrictions::admit_game;
use super::{Service, refusal};
use crate::arena::playing::exhibition::Exhibition;
use crate::driver::supervisor::Supervisor;
use crate::engine::Engine;
use crate::game::Kind;
use crate::scene::Viewpoint;

const MAX_ENGINES: u64 = 8;
const MAX_ROUNDS: u64 = 500;
const MAX_MOVE_MS: u64 = 10_000;
const HASH_MIB: u32 = 16;

#[derive(Deserialize)]
struct Entrant {
    strategy: String,
    level: u32,
}

#[derive(Deserialize)]
struct Request {
    game: String,
    engines: Vec<Entrant>,
    /// Each pairing plays two games a round.
    rounds: u32,
    movetime: u32,
    seed: u64,
}

impl Request {
    fn exhibition(&self) -> Result<Exhibition> {
        Kind::Integer(2, MAX_ENGINES)
            .check("the number of engines", &self.engines.len().to_string())?;
        Kind::Integer(1, MAX_ROUNDS).check("the number of rounds", &self.rounds.to_string())?;
        Kind::Integer(1, MAX_MOVE_MS).check("the time a move", &self.movetime.to_string())?;
        let game = self.game.parse()?;
        admit_game(&game)?;
        let words = |Entrant { strategy, level }: &Entrant| {
            vec![
                format!("name={strategy} {level}"),
                format!("option.Strategy={strategy}"),
                format!("option.Skill Level={level}"),
            ]
        };
        let each = [
            format!("st={}", f64::from(self.movetime) / 1000.0),
            format!("option.Hash={HASH_MIB}"),
        ];
        let engines = Vec::from_iter(self.engines.iter().map(words));
        Exhibition::new(game, &engines, &each, self.rounds, self.seed)
    }
}

pub struct Tournament {
    exhibition: Mutex<Option<Exhibition>>,
    supervisor: Supervisor,
}

impl Tournament {
    pub fn new() -> Result<Self> {
        Ok(Self {
            exhibition: Mutex::default(),
            supervisor: Supervisor::new(None)?,
        })
    }

    /// Tells each position of a game, and returns the news of its end.
    fn go_on(&self, message: &str, say: &dyn Fn(&str)) -> Result<Value> {
        let mut running = (self.exhibition.lock()).unwrap_or_else(PoisonError::into_inner);
        let Some(exhibition) = running.as_mut() else {
            let exhibition = serde_json::from_str::<Request>(message)?.exhibition()?;
            return Ok(json!({ "standings": running.insert(exhibition).standings() }));
        };
        let without_dead_stones = Viewpoint {
            guess: true,
            ..Viewpoint::default()
        };
        let show = |number: u64, players: [&str; 2], board: &dyn Engine| {
            let scene = board.scene(&without_dead_stones).ok();
            say(&json!({ "number": number, "players": players, "scene": scene }).to_string());
        };
        let Some(game) = exhibition.play_next(&self.supervisor, &show)? else {
            return Ok(json!({ "done": true }));
        };
        let record = exhibition.record(&game).ok();
        Ok(json!({ "standings": exhibition.standings(), "game": game, "record": record }))
    }
}

impl Service for Tournament {
    fn answer(&self, message: &str, say: &dyn Fn(&str)) {
        say(&self.go_on(message, say).unwrap_or_else(refusal).to_string());
    }

    fn call_off(&self) {
        self.supervisor.call_off();
    }
}
