//! What the page needs before its first game: the games with a picture of each, and the players.

use anyhow::Result;
use serde_json::{Value, json};

use crate::engine::Strategy;
use crate::game::{PASS, Spec, mix};
use crate::games::{self, Entry};
use crate::record::Format;
use crate::review::Unit;
use crate::scene::Viewpoint;

const POSTER_PLIES: u64 = 16;

/// A game a few arbitrary moves old.
fn poster(entry: &Entry) -> Result<Value> {
    let mut engine = games::open(&entry.presets[0].1.parse()?)?;
    for ply in 0..POSTER_PLIES {
        let mut moves = engine.legal_moves();
        moves.retain(|name| name != PASS);
        let Some(pick) = (mix(ply) as usize).checked_rem(moves.len()) else {
            break;
        };
        engine.play(&moves[pick])?;
    }
    let scene = serde_json::to_value(engine.scene(&Viewpoint::default())?)?;
    Ok(json!({ "bounds": scene["bounds"], "shapes": scene["shapes"] }))
}

/// Go's board can be given in several ways. Each of these parameters takes the place of some others.
const BOARD_PARAMETERS: [(&str, &[&str]); 6] = [
    ("size", &["edges"]),
    ("board", &["edges", "file"]),
    ("join", &["edges", "file"]),
    ("twist", &["edges", "file"]),
    ("edges", &["size", "board", "join", "twist", "file"]),
    ("file", &["size", "board", "join", "twist", "edges"]),
];

/// The fields that most games of Go need, which the form shows first.
const EVERYDAY_PARAMETERS: [&str; 5] = ["size", "komi", "handicap", "rules", "board"];

/// Puts Go's form in order, and has a handicap bring its customary komi.
fn arrange_form(game: &mut Value) {
    let Some(parameters) = game["parameters"].as_array_mut() else {
        return;
    };
    parameters.sort_by_key(|parameter| {
        let place = (EVERYDAY_PARAMETERS.iter()).position(|name| parameter["name"] == *name);
        (place.is_none(), place, parameter["replaces"].is_array())
    });
    for parameter in parameters {
        if parameter["name"] == "handicap" {
            parameter["implies"] = json!({ "komi": "0.5" });
        }
    }
}

/// Tells Go's form which fields replace which, and which boards have a size of their own.
fn relate_boards(game: &mut Value) {
    let is_lattice = |board: &&Value| {
        let spec = format!("go:size=3,board={}", board.as_str().unwrap_or_default());
        let engine = spec.parse().and_then(|spec| games::open(&spec));
        engine.is_ok_and(|engine| engine.abilities().grid().is_none())
    };
    for parameter in game["parameters"].as_array_mut().into_iter().flatten() {
        if let Some((_, others)) = BOARD_PARAMETERS
            .iter()
            .find(|(name, _)| parameter["name"] == *name)
        {
            parameter["replaces"] = json!(others);
        }
        if parameter["name"] == "board" {
            let boards = parameter["choices"].as_array().into_iter().flatten();
            parameter["ownSize"] = boards.filter(is_lattice).cloned().collect();
        }
    }
}

pub fn json(first_game: Option<&Spec>) -> Result<Value> {
    let describe = |entry: &Entry| {
        let mut game = entry.json();
        game["poster"] = poster(entry)?;
        let spec = Spec::named(entry.name);
        game["numbering"] = json!(games::numbering(&spec)?);
        game["format"] = Format::usual_for(&spec).extension().into();
        if games::is_go(&spec) {
            relate_boards(&mut game);
            arrange_form(&mut game);
        }
        Ok(game)
    };
    Ok(json!({
        "games": games::all().map(describe).collect::<Result<Value>>()?,
        "strategies": Strategy::NAMES,
        "reviewThreads": super::review::threads(),
        "thresholds": Value::from_iter(Unit::ALL.map(|unit| (unit.name(), unit.thresholds()))),
        "usual": games::usual().name(),
        "given": first_game.map(Spec::to_string),
    }))
}
