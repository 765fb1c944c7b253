//! Records for the page, which sends and gets their text and never a path.

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::restrictions::admit_game;
use super::socket::Socket;
use crate::game::Spec;
use crate::record::{Format, RecordedGame, Tree, pgn};

#[derive(Serialize, Deserialize)]
struct Game {
    spec: String,
    start: Option<String>,
    /// The main line. Only the tree is saved.
    moves: Vec<String>,
    tree: Tree,
    players: [String; 2],
    /// As PGN writes it.
    result: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    /// Game `number` of a file in base64url. What it leaves open is as in the spec `usual`.
    Open {
        data: String,
        number: usize,
        usual: String,
    },
    Save(Game),
}

fn admitted(spec: &str) -> Result<Spec> {
    let spec = spec.parse()?;
    admit_game(&spec).map(|()| spec)
}

fn open(data: &str, number: usize, usual: &str) -> Result<Value> {
    let bytes = URL_SAFE_NO_PAD
        .decode(data)
        .context("the file is not in base64url")?;
    let (record, count) = RecordedGame::read(&bytes, number, &admitted(usual)?)?;
    let (tree, cut) = Tree::read(&bytes, number, &record)?;
    let game = Game {
        tree,
        spec: record.spec.to_string(),
        start: record.start,
        moves: record.moves,
        players: record.players,
        result: pgn::result_text(record.result).to_owned(),
    };
    Ok(json!({ "game": game, "count": count, "cut": cut, "skipped": record.moves_before_start }))
}

fn save(game: Game) -> Result<Value> {
    let record = RecordedGame {
        spec: admitted(&game.spec)?,
        start: game.start,
        moves: Vec::new(),
        players: game.players,
        result: pgn::result_named(&game.result),
        moves_before_start: 0,
    };
    let format = Format::usual_for(&record.spec);
    let extension = if format == Format::Sgf { "sgf" } else { "pgn" };
    let name = format!("{}.{extension}", record.spec.name());
    Ok(json!({ "name": name, "text": game.tree.text(&record, format)? }))
}

fn answer(message: &str) -> Result<Value> {
    match serde_json::from_str(message)? {
        Request::Open {
            data,
            number,
            usual,
        } => open(&data, number, &usual),
        Request::Save(game) => save(game),
    }
}

pub fn serve(socket: Socket) -> Result<()> {
    let sender = socket.sender();
    for message in socket {
        let reply =
            answer(&message).unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
        sender.send(&reply.to_string());
    }
    Ok(())
}
