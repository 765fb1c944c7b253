//! A tournament for the page to watch. The first message sets it up, and each later one is a new
//! pause between moves. Closing the socket calls it off.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::restrictions::admit_game;
use super::socket::{Sender, Socket};
use crate::arena::playing::exhibition::{Exhibition, Happening};
use crate::game::Kind;
use crate::scene::Viewpoint;

const MAX_ENGINES: u64 = 8;
const MAX_ROUNDS: u64 = 500;
const MAX_MOVE_MS: u64 = 10_000;
const MAX_PAUSE_MS: u64 = 1000;
const HASH_MIB: u32 = 16;
/// A finished game stays on the board for this many pauses.
const FINAL_PAUSES: u64 = 4;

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
    pause: u64,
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

fn ending(outcome: Result<()>) -> Value {
    match outcome {
        Ok(()) => json!({ "done": true }),
        Err(error) => json!({ "error": format!("{error:#}") }),
    }
}

fn tell(exhibition: &Exhibition, happening: Happening<'_>, sender: &Sender, pause: u64) {
    let (message, pauses) = match happening {
        Happening::Position(number, players, board) => {
            let without_dead_stones = Viewpoint {
                guess: true,
                ..Viewpoint::default()
            };
            let scene = board.scene(&without_dead_stones).ok();
            (
                json!({ "number": number, "players": players, "scene": scene }),
                1,
            )
        }
        Happening::Standings(standings, game) => {
            let pauses = game.map_or(0, |_| FINAL_PAUSES);
            let record = game.and_then(|game| exhibition.record(game).ok());
            (
                json!({ "standings": standings, "game": game, "record": record }),
                pauses,
            )
        }
    };
    sender.send(&message.to_string());
    thread::sleep(Duration::from_millis(pauses * pause.min(MAX_PAUSE_MS)));
}

fn watch(socket: &mut Socket, sender: &Sender) -> Result<()> {
    let request: Request =
        serde_json::from_str(&socket.next().context("no tournament was asked for")?)?;
    let exhibition = request.exhibition()?;
    let pause = AtomicU64::new(request.pause);
    let play = || {
        let outcome =
            exhibition.play(&|happening| tell(&exhibition, happening, sender, pause.load(Relaxed)));
        sender.send(&ending(outcome).to_string());
    };
    thread::scope(|scope| {
        (thread::Builder::new().spawn_scoped(scope, play)).context("cannot start a thread")?;
        for milliseconds in socket.filter_map(|message| message.parse().ok()) {
            pause.store(milliseconds, Relaxed);
        }
        exhibition.call_off();
        Ok(())
    })
}

pub fn serve(mut socket: Socket) -> Result<()> {
    let sender = socket.sender();
    if let Err(error) = watch(&mut socket, &sender) {
        sender.send(&ending(Err(error)).to_string());
    }
    Ok(())
}
